//! Players who carry on through anything, as the page does, and check all they hear against what
//! anyone has heard.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use futures::future::join_all;
use futures::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep, timeout};

use crate::support::{Client, Encoding, Server, Table};

const THINKING: Duration = Duration::from_millis(1200);
const SILENCE: Duration = Duration::from_secs(3);
const RETRY: Duration = Duration::from_millis(400);
/// Only ever reached by a test that is failing.
const TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Default)]
struct Game {
    code: String,
    /// The lines of each round, as anyone has heard them.
    rounds: RefCell<HashMap<u64, Vec<Value>>>,
    results: RefCell<HashMap<u64, Value>>,
    moves: Cell<usize>,
}

pub struct Crowd {
    games: Vec<Game>,
    ports: RefCell<Vec<u16>>,
}

impl Crowd {
    /// Rated, timed games. They go on for as long as the future is polled.
    pub async fn gather(
        server: &Server,
        count: usize,
    ) -> (Rc<Self>, impl Future<Output = ()> + use<>) {
        // Each pair has a clock of its own, and so finds only itself.
        let terms = |index| json!({"cols": 2, "rows": 1, "clock": {"base_ms": 120_000 + index, "increment_ms": 0}});
        // A few at a time: on a busy machine, hundreds of seeks at once wait too long for the
        // database.
        let tables = stream::iter(0..count)
            .map(|index| Table::matched(server, terms(index)))
            .buffered(20);
        let tables: Vec<_> = tables.collect().await;
        let games = tables
            .iter()
            .map(|table| Game {
                code: table.code.clone(),
                ..Game::default()
            })
            .collect();
        let crowd = Rc::new(Self {
            games,
            ports: RefCell::default(),
        });
        crowd.call(server);
        let tokens = tables
            .into_iter()
            .enumerate()
            .flat_map(|(game, table)| table.players.map(|player| (game, player.token)));
        let players = join_all(tokens.map(|(game, token)| crowd.clone().play(game, token)));
        (crowd, async { drop(players.await) })
    }

    /// From now on, new sockets go to these nodes.
    pub fn call(&self, server: &Server) {
        self.ports
            .replace(server.nodes.iter().map(|node| node.port).collect());
    }

    /// Waits until every game has made a few more moves.
    pub async fn all_move(&self) {
        let (before, began) = (
            Vec::from_iter(self.games.iter().map(|game| game.moves.get())),
            Instant::now(),
        );
        while let Some((game, _)) = self
            .games
            .iter()
            .zip(&before)
            .find(|(game, before)| game.moves.get() < *before + 3)
        {
            assert!(
                began.elapsed() < TIMEOUT,
                "room {} is stuck at {:?}",
                game.code,
                game.rounds.borrow()
            );
            sleep(RETRY).await;
        }
    }

    async fn play(self: Rc<Self>, game: usize, token: String) {
        loop {
            let port = fastrand::choice(self.ports.borrow().clone()).unwrap();
            self.games[game].visit(port, &token).await;
            sleep(RETRY).await;
        }
    }

    /// Every result that anyone heard is in the archive with the lines they heard, and has been
    /// rated once.
    pub async fn check_archive(&self, server: &Server) {
        join_all(self.games.iter().map(async |game| {
            let mut reader = server.client().await;
            assert!(!game.results.borrow().is_empty());
            for (round, ended) in game.results.take() {
                let replay = reader
                    .ask("replay", json!({"id": ended["game"]}), "replay")
                    .await;
                assert!(
                    replay["game"]["moves"]
                        .as_array()
                        .unwrap()
                        .starts_with(&game.rounds.borrow()[&round])
                );
                assert_eq!(
                    (&replay["winner"], &replay["reason"]),
                    (&ended["winner"], &json!("complete"))
                );
            }
        }))
        .await;
        let miscounted = "SELECT id FROM players WHERE rated_games <> (SELECT COUNT(*) FROM game_players WHERE player_id = id)";
        assert_eq!(server.sql::<i64>(miscounted).await, [0; 0]);
        let rooms = join_all(self.games.iter().map(|game| server.look(&game.code))).await;
        let rounds = rooms
            .iter()
            .map(|room| room["round"].as_i64().unwrap() - i64::from(room["phase"] != "ended"));
        assert_eq!(
            server.sql::<i64>("SELECT COUNT(*) FROM games").await,
            [rounds.sum::<i64>()]
        );
    }
}

impl Game {
    /// Plays on one socket until anything goes wrong with it.
    async fn visit(&self, port: u16, token: &str) -> Option<()> {
        let connect = async {
            Client::over(
                TcpStream::connect(("127.0.0.1", port)).await.ok()?,
                Encoding::MessagePack,
                &[],
            )
            .await
            .ok()
        };
        let mut client = timeout(SILENCE, connect).await.ok()??;
        client
            .send("hello", json!({"version": 1, "token": token}))
            .await;
        client.send("visit", json!({"code": self.code})).await;
        let (mut room, mut pinged) = (Value::Null, false);
        loop {
            let Ok(message) = timeout(SILENCE / 2, client.receive()).await else {
                client.send("ping", json!({})).await;
                (!std::mem::replace(&mut pinged, true)).then_some(())?;
                continue;
            };
            let (kind, body) = message?;
            pinged = false;
            match kind.as_str() {
                "welcome" => assert_eq!(body["token"], token),
                "room" => room = body,
                "moved"
                    if body["ply"] == room["moves"].as_array().unwrap().len()
                        && body["round"] == room["round"] =>
                {
                    room["moves"]
                        .as_array_mut()
                        .unwrap()
                        .push(body["line"].clone());
                    room["next"] = body["next"].clone();
                }
                "moved" => {
                    assert!(
                        body["ply"].as_u64() < Some(room["moves"].as_array().unwrap().len() as u64),
                        "a gap"
                    );
                }
                "ended" => room["result"] = body,
                "offers" if !body["rematch"].as_array().unwrap().contains(&room["seat"]) => {}
                "error" => {
                    assert!(
                        matches!(
                            body["code"].as_str().unwrap(),
                            "unavailable" | "stale" | "not_your_turn"
                        ),
                        "{body}"
                    );
                    return None;
                }
                _ => continue,
            }
            let Some(round) = room["round"].as_u64() else {
                continue;
            };
            let moves = room["moves"].as_array().unwrap();
            self.note(round, moves, &room["result"]);
            if !room["result"].is_null() {
                client.send("rematch", json!({"round": round})).await;
            } else if room["next"] == room["seat"] {
                sleep(THINKING.mul_f32(fastrand::f32())).await;
                let line = fastrand::choice(Vec::from_iter(
                    (0..7).filter(|line| !moves.contains(&json!(line))),
                ));
                client
                    .send(
                        "move",
                        json!({"round": round, "ply": moves.len(), "line": line}),
                    )
                    .await;
            }
        }
    }

    /// Lines are chosen at random, so a move that was lost and made again would show as another
    /// history.
    fn note(&self, round: u64, moves: &[Value], result: &Value) {
        let mut rounds = self.rounds.borrow_mut();
        let heard = rounds.entry(round).or_default();
        assert!(
            moves.starts_with(heard) || heard.starts_with(moves),
            "two histories: {heard:?} and {moves:?}"
        );
        if let Some(new) = moves.get(heard.len()..) {
            self.moves.set(self.moves.get() + new.len());
            heard.extend_from_slice(new);
        }
        if !result.is_null() {
            assert_eq!(
                self.results
                    .borrow_mut()
                    .entry(round)
                    .or_insert_with(|| result.clone()),
                result
            );
        }
    }
}
