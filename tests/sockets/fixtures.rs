//! What the first release stored opens whole, and plays on: in SQLite or, under `make
//! test-cluster`, in PostgreSQL.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tempfile::TempDir;

use crate::support::{Client, Encoding, Party, Server, cluster, eventually};

pub fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../tests/fixtures/format-1/database")
        .join(name)
}

/// What the release that wrote a fixture said of it.
pub struct Manifest(pub Value);

impl Manifest {
    pub fn read(name: &str) -> Self {
        Self(serde_json::from_slice(&fs::read(file(name)).unwrap()).unwrap())
    }

    pub fn token(&self, name: &str) -> &str {
        self.0["players"][name]["token"].as_str().unwrap()
    }

    async fn client(&self, server: &Server, name: &str) -> Client {
        server
            .greeted(Encoding::Json, json!({"token": self.token(name)}))
            .await
    }

    /// The people who are seated in one of its rooms.
    async fn party(&self, server: &Server, room: &str) -> Party {
        let room = &self.0["rooms"][room];
        let names = room["players"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|player| player["name"].as_str());
        let tokens =
            Vec::from_iter(names.filter_map(|name| self.0["players"][name]["token"].as_str()));
        Party::visit(server, &room["code"], &tokens).await
    }
}

/// A data folder as the first release left it.
pub fn data_folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(
        folder.path().join("dots.sqlite"),
        fs::read(file("dots.sqlite")).unwrap(),
    )
    .unwrap();
    fs::write(folder.path().join("lock"), "").unwrap();
    folder
}

/// Starts on a copy of the fixture, after running a statement on it.
async fn open_after(statement: &str) -> (Server, Manifest) {
    let settings = [
        ("FIRST_MOVE_WAIT", "1h"),
        ("ABSENCE_WAIT", "1h"),
        ("STAND_IN_WAIT", "1h"),
    ];
    let Some([database, nats]) = cluster::fresh_settings().await else {
        let folder = data_folder();
        let mut sqlite = Server::database_in(folder.path()).await;
        sqlx::raw_sql(AssertSqlSafe(statement))
            .execute(&mut sqlite)
            .await
            .unwrap();
        sqlite.close().await.unwrap();
        return (
            Server::in_folder(folder, &settings).await,
            Manifest::read("sqlite.json"),
        );
    };
    let dump = fs::read_to_string(file("postgres.sql")).unwrap();
    // Lines with a backslash are for psql. A name of its own keeps this copy apart from others on
    // NATS.
    let dump = Vec::from_iter(dump.lines().filter(|line| !line.starts_with('\\'))).join("\n");
    let script = format!("{dump}\nRESET search_path; UPDATE service SET name = NULL; {statement}");
    sqlx::raw_sql(AssertSqlSafe(script))
        .execute(&mut PgConnection::connect(&database).await.unwrap())
        .await
        .unwrap();
    (
        Server::on_cluster(&database, &nats, &settings).await,
        Manifest::read("postgres.json"),
    )
}

async fn open() -> (Server, Manifest) {
    open_after("").await
}

/// Later releases may add fields to an answer, but change none.
fn has_all_of(found: &Value, expected: &Value) -> bool {
    match (found, expected) {
        (Value::Object(_), Value::Object(fields)) => fields
            .iter()
            .all(|(name, field)| has_all_of(&found[name], field)),
        (Value::Array(found), Value::Array(items)) => {
            found.len() == items.len()
                && found
                    .iter()
                    .zip(items)
                    .all(|(found, item)| has_all_of(found, item))
        }
        _ => found == expected,
    }
}

#[track_caller]
fn assert_has(found: &Value, expected: &Value) {
    assert!(
        has_all_of(found, expected),
        "\nexpected {expected}\n   found {found}"
    );
}

#[test]
fn the_fixtures_are_never_regenerated() {
    for (name, checksum) in [
        (
            "dots.sqlite",
            "b1dba98f1a31f5f44f48bb7774288a2300a6767981c6390d6d9db201294bc539",
        ),
        (
            "postgres.sql",
            "0b8eba4de613051aa13f090d7c316e55e52f128d310f3435c2e4d38e076d2b1a",
        ),
        (
            "sqlite.json",
            "880b71daa5464e4faab353976f7614b96bf0ea8309f58192d6bf16d05f13a8a6",
        ),
        (
            "postgres.json",
            "47387193c673a18adfd8f7c04363857b4688ad9782ecec1fe7c878e8a61a9009",
        ),
    ] {
        assert_eq!(
            hex::encode(Sha256::digest(fs::read(file(name)).unwrap())),
            checksum,
            "{name}"
        );
    }
}

#[tokio::test]
async fn format_1_opens_whole() {
    let (server, manifest) = open().await;
    let expected = &manifest.0;
    for (name, player) in expected["players"].as_object().unwrap() {
        let mut client = manifest.client(&server, name).await;
        assert_has(
            &client.ask("my_games", json!({}), "my_games").await,
            &player["my_games"],
        );
    }
    for room in expected["rooms"].as_object().unwrap().values() {
        assert_has(&server.look(room["code"].as_str().unwrap()).await, room);
    }
    for event in expected["events"].as_object().unwrap().values() {
        let found = server
            .client()
            .await
            .ask("watch_event", json!({"code": event["code"]}), "event")
            .await;
        assert_has(&found, &event["event"]);
    }

    let mut reader = server.client().await;
    assert_eq!(reader.expect("notice").await["text"], expected["notice"]);
    for replay in expected["replays"].as_array().unwrap() {
        assert_has(
            &reader
                .ask("replay", json!({"id": replay["id"]}), "replay")
                .await,
            replay,
        );
    }
    assert_has(
        &reader.ask("leaderboard", json!({}), "leaderboard").await,
        &expected["leaderboard"],
    );
    assert_eq!(
        reader
            .refused("whois", json!({"token": expected["erased_token"]}))
            .await,
        "no_player"
    );
    let banned = json!({"version": 1, "token": expected["banned_token"]});
    assert_eq!(
        server
            .socket(Encoding::Json)
            .await
            .refused("hello", banned)
            .await,
        "banned"
    );
    let mut renamed = manifest
        .client(&server, expected["locked_name"].as_str().unwrap())
        .await;
    assert_eq!(
        renamed.refused("rename", json!({"name": "Rude"})).await,
        "not_allowed"
    );

    let next = &expected["next_token"];
    assert_eq!(
        server
            .greeted(Encoding::Json, json!({"token": next["token"]}))
            .await
            .name,
        next["player"]
    );
    let revoked = manifest.token(next["player"].as_str().unwrap());
    assert_eq!(
        reader.refused("whois", json!({"token": revoked})).await,
        "no_player"
    );
    assert_eq!(
        server.command(&["check"]).await.unwrap(),
        "No damage was found.\n"
    );
}

#[tokio::test]
async fn format_1_games_play_on() {
    let (server, manifest) = open().await;
    let rooms = &manifest.0["rooms"];
    for name in [
        "untimed", "timed", "computer", "stand_in", "vacated", "rated",
    ] {
        let mut party = manifest.party(&server, name).await;
        let result = party.finish().await;
        let replay = server
            .client()
            .await
            .ask("replay", json!({"id": result["game"]}), "replay")
            .await;
        assert!(
            replay["game"]["moves"]
                .as_array()
                .unwrap()
                .starts_with(rooms[name]["moves"].as_array().unwrap())
        );
    }
    let leaders = server
        .sql::<i64>("SELECT rated_games FROM players WHERE established")
        .await;
    assert_eq!(leaders, [17, 17]);

    let mut guest = server.client().await;
    assert_eq!(
        guest
            .ask("join", json!({"code": rooms["waiting"]["code"]}), "room")
            .await["phase"],
        "playing"
    );
    Party::visit(
        &server,
        &rooms["waiting"]["code"],
        &[manifest.token("Ada"), &guest.token],
    )
    .await
    .finish()
    .await;

    // Nia has offered a rematch, so Oz's answer is enough.
    let (mut nia, mut oz) = (
        manifest.client(&server, "Nia").await,
        manifest.client(&server, "Oz").await,
    );
    for player in [&mut nia, &mut oz] {
        player
            .ask(
                "visit",
                json!({"code": rooms["rematch_offer"]["code"]}),
                "room",
            )
            .await;
    }
    assert_has(
        &oz.ask("rematch", json!({}), "room").await,
        &json!({"round": 2, "series": [0, 1]}),
    );
}

#[tokio::test]
async fn format_1_events_play_on() {
    let (server, manifest) = open().await;
    let play_on = async |phase: &str| {
        let event = &manifest.0["events"][phase];
        let (code, names) = (
            json!({"code": event["code"]}),
            event["entrants"].as_array().unwrap(),
        );
        let mut organiser = manifest
            .client(&server, event["organiser"].as_str().unwrap())
            .await;
        organiser.send("visit_event", code.clone()).await;
        organiser.send("start_event", json!({})).await;
        organiser
            .find("event", |event| event["phase"] == "running")
            .await;

        let mut entrants = Vec::new();
        for name in names {
            let mut entrant = manifest.client(&server, name.as_str().unwrap()).await;
            entrant.send("visit_event", code.clone()).await;
            entrants.push(entrant);
        }
        let role = entrants[0]
            .find("role", |role| role["entrant"]["room"].is_string())
            .await;
        organiser.send("end_event", json!({})).await;
        organiser
            .find("event", |event| event["phase"] == "finishing")
            .await;
        let tokens = Vec::from_iter(entrants.iter().map(|entrant| &entrant.token));
        Party::visit(&server, &role["entrant"]["room"], &tokens)
            .await
            .finish()
            .await;
        let ended = organiser
            .find("event", |event| event["phase"] == "ended")
            .await;
        assert_has(
            &ended,
            &json!({"played": 1, "leaders": [{"points": 2}, {"points": 0}]}),
        );
    };
    tokio::join!(play_on("waiting"), play_on("running"), play_on("paused"));
}

#[tokio::test]
async fn a_format_1_event_that_nobody_follows_ends() {
    // Its game is gone, and two hours have passed.
    let (server, manifest) =
        open_after("DELETE FROM rooms; UPDATE service SET now = now + 7200000").await;
    let is_over = async |organiser| {
        let mut organiser = manifest.client(&server, organiser).await;
        organiser.ask("my_games", json!({}), "my_games").await["events"][0]["over"] == true
    };
    eventually(async || is_over("Yan").await.then_some(())).await;
    assert!(
        !is_over("Val").await && !is_over("Bea").await,
        "those that wait or are paused have time left"
    );
}
