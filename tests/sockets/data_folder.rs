//! A database that has been lost or damaged is never taken for a new or a healthy one.

use std::fs;
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;
use std::process::Stdio;

use rustix::process::Signal;
use serde_json::json;
use sqlx::Connection;
use tempfile::TempDir;

use crate::fixtures::{self, Manifest};
use crate::support::{
    Encoding, ONE_BOX, Server, Table, eventually, program, refusal_to_start, run_in,
};

fn names(folder: &Path) -> Vec<String> {
    let mut names = Vec::from_iter(
        fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().file_name()),
    );
    names.sort();
    names
        .into_iter()
        .map(|name| name.into_string().unwrap())
        .collect()
}

async fn assert_has_the_fixture(folder: TempDir) {
    let server = Server::in_folder(folder, &[]).await;
    let token = Manifest::read("sqlite.json").token("Ada").to_owned();
    assert_eq!(
        server
            .greeted(Encoding::Json, json!({"token": token}))
            .await
            .name,
        "Ada"
    );
}

/// Fills the first page of an index with rubbish.
async fn damage_index(folder: &Path, index: &str) {
    let mut database = Server::database_in(folder).await;
    sqlx::raw_sql("PRAGMA wal_checkpoint(TRUNCATE)")
        .execute(&mut database)
        .await
        .unwrap();
    let select =
        "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size WHERE name = ?";
    let offset: i64 = sqlx::query_scalar(select)
        .bind(index)
        .fetch_one(&mut database)
        .await
        .unwrap();
    // A change by another connection makes a running server forget the pages that it has cached.
    sqlx::raw_sql("UPDATE service SET run = run + 1")
        .execute(&mut database)
        .await
        .unwrap();
    database.close().await.unwrap();
    let mut file = fs::File::options()
        .write(true)
        .open(folder.join("dots.sqlite"))
        .unwrap();
    file.seek(SeekFrom::Start(offset as u64)).unwrap();
    file.write_all(&[0xff; 64]).unwrap();
}

#[tokio::test]
async fn a_missing_empty_or_truncated_database_is_refused_until_a_backup_is_restored() {
    let backup = fixtures::file("dots.sqlite");
    let whole = fs::read(&backup).unwrap();
    for length in [
        None,
        Some(0),
        Some(1),
        Some(100),
        Some(2048),
        Some(whole.len() - 2048),
    ] {
        let folder = fixtures::data_folder();
        let file = folder.path().join("dots.sqlite");
        length
            .map_or_else(
                || fs::remove_file(&file),
                |length| fs::write(&file, &whole[..length]),
            )
            .unwrap();
        for _ in 0..2 {
            let complaint = refusal_to_start(folder.path(), &[]).await;
            assert!(
                complaint.contains("restore FILE") && complaint.contains("afresh"),
                "{length:?}: {complaint}"
            );
            run_in(folder.path(), &["backup", "copy"])
                .await
                .unwrap_err();
            run_in(folder.path(), &["check"]).await.unwrap_err();
        }
        assert_eq!(
            fs::read(&file).ok().as_deref(),
            length.map(|length| &whole[..length])
        );

        let copy = folder.path().join("backup");
        fs::write(&copy, &whole).unwrap();
        assert!(
            run_in(folder.path(), &["restore", "backup"])
                .await
                .unwrap()
                .contains("cannot be known")
        );
        assert_has_the_fixture(folder).await;
    }
}

#[tokio::test]
async fn a_log_without_its_own_database_is_refused_and_kept() {
    let mut server = Server::alone(&[]).await;
    let _table = Table::new(&server, 2, 2).await;
    server.command(&["backup", "backup"]).await.unwrap();
    server.kill().await;
    let [file, log] = ["dots.sqlite", "dots.sqlite-wal"].map(|name| server.data().join(name));
    let stale_log = fs::read(&log).unwrap();

    // The same database, later.
    server.restart().await;
    server.signal(Signal::TERM);
    server.child.wait().await.unwrap();
    let later = fs::read(&file).unwrap();

    let backup = fs::read(server.data().join("backup")).unwrap();
    for (database, cause) in [
        (Some(later), "-wal"),
        (Some(backup), "-wal"),
        (Some(Vec::new()), "empty"),
        (None, "missing"),
    ] {
        fs::write(&log, &stale_log).unwrap();
        database
            .map_or_else(|| fs::remove_file(&file), |bytes| fs::write(&file, bytes))
            .unwrap();
        let complaint = refusal_to_start(server.data(), &[]).await;
        assert!(complaint.contains(cause), "{complaint}");
        assert!(fs::read(&log).unwrap() == stale_log);
    }
}

#[tokio::test]
async fn a_first_start_that_is_killed_at_any_step_starts_again() {
    for appeared in [
        "dots.sqlite.new",
        "lock",
        "dots.sqlite.new-journal",
        "dots.sqlite",
        "dots.sqlite-wal",
    ] {
        let folder = TempDir::new().unwrap();
        let mut command = program();
        command
            .arg("serve")
            .env("DOTS_DATA_DIR", folder.path())
            .env("DOTS_LISTEN", "127.0.0.1:0");
        let mut first = command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        while ![appeared, "dots.sqlite-wal"]
            .iter()
            .any(|name| folder.path().join(name).exists())
        {
            assert_eq!(first.try_wait().unwrap(), None);
            tokio::task::yield_now().await;
        }
        first.kill().await.unwrap();
        Server::in_folder(folder, &[]).await.client().await;
    }
}

#[tokio::test]
async fn a_restore_that_is_killed_at_any_step_loses_nothing() {
    let backup = fs::read(fixtures::file("dots.sqlite")).unwrap();
    let killed_with = |files: &[(&str, &[u8])]| {
        let folder = TempDir::new().unwrap();
        for (name, bytes) in [("lock", &b""[..])].iter().chain(files) {
            let file = folder.path().join(name);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, bytes).unwrap();
        }
        folder
    };
    let (old, ready) = (
        &b"the old database"[..],
        ("dots.sqlite.restored", &backup[..]),
    );
    assert_has_the_fixture(killed_with(&[("dots.sqlite", old), ready])).await;
    assert_has_the_fixture(killed_with(&[
        ("replacing/dots.sqlite", old),
        ("dots.sqlite-wal", old),
        ready,
    ]))
    .await;
    assert_has_the_fixture(killed_with(&[("replaced-1/dots.sqlite", old), ready])).await;

    let half = ("dots.sqlite.restoring", &backup[..4096]);
    let server = Server::in_folder(killed_with(&[("dots.sqlite", &backup), half]), &[]).await;
    assert!(!names(server.data()).contains(&half.0.into()));
    let on_a_new_host = killed_with(&[("dots.sqlite.new", b""), half]);
    assert!(
        refusal_to_start(on_a_new_host.path(), &[])
            .await
            .contains("a restore was interrupted")
    );
    // As the first release left it.
    let between_renames = killed_with(&[
        ("replaced-AbC123/dots.sqlite", &backup),
        (".tmpAbC123", &backup),
    ]);
    assert!(
        refusal_to_start(between_renames.path(), &[])
            .await
            .contains("missing")
    );
}

#[tokio::test]
async fn an_interrupted_backup_leaves_nothing_for_good() {
    let (folder, backups) = (fixtures::data_folder(), TempDir::new().unwrap());
    let mut database = Server::database_in(folder.path()).await;
    sqlx::raw_sql("CREATE TABLE ballast AS SELECT zeroblob(100000000)")
        .execute(&mut database)
        .await
        .unwrap();
    database.close().await.unwrap();
    let backup = |name: &str| {
        let mut command = program();
        command
            .arg("backup")
            .arg(backups.path().join(name))
            .env("DOTS_DATA_DIR", folder.path());
        command.stdout(Stdio::null()).spawn().unwrap()
    };

    let mut killed = backup("monday");
    let has_begun = |name: &String| {
        let path = backups.path().join(name);
        path.is_file() || path.join("lock").exists()
    };
    while !names(backups.path()).iter().any(has_begun) {
        assert_eq!(killed.try_wait().unwrap(), None);
        tokio::task::yield_now().await;
    }
    killed.kill().await.unwrap();
    assert!(backup("tuesday").wait().await.unwrap().success());
    assert_eq!(
        Vec::from_iter(
            names(backups.path())
                .into_iter()
                .filter(|name| name != "monday")
        ),
        ["tuesday"]
    );
}

#[tokio::test]
async fn a_damaged_index_is_found_by_check_and_stops_the_start() {
    let folder = fixtures::data_folder();
    damage_index(folder.path(), "history").await;
    assert!(
        refusal_to_start(folder.path(), &[])
            .await
            .contains("it is damaged")
    );
    assert!(
        run_in(folder.path(), &["check"])
            .await
            .unwrap_err()
            .contains("it is damaged")
    );
}

#[tokio::test]
async fn a_server_whose_games_cannot_end_is_not_ready() {
    let server = Server::alone(&[]).await;
    let mut table = Table::new(&server, 1, 1).await;
    table.draw_all(&ONE_BOX[..3]).await;
    damage_index(server.data(), "history").await;
    assert_eq!(
        table.players[1]
            .refused("move", json!({"round": 1, "ply": 3, "line": 3}))
            .await,
        "unavailable"
    );
    assert!(
        table.players[0].expect("notice").await["text"]
            .as_str()
            .unwrap()
            .contains("paused")
    );
    server.command(&["health"]).await.unwrap_err();
    server.until_logged("the database is damaged").await;
}

#[tokio::test]
async fn damage_to_a_large_database_is_found_soon_after_the_start() {
    let folder = fixtures::data_folder();
    let mut database = Server::database_in(folder.path()).await;
    sqlx::raw_sql("CREATE TABLE ballast AS SELECT zeroblob(40000000)")
        .execute(&mut database)
        .await
        .unwrap();
    database.close().await.unwrap();
    damage_index(folder.path(), "history").await;
    let server = Server::in_folder(folder, &[]).await;
    eventually(async || (server.get("/readyz").await.status == 503).then_some(())).await;
}
