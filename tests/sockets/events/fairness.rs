//! An event's standings hold only results that were fairly come by.

use serde_json::{Value, json};

use super::{enter, sit_down, until_online};
use crate::support::{Client, Server, Table};

/// The organiser, the event's code, and its one game, in which both pupils have drawn a line.
async fn game_under_way(server: &Server, base_ms: u32) -> (Client, String, Table) {
    let mut teacher = server.client().await;
    let setup = json!({"cols": 3, "rows": 3, "length_ms": 600_000, "clock": {"base_ms": base_ms}});
    let code = teacher.ask("create_event", setup, "event").await["code"]
        .as_str()
        .unwrap()
        .to_owned();
    let mut players = [
        enter(server, &code, "Ann").await,
        enter(server, &code, "Bob").await,
    ];
    until_online(&mut teacher, 2).await;
    teacher.send("start_event", json!({})).await;
    let room = sit_down(&mut players[0]).await;
    sit_down(&mut players[1]).await;
    players.rotate_left(room["seat"].as_u64().unwrap() as usize);
    let mut table = Table {
        code: room["code"].as_str().unwrap().into(),
        players,
        round: 1,
        ply: 0,
        turn: Some(0),
    };
    table.draw_all(&[0, 11]).await;
    (teacher, code, table)
}

async fn until_ended(teacher: &mut Client) -> Value {
    teacher
        .find("event", |event| event["phase"] == "ended")
        .await
}

#[tokio::test]
async fn a_game_waits_for_a_class_that_is_offline_and_in_the_end_counts_for_nothing() {
    let server = Server::with(&[("ABSENCE_WAIT", "3s")]).await;
    let (
        mut teacher,
        _,
        Table {
            code: room,
            players,
            ..
        },
    ) = game_under_way(&server, 60_000).await;
    let mut watcher = server.client().await;
    watcher.send("watch", json!({"code": room})).await;
    watcher.expect("room").await;
    drop(players);
    watcher
        .find("timers", |timers| {
            timers["clock"]["running"].is_null() && timers["countdown"].is_null()
        })
        .await;

    teacher.send("end_event", json!({})).await;
    assert_eq!(watcher.expect("ended").await["cause"], "outage");
    let event = until_ended(&mut teacher).await;
    assert_eq!(
        json!([event["played"], event["leaders"][0]["points"]]),
        json!([0, 0])
    );
    assert!(
        event["leaders"]
            .as_array()
            .unwrap()
            .iter()
            .all(|line| line["resting"] == false)
    );
}

#[tokio::test]
async fn a_resignation_gives_the_winner_the_boxes_and_the_organiser_can_void_it() {
    let mut server = Server::start().await;
    let (mut teacher, code, mut table) = game_under_way(&server, 60_000).await;
    teacher.send("end_event", json!({})).await;
    teacher
        .find("event", |event| event["phase"] == "finishing")
        .await;
    table.players[0].send("resign", json!({})).await;
    let winner = until_ended(&mut teacher).await["leaders"][0].take();
    assert_eq!(json!([winner["points"], winner["boxes"]]), json!([2, 9]));

    let (whose, which) = (
        json!({"entrant": winner["number"]}),
        json!({"room": table.code}),
    );
    table.both("ended").await;
    assert_eq!(
        table.players[1].refused("void_result", which.clone()).await,
        "not_allowed"
    );
    assert_eq!(
        table.players[1]
            .refused("entrant_results", whose.clone())
            .await,
        "not_allowed"
    );
    server.restart().await;
    let mut teacher = server.twin(&teacher).await;
    teacher.send("visit_event", json!({"code": code})).await;
    for _ in 0..2 {
        teacher.send("void_result", which.clone()).await;
    }
    let game = &teacher.ask("entrant_results", whose, "results").await["games"][0];
    assert_eq!(
        json!([game["room"], game["points"], game["reason"], game["void"]]),
        json!([table.code, 2, "resigned", true])
    );
    let csv = server.get(&format!("/e/{code}.csv")).await;
    assert_eq!(
        csv.text()
            .lines()
            .filter(|row| row.ends_with(r#","",0,0,0,0,0,0"#))
            .count(),
        2,
        "{}",
        csv.text()
    );
}

#[tokio::test]
async fn an_end_during_a_pause_calls_off_the_paused_games() {
    let server = Server::start().await;
    let (mut teacher, _, mut table) = game_under_way(&server, 5000).await;
    teacher.send("pause_event", json!({})).await;
    table.players[0]
        .find("timers", |timers| timers["clock"]["running"].is_null())
        .await;
    teacher.send("end_event", json!({})).await;
    assert_eq!(table.both("ended").await["reason"], "aborted");
    assert_eq!(until_ended(&mut teacher).await["played"], 0);
}

#[tokio::test]
async fn an_entrant_on_another_clock_is_paired_only_afterwards_and_cannot_seek_while_playing() {
    let server = Server::start().await;
    let (mut teacher, code) = super::organise(&server).await;
    let mut rated = Table::matched(&server, json!({"cols": 2, "rows": 2})).await;
    let mut ann = server.twin(&rated.players[0]).await;
    ann.ask("join_event", json!({"code": code, "name": "Ann"}), "role")
        .await;
    let mut bob = enter(&server, &code, "Bob").await;
    until_online(&mut teacher, 2).await;
    teacher.send("start_event", json!({})).await;
    assert_eq!(
        sit_down(&mut bob).await["players"][1]["computer"],
        "classic"
    );

    teacher.send("remove_entrant", json!({"entrant": 1})).await;
    rated.players[0].send("abort", json!({})).await;
    let room = sit_down(&mut ann).await;
    let refusal = server
        .twin(&ann)
        .await
        .ask("seek", json!({"cols": 2, "rows": 2}), "error")
        .await;
    assert_eq!(refusal["room"], room["code"]);
}
