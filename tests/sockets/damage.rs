//! Rows that are damaged, are from a newer release, or cannot be saved, hold up nothing else.

use futures::future::join_all;
use serde_json::{Value, json};

use crate::events::organise;
use crate::support::{Client, ONE_BOX, Server, Table, eventually};

/// As hexadecimal. Neither is a room, an event or a game that this release can read.
const DAMAGED: &str = "81a27631c1c1";
/// `{"v99": {}}` in MessagePack.
const NEWER: &str = "81a376393980";

/// A player with one room, one event and one finished game whose stored bytes are replaced, and a
/// sound room.
struct Victim {
    player: Client,
    sound_room: String,
    room: String,
    event: String,
    game: String,
}

impl Victim {
    async fn with_rows(server: &mut Server, hex: &str) -> Self {
        let (organiser, event) = organise(server).await;
        let mut table = Table::seat(
            [organiser, server.client().await],
            json!({"cols": 1, "rows": 1}),
        )
        .await;
        table.draw_all(&ONE_BOX).await;
        let game = table.both("ended").await["game"]
            .as_str()
            .unwrap()
            .to_owned();
        let [mut player, _] = table.players;
        let room = player.create(json!({"cols": 2, "rows": 2})).await;
        let sound_room = player.create(json!({"cols": 3, "rows": 3})).await;

        server.kill().await;
        let bytes = server.bytes(hex);
        server
            .execute(format!(
                "UPDATE rooms SET state = {bytes} WHERE code = '{room}'"
            ))
            .await;
        server
            .execute(format!(
                "UPDATE events SET state = {bytes}; UPDATE games SET record = {bytes}"
            ))
            .await;
        server.restart().await;
        Self {
            player,
            sound_room,
            room,
            event,
            game,
        }
    }

    #[track_caller]
    fn assert_named_in(&self, text: &str) {
        for name in [&self.room, &self.event, &self.game] {
            assert!(text.contains(name), "{name} is not in: {text}");
        }
    }

    async fn assert_my_games_has_the_rest(&self, server: &Server) {
        let mine = server.my_games(&self.player).await;
        let codes = Vec::from_iter(
            mine["in_progress"]
                .as_array()
                .unwrap()
                .iter()
                .map(|room| &room["code"]),
        );
        assert_eq!(
            (codes, &mine["history"]),
            (vec![&json!(self.sound_room)], &json!([]))
        );
    }

    async fn ban(&self, server: &Server) {
        let players = server
            .command(&["admin", "players", &self.player.name])
            .await
            .unwrap();
        let id = players.lines().nth(1).unwrap().split(' ').next().unwrap();
        server.command(&["admin", "ban", id]).await.unwrap();
    }
}

#[tokio::test]
async fn damaged_rows_are_set_aside_and_named() {
    let mut server = Server::start().await;
    let victim = Victim::with_rows(&mut server, DAMAGED).await;
    victim.assert_named_in(&server.command(&["check"]).await.unwrap_err());

    victim.assert_my_games_has_the_rest(&server).await;
    let mut client = server.twin(&victim.player).await;
    assert_eq!(
        client.refused("visit", json!({"code": victim.room})).await,
        "no_room"
    );
    assert_eq!(
        client
            .refused("visit_event", json!({"code": victim.event}))
            .await,
        "no_event"
    );
    assert_eq!(
        client.refused("replay", json!({"id": victim.game})).await,
        "no_game"
    );
    for name in [&victim.room, &victim.event, &victim.game] {
        server.until_logged(name).await;
    }
    assert_eq!(
        server.sql::<Vec<u8>>("SELECT state FROM set_aside").await,
        vec![hex::decode(DAMAGED).unwrap(); 3]
    );
    victim.assert_named_in(&server.command(&["check"]).await.unwrap_err());

    for name in [&victim.room, &victim.event, &victim.game] {
        server.command(&["admin", "discard", name]).await.unwrap();
    }
    assert!(
        server
            .command(&["admin", "discard", &victim.sound_room])
            .await
            .unwrap_err()
            .contains("nothing")
    );
    server.command(&["check"]).await.unwrap();
}

#[tokio::test]
async fn a_backup_names_damaged_rows() {
    let mut server = Server::alone(&[]).await;
    let victim = Victim::with_rows(&mut server, DAMAGED).await;
    victim.assert_named_in(&server.command(&["backup", "copy"]).await.unwrap());
}

#[tokio::test]
async fn an_unreadable_row_stops_no_erasure_or_ban() {
    let erase = async |hex| {
        let mut server = Server::start().await;
        let victim = Victim::with_rows(&mut server, hex).await;
        server
            .twin(&victim.player)
            .await
            .ask("erase", json!({}), "erased")
            .await;
    };
    let ban = async |hex| {
        let mut server = Server::start().await;
        Victim::with_rows(&mut server, hex).await.ban(&server).await;
    };
    for hex in [DAMAGED, NEWER] {
        erase(hex).await;
        ban(hex).await;
    }
}

#[tokio::test]
async fn a_damaged_room_or_event_can_be_closed() {
    let mut server = Server::start().await;
    let victim = Victim::with_rows(&mut server, DAMAGED).await;
    for code in [&victim.room, &victim.event] {
        assert!(
            server
                .command(&["admin", "close", code])
                .await
                .unwrap()
                .contains("set aside")
        );
    }
}

#[tokio::test]
async fn rows_from_a_newer_release_are_left_as_they_are() {
    let mut server = Server::start().await;
    let victim = Victim::with_rows(&mut server, NEWER).await;
    victim.assert_my_games_has_the_rest(&server).await;
    victim.assert_named_in(&server.command(&["check"]).await.unwrap());
    assert_eq!(
        server
            .client()
            .await
            .refused("visit", json!({"code": victim.room}))
            .await,
        "unavailable"
    );
    for code in [&victim.room, &victim.event] {
        assert!(
            server
                .command(&["admin", "close", code])
                .await
                .unwrap_err()
                .contains("newer release")
        );
    }

    server
        .execute("UPDATE room_progress SET wake_at = 0; UPDATE events SET expires_at = 0".into())
        .await;
    server
        .until_logged(&format!("deadline row=room {}", victim.room))
        .await;
    server
        .until_logged(&format!("deadline row=event {}", victim.event))
        .await;
    let stored = "SELECT state FROM rooms UNION ALL SELECT state FROM events UNION ALL SELECT record FROM games";
    let stored = server.sql::<Vec<u8>>(stored).await;
    assert_eq!(
        stored
            .iter()
            .filter(|bytes| hex::encode(bytes) == NEWER)
            .count(),
        3
    );
    assert_eq!(
        server.sql::<i64>("SELECT COUNT(*) FROM set_aside").await,
        [0]
    );
}

#[tokio::test]
async fn many_unreadable_rooms_do_not_stop_the_sweeper() {
    let mut server = Server::with(&[("ROOM_LIFETIME", "1d")]).await;
    let mut host = server.client().await;
    for _ in 0..140 {
        host.create(json!({"cols": 1, "rows": 1})).await;
    }
    let sound = host.create(json!({"cols": 1, "rows": 1})).await;
    server.kill().await;
    let (damaged, newer) = (server.bytes(DAMAGED), server.bytes(NEWER));
    let spoil =
        format!("UPDATE rooms SET state = CASE WHEN id % 2 = 0 THEN {damaged} ELSE {newer} END");
    server
        .execute(format!(
            "{spoil} WHERE code <> '{sound}'; UPDATE service SET now = now + 2 * 86400000"
        ))
        .await;
    server.restart().await;

    eventually(async || {
        (server.sql::<i64>("SELECT COUNT(*) FROM rooms").await == [70]).then_some(())
    })
    .await;
    assert_eq!(
        server
            .client()
            .await
            .refused("watch", json!({"code": sound}))
            .await,
        "no_room"
    );
    assert_eq!(
        server.sql::<i64>("SELECT COUNT(*) FROM set_aside").await,
        [70]
    );
}

#[tokio::test]
async fn an_event_ends_although_one_of_its_games_cannot_be_read() {
    for hex in [DAMAGED, NEWER] {
        let mut server = Server::start().await;
        let (mut organiser, code) = organise(&server).await;
        let mut entrants = [server.client().await, server.client().await];
        for (entrant, name) in entrants.iter_mut().zip(["Ann", "Bob"]) {
            entrant
                .ask("join_event", json!({"code": code, "name": name}), "role")
                .await;
        }
        organiser.send("start_event", json!({})).await;
        organiser.find("event", |event| event["playing"] == 1).await;

        server.kill().await;
        server
            .execute(format!("UPDATE rooms SET state = {}", server.bytes(hex)))
            .await;
        server
            .execute("UPDATE service SET now = now + 3600000".into())
            .await;
        server.restart().await;
        eventually(async || {
            (server.my_games(&organiser).await["events"][0]["over"] == true).then_some(())
        })
        .await;
    }
}

#[tokio::test]
async fn a_page_of_history_is_full_although_games_are_passed_over() {
    let server = Server::start().await;
    let mut table = Table::new(&server, 1, 1).await;
    for _ in 0..24 {
        table.draw_all(&ONE_BOX).await;
        table.both("ended").await;
        table.rematch().await;
    }
    server
        .execute(format!(
            "UPDATE games SET record = {} WHERE number > 21",
            server.bytes(NEWER)
        ))
        .await;
    let mine = server.my_games(&table.players[0]).await;
    assert_eq!(
        (mine["history"].as_array().unwrap().len(), &mine["more"]),
        (20, &json!(true))
    );
}

#[tokio::test]
async fn a_save_that_breaks_a_constraint_fails_no_other_room() {
    let server = Server::start().await;
    let mut refused = Table::new(&server, 2, 2).await;
    let mut tables = join_all((0..30).map(|_| Table::new(&server, 5, 5))).await;
    let constraint = match server.database_url() {
        Some(_) => "ALTER TABLE room_progress ADD CHECK (room_id <> 1) NOT VALID",
        None => {
            "CREATE TRIGGER no BEFORE UPDATE ON room_progress WHEN old.room_id = 1 BEGIN SELECT RAISE(ABORT, 'no'); END"
        }
    };
    server.execute(constraint.into()).await;

    let first: Value = json!({"round": 1, "ply": 0, "line": 0});
    let keep_trying = async {
        loop {
            assert_eq!(
                refused.players[0].refused("move", first.clone()).await,
                "unavailable"
            );
        }
    };
    let lines = Vec::from_iter(0..40);
    tokio::select! {
        _ = join_all(tables.iter_mut().map(|table| table.draw_all(&lines))) => {}
        () = keep_trying => {}
    }
    assert!(server.metric("dots_commit_failures_total").await > 0.0);
    assert_eq!(server.get("/readyz").await.status, 200);
}
