use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use futures::future::join_all;
use serde_json::{Value, json};
use sqlx::SqliteConnection;
use tokio::sync::Notify;

use crate::support::{Client, Server, Table};

const GAMES: usize = 200;
const KILLS: usize = 20;
/// 4x4, so that the kills also fall on endings and rematches.
const LINES: u8 = 40;

/// A room, and the furthest that any of its players has been told it got.
struct Witness {
    table: Table,
    seed: u64,
    round: u64,
    announced: Vec<Value>,
}

impl Witness {
    /// Returns the room as it is found, having checked that nothing announced is missing.
    async fn return_to(&mut self, server: &Server) -> Value {
        let mut room = Value::Null;
        for (seat, player) in self.table.players.iter_mut().enumerate() {
            *player = server.twin(player).await;
            room = player
                .ask("join", json!({"code": self.table.code}), "room")
                .await;
            assert_eq!(room["seat"], seat);
        }
        let (round, moves) = (
            room["round"].as_u64().unwrap(),
            room["moves"].as_array().unwrap(),
        );
        if round == self.round {
            assert!(
                moves.starts_with(&self.announced),
                "announced {:?}, kept {moves:?}",
                self.announced
            );
            assert!(moves.len() <= self.announced.len() + 1);
        } else {
            assert_eq!(
                (round, self.announced.len(), moves.len()),
                (self.round + 1, LINES.into(), 0)
            );
        }
        (self.round, self.announced) = (round, moves.clone());
        room
    }

    /// Plays until the server dies.
    async fn play(&mut self, on_move: impl Fn()) -> Option<()> {
        loop {
            let mut order: Vec<_> = (0..LINES).collect();
            fastrand::Rng::with_seed(self.seed + self.round).shuffle(&mut order);
            let mut game = dots_rules::Game::new(
                dots_rules::Grid::square(4),
                dots_rules::Seats::TWO,
                dots_rules::Seats::TWO.opener(self.round as u32),
            );
            for (ply, &line) in order.iter().enumerate() {
                let mover = game.play_number(line.into()).unwrap().seat.index();
                if ply >= self.announced.len() {
                    self.table.players[mover]
                        .send(
                            "move",
                            json!({"round": self.round, "ply": ply, "line": line}),
                        )
                        .await;
                    // Whichever player hears of it, it has been announced.
                    let heard = join_all(
                        self.table
                            .players
                            .iter_mut()
                            .map(|player| skip_to(player, "moved")),
                    )
                    .await;
                    self.announced
                        .push(heard.into_iter().flatten().next()?["line"].clone());
                    on_move();
                }
            }
            for player in &mut self.table.players {
                player.send("rematch", json!({"round": self.round})).await;
            }
            while skip_to(&mut self.table.players[0], "room").await?["round"] == self.round {}
            (self.round, self.announced) = (self.round + 1, Vec::new());
        }
    }
}

async fn skip_to(player: &mut Client, kind: &str) -> Option<Value> {
    loop {
        match player.receive().await? {
            (found, body) if found == kind => return Some(body),
            (found, body) => assert!(found != "error" || body["code"] == "stale", "{body}"),
        }
    }
}

#[tokio::test]
async fn twenty_kills_amid_two_hundred_games_lose_no_announced_move() {
    let mut server = Server::start().await;
    let mut random = fastrand::Rng::with_seed(20);
    let tables = join_all((0..GAMES).map(|_| Table::new(&server, 4, 4))).await;
    let witness = |table| Witness {
        table,
        seed: random.u32(..).into(),
        round: 1,
        announced: Vec::new(),
    };
    let mut witnesses: Vec<_> = tables.into_iter().map(witness).collect();

    for _ in 0..KILLS {
        let (moves, fatal, now) = (
            AtomicUsize::new(0),
            random.usize(1..8 * GAMES),
            Notify::new(),
        );
        let on_move = || {
            if moves.fetch_add(1, Relaxed) + 1 == fatal {
                now.notify_one();
            }
        };
        let kill = async {
            now.notified().await;
            server.kill().await;
        };
        tokio::join!(
            kill,
            join_all(witnesses.iter_mut().map(|witness| witness.play(on_move)))
        );
        server.restart().await;
        join_all(
            witnesses
                .iter_mut()
                .map(|witness| witness.return_to(&server)),
        )
        .await;
    }
    assert!(witnesses.iter().any(|witness| witness.round > 1));
}

async fn run(database: &mut SqliteConnection, sql: &'static str) {
    sqlx::raw_sql(sql).execute(database).await.unwrap();
}

const BREAK_SAVES: &str = "CREATE TRIGGER broken BEFORE UPDATE ON room_progress BEGIN SELECT RAISE(FAIL, 'no space'); END";

#[tokio::test]
async fn a_move_that_cannot_be_saved_is_refused_and_nobody_hears_of_it() {
    let server = Server::alone(&[]).await;
    let mut table = Table::new(&server, 2, 2).await;
    let mut database = server.database().await;
    run(&mut database, BREAK_SAVES).await;
    assert_eq!(
        table.players[0]
            .refused("move", json!({"round": 1, "ply": 0, "line": 3}))
            .await,
        "unavailable"
    );
    table.players[1].heard_nothing().await;

    run(&mut database, "DROP TRIGGER broken").await;
    table.draw(4).await;
    assert_eq!(server.look(&table.code).await["moves"], json!([4]));
}

#[tokio::test]
async fn a_save_that_loses_is_decided_again_on_what_won() {
    let server = Server::alone(&[]).await;
    let mut table = Table::new(&server, 2, 2).await;
    run(
        &mut server.database().await,
        "UPDATE room_progress SET version = version + 5",
    )
    .await;
    table.players[0]
        .send("move", json!({"round": 1, "ply": 0, "line": 3}))
        .await;
    assert_eq!(table.players[1].expect("room").await["moves"], json!([]));
    assert_eq!(table.players[1].expect("moved").await["line"], 3);
}

#[tokio::test]
async fn a_computer_that_died_thinking_moves_after_the_restart() {
    let mut server = Server::alone(&[]).await;
    let mut player = server.client().await;
    let code = player
        .create(json!({"cols": 2, "rows": 2, "computer": "steady"}))
        .await;
    let mut database = server.database().await;
    run(&mut database, "CREATE TRIGGER broken BEFORE UPDATE ON room_progress WHEN new.version > 2 BEGIN SELECT RAISE(FAIL, 'no space'); END").await;
    player
        .ask("move", json!({"round": 1, "ply": 0, "line": 0}), "moved")
        .await;
    server.kill().await;
    run(&mut database, "DROP TRIGGER broken").await;
    server.restart().await;

    let mut player = server.twin(&player).await;
    assert_eq!(
        player.ask("join", json!({"code": code}), "room").await["moves"],
        json!([0])
    );
    assert_eq!(player.expect("moved").await["seat"], 1);
}
