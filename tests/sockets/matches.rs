//! Quick match: pairing, ratings and clocks.

mod fairness;

use std::collections::HashMap;

use futures::future::join_all;
use serde_json::{Value, json};

use crate::support::{Client, Encoding, ONE_BOX, Server, Table};

fn board(side: u8) -> Value {
    json!({"cols": side, "rows": side})
}

/// Returns once the seek is in the queue.
async fn seek(client: &mut Client, terms: Value) {
    client.send("seek", terms).await;
    client.heard_nothing().await;
}

async fn ratings(server: &Server, table: &Table) -> Vec<Value> {
    join_all(
        table.players.iter().map(|player| async {
            server.my_games(player).await["player"]["rating"]["value"].clone()
        }),
    )
    .await
}

#[tokio::test]
async fn a_bare_seek_is_paired_with_a_default_clock_in_random_seats() {
    let server = Server::start().await;
    let mut seats_of_the_first_to_ask = Vec::new();
    for _ in 0..30 {
        let (mut first, mut second) = (server.client().await, server.client().await);
        seek(&mut first, board(5)).await;
        let theirs = second.ask("seek", board(5), "room").await;
        let room = first.expect("room").await;
        assert_eq!(
            (&room["code"], &room["phase"], &room["rated"]),
            (&theirs["code"], &json!("playing"), &json!(true))
        );
        assert_eq!(
            room["clock"],
            json!({"base_ms": 240_000, "increment_ms": 3000, "left_ms": [240_000, 240_000], "running": null})
        );
        assert_ne!(room["seat"], theirs["seat"]);
        seats_of_the_first_to_ask.push(room["seat"].clone());
    }
    assert!(
        seats_of_the_first_to_ask.contains(&json!(0))
            && seats_of_the_first_to_ask.contains(&json!(1))
    );
}

#[tokio::test]
async fn a_crowd_of_seekers_each_end_up_in_exactly_one_game() {
    let server = Server::start().await;
    let mut crowd = join_all((0..200).map(|_| server.client())).await;
    let rooms = join_all(
        crowd
            .iter_mut()
            .enumerate()
            .map(|(index, client)| client.ask("seek", board(3 + index as u8 % 2), "room")),
    )
    .await;
    let mut seats: HashMap<_, Vec<_>> = HashMap::new();
    for room in &rooms {
        seats
            .entry(room["code"].to_string())
            .or_default()
            .push(room["seat"].as_u64().unwrap());
    }
    assert_eq!(seats.len(), 100);
    assert!(
        seats
            .values()
            .all(|seats| seats.len() == 2 && seats[0] != seats[1])
    );
    for client in &crowd {
        assert_eq!(
            server.my_games(client).await["in_progress"]
                .as_array()
                .unwrap()
                .len(),
            1
        );
    }
}

#[tokio::test]
async fn nobody_meets_themself_a_bot_or_someone_who_wants_another_game() {
    let server = Server::start().await;
    let mut ann = server.client().await;
    let mut tab = server.twin(&ann).await;
    seek(&mut ann, board(3)).await;
    seek(&mut tab, board(3)).await;
    ann.expect("seek_ended").await;

    let mut bot = server.greeted(Encoding::Json, json!({"bot": true})).await;
    let mut unmasked = server.twin(&bot).await;
    seek(&mut unmasked, board(3)).await;
    let (mut larger, mut faster) = (server.client().await, server.client().await);
    seek(&mut larger, board(4)).await;
    seek(
        &mut faster,
        json!({"cols": 3, "rows": 3, "clock": {"base_ms": 1000, "increment_ms": 0}}),
    )
    .await;
    let waiting = bot.ask("lobby", json!({}), "lobby").await;
    let names: Vec<_> = waiting["seeks"]
        .as_array()
        .unwrap()
        .iter()
        .map(|seek| seek["player"]["name"].as_str().unwrap())
        .collect();
    assert_eq!(names, [&tab.name, &larger.name, &faster.name]);

    let room = server
        .greeted(Encoding::Json, json!({"bot": true}))
        .await
        .ask("seek", board(3), "room")
        .await;
    assert_eq!(
        (&room["players"][0]["bot"], &room["players"][1]["bot"]),
        (&json!(true), &json!(true))
    );
    tab.heard_nothing().await;
}

#[tokio::test]
async fn sitting_down_with_a_friend_ends_a_seek_in_any_tab() {
    let server = Server::start().await;
    for in_the_same_tab in [true, false] {
        let (mut seeker, mut friend) = (server.client().await, server.client().await);
        let code = friend.create(board(2)).await;
        seek(&mut seeker, board(3)).await;
        if in_the_same_tab {
            seeker.ask("join", json!({"code": code}), "room").await;
        } else {
            server
                .twin(&seeker)
                .await
                .ask("join", json!({"code": code}), "room")
                .await;
            seeker.expect("seek_ended").await;
            seek(&mut seeker, board(3)).await;
            server
                .twin(&seeker)
                .await
                .ask("visit", json!({"code": code}), "room")
                .await;
        }
        seeker.expect("seek_ended").await;
        assert_eq!(server.lobby().await["seeks"], json!([]));
    }

    let mut host = server.client().await;
    let (code, mut tab) = (host.create(board(2)).await, server.twin(&host).await);
    seek(&mut tab, board(3)).await;
    server
        .client()
        .await
        .ask("join", json!({"code": code}), "room")
        .await;
    tab.expect("seek_ended").await;
    host.expect("room").await;
    assert_eq!(host.refused("seek", board(3)).await, "not_allowed");
}

#[tokio::test]
async fn both_sides_agree_on_a_race_between_cancel_and_a_match() {
    let server = Server::start().await;
    for cancel_first in [true, false].repeat(15) {
        let (mut doubter, mut other) = (server.client().await, server.client().await);
        seek(&mut doubter, board(3)).await;
        if cancel_first {
            tokio::join!(
                doubter.send("cancel_seek", json!({})),
                other.send("seek", board(3))
            );
        } else {
            other.send("seek", board(3)).await;
            // One trip to the server, so that the cancel tends to come while the room is being
            // saved.
            server.get("/healthz").await;
            doubter.send("cancel_seek", json!({})).await;
        }
        match doubter.receive().await.unwrap() {
            (kind, room) if kind == "room" => {
                assert_eq!(other.expect("room").await["code"], room["code"]);
                assert_eq!(doubter.expect("error").await["code"], "stale");
            }
            (kind, _) => {
                assert_eq!(kind, "seek_ended");
                other.ask("cancel_seek", json!({}), "seek_ended").await;
                assert_eq!(server.my_games(&doubter).await["in_progress"], json!([]));
            }
        }
    }
}

#[tokio::test]
async fn a_match_that_loses_a_race_to_a_friend_is_aborted_at_once() {
    let server = Server::with(&[("FIRST_MOVE_WAIT", "1h")]).await;
    for _ in 0..10 {
        let (mut seeker, mut friend, mut stranger) = (
            server.client().await,
            server.client().await,
            server.client().await,
        );
        let code = friend.create(board(2)).await;
        seek(&mut seeker, board(3)).await;
        tokio::join!(
            seeker.send("join", json!({"code": code})),
            stranger.send("seek", board(3))
        );
        if seeker.expect("room").await["code"] != code {
            continue;
        }
        seeker.expect("seek_ended").await;
        stranger.send("cancel_seek", json!({})).await;
        if stranger.receive().await.unwrap().0 == "room" {
            crate::support::eventually(async || {
                (server.my_games(&stranger).await["in_progress"] == json!([])).then_some(())
            })
            .await;
        }
    }
}

#[tokio::test]
async fn a_matched_game_is_rated_exactly_once_and_a_friends_game_never() {
    let mut server = Server::start().await;
    let mut table = Table::matched(&server, board(1)).await;
    table.draw_all(&ONE_BOX).await;
    let ended = table.both("ended").await;
    let shown = table.both("players").await;
    assert_eq!(
        shown["players"][0]["rating"],
        json!({"value": 1338, "provisional": true, "change": -162})
    );
    table.players[1]
        .ask("move", json!({"round": 1, "ply": 3, "line": 3}), "moved")
        .await;
    assert_eq!(table.players[0].refused("resign", json!({})).await, "stale");
    server.restart().await;
    assert_eq!(ratings(&server, &table).await, [1338, 1662]);
    let replay = server
        .client()
        .await
        .ask("replay", json!({"id": ended["game"]}), "replay")
        .await;
    assert_eq!(replay["players"], shown["players"]);

    let same_people = [
        server.twin(&table.players[0]).await,
        server.twin(&table.players[1]).await,
    ];
    let mut friendly = Table::seat(same_people, board(1)).await;
    friendly.draw_all(&ONE_BOX).await;
    friendly.both("ended").await;
    assert_eq!(ratings(&server, &table).await, [1338, 1662]);
}

#[tokio::test]
async fn ten_rated_games_reach_the_leaderboard_and_the_room_keeps_the_series() {
    let server = Server::start().await;
    let mut table = Table::matched(&server, board(1)).await;
    let leaders = async || {
        server
            .client()
            .await
            .ask("leaderboard", json!({}), "leaderboard")
            .await["players"]
            .clone()
    };
    for round in 1..=10 {
        assert_eq!(leaders().await, json!([]));
        table.draw_all(&[0, 1]).await;
        table.players[usize::from(round == 4)]
            .send("resign", json!({}))
            .await;
        table.both("ended").await;
        table.rematch().await;
    }
    assert_eq!(server.look(&table.code).await["series"], json!([1, 9]));
    let [low, high] = &ratings(&server, &table).await[..] else {
        panic!()
    };
    let standing = |seat: usize, rating| json!({"name": table.players[seat].name, "rating": rating, "games": 10});
    assert_eq!(
        leaders().await,
        json!([standing(1, high), standing(0, low)])
    );
}

#[tokio::test]
async fn a_no_show_aborts_without_loss() {
    let server = Server::with(&[("FIRST_MOVE_WAIT", "3s")]).await;
    let mut table = Table::matched(&server, board(3)).await;
    let ended = table.both("ended").await;
    assert_eq!(
        (&ended["reason"], &ended["winner"], &ended["game"]),
        (&json!("aborted"), &Value::Null, &Value::Null)
    );
    assert_eq!(ratings(&server, &table).await, [1500, 1500]);
    assert_eq!(
        server.my_games(&table.players[0]).await["history"],
        json!([])
    );
}

#[tokio::test]
async fn a_vanished_stranger_loses_a_rated_game_by_claim_and_nothing_to_a_computer() {
    let server = Server::with(&[("ABSENCE_WAIT", "0s")]).await;
    for (choice, rating) in [("win", 1662), ("computer", 1500)] {
        let mut table = Table::matched(&server, board(2)).await;
        table.draw_all(&[0, 5]).await;
        let Table {
            players: [mut stayer, leaver],
            ..
        } = table;
        assert_eq!(
            stayer.refused("claim", json!({"choice": choice})).await,
            "not_allowed"
        );
        drop(leaver);
        while stayer.expect("timers").await["countdown"]
            != json!({"seat": 1, "awaited": "return", "left_ms": 0})
        {}
        if choice == "win" {
            assert_eq!(
                stayer
                    .ask("claim", json!({"choice": choice}), "ended")
                    .await["reason"],
                "abandoned"
            );
        } else {
            assert_eq!(
                stayer.ask("claim", json!({"choice": choice}), "room").await["players"][1]["computer"],
                "steady"
            );
            stayer
                .ask("move", json!({"round": 1, "ply": 2, "line": 1}), "moved")
                .await;
            assert_eq!(stayer.expect("moved").await["seat"], 1);
        }
        assert_eq!(
            server.my_games(&stayer).await["player"]["rating"]["value"],
            rating
        );
    }
}

#[tokio::test]
async fn a_clock_runs_out_even_when_nobody_is_attached() {
    let server = Server::start().await;
    let timed = json!({"cols": 2, "rows": 2, "clock": {"base_ms": 300, "increment_ms": 0}});
    let mut attended = Table::seat(
        [server.client().await, server.client().await],
        timed.clone(),
    )
    .await;
    let Table {
        players: [mut host, guest],
        ..
    } = Table::seat([server.client().await, server.client().await], timed).await;
    while host.expect("timers").await["clock"]["running"] != 0 {}
    host.socket.close(None).await.unwrap();
    drop(guest);

    let ended = attended.both("ended").await;
    assert_eq!(
        (&ended["reason"], &ended["winner"]),
        (&json!("timeout"), &json!(1))
    );
    let history = crate::support::eventually(async || {
        server.my_games(&host).await["history"].get(0).cloned()
    })
    .await;
    assert_eq!(history["reason"], "timeout");
}

#[tokio::test]
async fn a_move_is_forgiven_the_round_trip_that_its_socket_showed() {
    let server = Server::start().await;
    let (mut slow, mut guest) = (server.client().await, server.client().await);
    let code = slow
        .create(json!({"cols": 2, "rows": 2, "clock": {"base_ms": 60_000, "increment_ms": 0}}))
        .await;
    let began = std::time::Instant::now();
    guest.ask("join", json!({"code": code}), "room").await;
    while guest.expect("timers").await["clock"]["running"] != 0 {}
    // The sleep is the slow network: it holds back both the pong and the move.
    tokio::time::sleep(std::time::Duration::from_millis(700)).await;
    slow.expect("room").await;
    slow.heard_nothing().await;
    slow.ask("move", json!({"round": 1, "ply": 0, "line": 0}), "moved")
        .await;
    let charged = 60_000
        - slow.expect("timers").await["clock"]["left_ms"][0]
            .as_u64()
            .unwrap();
    assert!(
        u128::from(charged) + 600 < began.elapsed().as_millis(),
        "{charged} ms of {:?}",
        began.elapsed()
    );
}

#[tokio::test]
async fn a_clock_out_of_bounds_is_refused() {
    let server = Server::start().await;
    let mut client = server.client().await;
    for clock in [
        json!({"base_ms": 0, "increment_ms": 0}),
        json!({"base_ms": 1000, "increment_ms": 4_000_000_000u32}),
    ] {
        for kind in ["create", "seek"] {
            assert_eq!(
                client
                    .refused(kind, json!({"cols": 3, "rows": 3, "clock": clock}))
                    .await,
                "bad_setup"
            );
        }
    }
}
