use rustix::process::Signal;
use serde_json::{Value, json};
use sqlx::{Connection, SqliteConnection};
use tokio_tungstenite::tungstenite::Message;

use crate::support::{Client, Encoding, ONE_BOX, Server, Table, request};

async fn id_of(server: &Server, player: &Client) -> String {
    let found = server
        .command(&["admin", "players", &player.name.to_uppercase()])
        .await
        .unwrap();
    found
        .lines()
        .nth(1)
        .unwrap()
        .split(' ')
        .next()
        .unwrap()
        .into()
}

async fn named_table(server: &Server) -> Table {
    let ann = server
        .greeted(Encoding::Json, json!({"name": "Rude Ann"}))
        .await;
    let bob = server.greeted(Encoding::Json, json!({"name": "Bob"})).await;
    Table::seat([ann, bob], json!({"cols": 1, "rows": 1})).await
}

#[tokio::test]
async fn rooms_are_listed_and_closed() {
    let server = Server::start().await;
    let mut table = named_table(&server).await;
    let mut watcher = server.client().await;
    watcher
        .ask("watch", json!({"code": table.code}), "room")
        .await;
    let (listed, ann) = (
        server.command(&["admin", "rooms"]).await.unwrap(),
        id_of(&server, &table.players[0]).await,
    );
    assert!(
        listed.contains(&format!(
            "{}  1x1    playing         1  Rude Ann ({ann}), Bob (",
            table.code
        )),
        "{listed}"
    );

    server
        .command(&["admin", "close", &table.code.to_lowercase()])
        .await
        .unwrap();
    assert_eq!(table.both("error").await["code"], "no_room");
    assert_eq!(watcher.expect("error").await["code"], "no_room");
    assert_eq!(
        watcher.refused("watch", json!({"code": table.code})).await,
        "no_room"
    );
    assert!(
        server
            .command(&["admin", "close", &table.code])
            .await
            .unwrap_err()
            .contains("no room with this code")
    );
}

#[tokio::test]
async fn a_name_from_the_operator_reaches_rooms_and_replays_and_sticks() {
    let server = Server::start().await;
    let mut table = named_table(&server).await;
    table.draw_all(&ONE_BOX).await;
    let game = table.both("ended").await["game"].take();
    let id = id_of(&server, &table.players[0]).await;
    server
        .command(&["admin", "rename", &id, " Ann "])
        .await
        .unwrap();

    let [ann, bob] = &mut table.players;
    assert_eq!(bob.expect("players").await["players"][0]["name"], "Ann");
    assert_eq!(
        bob.ask("replay", json!({"id": game}), "replay").await["players"][0]["name"],
        "Ann"
    );
    assert_eq!(
        ann.refused("rename", json!({"name": "Rude Ann"})).await,
        "not_allowed"
    );
    assert_eq!(
        server
            .greeted(
                Encoding::Json,
                json!({"token": ann.token, "name": "Rude Ann"})
            )
            .await
            .name,
        "Ann"
    );

    server.command(&["admin", "unban", &id]).await.unwrap();
    assert_eq!(
        ann.ask("rename", json!({"name": "Annie"}), "player").await["name"],
        "Annie"
    );
    assert!(
        server
            .command(&["admin", "rename", "ff", "Nobody"])
            .await
            .unwrap_err()
            .contains("no player has this id")
    );
}

#[tokio::test]
async fn a_ban_resigns_the_game_and_outlasts_a_restart() {
    let mut server = Server::start().await;
    let Table {
        players: [mut ann, mut bob],
        ..
    } = named_table(&server).await;
    let id = id_of(&server, &ann).await;
    server
        .sql::<i64>("UPDATE players SET established = TRUE")
        .await;
    server.command(&["admin", "ban", &id]).await.unwrap();

    assert_eq!(ann.expect("error").await["code"], "banned");
    assert_eq!(ann.next("room").await, None);
    assert_eq!(bob.expect("ended").await["winner"], 1);
    assert_eq!(
        bob.expect("room").await["players"][0]["name"],
        "Former player"
    );
    let leaders = bob.ask("leaderboard", json!({}), "leaderboard").await;
    assert_eq!(
        leaders["players"],
        json!([{"name": "Bob", "rating": 1500, "games": 0}])
    );

    server.restart().await;
    let hello = json!({"version": 1, "token": ann.token});
    assert_eq!(
        server
            .socket(Encoding::Json)
            .await
            .refused("hello", hello)
            .await,
        "banned"
    );
    server.command(&["admin", "unban", &id]).await.unwrap();
    assert_eq!(server.twin(&ann).await.token, ann.token);
}

#[tokio::test]
async fn a_notice_reaches_those_here_and_those_who_come_until_it_is_taken_down() {
    let mut server = Server::start().await;
    let (mut early, notice) = (server.client().await, json!({"text": "Back at <b>six"}));
    server
        .command(&["admin", "notice", "Back", "at\r\n <b>six "])
        .await
        .unwrap();
    assert_eq!(early.expect("notice").await, notice);
    assert!(
        server
            .command(&["admin", "notice", &"x".repeat(301)])
            .await
            .unwrap_err()
            .contains("at most 300")
    );

    server.restart().await;
    let mut late = server.client().await;
    assert_eq!(late.expect("notice").await, notice);
    server.command(&["admin", "notice"]).await.unwrap();
    assert_eq!(late.expect("notice").await["text"], "");
    let mut last = server.client().await;
    last.send("ping", json!({})).await;
    assert_eq!(last.receive().await.unwrap().0, "pong");
}

#[tokio::test]
async fn orders_come_from_no_web_page_no_proxy_and_not_through_the_public_port() {
    let server = Server::start().await;
    let order = async |port, headers| {
        request(port, "POST", "/orders", headers, r#""rooms""#)
            .await
            .status
    };
    assert_eq!(order(server.admin_port, "").await, 200);
    assert_eq!(
        order(server.admin_port, "Origin: http://dots.test\r\n").await,
        403
    );
    assert_eq!(
        order(server.admin_port, "X-Forwarded-For: 192.0.2.1\r\n").await,
        403
    );
    assert_eq!(
        (
            order(server.port, "").await,
            server.get("/metrics").await.status
        ),
        (405, 404)
    );
}

#[tokio::test]
async fn metrics_count_what_happened() {
    let server = Server::start().await;
    let mut table = Table::new(&server, 1, 1).await;
    table.players[1]
        .refused("move", json!({"round": 1, "ply": 0, "line": 0}))
        .await;
    table.draw_all(&ONE_BOX).await;
    table.both("ended").await;
    table.rematch().await;
    for (series, value) in [
        ("dots_sockets", 2),
        ("dots_rooms", server.nodes.len().min(2) as u8),
        ("dots_ready", server.nodes.len() as u8),
        ("dots_moves_total", 4),
        ("dots_commit_failures_total", 0),
        (r#"dots_rounds_total{reason="complete"}"#, 1),
        (r#"dots_refusals_total{code="not_your_turn"}"#, 1),
        (r#"dots_http_requests_total{status="101"}"#, 2),
    ] {
        assert_eq!(server.metric(series).await, f64::from(value), "{series}");
    }
    assert!(
        server
            .metric(r#"dots_commit_seconds_bucket{le="+Inf"}"#)
            .await
            >= 4.0
    );
}

#[tokio::test]
async fn the_log_can_be_json_and_never_holds_a_token() {
    let server = Server::alone(&[("LOG_FORMAT", " JSON\r"), ("LIMITS__ROOMS_PER_HOUR", "1")]).await;
    let mut table = Table::new(&server, 1, 1).await;
    let (token, mut twin) = (
        table.players[0].token.clone(),
        server.twin(&table.players[0]).await,
    );
    twin.refused("hello", json!({"version": token})).await;
    table.players[0]
        .refused("create", json!({"cols": 1, "rows": 1}))
        .await;
    server.until_logged("a limit was reached").await;

    let log = server.log.lock().unwrap();
    let lines: Vec<Value> = log
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let last = lines.last().unwrap();
    assert_eq!(
        (&last["level"], &last["limit"], &last["address"]),
        (
            &json!("WARN"),
            &json!("rooms_per_hour"),
            &json!("127.0.0.1")
        )
    );
    assert!(!log.contains(&token));
}

#[tokio::test]
async fn sigterm_tells_clients_to_come_back_keeps_offers_and_leaves_one_whole_file() {
    let mut server = Server::alone(&[]).await;
    let mut table = Table::new(&server, 1, 1).await;
    table.draw_all(&ONE_BOX).await;
    table.both("ended").await;
    table.players[0].ask("rematch", json!({}), "offers").await;

    server.signal(Signal::TERM);
    for player in &mut table.players {
        let closing = futures::StreamExt::any(
            &mut player.socket,
            async |frame| matches!(frame, Ok(Message::Close(Some(close))) if u16::from(close.code) == 1012),
        );
        assert!(closing.await);
    }
    assert!(server.child.wait().await.unwrap().success());
    let alone = server.data().join("alone.sqlite");
    std::fs::copy(server.data().join("dots.sqlite"), &alone).unwrap();
    let mut copy = SqliteConnection::connect(alone.to_str().unwrap())
        .await
        .unwrap();
    assert_eq!(
        sqlx::query_scalar::<_, i64>("SELECT COUNT(*) FROM games")
            .fetch_one(&mut copy)
            .await
            .unwrap(),
        1
    );

    server.restart().await;
    let mut back = server.twin(&table.players[1]).await;
    assert_eq!(
        back.ask("visit", json!({"code": table.code}), "room").await["moves"],
        json!(ONE_BOX)
    );
    assert_eq!(back.expect("offers").await["rematch"], json!([0]));
}

#[tokio::test]
async fn the_debug_log_names_the_socket_and_the_room_of_each_save_but_no_token() {
    let server = Server::alone(&[("LOG_LEVEL", "debug")]).await;
    let mut table = Table::new(&server, 2, 2).await;
    table.draw(0).await;
    server.until_logged("MOVED").await;

    let log = server.log.lock().unwrap();
    let line = log.lines().find(|line| line.contains("MOVED")).unwrap();
    assert!(line.contains("socket{player="), "{line}");
    assert!(
        line.contains(&format!("room{{code={}}}", table.code)),
        "{line}"
    );
    assert!(!log.contains(&table.players[0].token));
}
