//! What a page needs in order to use one socket on every screen.

use serde_json::json;

use crate::support::{Encoding, ONE_BOX, Server, Table};

#[tokio::test]
async fn a_listening_socket_gets_notices_makes_no_player_and_can_sign_in_later() {
    let server = Server::start().await;
    let mut visitor = server.socket(Encoding::Json).await;
    visitor.send("listen", json!({})).await;
    visitor.heard_nothing().await;
    assert_eq!(visitor.refused("lobby", json!({})).await, "bad_message");
    assert_eq!(server.sql::<i64>("SELECT count(*) FROM players").await, [0]);

    server
        .command(&["admin", "notice", "Back at six"])
        .await
        .unwrap();
    assert_eq!(visitor.expect("notice").await["text"], "Back at six");

    visitor.hello(json!({})).await;
    visitor.create(json!({"cols": 1, "rows": 1})).await;
    assert_eq!(visitor.refused("listen", json!({})).await, "bad_message");
}

#[tokio::test]
async fn a_listening_socket_counts_once_against_the_limit_before_and_after_its_hello() {
    let server = Server::alone(&[("LIMITS__CONNECTIONS", "1")]).await;
    let mut first = server.socket(Encoding::Json).await;
    first.send("listen", json!({})).await;
    first.heard_nothing().await;

    let mut second = server.socket(Encoding::Json).await;
    assert_eq!(second.refused("listen", json!({})).await, "server_full");
    assert_eq!(second.receive().await, None);
    drop(second);
    first.hello(json!({})).await;
    assert_eq!(server.metric("dots_sockets").await, 1.0);
}

#[tokio::test]
async fn a_listening_socket_whose_hello_is_refused_counts_until_it_has_closed() {
    let limits = [
        ("LIMITS__PLAYERS_PER_HOUR", "1"),
        ("LIMITS__CONNECTIONS", "2"),
    ];
    let server = Server::alone(&limits).await;
    let _player = server.client().await;
    let [mut refused, mut next] = [
        server.socket(Encoding::Json).await,
        server.socket(Encoding::Json).await,
    ];
    refused.send("listen", json!({})).await;
    assert_eq!(
        refused.refused("hello", json!({"version": 1})).await,
        "rate_limited"
    );
    assert_eq!(next.refused("listen", json!({})).await, "server_full");
}

#[tokio::test]
async fn a_listening_socket_that_stops_answering_is_closed() {
    let server = Server::alone(&[("HEARTBEAT", "50ms")]).await;
    let mut visitor = server.socket(Encoding::Json).await;
    visitor.send("listen", json!({})).await;
    visitor.heard_nothing().await;
    // A client answers pings only while it reads.
    let is_closed = async || (server.metric("dots_sockets").await == 0.0).then_some(());
    crate::support::eventually(is_closed).await;
}

#[tokio::test]
async fn unfollowing_a_room_stops_its_messages_and_keeps_the_seat() {
    let server = Server::start().await;
    let Table {
        code,
        players: [mut ann, mut bob],
        ..
    } = Table::new(&server, 2, 2).await;
    bob.send("unfollow", json!({})).await;
    ann.until("presence", json!({"online": [true, false], "watchers": 0}))
        .await;
    ann.ask("move", json!({"round": 1, "ply": 0, "line": 0}), "moved")
        .await;

    bob.heard_nothing().await;
    assert_eq!(bob.refused("resign", json!({})).await, "not_seated");
    let room = bob.ask("visit", json!({"code": code}), "room").await;
    assert_eq!((&room["seat"], &room["moves"]), (&json!(1), &json!([0])));
}

#[tokio::test]
async fn a_seek_survives_a_finished_room_watching_and_lists() {
    let server = Server::start().await;
    let mut finished = Table::new(&server, 1, 1).await;
    finished.draw_all(&ONE_BOX).await;
    let game = finished.both("ended").await["game"].take();
    let others = Table::new(&server, 2, 2).await;
    let [mut ann, _bob] = finished.players;

    let seek = json!({"cols": 3, "rows": 3});
    ann.send("unfollow", json!({})).await;
    ann.send("seek", seek.clone()).await;
    for code in [finished.code, others.code] {
        ann.ask("visit", json!({"code": code}), "room").await;
    }
    ann.ask("replay", json!({"id": game}), "replay").await;
    ann.ask("my_games", json!({}), "my_games").await;
    ann.send("unfollow", json!({})).await;

    let matched = server.client().await.ask("seek", seek, "room").await;
    assert_eq!(ann.expect("room").await["code"], matched["code"]);
}

#[tokio::test]
async fn a_player_is_told_whenever_what_they_may_do_changes() {
    let server = Server::start().await;
    let mut table = Table::matched(&server, json!({"cols": 1, "rows": 1})).await;
    let watched = server.look(&table.code).await;
    assert_eq!(watched["allowed"]["resign"], false);

    table.draw_all(&ONE_BOX[..2]).await;
    for player in &mut table.players {
        let allowed = player.expect("allowed").await;
        assert_eq!(
            (&allowed["abort"], &allowed["resign"]),
            (&json!(false), &json!(true))
        );
    }
    table.draw_all(&ONE_BOX[2..]).await;
    table.both("ended").await;
    for player in &mut table.players {
        let allowed = player.expect("allowed").await;
        assert_eq!(
            (&allowed["rematch"], &allowed["resign"]),
            (&json!(true), &json!(false))
        );
    }
}

#[tokio::test]
async fn the_host_may_free_a_seat_only_while_its_player_is_offline() {
    let server = Server::start().await;
    let Table {
        code,
        players: [mut host, mut guest],
        ..
    } = Table::new(&server, 2, 2).await;
    guest.send("unfollow", json!({})).await;
    host.find("allowed", |allowed| allowed["free_seat"] == json!([1]))
        .await;
    guest.ask("visit", json!({"code": code}), "room").await;
    host.find("allowed", |allowed| allowed["free_seat"] == json!([]))
        .await;
}
