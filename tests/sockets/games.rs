use futures::future::join_all;
use serde_json::{Value, json};

use crate::support::{Encoding, ONE_BOX, Server, Table};

#[tokio::test]
async fn refereed_games_give_the_same_turns_and_margins() {
    let server = &Server::start().await;
    let games = include_str!("../data/games.jsonl")
        .lines()
        .map(|text| async move {
            let truth: Value = serde_json::from_str(text).unwrap();
            let (cols, rows) = truth["board"].as_str().unwrap().split_once('x').unwrap();
            let setup =
                json!({"cols": cols.parse::<u8>().unwrap(), "rows": rows.parse::<u8>().unwrap()});
            let mut table = Table::seat(
                [
                    server.client().await,
                    server.greeted(Encoding::Json, json!({})).await,
                ],
                setup,
            )
            .await;

            let seats = truth["seats"].as_array().unwrap();
            for (ply, line) in truth["moves"].as_array().unwrap().iter().enumerate() {
                let moved = table.draw(line.as_u64().unwrap() as u8).await;
                assert_eq!(
                    (&moved["seat"], &moved["next"]),
                    (&seats[ply], seats.get(ply + 1).unwrap_or(&Value::Null))
                );
            }
            let ended = table.both("ended").await;
            let margin =
                ended["scores"][0].as_i64().unwrap() - ended["scores"][1].as_i64().unwrap();
            assert_eq!(margin, truth["margin"]);
            assert_eq!(
                (&ended["winner"], &ended["reason"]),
                (
                    &json!((margin != 0).then_some(u8::from(margin < 0))),
                    &json!("complete")
                )
            );
        });
    assert_eq!(join_all(games).await.len(), 96);
}

#[tokio::test]
async fn a_room_waits_then_tells_everyone_when_it_fills() {
    let server = Server::start().await;
    let mut host = server
        .greeted(Encoding::Json, json!({"name": " Ann ", "future": [1]}))
        .await;
    let room = host
        .ask(
            "create",
            json!({"cols": 4, "rows": 2, "future": {}}),
            "room",
        )
        .await;
    for (field, value) in json!({"cols": 4, "rows": 2, "seat": 0, "round": 1, "first": 0, "moves": [], "phase": "waiting", "result": null, "clock": null, "listed": false}).as_object().unwrap() {
        assert_eq!(room.get(field), Some(value), "{field}");
    }
    assert_eq!(
        (&room["players"][0]["name"], &room["players"][1]),
        (&json!("Ann"), &Value::Null)
    );

    let code = room["code"].as_str().unwrap();
    let mut watcher = server.client().await;
    assert_eq!(
        watcher.ask("visit", json!({"code": code}), "room").await["seat"],
        Value::Null
    );
    let typed = format!(" {}-{}\r\n", &code[..3], &code[3..]).to_lowercase();
    let joined = server
        .client()
        .await
        .ask("join", json!({"code": typed}), "room")
        .await;
    assert_eq!(
        (&joined["seat"], &joined["phase"], &joined["code"]),
        (&json!(1), &json!("playing"), &room["code"])
    );
    assert_eq!(host.expect("room").await["phase"], "playing");
    assert_eq!(watcher.expect("room").await["players"], joined["players"]);
}

#[tokio::test]
async fn the_closer_scores_with_exactly_one_bonus_line_and_may_decline() {
    let server = Server::start().await;
    let mut table = Table::new(&server, 3, 2).await;
    // The host walls in box 0, and the guest closes it.
    table.draw_all(&[0, 8, 3, 16, 9]).await;
    assert_eq!(table.draw(10).await["next"], 1);
    assert_eq!(table.draw(1).await["next"], 0, "one bonus line");
    // Box 1 gets its third side and is declined; later one line closes boxes 1 and 2 together.
    assert_eq!(table.draw(4).await["next"], 1);
    assert_eq!(table.draw(2).await["next"], 0, "declining is legal");
    table.draw_all(&[5, 12]).await;
    assert_eq!(table.draw(11).await["next"], 0);
    assert_eq!(table.draw(6).await["next"], 1, "two boxes, one bonus line");
    table.players[1].send("resign", json!({})).await;
    assert_eq!(table.both("ended").await["scores"], json!([2, 1]));
}

#[tokio::test]
async fn rematches_swap_the_opener_and_watchers_follow() {
    let server = Server::start().await;
    let mut table = Table::new(&server, 1, 1).await;
    let mut watcher = server.client().await;
    watcher
        .ask("watch", json!({"code": table.code}), "room")
        .await;
    table.draw_all(&ONE_BOX).await;
    let ended = table.both("ended").await;
    let room = table.rematch().await;
    assert_eq!(
        (&room["round"], &room["first"], &room["moves"]),
        (&json!(2), &json!(1), &json!([]))
    );

    for line in ONE_BOX {
        assert_eq!(watcher.expect("moved").await["line"], line);
    }
    assert_eq!(watcher.expect("ended").await, ended);
    assert_eq!(watcher.expect("room").await["round"], 2);

    table.players[0].send("resign", json!({"round": 2})).await;
    let resigned = table.both("ended").await;
    assert_eq!(
        (&resigned["winner"], &resigned["reason"]),
        (&json!(1), &json!("resigned"))
    );
    assert_eq!(server.look(&table.code).await["result"], resigned);
    assert_eq!(table.rematch().await["first"], 0, "a resigned round counts");
}

#[tokio::test]
async fn a_repeated_capture_is_told_to_its_sender_and_spends_nothing() {
    let server = Server::start().await;
    let mut table = Table::new(&server, 2, 2).await;
    table.draw_all(&[0, 2, 6]).await;
    let capture = table.draw(7).await;

    let retry = json!({"round": 1, "ply": 3, "line": 7});
    assert_eq!(
        table.players[1].ask("move", retry.clone(), "moved").await,
        capture
    );
    assert_eq!(
        table.players[0].refused("move", retry.clone()).await,
        "stale"
    );
    assert_eq!(table.draw(1).await["seat"], 1);

    table.players[0].send("resign", json!({})).await;
    table.both("ended").await;
    table.rematch().await;
    assert_eq!(table.players[1].refused("move", retry).await, "stale");
}

#[tokio::test]
async fn two_tabs_racing_for_one_ply_draw_one_line() {
    let server = Server::start().await;
    let mut table = Table::new(&server, 2, 2).await;
    let mut tab = server.twin(&table.players[0]).await;
    tab.ask("join", json!({"code": table.code}), "room").await;
    tab.send("move", json!({"round": 1, "ply": 0, "line": 1}))
        .await;
    table.players[0]
        .send("move", json!({"round": 1, "ply": 0, "line": 2}))
        .await;

    let moved = table.both("moved").await;
    assert_eq!(tab.expect("moved").await, moved);
    let loser = if moved["line"] == 1 {
        &mut table.players[0]
    } else {
        &mut tab
    };
    assert_eq!(loser.expect("error").await["code"], "stale");
    assert_eq!(
        server.look(&table.code).await["moves"],
        json!([moved["line"]])
    );
}

#[tokio::test]
async fn the_server_plays_a_computer_seat_and_opens_its_own_rounds() {
    let server = Server::start().await;
    let mut player = server.client().await;
    let room = player
        .ask(
            "create",
            json!({"cols": 3, "rows": 3, "computer": "steady"}),
            "room",
        )
        .await;
    assert_eq!(
        (&room["phase"], &room["players"][1]["computer"]),
        (&json!("playing"), &json!("steady"))
    );

    let mut open: Vec<_> = (0..24).collect();
    let mut next = json!(0);
    while !next.is_null() {
        if next == 0 {
            player
                .send(
                    "move",
                    json!({"round": 1, "ply": 24 - open.len(), "line": open[0]}),
                )
                .await;
        }
        let moved = player.expect("moved").await;
        assert_eq!(moved["seat"], next);
        open.retain(|&line| moved["line"] != line);
        next = moved["next"].clone();
    }
    assert_eq!(
        player.expect("ended").await["winner"],
        1,
        "Steady beats drawing the lines in order"
    );
    assert_eq!(player.ask("rematch", json!({}), "room").await["first"], 1);
    assert_eq!(player.expect("moved").await["seat"], 1);
}

#[tokio::test]
async fn the_host_can_change_a_room_until_it_starts() {
    let server = Server::start().await;
    let mut host = server.client().await;
    host.create(json!({"cols": 3, "rows": 3})).await;
    assert_eq!(
        host.ask("configure", json!({"cols": 5, "rows": 4}), "room")
            .await["rows"],
        4
    );
    assert_eq!(
        host.ask(
            "configure",
            json!({"cols": 5, "rows": 4, "computer": "steady"}),
            "room"
        )
        .await["phase"],
        "playing"
    );
    assert_eq!(
        host.refused("configure", json!({"cols": 2, "rows": 2}))
            .await,
        "stale"
    );
}

#[tokio::test]
async fn a_token_resumes_its_player_and_an_unknown_one_is_never_adopted() {
    let server = Server::alone(&[]).await;
    let first = server.client().await;
    let again = server.twin(&first).await;
    assert_eq!((&again.token, &again.name), (&first.token, &first.name));
    let invented = "0".repeat(32);
    assert_ne!(
        server
            .greeted(Encoding::Json, json!({"token": invented}))
            .await
            .token,
        invented
    );

    let stored: Vec<_> = std::fs::read_dir(server.data())
        .unwrap()
        .flat_map(|file| std::fs::read(file.unwrap().path()).unwrap())
        .collect();
    let stored = String::from_utf8_lossy(&stored);
    assert!(stored.contains(&first.name) && !stored.contains(&first.token));
    assert!(!server.log.lock().unwrap().contains(&first.token));
}

#[tokio::test]
async fn messages_sent_without_waiting_are_answered_in_order() {
    let server = Server::start().await;
    let mut table = Table::new(&server, 2, 2).await;
    let (mover, line) = (
        &mut table.players[0],
        json!({"round": 1, "ply": 0, "line": 0}),
    );
    for (kind, body) in [
        ("move", line.clone()),
        ("ping", json!({})),
        ("move", line),
        ("resign", json!({})),
        ("dance", json!({})),
    ] {
        mover.send(kind, body).await;
    }
    for answer in ["moved", "pong", "moved", "ended", "error"] {
        mover.expect(answer).await;
    }
}
