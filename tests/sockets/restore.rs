//! Restoring an older backup undoes no erasure, ban or revoked token.

use std::fs;

use serde_json::json;
use sqlx::Connection;

use crate::events::organise;
use crate::fixtures::{self, Manifest};
use crate::support::{Client, Encoding, ONE_BOX, Server, Table, eventually, run_in};

async fn named(server: &Server, name: &str) -> Client {
    server.greeted(Encoding::Json, json!({"name": name})).await
}

/// Gives an order such as `ban` for the player of this name.
async fn order(server: &Server, order: &str, name: &str) {
    let players = server.command(&["admin", "players", name]).await.unwrap();
    let id = players.lines().nth(1).unwrap().split(' ').next().unwrap();
    server.command(&["admin", order, id]).await.unwrap();
}

/// The name that a token is welcomed under, or the code of the refusal. A new player is `nobody`.
async fn who_is(server: &Server, token: &str) -> String {
    let mut socket = server.socket(Encoding::Json).await;
    socket
        .send("hello", json!({"version": 1, "token": token}))
        .await;
    let (kind, body) = socket.receive().await.unwrap();
    match kind.as_str() {
        "welcome" if body["token"] != token => "nobody",
        "welcome" => body["name"].as_str().unwrap(),
        _ => body["code"].as_str().unwrap(),
    }
    .into()
}

async fn new_token(player: &mut Client) -> String {
    player.ask("new_token", json!({}), "token").await["token"]
        .as_str()
        .unwrap()
        .into()
}

#[tokio::test]
async fn erasures_bans_and_revoked_tokens_outlast_a_restore() {
    let mut server = Server::alone(&[]).await;
    let (_organiser, event) = organise(&server).await;
    let players = [
        named(&server, "Erased").await,
        named(&server, "Stayer").await,
    ];
    let mut table = Table::seat(players, json!({"cols": 1, "rows": 1})).await;
    table.draw_all(&ONE_BOX).await;
    let game = table.both("ended").await["game"].take();
    let [mut erased, stayer] = table.players;
    erased
        .ask(
            "join_event",
            json!({"code": event, "name": "Erased"}),
            "role",
        )
        .await;
    let [mut mover, mut waverer, mut banned, pardoned] = futures::future::join_all(
        ["Mover", "Waverer", "Cheat", "Pardoned"].map(|name| named(&server, name)),
    )
    .await
    .try_into()
    .ok()
    .unwrap();
    let banned_room = banned.create(json!({"cols": 2, "rows": 2})).await;
    order(&server, "ban", "Pardoned").await;
    server.command(&["backup", "backup"]).await.unwrap();

    server
        .twin(&erased)
        .await
        .ask("erase", json!({}), "erased")
        .await;
    let (used, unused) = (new_token(&mut mover).await, new_token(&mut waverer).await);
    new_token(&mut waverer).await;
    assert_eq!(who_is(&server, &used).await, "Mover");
    order(&server, "ban", "Cheat").await;
    order(&server, "unban", "Pardoned").await;

    // The second time, what the first restore took over is taken over again.
    for _ in 0..2 {
        server.kill().await;
        let report = server.command(&["restore", "backup"]).await.unwrap();
        server.restart().await;
        for (token, expected) in [
            (&erased.token, "nobody"),
            (&mover.token, "nobody"),
            (&used, "Mover"),
            (&banned.token, "banned"),
            (&pardoned.token, "Pardoned"),
            (&stayer.token, "Stayer"),
        ] {
            assert_eq!(who_is(&server, token).await, expected);
        }
        for line in [
            "players erased: 1",
            "tokens revoked: 1",
            "bans made: 1",
            "bans lifted: 1",
        ] {
            assert!(report.contains(line), "{report}");
        }

        eventually(async || {
            server
                .sql::<i64>("SELECT player_id FROM pending_removals")
                .await
                .is_empty()
                .then_some(())
        })
        .await;
        let mut reader = server.client().await;
        assert_eq!(
            reader.ask("replay", json!({"id": game}), "replay").await["players"][0]["name"],
            "Former player"
        );
        assert_eq!(
            server.look(&table.code).await["players"][0]["name"],
            "Former player"
        );
        assert!(
            !server
                .get(&format!("/e/{event}.csv"))
                .await
                .text()
                .contains("Erased")
        );
        assert_eq!(
            reader.refused("watch", json!({"code": banned_room})).await,
            "no_room"
        );
    }
    assert_eq!(who_is(&server, &unused).await, "Waverer");
}

#[tokio::test]
async fn an_older_database_undoes_nothing_in_a_later_backup() {
    let (server, mut standby) = (Server::alone(&[]).await, Server::alone(&[]).await);
    let [monday, friday] =
        ["monday", "friday"].map(|name| server.data().join(name).to_str().unwrap().to_owned());
    let cheat = named(&server, "Cheat").await;
    server.command(&["backup", &monday]).await.unwrap();
    let newcomer = named(&server, "Newcomer").await;
    order(&server, "ban", "Cheat").await;
    server.command(&["backup", &friday]).await.unwrap();

    standby.kill().await;
    standby.command(&["restore", &monday]).await.unwrap();
    standby
        .execute("UPDATE service SET now = now + 3600000".into())
        .await;
    assert!(
        standby
            .command(&["restore", &friday])
            .await
            .unwrap()
            .contains("does not know: 1.")
    );
    standby.restart().await;
    assert_eq!(who_is(&standby, &cheat.token).await, "banned");
    assert_eq!(who_is(&standby, &newcomer.token).await, "Newcomer");
}

#[tokio::test]
async fn changes_that_the_first_release_made_outlast_a_restore() {
    let (folder, manifest) = (fixtures::data_folder(), Manifest::read("sqlite.json"));
    fs::copy(
        folder.path().join("dots.sqlite"),
        folder.path().join("backup"),
    )
    .unwrap();
    let mut database = Server::database_in(folder.path()).await;
    let changes = "DELETE FROM game_players WHERE player_id = (SELECT id FROM players WHERE name = 'Pam'); \
        DELETE FROM players WHERE name = 'Pam'; UPDATE players SET banned = TRUE WHERE name = 'Quin'; \
        UPDATE players SET token_hash = next_token_hash, next_token_hash = NULL WHERE name = 'Uma'";
    sqlx::raw_sql(changes).execute(&mut database).await.unwrap();
    database.close().await.unwrap();

    run_in(folder.path(), &["restore", "backup"]).await.unwrap();
    let server = Server::in_folder(folder, &[]).await;
    for (name, expected) in [
        ("Pam", "nobody"),
        ("Quin", "banned"),
        ("Uma", "nobody"),
        ("Ada", "Ada"),
    ] {
        assert_eq!(who_is(&server, manifest.token(name)).await, expected);
    }
}
