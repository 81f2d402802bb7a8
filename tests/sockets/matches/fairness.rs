//! Nobody loses to someone who has left, or without having seen the game.

use serde_json::{Value, json};

use super::{board, ratings, seek};
use crate::support::{Client, Server, Table, eventually};

fn timed(base_ms: u32) -> Value {
    json!({"cols": 2, "rows": 2, "clock": {"base_ms": base_ms, "increment_ms": 0}})
}

#[tokio::test]
async fn the_clock_of_the_one_who_stays_stands_still_until_the_absence_rule_decides() {
    let server = Server::with(&[("ABSENCE_WAIT", "1h")]).await;
    let mut table = Table::matched(&server, timed(60_000)).await;
    table.draw_all(&[0, 5]).await;
    let Table {
        players: [mut stayer, leaver],
        code,
        ..
    } = table;
    let mut returner = server.twin(&leaver).await;
    drop(leaver);
    let timers = stayer
        .find("timers", |timers| {
            timers["countdown"]["awaited"] == "return"
        })
        .await;
    assert_eq!(timers["clock"]["running"], Value::Null);

    returner.send("visit", json!({"code": code})).await;
    let resumed = stayer
        .find("timers", |timers| timers["countdown"].is_null())
        .await;
    assert_eq!(resumed["clock"]["running"], 0);
}

#[tokio::test]
async fn a_match_that_nobody_comes_back_to_after_a_crash_counts_for_nothing() {
    let mut server = Server::with(&[("OUTAGE_WAIT", "1s")]).await;
    let mut table = Table::matched(&server, timed(2500)).await;
    table.draw_all(&[0, 5]).await;
    server.restart().await;
    eventually(async || {
        (server.my_games(&table.players[0]).await["in_progress"] == json!([])).then_some(())
    })
    .await;
    let result = &server.look(&table.code).await["result"];
    assert_eq!(
        (&result["reason"], &result["cause"]),
        (&json!("aborted"), &json!("outage"))
    );
    assert_eq!(ratings(&server, &table).await, [1500, 1500]);
}

#[tokio::test]
async fn giving_up_before_both_have_drawn_a_line_costs_no_rating() {
    let server = Server::start().await;
    for kind in ["resign", "abort"] {
        let mut table = Table::matched(&server, board(2)).await;
        table.draw_all(&[0]).await;
        table.players[0].send(kind, json!({})).await;
        let ended = table.both("ended").await;
        assert_eq!(
            json!([ended["reason"], ended["cause"], ended["by"]]),
            json!(["aborted", "requested", 0])
        );
        assert_eq!(ratings(&server, &table).await, [1500, 1500]);
    }
}

#[tokio::test]
async fn a_hosts_clock_starts_when_their_page_is_visible() {
    let server = Server::start().await;
    let (mut host, mut guest) = (server.client().await, server.client().await);
    let code = host.create(timed(60_000)).await;
    host.send("visibility", json!({"hidden": true})).await;
    host.heard_nothing().await;
    // On several nodes, the watcher's arrival shows that the guest's node has heard of the host.
    guest.send("watch", json!({"code": code})).await;
    guest
        .find("presence", |presence| presence["online"][0] == true)
        .await;
    guest.ask("join", json!({"code": code}), "room").await;
    host.find("presence", |presence| {
        presence["online"] == json!([true, true])
    })
    .await;
    assert_eq!(server.look(&code).await["clock"]["running"], Value::Null);

    host.send("visibility", json!({"hidden": false})).await;
    guest
        .find("timers", |timers| timers["clock"]["running"] == 0)
        .await;
}

async fn refused_for(client: &mut Client, kind: &str, body: Value) -> Value {
    let error = client.ask(kind, body, "error").await;
    assert_eq!(error["code"], "not_allowed");
    error["room"].clone()
}

#[tokio::test]
async fn a_player_on_a_live_clock_can_start_no_other_from_any_socket() {
    let server = Server::start().await;
    let mut earlier = Table::matched(&server, board(1)).await;
    earlier.players[0].send("abort", json!({})).await;
    earlier.both("ended").await;
    earlier.players[0].ask("rematch", json!({}), "offers").await;

    let (mut ann, mut stranger) = (
        server.twin(&earlier.players[0]).await,
        server.client().await,
    );
    seek(&mut stranger, board(2)).await;
    let code = ann.ask("seek", board(2), "room").await["code"].take();
    drop(ann);

    let mut ann = server.twin(&earlier.players[0]).await;
    assert_eq!(refused_for(&mut ann, "seek", board(3)).await, code);
    let (mut timed_host, mut untimed_host) = (server.client().await, server.client().await);
    assert_eq!(
        refused_for(
            &mut ann,
            "join",
            json!({"code": timed_host.create(timed(60_000)).await})
        )
        .await,
        code
    );
    ann.ask(
        "join",
        json!({"code": untimed_host.create(board(2)).await}),
        "room",
    )
    .await;
    // Her offer still stands, but cannot be taken up while she plays elsewhere.
    assert_eq!(
        refused_for(&mut earlier.players[1], "rematch", json!({})).await,
        Value::Null
    );

    stranger.ask("abort", json!({}), "room").await;
    stranger.expect("ended").await;
    earlier.players[1].ask("rematch", json!({}), "room").await;
}

#[tokio::test]
async fn seeks_from_two_sockets_at_once_give_one_game() {
    let server = Server::start().await;
    for _ in 0..10 {
        let mut strangers = [server.client().await, server.client().await];
        seek(&mut strangers[0], board(2)).await;
        seek(&mut strangers[1], board(3)).await;
        let mut ann = server.client().await;
        let mut tab = server.twin(&ann).await;
        tokio::join!(ann.send("seek", board(2)), tab.send("seek", board(3)));
        tokio::join!(ann.receive(), tab.receive());
        eventually(async || {
            (server.my_games(&ann).await["in_progress"]
                .as_array()
                .unwrap()
                .len()
                == 1)
                .then_some(())
        })
        .await;
        // Whoever still waits leaves the queue, so that the next two do not meet them.
        for stranger in &mut strangers {
            stranger.send("cancel_seek", json!({})).await;
            stranger.receive().await;
        }
    }
}

#[tokio::test]
async fn a_create_that_is_sent_again_makes_no_second_room_or_event() {
    let mut server = Server::start().await;
    let mut ann = server.client().await;
    let room = |id: u32| json!({"cols": 2, "rows": 2, "request_id": id});
    let event = json!({"cols": 2, "rows": 2, "length_ms": 60_000, "request_id": 7});
    let first = (
        ann.create(room(7)).await,
        ann.ask("create_event", event.clone(), "event").await["code"].take(),
    );

    server.restart().await;
    let mut ann = server.twin(&ann).await;
    assert_eq!(
        (
            ann.create(room(7)).await,
            ann.ask("create_event", event, "event").await["code"].take()
        ),
        first
    );
    assert_ne!(ann.create(room(8)).await, first.0);
    assert_ne!(server.client().await.create(room(7)).await, first.0);
    let mine = server.my_games(&ann).await;
    assert_eq!(
        [&mine["in_progress"], &mine["events"]].map(|list| list.as_array().unwrap().len()),
        [2, 1]
    );
}
