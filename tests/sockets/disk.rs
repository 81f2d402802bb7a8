use std::cell::RefCell;
use std::fs;

use futures::future::join_all;
use serde_json::json;
use sqlx::Connection;

use crate::support::{Encoding, Server, Table, eventually};

#[tokio::test]
async fn a_backup_taken_under_load_restores_to_a_working_server() {
    let (server, folder) = (Server::alone(&[]).await, tempfile::tempdir().unwrap());
    let file = folder.path().join("dots backup.sqlite");
    let file = file.to_str().unwrap();
    let mut tables = join_all((0..50).map(|_| Table::new(&server, 2, 2))).await;
    let games = RefCell::new(Vec::new());
    let backup = async {
        let finished_before =
            eventually(async || Some(games.borrow().clone()).filter(|games| games.len() > 60))
                .await;
        server.command(&["backup", file]).await.unwrap();
        finished_before
    };
    let finished_before = tokio::select! {
        games = backup => games,
        _ = join_all(tables.iter_mut().map(|table| table.play_on(|id| games.borrow_mut().push(id)))) => unreachable!(),
    };
    assert!(
        server
            .command(&["backup", file])
            .await
            .unwrap_err()
            .contains("already exists")
    );
    assert!(
        server
            .command(&["restore", file])
            .await
            .unwrap_err()
            .contains("another server is using it")
    );

    let mut other = Server::alone(&[]).await;
    let stranger = other.client().await;
    other.kill().await;
    assert!(
        other
            .command(&["restore", file])
            .await
            .unwrap()
            .contains("replaced-")
    );
    other.restart().await;
    assert_ne!(other.twin(&stranger).await.token, stranger.token);
    let mut reader = other.client().await;
    for id in finished_before {
        assert_eq!(
            reader.ask("replay", json!({"id": id}), "replay").await["id"],
            id
        );
    }
    for table in &tables {
        let mut back = other.twin(&table.players[1]).await;
        let room = back.ask("visit", json!({"code": table.code}), "room").await;
        assert_eq!(room["seat"], 1);
        let (request, answer) = if room["phase"] == "ended" {
            ("rematch", "pong")
        } else {
            ("resign", "ended")
        };
        back.send(request, json!({})).await;
        back.ask("ping", json!({}), answer).await;
    }
}

#[tokio::test]
async fn only_a_whole_backup_is_restored() {
    let mut server = Server::alone(&[]).await;
    let player = server.client().await;
    server.command(&["backup", "whole"]).await.unwrap();
    server.kill().await;
    let whole = fs::read(server.data().join("whole")).unwrap();
    for (bytes, cause) in [
        (&whole[..whole.len() / 2], "malformed"),
        (b"my notes", "not a database"),
        (b"", "not a Dots"),
    ] {
        fs::write(server.data().join("bad"), bytes).unwrap();
        let complaint = server.command(&["restore", "bad"]).await.unwrap_err();
        assert!(complaint.contains(cause), "{complaint}");
    }
    server.restart().await;
    assert_eq!(server.twin(&player).await.token, player.token);
}

#[tokio::test]
async fn a_database_from_a_newer_release_is_refused_untouched() {
    let mut server = Server::alone(&[]).await;
    server.kill().await;
    let mut database = server.database().await;
    sqlx::raw_sql("PRAGMA user_version = 99")
        .execute(&mut database)
        .await
        .unwrap();
    database.close().await.unwrap();
    let before = fs::read(server.data().join("dots.sqlite")).unwrap();
    assert!(
        server
            .command(&["serve"])
            .await
            .unwrap_err()
            .contains("from a newer release")
    );
    assert!(fs::read(server.data().join("dots.sqlite")).unwrap() == before);
}

#[tokio::test]
async fn additions_by_a_later_release_are_tolerated() {
    let mut server = Server::start().await;
    let player = server.client().await;
    let record =
        "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)";
    let checksum = server.bytes("00");
    server.kill().await;
    server
        .execute(format!(
            "ALTER TABLE players ADD COLUMN motto TEXT; {record} VALUES (9999, 'mottos', TRUE, {checksum}, 0)"
        ))
        .await;
    server.restart().await;
    assert_eq!(server.twin(&player).await.token, player.token);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_disk_that_takes_no_more_refuses_clearly_and_service_resumes_by_itself() {
    let server = Server::alone(&[]).await;
    let mut table = Table::new(&server, 2, 2).await;
    let limit_files = |bytes| {
        let limit = rustix::process::Rlimit {
            current: bytes,
            maximum: None,
        };
        rustix::process::prlimit(Some(server.pid()), rustix::process::Resource::Fsize, limit)
            .unwrap();
    };
    table.draw(0).await;

    limit_files(Some(0));
    assert_eq!(
        table.players[1]
            .refused("move", json!({"round": 1, "ply": 1, "line": 1}))
            .await,
        "unavailable"
    );
    assert_eq!(
        table.players[0].refused("resign", json!({})).await,
        "unavailable"
    );
    assert_eq!(
        server
            .socket(Encoding::Json)
            .await
            .refused("hello", json!({"version": 1}))
            .await,
        "unavailable"
    );
    assert_eq!(
        (
            server.get("/readyz").await.status,
            server.get("/healthz").await.status
        ),
        (503, 200)
    );
    assert!(
        server
            .command(&["health"])
            .await
            .unwrap_err()
            .contains("cannot save")
    );
    assert!(
        table.players[0].expect("notice").await["text"]
            .as_str()
            .unwrap()
            .contains("paused")
    );
    let mut back = server.twin(&table.players[0]).await;
    assert_eq!(
        back.ask("visit", json!({"code": table.code}), "room").await["moves"],
        json!([0])
    );

    limit_files(None);
    eventually(async || server.command(&["health"]).await.ok()).await;
    table.players[0].until("notice", json!({"text": ""})).await;
    table.draw_all(&Vec::from_iter(1..12)).await;
    assert_eq!(table.both("ended").await["reason"], "complete");
    assert_eq!(
        server.my_games(&back).await["history"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}
