//! A rolling upgrade from the previous release, and a rollback. `make test-upgrade` names its
//! binary.

use futures::future::join_all;
use rustix::process::Signal;
use serde_json::{Value, json};
use sqlx::{Connection, PgConnection};
use tokio::process::Command;

use crate::support::{
    Client, Encoding, Node, Party, Server, Table, cluster, eventually, program, program_at,
};

const HOUR_MS: u32 = 3_600_000;

type Release = fn() -> Command;

fn previous() -> Command {
    program_at(
        std::env::var("PREVIOUS_BINARY").expect("PREVIOUS_BINARY names the previous release"),
    )
}

/// A room, its people's tokens, and the lines that they last saw in it.
struct Game {
    code: Value,
    tokens: Vec<String>,
    lines: Value,
}

impl Game {
    fn new(code: Value, players: &[Client]) -> Self {
        Self {
            code,
            tokens: players.iter().map(|player| player.token.clone()).collect(),
            lines: json!([]),
        }
    }

    fn at(table: Table) -> Self {
        Self::new(json!(table.code), &table.players)
    }

    /// Its people come back, each to another node than the last, and find the game as they left it.
    async fn resume(&self, server: &Server) -> Party {
        let party = Party::visit(server, &self.code, &self.tokens).await;
        assert_eq!(party.room()["moves"], self.lines);
        party
    }

    async fn draw_three(&mut self, party: &mut Party) {
        for _ in 0..3 {
            party.draw().await;
        }
        self.lines = party.room()["moves"].clone();
    }
}

/// A finished round's id, and its lines.
async fn finish(party: &mut Party) -> (Value, Value) {
    (
        party.finish().await["game"].take(),
        party.room()["moves"].clone(),
    )
}

/// Two more people enter the event, on different nodes, and are paired.
async fn next_event_game(
    server: &Server,
    organiser: &Client,
    code: &Value,
    names: [&str; 2],
) -> Game {
    // The event stands still until every node knows of both. Otherwise the first would be given the
    // computer.
    let mut organiser = server.twin(organiser).await;
    if organiser
        .ask("visit_event", json!({"code": code}), "event")
        .await["phase"]
        == "running"
    {
        organiser.send("pause_event", json!({})).await;
        organiser
            .find("event", |event| event["phase"] == "paused")
            .await;
    }
    let mut entrants = [server.client().await, server.client().await];
    for (entrant, name) in entrants.iter_mut().zip(names) {
        entrant
            .send("join_event", json!({"code": code, "name": name}))
            .await;
    }
    let are_both_online = |standings: &Value| {
        let lines = standings["entrants"].as_array().unwrap();
        names.iter().all(|&name| {
            lines
                .iter()
                .any(|line| line["name"] == name && line["online"] == true)
        })
    };
    for _ in &server.nodes {
        let mut watcher = server.client().await;
        watcher.send("watch_event", json!({"code": code})).await;
        watcher.find("standings", are_both_online).await;
    }
    organiser.send("start_event", json!({})).await;

    let is_paired = |role: &Value| role["entrant"]["room"].is_string();
    let roles = join_all(
        entrants
            .iter_mut()
            .map(|entrant| entrant.find("role", is_paired)),
    )
    .await;
    assert_eq!(roles[0]["entrant"]["room"], roles[1]["entrant"]["room"]);
    Game::new(roles[0]["entrant"]["room"].clone(), &entrants)
}

#[tokio::test]
#[ignore = "needs make test-upgrade"]
async fn an_upgrade_and_a_rollback_lose_nothing() {
    let [database, nats] = cluster::fresh_settings()
        .await
        .expect("this runs under scripts/cluster");
    let settings = [
        ("DATABASE_URL", &database[..]),
        ("NATS_URL", &nats),
        ("FIRST_MOVE_WAIT", "1h"),
    ];
    let patient = [("ABSENCE_WAIT", "1h"), ("STAND_IN_WAIT", "1h")];
    let mut server = Server::of(2, previous, &[&settings[..], &patient].concat()).await;

    let clock = json!({"base_ms": HOUR_MS, "increment_ms": 0});
    let mut friendly = Game::at(Table::new(&server, 2, 1).await);
    let mut rated =
        Game::at(Table::matched(&server, json!({"cols": 2, "rows": 1, "clock": clock})).await);
    let mut three = [
        server.client().await,
        server.client().await,
        server.client().await,
    ];
    let group_code = json!(
        three[0]
            .create(json!({"cols": 3, "rows": 3, "seats": 3}))
            .await
    );
    for guest in &mut three[1..] {
        guest.ask("join", json!({"code": group_code}), "room").await;
    }
    let mut group = Game::new(group_code, &three);

    let mut organiser = server.client().await;
    let setup = json!({"cols": 2, "rows": 1, "length_ms": HOUR_MS, "clock": clock});
    let event = organiser.ask("create_event", setup, "event").await["code"].take();
    let mut event_game = next_event_game(&server, &organiser, &event, ["Ann", "Bob"]).await;

    // Each step replaces one node. Every round is begun before a step, and finished after it.
    let steps: [(usize, Release); 4] = [(0, program), (1, program), (0, previous), (1, previous)];
    let mut finished = Vec::new();
    for game in [&mut friendly, &mut rated, &mut group, &mut event_game] {
        game.draw_three(&mut game.resume(&server).await).await;
    }
    let newcomers = [
        ["Cat", "Dan"],
        ["Eve", "Fox"],
        ["Gus", "Hal"],
        ["Ivy", "Joe"],
    ];
    for ((index, release), names) in steps.into_iter().zip(newcomers) {
        server.nodes[index].signal(Signal::TERM);
        assert!(server.nodes[index].child.wait().await.unwrap().success());
        server.nodes[index] = Node::spawn(release(), &server.settings, server.data()).await;
        server.until_acquainted().await;

        for game in [&mut friendly, &mut rated] {
            let mut party = game.resume(&server).await;
            finished.push(finish(&mut party).await);
            party.rematch().await;
            game.draw_three(&mut party).await;
        }
        group.draw_three(&mut group.resume(&server).await).await;
        finished.push(finish(&mut event_game.resume(&server).await).await);
        event_game = next_event_game(&server, &organiser, &event, names).await;
        event_game
            .draw_three(&mut event_game.resume(&server).await)
            .await;

        // Seeks, and a token that one node issues and the other revokes, cross between the releases
        // too.
        Table::matched(&server, json!({"cols": 3, "rows": 3}))
            .await
            .draw_all(&[0, 1])
            .await;
        let mut old_device = server.client().await;
        let token = old_device.ask("new_token", json!({}), "token").await["token"].take();
        assert_eq!(
            server
                .greeted(Encoding::Json, json!({"token": token}))
                .await
                .name,
            old_device.name
        );
        while old_device.receive().await.is_some() {}
    }
    finished.push(finish(&mut group.resume(&server).await).await);

    let mut reader = server.client().await;
    for (id, lines) in &finished {
        assert_eq!(
            reader.ask("replay", json!({"id": id}), "replay").await["game"]["moves"],
            *lines
        );
    }
    assert_eq!(
        server.sql::<i64>("SELECT COUNT(*) FROM games").await,
        [finished.len() as i64]
    );
    assert_eq!(
        server
            .sql::<i64>("SELECT rated_games FROM players WHERE rated_games > 0")
            .await,
        [4, 4]
    );
    let standings = reader
        .ask("watch_event", json!({"code": event}), "event")
        .await;
    let points = standings["leaders"]
        .as_array()
        .unwrap()
        .iter()
        .map(|line| line["points"].as_u64().unwrap());
    assert_eq!((&standings["played"], points.sum::<u64>()), (&json!(4), 8));
}

#[tokio::test]
#[ignore = "needs make test-upgrade"]
async fn a_migration_that_waits_for_a_dump_holds_up_no_running_node() {
    let [database, nats] = cluster::fresh_settings()
        .await
        .expect("this runs under scripts/cluster");
    let server = Server::of(
        1,
        previous,
        &[("DATABASE_URL", &database), ("NATS_URL", &nats)],
    )
    .await;
    let mut dump = PgConnection::connect(&database).await.unwrap();
    sqlx::raw_sql("BEGIN; LOCK TABLE players, events IN ACCESS SHARE MODE")
        .execute(&mut dump)
        .await
        .unwrap();

    let meanwhile = async {
        let waiting =
            "SELECT COUNT(*) FROM pg_locks WHERE NOT granted AND mode = 'AccessExclusiveLock'";
        eventually(async || (server.sql::<i64>(waiting).await != [0]).then_some(())).await;
        server.my_games(&server.client().await).await;
        dump.close().await.unwrap();
    };
    tokio::join!(server.new_node(), meanwhile);
}

#[tokio::test]
#[ignore = "needs make test-upgrade"]
async fn one_server_on_sqlite_can_be_upgraded_and_rolled_back() {
    let mut server = Server::of(1, previous, &[]).await;
    let mut game = Game::at(Table::new(&server, 3, 3).await);
    for release in [program, previous, program] {
        game.draw_three(&mut game.resume(&server).await).await;
        server.kill().await;
        server.nodes = vec![Node::spawn(release(), &server.settings, server.data()).await];
    }
    game.resume(&server).await.finish().await;
}
