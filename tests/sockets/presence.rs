use serde_json::{Value, json};

use crate::support::{ONE_BOX, Server, Table};

fn presence(online: [bool; 2], watchers: u8) -> Value {
    json!({"online": online, "watchers": watchers})
}

#[tokio::test]
async fn a_seat_is_online_while_any_of_its_sockets_is() {
    let server = Server::start().await;
    let Table {
        code,
        players: [mut host, guest],
        ..
    } = Table::new(&server, 2, 2).await;
    let mut tab = server.twin(&guest).await;
    assert_eq!(
        tab.ask("visit", json!({"code": code}), "room").await["seat"],
        1
    );
    drop(guest);
    let mut watcher = server.client().await;
    watcher.ask("watch", json!({"code": code}), "room").await;
    host.until("presence", presence([true, true], 1)).await;

    drop((tab, watcher));
    host.until("presence", presence([true, false], 0)).await;
}

#[tokio::test]
async fn a_socket_that_stops_answering_is_offline_until_it_speaks() {
    let server = Server::with(&[("HEARTBEAT", "300ms")]).await;
    let Table {
        players: [mut host, mut guest],
        ..
    } = Table::new(&server, 2, 2).await;
    // The guest reads nothing, so it answers no ping.
    host.until("presence", presence([true, false], 0)).await;
    guest.send("ping", json!({})).await;
    host.until("presence", presence([true, true], 0)).await;
}

#[tokio::test]
async fn the_room_and_its_seat_wait_for_a_host_who_has_left() {
    let mut server = Server::start().await;
    let mut host = server.client().await;
    let code = host.create(json!({"cols": 2, "rows": 2})).await;
    host.socket.close(None).await.unwrap();
    server.restart().await;

    let mut friend = server.client().await;
    assert_eq!(
        friend.ask("join", json!({"code": code}), "room").await["seat"],
        1
    );
    friend.until("presence", presence([false, true], 0)).await;
    let room = server
        .twin(&host)
        .await
        .ask("join", json!({"code": code}), "room")
        .await;
    assert_eq!(
        (&room["seat"], &room["phase"]),
        (&json!(0), &json!("playing"))
    );
}

#[tokio::test]
async fn entering_another_room_leaves_the_first_but_keeps_the_seat() {
    let server = Server::start().await;
    let Table {
        code,
        players: [mut host, mut guest],
        ..
    } = Table::new(&server, 2, 2).await;
    guest.create(json!({"cols": 3, "rows": 3})).await;
    host.ask("move", json!({"round": 1, "ply": 0, "line": 4}), "moved")
        .await;
    guest.heard_nothing().await;

    assert_eq!(
        guest.ask("watch", json!({"code": code}), "room").await["seat"],
        Value::Null
    );
    let room = guest.ask("join", json!({"code": code}), "room").await;
    assert_eq!((&room["seat"], &room["moves"]), (&json!(1), &json!([4])));
}

#[tokio::test]
async fn a_rematch_offer_leaves_with_its_sender() {
    let server = Server::start().await;
    let mut table = Table::new(&server, 1, 1).await;
    table.draw_all(&ONE_BOX).await;
    let result = table.both("ended").await;
    let [host, guest] = &mut table.players;

    host.send("rematch", json!({"round": 1})).await;
    assert_eq!(guest.expect("offers").await, json!({"rematch": [0]}));
    host.create(json!({"cols": 3, "rows": 3})).await;
    assert_eq!(guest.expect("offers").await, json!({"rematch": []}));
    assert_eq!(
        guest.ask("rematch", json!({"round": 1}), "offers").await,
        json!({"rematch": [1]})
    );
    let room = server.look(&table.code).await;
    assert_eq!((&room["round"], &room["result"]), (&json!(1), &result));
}

#[tokio::test]
async fn an_offer_that_outlives_a_crash_starts_nothing_until_its_sender_is_back() {
    let mut server = Server::start().await;
    let mut table = Table::new(&server, 1, 1).await;
    table.draw_all(&ONE_BOX).await;
    table.both("ended").await;
    table.players[0].ask("rematch", json!({}), "offers").await;
    server.restart().await;

    let mut guest = server.twin(&table.players[1]).await;
    guest.ask("join", json!({"code": table.code}), "room").await;
    guest.send("rematch", json!({})).await;
    guest.until("offers", json!({"rematch": [0, 1]})).await;
    let mut host = server.twin(&table.players[0]).await;
    host.send("join", json!({"code": table.code})).await;
    assert_eq!(guest.expect("room").await["round"], 2);
}

#[tokio::test]
async fn a_room_expires_and_says_so() {
    let server = Server::with(&[("ROOM_LIFETIME", "3s")]).await;
    let mut host = server.client().await;
    let code = host.create(json!({"cols": 2, "rows": 2})).await;
    assert_eq!(host.expect("error").await["code"], "no_room");
    assert_eq!(host.refused("join", json!({"code": code})).await, "no_room");
    assert_eq!(server.get(&format!("/r/{code}")).await.status, 404);
}
