//! Three and four at a board.

use serde_json::{Value, json};

use crate::support::{Client, Encoding, Server};

/// A 2x2 room with these people seated in order, and its code.
async fn group<const PEOPLE: usize>(
    server: &Server,
    mut setup: Value,
) -> ([Client; PEOPLE], String) {
    (setup["cols"], setup["rows"]) = (json!(2), json!(2));
    let mut players = vec![server.client().await];
    let code = players[0].create(setup).await;
    for seat in 1..PEOPLE {
        players.push(server.client().await);
        assert_eq!(
            players[seat]
                .ask("join", json!({"code": code}), "room")
                .await["seat"],
            seat
        );
    }
    (players.try_into().ok().unwrap(), code)
}

/// Draws the lowest open line at each of this player's turns, and returns the round's result.
async fn play(player: &mut Client, code: &str) -> Value {
    player.send("visit", json!({"code": code})).await;
    let mut room = Value::Null;
    loop {
        match player.receive().await.unwrap() {
            (kind, fresh) if kind == "room" => room = fresh,
            (kind, moved)
                if kind == "moved"
                    && moved["ply"] == json!(room["moves"].as_array().map(Vec::len)) =>
            {
                room["moves"]
                    .as_array_mut()
                    .unwrap()
                    .push(moved["line"].clone());
                room["next"] = moved["next"].clone();
            }
            (kind, ended) if kind == "ended" => return ended,
            _ => continue,
        }
        if room["next"] == room["seat"] {
            let moves = room["moves"].as_array().unwrap();
            let line = (0..).find(|&line| !moves.contains(&json!(line)));
            player
                .send(
                    "move",
                    json!({"round": room["round"], "ply": moves.len(), "line": line}),
                )
                .await;
        }
    }
}

#[tokio::test]
async fn people_and_a_computer_play_on_when_one_leaves_and_the_round_is_kept_unrated() {
    let server = Server::start().await;
    let ([mut ann, mut bob, mut cat], code) =
        group(&server, json!({"seats": 4, "computer": "rookie"})).await;
    bob.send("leave", json!({})).await;
    let room = bob.find("room", |room| room["seat"].is_null()).await;
    assert_eq!(
        (&room["phase"], &room["vacancy"], &room["rated"]),
        (&json!("playing"), &json!(true), &json!(false))
    );

    let (ended, _) = tokio::join!(play(&mut ann, &code), play(&mut cat, &code));
    assert_eq!(
        ended["scores"]
            .as_array()
            .unwrap()
            .iter()
            .map(|score| score.as_u64().unwrap())
            .sum::<u64>(),
        4
    );
    let replay = &server.my_games(&cat).await["history"][0];
    let computers = Vec::from_iter(
        replay["players"]
            .as_array()
            .unwrap()
            .iter()
            .map(|player| &player["computer"]),
    );
    assert_eq!(
        json!([replay["seat"], computers]),
        json!([2, [null, "steady", null, "rookie"]])
    );
    assert!(replay["players"][0]["rating"].is_null());
    let export = server
        .get(&format!("/g/{}.txt", ended["game"].as_str().unwrap()))
        .await;
    assert!(
        export.text().contains("[Fourth \"Rookie\"]"),
        "{}",
        export.text()
    );
}

#[tokio::test]
async fn a_stand_in_comes_when_asked_for_outlives_a_crash_and_gives_the_seat_back() {
    let mut server = Server::start().await;
    let ([mut ann, bob, cat], code) = group(&server, json!({"seats": 3})).await;
    let token = json!({"token": bob.token});
    ann.find("presence", |presence| {
        presence["online"] == json!([true, true, true])
    })
    .await;
    drop(bob);
    ann.find("presence", |presence| presence["online"][1] == false)
        .await;
    assert_eq!(server.look(&code).await["countdown"], Value::Null);
    ann.send("stand_in", json!({"seat": 1})).await;
    ann.find("room", |room| room["players"][1]["stand_in"] == true)
        .await;
    ann.find("presence", |presence| {
        presence["online"] == json!([true, false, true])
    })
    .await;
    ann.send("move", json!({"round": 1, "ply": 0, "line": 0}))
        .await;
    ann.find("moved", |moved| moved["seat"] == 1).await;

    server.restart().await;
    drop(cat);
    assert_eq!(server.look(&code).await["players"][1]["computer"], "steady");
    let mut bob = server.greeted(Encoding::Json, token).await;
    bob.send("visit", json!({"code": code})).await;
    let room = bob
        .find("room", |room| room["players"][1]["computer"].is_null())
        .await;
    assert_eq!(
        (&room["seat"], room["moves"].as_array().unwrap().len()),
        (&json!(1), 2)
    );
}

#[tokio::test]
async fn starting_early_moves_everyone_to_a_smaller_table() {
    let server = Server::start().await;
    let ([mut ann, mut bob, mut cat], code) = group(&server, json!({"seats": 4})).await;
    assert!(
        server
            .get(&format!("/r/{code}"))
            .await
            .text()
            .contains(&format!("<title>{} invites you", ann.name))
    );
    ann.send("free_seat", json!({"seat": 1})).await;
    ann.send("start", json!({})).await;
    let is_playing = |room: &Value| room["phase"] == "playing";
    assert!(bob.find("room", is_playing).await["seat"].is_null());
    let room = cat.find("room", is_playing).await;
    assert_eq!(
        (&room["seat"], room["players"].as_array().unwrap().len()),
        (&json!(1), 2)
    );
}

#[tokio::test]
async fn whoever_resigns_leaves_and_joins_again_waits_for_the_next_round() {
    let server = Server::start().await;
    let ([mut ann, mut bob, mut cat], code) = group(&server, json!({"seats": 3})).await;
    for kind in ["resign", "leave"] {
        bob.send(kind, json!({})).await;
    }
    bob.find("room", |room| room["seat"].is_null()).await;
    bob.send("join", json!({"code": code})).await;
    assert_eq!(
        bob.find("room", |room| room["seat"] == 1).await["players"][1]["stand_in"],
        true
    );

    tokio::join!(play(&mut ann, &code), play(&mut cat, &code));
    bob.send("leave", json!({})).await;
    bob.find("room", |room| room["seat"].is_null()).await;
    let room = server
        .client()
        .await
        .ask("join", json!({"code": code}), "room")
        .await;
    let played_by = &room["played_by"];
    assert_eq!(
        json!([
            room["seat"],
            played_by["seat"],
            played_by["players"][1]["name"]
        ]),
        json!([1, null, bob.name])
    );

    bob.send("erase", json!({})).await;
    ann.find("room", |room| {
        room["played_by"]["players"][1]["name"] == "Former player"
    })
    .await;
}
