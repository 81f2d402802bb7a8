use futures::future::join_all;
use serde_json::{Value, json};

use crate::support::{Client, ONE_BOX, Server, Table};

async fn listed(server: &Server, side: u8) -> Table {
    Table::seat(
        [server.client().await, server.client().await],
        json!({"cols": side, "rows": side, "listed": true}),
    )
    .await
}

async fn lobby_where(viewer: &mut Client, test: impl Fn(&Value) -> bool) -> Value {
    loop {
        let lobby = viewer.expect("lobby").await;
        if test(&lobby) {
            return lobby;
        }
    }
}

#[tokio::test]
async fn the_lobby_follows_public_games_and_never_shows_an_unlisted_one() {
    let server = Server::start().await;
    let mut private = Table::new(&server, 3, 3).await;
    let (mut host, mut private_host) = (server.client().await, server.client().await);
    let open = host
        .create(json!({"cols": 4, "rows": 4, "listed": true}))
        .await;
    private_host.create(json!({"cols": 4, "rows": 4})).await;
    let mut public = Table::matched(&server, json!({"cols": 3, "rows": 3})).await;

    let mut viewer = server.client().await;
    viewer.send("lobby", json!({})).await;
    private.draw(1).await;
    public.draw(7).await;
    let lobby = lobby_where(&mut viewer, |lobby| {
        lobby["games"][0]["game"]["moves"] == json!([7])
    })
    .await;
    let codes = |list: &str| {
        lobby[list]
            .as_array()
            .unwrap()
            .iter()
            .map(|room| room["code"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (codes("games"), codes("open"), &lobby["playing"]),
        (vec![json!(public.code)], vec![json!(open)], &json!(1))
    );
}

#[tokio::test]
async fn the_featured_game_is_shown_to_its_end_and_then_rolls_on() {
    let server = Server::start().await;
    let mut first = listed(&server, 1).await;
    let mut viewer = server.client().await;
    viewer.send("lobby", json!({})).await;
    lobby_where(&mut viewer, |lobby| lobby["games"][0]["code"] == first.code).await;
    let better = Table::matched(&server, json!({"cols": 3, "rows": 3})).await;
    let lobby = lobby_where(&mut viewer, |lobby| lobby["playing"] == 2).await;
    assert_eq!(lobby["games"][0]["code"], first.code);

    first.draw_all(&ONE_BOX).await;
    let lobby = lobby_where(&mut viewer, |lobby| lobby["games"][0]["over"] == true).await;
    assert_eq!(lobby["games"][0]["game"]["moves"], json!(ONE_BOX));
    lobby_where(&mut viewer, |lobby| {
        lobby["games"][0]["code"] == better.code
    })
    .await;
}

#[tokio::test]
async fn departed_phones_leave_nothing_behind() {
    let server = Server::with(&[("HEARTBEAT", "400ms"), ("ROOM_LIFETIME", "6s")]).await;
    // None of these reads again, so none answers a ping.
    let ghosts = join_all((0..200).map(|_| listed(&server, 3))).await;
    let mut seeker = server.client().await;
    seeker.send("seek", json!({"cols": 3, "rows": 3})).await;

    let mut viewer = server.client().await;
    assert!(viewer.ask("lobby", json!({}), "lobby").await["sockets"].as_u64() > Some(1));
    let empty =
        json!({"games": [], "open": [], "seeks": [], "playing": 0, "rooms": 0, "sockets": 1});
    lobby_where(&mut viewer, |lobby| *lobby == empty).await;
    for ghost in &ghosts {
        let gone =
            async || (server.get(&format!("/r/{}", ghost.code)).await.status == 404).then_some(());
        crate::support::eventually(gone).await;
    }
    assert_eq!(
        server
            .client()
            .await
            .refused("watch", json!({"code": ghosts[0].code}))
            .await,
        "no_room"
    );
}

#[tokio::test]
async fn players_send_preset_reactions_only_and_not_too_often() {
    let server = Server::start().await;
    let mut table = Table::new(&server, 2, 2).await;
    let mut watcher = server.client().await;
    watcher
        .ask("watch", json!({"code": table.code}), "room")
        .await;
    assert_eq!(
        watcher.refused("react", json!({"reaction": "wow"})).await,
        "not_seated"
    );
    assert_eq!(
        table.players[1]
            .refused("react", json!({"reaction": "you stink"}))
            .await,
        "bad_message"
    );

    for _ in 0..2 {
        table.players[1]
            .send("react", json!({"reaction": "good_game"}))
            .await;
    }
    assert_eq!(
        table.both("reacted").await,
        json!({"seat": 1, "reaction": "good_game"})
    );
    assert_eq!(
        table.players[1].expect("error").await["code"],
        "rate_limited"
    );
    watcher.expect("reacted").await;
}
