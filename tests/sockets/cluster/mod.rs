//! What only several nodes have. `make test-cluster` runs these one at a time, since they stop what
//! all share.

mod connections;
mod gamer;

use std::time::Duration;

use futures::future::join_all;
use gamer::Crowd;
use rustix::process::Signal;
use serde_json::json;
use sqlx::{Connection, PgConnection};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use url::Url;

use crate::events::organise;
use crate::support::{
    Client, Encoding, Node, ONE_BOX, Server, Table, cluster, eventually, program,
};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/cluster");

/// `nats` or `postgres` is stopped until this is dropped, so that a test which fails leaves it
/// running for the next.
struct Outage(&'static str);

impl Outage {
    fn of(service: &'static str) -> Self {
        let outage = Self(service);
        assert!(outage.script("stop"));
        outage
    }

    fn script(&self, verb: &str) -> bool {
        std::process::Command::new(SCRIPT)
            .arg(format!("{verb}-{}", self.0))
            .status()
            .is_ok_and(|exit| exit.success())
    }
}

impl Drop for Outage {
    fn drop(&mut self) {
        assert!(
            self.script("start") || std::thread::panicking(),
            "{} did not start again",
            self.0
        );
    }
}

async fn until_all(server: &Server, ready: bool) {
    let wanted = if ready {
        server.nodes.len() as f64
    } else {
        0.0
    };
    eventually(async || (server.metric("dots_ready").await == wanted).then_some(())).await;
}

/// Returns once the first player's clock is running.
async fn timed_table(server: &Server, base_ms: u32) -> Table {
    let timed = json!({"cols": 2, "rows": 2, "clock": {"base_ms": base_ms, "increment_ms": 0}});
    let mut table = Table::seat([server.client().await, server.client().await], timed).await;
    while table.players[1].expect("timers").await["clock"]["running"] != 0 {}
    table
}

#[tokio::test]
#[ignore = "needs scripts/cluster"]
async fn two_hundred_games_lose_nothing_whatever_fails() {
    let mut server = Server::with(&[("FIRST_MOVE_WAIT", "1h")]).await;
    let (crowd, playing) = Crowd::gather(&server, 200).await;
    let faults = async {
        crowd.all_move().await;
        server.nodes[0].child.kill().await.unwrap();
        crowd.all_move().await;
        server.nodes[0] = server.new_node().await;
        crowd.call(&server);

        server.nodes[1].signal(Signal::STOP);
        crowd.all_move().await;
        server.assert_all_alive();
        server.nodes[1].signal(Signal::CONT);
        crowd.all_move().await;
        server.assert_all_alive();

        for name in ["nats", "postgres"] {
            let outage = Outage::of(name);
            until_all(&server, false).await;
            drop(outage);
            crowd.all_move().await;
            server.assert_all_alive();
        }

        for index in 0..server.nodes.len() {
            server.nodes[index].signal(Signal::TERM);
            assert!(server.nodes[index].child.wait().await.unwrap().success());
            server.nodes[index] = server.new_node().await;
            crowd.call(&server);
        }
        crowd.all_move().await;
    };
    tokio::select! {
        () = faults => {}
        () = playing => unreachable!(),
    }
    crowd.check_archive(&server).await;
}

#[tokio::test]
#[ignore = "needs scripts/cluster"]
async fn an_outage_is_explained_costs_no_time_and_heals_on_the_same_sockets() {
    let server = Server::start().await;
    for name in ["nats", "postgres"] {
        let mut table = timed_table(&server, 3000).await;

        let outage = Outage::of(name);
        assert!(
            table.both("notice").await["text"]
                .as_str()
                .unwrap()
                .contains("paused")
        );
        assert_eq!(server.get("/readyz").await.status, 503);
        assert_eq!(
            table.players[0]
                .refused("move", json!({"round": 1, "ply": 0, "line": 0}))
                .await,
            "unavailable"
        );
        // The sleep is the outage, which outlasts the clock.
        tokio::time::sleep(Duration::from_secs(4)).await;
        drop(outage);

        assert_eq!(table.both("notice").await["text"], "");
        until_all(&server, true).await;
        table.draw_all(&[0, 1]).await;
    }
}

#[tokio::test]
#[ignore = "needs scripts/cluster"]
async fn a_version_that_was_never_heard_of_is_found_in_the_store() {
    let server = Server::start().await;
    let mut table = Table::new(&server, 2, 2).await;
    table.draw(3).await;
    server
        .sql::<i64>("UPDATE room_progress SET version = version + 2")
        .await;
    for player in &mut table.players {
        assert_eq!(player.expect("room").await["moves"], json!([3]));
    }
}

#[tokio::test]
#[ignore = "needs scripts/cluster"]
async fn a_move_that_is_saved_long_after_it_was_decided_costs_the_next_player_nothing() {
    let server = Server::start().await;
    let mut table = timed_table(&server, 60_000).await;

    // The node's time is now behind, as if it had frozen just before saving.
    server
        .sql::<i64>("UPDATE service SET now = now + 6000")
        .await;
    table.players[0]
        .send("move", json!({"round": 1, "ply": 0, "line": 0}))
        .await;

    table.players[1].expect("moved").await;
    let left = table.players[1].expect("timers").await["clock"]["left_ms"].take();
    assert!(
        left[0].as_u64() < Some(55_000) && left[1].as_u64() > Some(57_000),
        "{left}"
    );
}

#[tokio::test]
#[ignore = "needs scripts/cluster"]
async fn a_node_that_was_frozen_costs_the_next_player_nothing_and_learns_of_a_ban() {
    let server = Server::start().await;
    let mut table = timed_table(&server, 60_000).await;

    server.nodes[0].signal(Signal::STOP);
    table.players[0]
        .send("move", json!({"round": 1, "ply": 0, "line": 0}))
        .await;
    // The sleep is the freeze.
    tokio::time::sleep(Duration::from_secs(6)).await;
    server.sql::<i64>("UPDATE players SET banned = TRUE").await;
    server.nodes[0].signal(Signal::CONT);

    table.players[1].expect("moved").await;
    let left = table.players[1].expect("timers").await["clock"]["left_ms"].take();
    assert!(left[1].as_u64() > Some(57_000), "{left}");
    table.players[0].expect("moved").await;
    assert_eq!(table.players[0].expect("error").await["code"], "banned");
}

/// Relays connections to the server that a URL names, until dropped. Returns the URL that leads
/// through it.
async fn relay(url: &str) -> (String, JoinSet<()>) {
    let (mut url, listener) = (
        Url::parse(url).unwrap(),
        TcpListener::bind("127.0.0.1:0").await.unwrap(),
    );
    let (port, mut relay) = (url.port().unwrap(), JoinSet::new());
    url.set_port(Some(listener.local_addr().unwrap().port()))
        .unwrap();
    relay.spawn(async move {
        let mut links = JoinSet::new();
        while let Ok((mut near, _)) = listener.accept().await {
            let mut far = TcpStream::connect(("127.0.0.1", port)).await.unwrap();
            links.spawn(async move { tokio::io::copy_bidirectional(&mut near, &mut far).await });
        }
    });
    (url.into(), relay)
}

#[tokio::test]
#[ignore = "needs scripts/cluster"]
async fn a_node_that_alone_is_cut_off_sends_its_clients_to_the_others() {
    let server = Server::start().await;
    for setting in ["DOTS_NATS_URL", "DOTS_DATABASE_URL"] {
        let mut settings = server.settings.clone();
        let (_, url) = settings
            .iter_mut()
            .find(|(name, _)| name == setting)
            .unwrap();
        let link;
        (*url, link) = relay(url).await;
        let stranded = Node::spawn(program(), &settings, server.data()).await;
        let mut client = Client::connect(stranded.port, Encoding::Json, &[]).await;
        client.hello(json!({})).await;

        drop(link);
        assert_eq!(client.next("pong").await, None);
        let mut again = Client::connect(stranded.port, Encoding::Json, &[]).await;
        assert_eq!(
            again
                .refused("hello", json!({"version": 1, "token": client.token}))
                .await,
            "unavailable"
        );
        assert_eq!(server.twin(&client).await.token, client.token);
    }
}

#[tokio::test]
#[ignore = "needs scripts/cluster"]
async fn seeks_and_presence_outlive_any_node() {
    for dying in 0..3 {
        let mut server = Server::start().await;
        let mut clients = join_all((0..3).map(|_| server.client())).await;
        let (doomed, mut seeker, stayer) =
            (clients.remove(dying), clients.remove(0), clients.remove(0));
        seeker.send("seek", json!({"cols": 3, "rows": 3})).await;
        seeker.heard_nothing().await;
        let mut table = Table::seat([stayer, doomed], json!({"cols": 2, "rows": 2})).await;
        table.players[0]
            .until("presence", json!({"online": [true, true], "watchers": 0}))
            .await;

        server.nodes.remove(dying).child.kill().await.unwrap();
        let [mut stayer, _] = table.players;
        stayer
            .until("presence", json!({"online": [true, false], "watchers": 0}))
            .await;
        let room = server
            .client()
            .await
            .ask("seek", json!({"cols": 3, "rows": 3}), "room")
            .await;
        assert_eq!(seeker.expect("room").await["code"], room["code"]);
    }
}

#[tokio::test]
#[ignore = "needs scripts/cluster"]
async fn a_node_hears_only_the_rooms_that_it_has_sockets_for() {
    let server = Server::start().await;
    let table = Table::new(&server, 2, 2).await;
    let subject = format!(".room.{}", table.code);
    let listeners = async || {
        let monitor = std::env::var("CLUSTER_NATS_MONITOR_PORT")
            .unwrap()
            .parse()
            .unwrap();
        let subscriptions = crate::support::request(monitor, "GET", "/subsz?subs=1", "", "").await;
        subscriptions.text().matches(&subject).count()
    };
    assert_eq!(listeners().await, 2);
    drop(table.players);
    eventually(async || (listeners().await == 0).then_some(())).await;
}

#[tokio::test]
#[ignore = "needs scripts/cluster"]
async fn a_sqlite_installation_moves_whole_and_only_once() {
    let mut old = Server::alone(&[]).await;
    let (mut rated, mut friendly) = (
        Table::matched(&old, json!({"cols": 1, "rows": 1})).await,
        Table::new(&old, 2, 2).await,
    );
    rated.draw_all(&ONE_BOX).await;
    rated.both("ended").await;
    friendly.draw_all(&[4, 7]).await;
    old.command(&["admin", "notice", "Moving"]).await.unwrap();
    let (teacher, _) = organise(&old).await;
    let people = [&rated.players[0], &friendly.players[1], &teacher];
    let before = join_all(people.map(|player| old.my_games(player))).await;

    let [database, nats] = cluster::fresh_settings().await.unwrap();
    let settings = [
        ("DOTS_DATABASE_URL".to_owned(), database),
        ("DOTS_NATS_URL".to_owned(), nats),
    ];
    let transfer = async |old: &Server| {
        let output = program()
            .arg("move-to-postgres")
            .env("DOTS_DATA_DIR", old.data())
            .envs(settings.clone())
            .output()
            .await
            .unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    assert!(transfer(&old).await.contains("another server is using it"));
    old.kill().await;
    // A table of someone else's, which cannot be analysed while it is locked.
    let mut neighbour = PgConnection::connect(&settings[0].1).await.unwrap();
    sqlx::raw_sql("CREATE TABLE theirs (); COMMIT; BEGIN; LOCK TABLE theirs")
        .execute(&mut neighbour)
        .await
        .unwrap();
    let report = transfer(&old).await;
    assert!(report.contains(" 5 rows of players"), "{report}");
    let tables = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('sqlite_sequence', '_sqlx_migrations')";
    for table in old.sql::<String>(tables).await {
        assert!(
            report.contains(&format!(" rows of {table}\n")),
            "{table} is not in {report}"
        );
    }
    assert!(transfer(&old).await.contains("already has players"));

    old.nodes = vec![Node::spawn(program(), &settings, old.data()).await];
    let new = old;
    assert_eq!(
        join_all(people.map(|player| new.my_games(player))).await,
        before
    );
    organise(&new).await;
    assert_eq!(new.client().await.expect("notice").await["text"], "Moving");
    let mut table = Table::new(&new, 1, 1).await;
    table.draw_all(&ONE_BOX).await;
    assert!(
        table.both("ended").await["game"].is_string(),
        "new rooms and games get numbers of their own"
    );
}

#[tokio::test]
#[ignore = "needs scripts/cluster"]
async fn a_database_from_a_newer_release_is_refused() {
    let server = Server::start().await;
    server.sql::<i64>("INSERT INTO format VALUES (99)").await;
    let output = program()
        .arg("serve")
        .envs(server.settings.clone())
        .output()
        .await
        .unwrap();
    assert!(
        String::from_utf8(output.stderr)
            .unwrap()
            .contains("from a newer release")
    );
}
