use serde_json::{Value, json};

use crate::support::{Encoding, ONE_BOX, Server, Table, request};

#[tokio::test]
async fn a_new_name_reaches_the_room_and_old_replays() {
    let server = Server::start().await;
    let mut table = Table::new(&server, 1, 1).await;
    table.draw_all(&ONE_BOX).await;
    let game = table.both("ended").await["game"].clone();
    let [host, guest] = &mut table.players;
    assert_eq!(
        host.refused("rename", json!({"name": "\u{200b}\u{202e} "}))
            .await,
        "bad_name"
    );
    assert_eq!(
        host.ask("rename", json!({"name": "  \u{202e}ليلى "}), "player")
            .await["name"],
        "ليلى"
    );
    assert_eq!(guest.expect("players").await["players"][0]["name"], "ليلى");
    assert_eq!(
        guest.ask("replay", json!({"id": game}), "replay").await["players"][0]["name"],
        "ليلى"
    );
    assert_eq!(server.twin(host).await.name, "ليلى");
}

#[tokio::test]
async fn an_older_socket_brings_back_no_older_name_and_strips_no_badge() {
    let server = Server::start().await;
    let mut old = server.client().await;
    let mut new = server
        .greeted(
            Encoding::Json,
            json!({"token": old.token, "name": "New", "bot": true}),
        )
        .await;
    let code = new.create(json!({"cols": 2, "rows": 2})).await;
    let shown = &old.ask("visit", json!({"code": code}), "room").await["players"][0];
    assert_eq!(
        (&shown["name"], &shown["bot"]),
        (&json!("New"), &json!(true))
    );
}

#[tokio::test]
async fn names_at_one_table_can_be_told_apart_and_only_computers_have_the_badge() {
    let server = Server::start().await;
    let named = |name: &str| server.greeted(Encoding::Json, json!({"name": name}));
    for (copy, shown) in [
        ("Ann ", "Ann (2)"),
        ("A\u{200b}nn", "Ann (2)"),
        ("\u{410}nn", "\u{410}nn (2)"),
    ] {
        let table = Table::seat(
            [named("Ann").await, named(copy).await],
            json!({"cols": 2, "rows": 2}),
        )
        .await;
        assert_eq!(server.look(&table.code).await["players"][1]["name"], shown);
    }
    let room = named("Steady")
        .await
        .ask(
            "create",
            json!({"cols": 2, "rows": 2, "computer": "steady"}),
            "room",
        )
        .await;
    assert_eq!(
        (
            &room["players"][0]["computer"],
            &room["players"][1]["computer"]
        ),
        (&Value::Null, &json!("steady"))
    );
    assert_ne!(room["players"][0]["name"], room["players"][1]["name"]);
}

#[tokio::test]
async fn a_new_token_revokes_the_old_one_only_once_it_is_used() {
    let server = Server::start().await;
    let mut owner = server.client().await;
    let token = owner.ask("new_token", json!({}), "token").await["token"].clone();
    let mut other_device = server.twin(&owner).await;
    assert_eq!(other_device.token, owner.token);

    let mut owner = server
        .greeted(Encoding::Json, json!({"token": token}))
        .await;
    assert_eq!(owner.name, other_device.name);
    assert_eq!(other_device.receive().await, None);
    assert_ne!(server.twin(&other_device).await.token, other_device.token);
    assert_eq!(
        owner
            .refused("whois", json!({"token": other_device.token}))
            .await,
        "no_player"
    );
    assert_eq!(
        owner.ask("whois", json!({"token": token}), "player").await["name"],
        other_device.name
    );
}

#[tokio::test]
async fn any_unused_new_token_keeps_the_player_and_voids_the_others() {
    let server = Server::start().await;
    for chosen in 0..3 {
        let mut owner = server.client().await;
        let mut tab = server.twin(&owner).await;
        let mut tokens = vec![
            owner.ask("new_token", json!({}), "token").await["token"].take(),
            owner.ask("new_token", json!({}), "token").await["token"].take(),
            tab.ask("new_token", json!({}), "token").await["token"].take(),
        ];
        let token = tokens.remove(chosen);
        let mut resumed = server
            .greeted(Encoding::Json, json!({"token": token}))
            .await;
        assert_eq!((json!(resumed.token), &resumed.name), (token, &owner.name));
        for void in tokens.into_iter().chain([json!(owner.token)]) {
            assert_eq!(
                resumed.refused("whois", json!({"token": void})).await,
                "no_player"
            );
        }
    }
}

#[tokio::test]
async fn the_cookie_is_set_and_read_by_our_own_pages_alone() {
    let server = Server::start().await;
    let token = server.client().await.token.clone();
    let post = async |path, headers: &str, body: &str| {
        request(server.port, "POST", path, headers, body).await
    };
    let (own, cookie) = (
        "Origin: http://dots.test\r\n",
        format!("Cookie: a=b; dots-player-80={token}\r\n"),
    );

    let plain = post("/session", own, &token).await.head;
    assert!(plain.contains(&format!(
        "dots-player-80={token}; Max-Age=34560000; HttpOnly; SameSite=Strict\r\n"
    )));
    assert!(
        post("/session", "Origin: https://dots.test\r\n", &token)
            .await
            .head
            .contains("; Secure\r\n")
    );
    let restored = post("/session/restore", &format!("{own}{cookie}"), "").await;
    assert_eq!(restored.text(), token);
    assert!(
        [plain, restored.head]
            .iter()
            .all(|head| head.contains("cache-control: no-store"))
    );

    for origin in [
        "",
        "Origin: null\r\n",
        "Origin: http://other.test\r\n",
        "Origin: http://dots.test:81\r\n",
    ] {
        for path in ["/session", "/session/restore"] {
            assert_eq!(
                post(path, &format!("{origin}{cookie}"), &token)
                    .await
                    .status,
                403,
                "{origin} {path}"
            );
        }
    }
    for body in [
        String::new(),
        format!("{token}; Path=/"),
        [token.as_str(); 6].join("."),
    ] {
        assert_eq!(post("/session", own, &body).await.status, 400, "{body}");
    }
    let unknown = format!("{own}Cookie: dots-player-80={}\r\n", "0".repeat(32));
    assert_eq!(post("/session/restore", &unknown, "").await.text(), "");
}

#[tokio::test]
async fn my_games_lists_those_in_progress_and_pages_through_history() {
    let server = Server::start().await;
    let mut table = Table::new(&server, 1, 1).await;
    let mut ids = Vec::new();
    for _ in 0..22 {
        table.players[0].send("resign", json!({})).await;
        ids.insert(0, table.both("ended").await["game"].clone());
        assert_eq!(
            server.my_games(&table.players[1]).await["in_progress"],
            json!([])
        );
        table.rematch().await;
    }
    table.draw(2).await;

    let guest = &mut table.players[1];
    let mine = guest.ask("my_games", json!({}), "my_games").await;
    let room = &mine["in_progress"][0];
    assert_eq!(
        (&room["code"], &room["seat"], &room["game"]["moves"]),
        (&json!(table.code), &json!(1), &json!([2]))
    );
    let older = guest
        .ask("my_games", json!({"before": ids[19]}), "my_games")
        .await;
    assert_eq!(
        (&mine["more"], &older["more"]),
        (&json!(true), &json!(false))
    );
    let history: Vec<_> = [&mine, &older]
        .iter()
        .flat_map(|page| page["history"].as_array().unwrap())
        .collect();
    assert_eq!(
        history
            .iter()
            .map(|game| game["id"].clone())
            .collect::<Vec<_>>(),
        ids
    );
    assert!(
        history
            .iter()
            .all(|game| game["seat"] == 1 && game["winner"] == 1)
    );
}

#[tokio::test]
async fn erasing_removes_a_player_everywhere_and_leaves_the_opponent_their_games() {
    let server = Server::start().await;
    let mut table = Table::matched(&server, json!({"cols": 2, "rows": 2})).await;
    table.draw_all(&[0, 5]).await;
    let [leaver, stayer] = &mut table.players;
    leaver
        .ask("rename", json!({"name": "Forget Me"}), "player")
        .await;
    let mut tab = server.twin(leaver).await;
    let invite = tab.create(json!({"cols": 2, "rows": 2})).await;

    leaver.ask("erase", json!({}), "erased").await;
    assert_eq!(leaver.receive().await, None);
    while tab.receive().await.is_some() {}
    let ended = stayer.expect("ended").await;
    assert_eq!(
        stayer.expect("room").await["players"][0]["name"],
        "Former player"
    );
    assert_eq!(stayer.refused("rematch", json!({})).await, "not_allowed");
    let history = &server.my_games(stayer).await["history"][0];
    assert_eq!(
        (
            &history["id"],
            &history["winner"],
            &history["players"][0]["name"]
        ),
        (&ended["game"], &json!(1), &json!("Former player"))
    );
    assert_eq!(
        stayer.refused("join", json!({"code": invite})).await,
        "no_room"
    );
    assert_ne!(server.twin(leaver).await.token, leaver.token);

    let traces = "SELECT (SELECT COUNT(*) FROM players WHERE name = 'Forget Me') \
        + (SELECT COUNT(*) FROM (SELECT player_id FROM game_players UNION SELECT player_id FROM room_players) AS named \
           WHERE player_id NOT IN (SELECT id FROM players))";
    assert_eq!(server.sql::<i64>(traces).await, [0]);
    let states: Vec<Vec<u8>> = server.sql("SELECT state FROM rooms").await;
    assert!(
        !states.is_empty()
            && states
                .iter()
                .all(|state| !String::from_utf8_lossy(state).contains("Forget Me"))
    );
}

#[tokio::test]
async fn a_host_who_does_not_sit_watches_two_others() {
    let server = Server::start().await;
    let mut teacher = server.client().await;
    let room = teacher
        .ask(
            "create",
            json!({"cols": 2, "rows": 2, "sit": false}),
            "room",
        )
        .await;
    assert_eq!(
        (&room["seat"], &room["host"], &room["players"]),
        (&Value::Null, &json!(true), &json!([null, null]))
    );
    let mut pupils = [server.client().await, server.client().await];
    for (seat, pupil) in pupils.iter_mut().enumerate() {
        assert_eq!(
            pupil
                .ask("join", json!({"code": room["code"]}), "room")
                .await["seat"],
            seat
        );
        teacher.expect("room").await;
    }
    assert_eq!(
        pupils[1].refused("free_seat", json!({"seat": 0})).await,
        "not_allowed"
    );
    assert_eq!(
        teacher
            .refused("move", json!({"round": 1, "ply": 0, "line": 0}))
            .await,
        "not_seated"
    );
    pupils[0]
        .send("move", json!({"round": 1, "ply": 0, "line": 0}))
        .await;
    teacher.expect("moved").await;
}

#[tokio::test]
async fn a_replay_gives_a_person_no_credit_for_their_stand_in() {
    let server = Server::start().await;
    let mut ann = server.greeted(Encoding::Json, json!({"name": "Ann"})).await;
    let mut bob = server.client().await;
    let code = ann
        .create(json!({"cols": 1, "rows": 1, "seats": 3, "computer": "rookie"}))
        .await;
    bob.ask("join", json!({"code": code}), "room").await;
    ann.send("move", json!({"round": 1, "ply": 0, "line": 0}))
        .await;
    bob.find("moved", |moved| moved["ply"] == 0).await;
    ann.send("resign", json!({})).await;
    bob.find("room", |room| room["players"][0]["stand_in"] == true)
        .await;
    bob.send("move", json!({"round": 1, "ply": 1, "line": 1}))
        .await;
    let ended = bob.find("ended", |ended| ended["winner"] == 0).await;

    let path = format!("/g/{}", ended["game"].as_str().unwrap());
    assert!(
        server
            .get(&path)
            .await
            .text()
            .contains("Ann (stand-in) won at")
    );
    assert!(
        server
            .get(&format!("{path}.txt"))
            .await
            .text()
            .contains("[First \"Ann (stand-in)\"]")
    );
}

#[tokio::test]
async fn a_finished_round_has_a_preview_a_picture_and_an_export_that_outlast_its_room() {
    let server = Server::start().await;
    let named = |name: &str| server.greeted(Encoding::Json, json!({"name": name}));
    let mut table = Table::seat(
        [named("Ann \"A\" <3").await, named("Bob").await],
        json!({"cols": 2, "rows": 1}),
    )
    .await;
    table.players[0].send("resign", json!({})).await;
    table.both("ended").await;
    table.rematch().await;
    table.draw_all(&[0, 2, 4, 5, 1, 3, 6]).await;
    let id = table.both("ended").await["game"]
        .as_str()
        .unwrap()
        .to_owned();
    server.sql::<i64>("DELETE FROM rooms").await;

    let page = server.get(&format!("/g/{id}")).await;
    assert!(
        page.text()
            .contains("<title>Ann &quot;A&quot; &lt;3 vs Bob, 2–0</title>")
    );
    assert!(page.text().contains(&format!(
        r#"property="og:image" content="http://dots.test/g/{id}.png""#
    )));
    assert!(!page.text().contains(&table.code));
    assert!(
        server
            .get(&format!("/g/{id}.png"))
            .await
            .body
            .starts_with(b"\x89PNG")
    );

    let export = server.get(&format!("/g/{}.txt", id.to_uppercase())).await;
    let (tags, turns) = export.text().split_once("[Ended ").unwrap();
    assert_eq!(
        tags,
        "[Board \"2x1\"]\n[First \"Bob\"]\n[Second \"Ann \\\"A\\\" <3\"]\n[Score \"0-2\"]\n[Winner \"Second\"]\n[Ending \"Complete\"]\n"
    );
    assert!(
        turns.ends_with("\n\n1. b3\n2. b1\n3. a2\n4. c2 d3\n5. d1\n6. e2\n"),
        "{turns}"
    );
    for missing in ["/g/0123", "/g/nonsense.txt"] {
        assert_eq!(server.get(missing).await.status, 404);
    }
}
