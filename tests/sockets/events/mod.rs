//! Events, for their organisers, entrants and watchers.

mod fairness;
mod pupil;

use std::collections::HashSet;

use futures::future::join_all;
use pupil::Pupil;
use serde_json::{Value, json};
use tokio::sync::Notify;

use crate::support::{Client, Server, eventually};

const SETUP: &str = r#"{"title": " Room 4B ", "cols": 2, "rows": 2, "length_ms": 600000}"#;

/// The organiser, and the event's code.
pub async fn organise(server: &Server) -> (Client, String) {
    let mut teacher = server.client().await;
    let event = teacher
        .ask("create_event", SETUP.parse().unwrap(), "event")
        .await;
    assert_eq!(
        (&event["title"], &event["phase"]),
        (&json!("Room 4B"), &json!("waiting"))
    );
    assert_eq!(teacher.expect("role").await["organiser"], true);
    (teacher, event["code"].as_str().unwrap().into())
}

async fn enter(server: &Server, code: &str, name: &str) -> Client {
    let mut pupil = server.client().await;
    pupil
        .ask("join_event", json!({"code": code, "name": name}), "role")
        .await;
    pupil
}

/// Goes to the entrant's next game, and returns its room.
async fn sit_down(pupil: &mut Client) -> Value {
    let role = pupil
        .find("role", |role| role["entrant"]["room"].is_string())
        .await;
    pupil
        .ask("visit", json!({"code": role["entrant"]["room"]}), "room")
        .await
}

async fn until_online(teacher: &mut Client, count: usize) {
    let online = |all: &Value| {
        all["entrants"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|line| line["online"] == true)
            .count()
    };
    teacher.find("standings", |all| online(all) == count).await;
}

#[tokio::test]
async fn a_class_and_its_watchers_finish_an_event_across_a_crash_with_true_standings() {
    hold_a_class_event_across(Server::restart).await;
}

#[tokio::test]
#[ignore = "needs scripts/cluster"]
async fn an_event_outlives_the_node_that_began_it() {
    hold_a_class_event_across(async |server| server.nodes.remove(0).child.kill().await.unwrap())
        .await;
}

/// 35 entrants and 35 watchers, from one address and under the default limits.
async fn hold_a_class_event_across(fault: impl AsyncFnOnce(&mut Server)) {
    let mut server = Server::start().await;
    let (mut teacher, code) = organise(&server).await;
    let mut pupils = join_all(
        (0..35).map(async |number| Pupil::join(server.client().await, &code, number).await),
    )
    .await;
    let watch = async |mut watcher: Client| {
        watcher.send("watch_event", json!({"code": code})).await;
        let has_a_line = |game: &Value| !game["game"]["moves"][0].is_null();
        watcher
            .find("boards", |boards| {
                boards["games"].as_array().unwrap().iter().any(has_a_line)
            })
            .await;
        watcher
    };
    let watchers = join_all((0..35).map(|_| server.client())).await;
    until_online(&mut teacher, 35).await;
    teacher.send("start_event", json!({})).await;

    let midway = Notify::new();
    let on_result = |games| {
        if games == 3 {
            midway.notify_one();
        }
    };
    let watchers = tokio::select! {
        _ = join_all(pupils.iter_mut().map(|pupil| pupil.play(&code, on_result))) => panic!("it ended"),
        (watchers, ()) = futures::future::join(join_all(watchers.into_iter().map(watch)), midway.notified()) => watchers,
    };
    fault(&mut server).await;

    let mut teacher = server.twin(&teacher).await;
    let enough = teacher
        .ask("visit_event", json!({"code": code}), "event")
        .await["played"]
        .as_u64()
        .unwrap()
        + 50;
    let teach = async {
        teacher
            .find("event", |event| event["played"].as_u64().unwrap() >= enough)
            .await;
        teacher.send("end_event", json!({})).await;
        teacher
            .find("event", |event| event["phase"] == "ended")
            .await
    };
    let play_on = join_all(pupils.iter_mut().map(async |pupil| {
        if server
            .nodes
            .iter()
            .all(|node| node.port != pupil.client.port)
        {
            pupil.client = server.twin(&pupil.client).await;
        }
        pupil.play(&code, drop).await;
    }));
    let watch_on = join_all(watchers.iter().map(async |watcher| {
        let mut watcher = watch(server.twin(watcher).await).await;
        watcher
            .find("event", |event| event["phase"] == "ended")
            .await["played"]
            .take()
    }));
    let (event, _, seen) = tokio::join!(teach, play_on, watch_on);

    let games: HashSet<_> = pupils
        .iter()
        .flat_map(|pupil| pupil.results.keys())
        .collect();
    assert_eq!(seen, vec![json!(games.len()); 35]);
    assert_eq!(event["played"], games.len());
    assert_eq!(
        server.sql::<i64>("SELECT COUNT(*) FROM games").await,
        [games.len() as i64]
    );
    let score = |[wins, ties, _, boxes]: [u64; 4]| (2 * wins + ties, boxes);
    let csv = server.get(&format!("/e/{code}.csv")).await;
    assert_eq!(csv.text().lines().count(), 36);
    for pupil in &pupils {
        let own @ [wins, ties, losses, boxes] = pupil.record();
        let place = 1 + pupils
            .iter()
            .filter(|other| score(other.record()) > score(own))
            .count();
        let (name, points, games) = (&pupil.name, score(own).0, pupil.results.len());
        let row = format!("\"{name}\",{place},{points},{games},{wins},{ties},{losses},{boxes}");
        assert!(
            games >= 2 && csv.text().lines().any(|line| line == row),
            "no {row} in {}",
            csv.text()
        );
    }
}

#[tokio::test]
async fn the_organiser_renames_and_removes_in_the_middle_of_a_game() {
    let server = Server::start().await;
    let (mut teacher, code) = organise(&server).await;
    let [mut ann, mut rude] = [
        enter(&server, &code, "Ann").await,
        enter(&server, &code.to_lowercase(), "Rude").await,
    ];
    until_online(&mut teacher, 2).await;
    assert_eq!(ann.refused("start_event", json!({})).await, "not_allowed");
    teacher.send("start_event", json!({})).await;
    let room = sit_down(&mut ann).await;
    let other = 1 - room["seat"].as_u64().unwrap() as usize;
    assert_eq!(
        (&room["event"], &room["rated"]),
        (&json!(code), &json!(false))
    );
    assert_eq!(sit_down(&mut rude).await["players"][other]["name"], "Rude");

    teacher
        .send("rename_entrant", json!({"entrant": 1, "name": "Bob"}))
        .await;
    ann.find("players", |seated| {
        seated["players"][other]["name"] == "Bob"
    })
    .await;
    let found = teacher
        .ask("find_entrants", json!({"name": " bO"}), "found")
        .await;
    assert_eq!(
        json!([found["entrants"][0]["number"], found["entrants"][1]]),
        json!([1, null])
    );

    teacher.send("remove_entrant", json!({"entrant": 1})).await;
    rude.find("role", |role| {
        role["removed"] == true && role["entrant"].is_null()
    })
    .await;
    let role = ann
        .find("role", |role| {
            role["entrant"]["room"].is_string() && role["entrant"]["room"] != room["code"]
        })
        .await;
    assert_eq!(
        server.look(room["code"].as_str().unwrap()).await["result"]["reason"],
        "aborted"
    );
    assert_eq!(
        server.look(role["entrant"]["room"].as_str().unwrap()).await["players"][1]["computer"],
        "classic"
    );

    teacher.send("end_event", json!({"now": true})).await;
    let event = teacher
        .find("event", |event| event["phase"] == "ended")
        .await;
    assert_eq!(
        (&event["played"], &event["entrants"]),
        (&json!(0), &json!(1))
    );
}

#[tokio::test]
async fn a_pause_stops_the_countdown_of_a_game_under_way_through_a_crash() {
    let mut server = Server::start().await;
    let (mut teacher, code) = organise(&server).await;
    let mut ann = enter(&server, &code, "Ann").await;
    teacher.send("start_event", json!({})).await;
    let room = sit_down(&mut ann).await;
    assert_eq!(room["countdown"]["awaited"], "first_move");
    teacher.send("pause_event", json!({})).await;
    ann.find("timers", |timers| timers["countdown"].is_null())
        .await;

    server.restart().await;
    let (mut teacher, mut ann) = (server.twin(&teacher).await, server.twin(&ann).await);
    assert!(
        ann.ask("visit", json!({"code": room["code"]}), "room")
            .await["countdown"]
            .is_null()
    );
    assert_eq!(
        teacher
            .ask("visit_event", json!({"code": code}), "event")
            .await["phase"],
        "paused"
    );
    teacher.send("start_event", json!({})).await;
    ann.find("timers", |timers| {
        timers["countdown"]["awaited"] == "first_move"
    })
    .await;
}

#[tokio::test]
async fn a_latecomer_is_paired_and_a_no_show_sits_out_until_they_are_back() {
    let server = Server::with(&[("FIRST_MOVE_WAIT", "300ms")]).await;
    let (mut teacher, code) = organise(&server).await;
    teacher.send("start_event", json!({})).await;
    teacher
        .find("event", |event| event["phase"] == "running")
        .await;
    let mut ann = enter(&server, &code, "Ann").await;
    let role = ann
        .find("role", |role| role["entrant"]["resting"] == true)
        .await;
    assert_eq!(
        (&role["entrant"]["room"], &role["entrant"]["losses"]),
        (&Value::Null, &json!(0))
    );
    ann.send("rest", json!({"resting": false})).await;
    ann.find("role", |role| role["entrant"]["room"].is_string())
        .await;
}

#[tokio::test]
async fn names_stay_text_in_the_export_and_leave_with_their_owners() {
    let server = Server::start().await;
    let (mut teacher, code) = organise(&server).await;
    let mut pupils = Vec::new();
    for name in [
        "=1+1",
        "@SUM(A1)",
        "-2",
        "＋1",
        "007",
        "True",
        "O\"Neil, Jo;=A1",
        "ليلى",
    ] {
        pupils.push(enter(&server, &code, name).await);
    }
    let csv = server.get(&format!("/e/{}.csv", code.to_lowercase())).await;
    assert!(
        csv.head.contains("text/csv; charset=utf-8")
            && csv.head.contains(&format!("standings-{code}.csv"))
    );
    let names = [
        "'=1+1",
        "'@SUM(A1)",
        "'-2",
        "'＋1",
        "'007",
        "'True",
        "O\"\"Neil, Jo;=A1",
        "ليلى",
    ];
    let heading = r#""Name","Place","Points","Games","Wins","Ties","Losses","Boxes""#;
    let rows = names
        .map(|name| format!("\"{name}\",\"\",0,0,0,0,0,0\r\n"))
        .concat();
    assert_eq!(csv.text(), format!("\u{feff}{heading}\r\n{rows}"));

    let listed = json!([{"code": code, "title": "Room 4B", "organiser": false, "over": false}]);
    assert_eq!(server.my_games(&pupils[7]).await["events"], listed);
    pupils[7].ask("erase", json!({}), "erased").await;
    teacher.ask("erase", json!({}), "erased").await;
    let event = pupils[0]
        .find("event", |event| event["phase"] == "ended")
        .await;
    assert_eq!(
        (&event["title"], &event["entrants"]),
        (&Value::Null, &json!(7))
    );
    let stored = server.sql::<Vec<u8>>("SELECT state FROM events").await;
    assert!(!String::from_utf8_lossy(&stored[0]).contains("ليلى"));
    assert_eq!(
        server
            .sql::<i64>("SELECT COUNT(*) FROM event_players")
            .await,
        [7]
    );
}

#[tokio::test]
async fn bad_requests_name_their_cause() {
    let server = Server::start().await;
    let (_teacher, code) = organise(&server).await;
    let mut client = enter(&server, &code, "Ann").await;
    for (field, value, refusal) in [
        ("cols", json!(10), "bad_board"),
        ("length_ms", json!(59_999), "bad_setup"),
        ("length_ms", json!(-1), "bad_setup"),
        ("computer", json!("master"), "bad_setup"),
        ("clock", json!({"base_ms": 0}), "bad_setup"),
    ] {
        let mut setup: Value = SETUP.parse().unwrap();
        setup[field] = value;
        assert_eq!(client.refused("create_event", setup).await, refusal);
    }
    let mut stranger = server.client().await;
    assert_eq!(
        stranger.refused("pause_event", json!({})).await,
        "not_seated"
    );
    assert_eq!(
        stranger
            .refused("join_event", json!({"code": code, "name": "ANN "}))
            .await,
        "bad_name"
    );
    for code in ["E222222", "K7M2QX", ""] {
        assert_eq!(
            stranger.refused("watch_event", json!({"code": code})).await,
            "no_event"
        );
        assert_eq!(server.get(&format!("/e/{code}.csv")).await.status, 404);
    }
}

#[tokio::test]
async fn guessing_codes_is_limited_but_keeps_nobody_from_their_own_event() {
    let server = Server::alone(&[("LIMITS__WRONG_CODES_PER_HOUR", "1")]).await;
    let (mut teacher, code) = organise(&server).await;
    let mut guesser = server.client().await;
    for refusal in ["no_event", "no_event", "rate_limited"] {
        assert_eq!(
            guesser
                .refused("watch_event", json!({"code": "E222222"}))
                .await,
            refusal
        );
    }
    assert_eq!(server.get(&format!("/e/{code}.csv")).await.status, 429);
    teacher.send("visit_event", json!({"code": code})).await;
    teacher.find("role", |role| role["organiser"] == true).await;
}

#[tokio::test]
async fn following_an_event_to_its_games_takes_one_lookup_and_the_games_have_a_limit_of_their_own()
{
    let server = Server::alone(&[
        ("LIMITS__LOOKUPS_PER_MINUTE", "4"),
        ("LIMITS__EVENT_GAMES_PER_HOUR", "1"),
    ])
    .await;
    let (mut teacher, code) = organise(&server).await;
    let mut pupils = join_all(["Ann", "Bob", "Cat"].map(async |name| {
        let mut pupil = server.client().await;
        pupil.send("visit_event", json!({"code": code})).await;
        pupil
            .send("join_event", json!({"code": code, "name": name}))
            .await;
        pupil
    }))
    .await;
    until_online(&mut teacher, 3).await;
    teacher.send("start_event", json!({})).await;
    for pupil in &mut pupils {
        let role = pupil
            .find("role", |role| role["entrant"]["room"].is_string())
            .await;
        assert!(
            pupil.expect("error").await["message"]
                .as_str()
                .unwrap()
                .contains("too many games in events")
        );
        pupil
            .ask("visit", json!({"code": role["entrant"]["room"]}), "room")
            .await;
    }
    teacher.expect("error").await;
    assert_eq!(
        teacher.refused("pause_event", json!({})).await,
        "rate_limited"
    );
    teacher.ask("my_games", json!({}), "my_games").await;
}

#[tokio::test]
async fn an_event_goes_when_the_operator_closes_it_or_its_lifetime_ends() {
    let server = Server::start().await;
    let (_teacher, code) = organise(&server).await;
    let mut ann = enter(&server, &code, "Ann").await;
    server.command(&["admin", "close", &code]).await.unwrap();
    assert_eq!(ann.expect("error").await["code"], "no_event");

    let server = Server::with(&[("ROOM_LIFETIME", "1s")]).await;
    drop(organise(&server).await);
    eventually(async || {
        (server
            .sql::<i64>("SELECT COUNT(*) FROM event_players")
            .await
            == [0])
        .then_some(())
    })
    .await;
    eventually(async || (server.metric("dots_events").await == 0.0).then_some(())).await;
}
