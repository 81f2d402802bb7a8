//! Times matchmaking and queries on a large database, through the socket and HTTP of the binary in
//! `SERVER_BINARY`. `make bench` runs it.

#[allow(dead_code, unused_imports, reason = "shared with the socket tests")]
#[path = "../sockets/support/mod.rs"]
mod support;

use std::collections::HashMap;
use std::time::{Duration, Instant};

use futures::future::join_all;
use futures::{StreamExt, stream};
use serde_json::json;
use support::{Server, Table};

const SEEKERS: usize = 2000;
const LIVE_GAMES: usize = 500;
const SAMPLES: usize = 200;

/// Copies the one real game a million times, among 100,000 players. One of them is in every tenth
/// game.
const FILL: &str = "
    CREATE TEMP TABLE n AS
        WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i <= 1000000)
        SELECT i FROM n;
    INSERT INTO players (id, token_hash, name, bot, rating, rated_games, established)
        SELECT i, randomblob(32), 'Player ' || i, FALSE, 800 + abs(random() % 1600), 20, i % 3 > 0
        FROM n WHERE i <= 100001;
    INSERT INTO games (number, id, record)
        SELECT i, random(), (SELECT record FROM games WHERE number = 1) FROM n;
    INSERT INTO game_players (game, seat, player_id, rating, rating_change, provisional)
        SELECT i, seats.seat,
            CASE WHEN i % 10 = 0 AND seats.seat = 0 THEN seats.player_id
                ELSE 2 + abs(random() % 100000) END,
            1500, 8, FALSE
        FROM n CROSS JOIN (SELECT seat, player_id FROM game_players WHERE game = 1) AS seats;";

#[tokio::main(flavor = "current_thread")]
async fn main() {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    time_matchmaking().await;
    time_queries().await;
}

fn report(what: &str, time: Duration) {
    println!("{what:<44} {:>8.2} ms", time.as_secs_f64() * 1e3);
}

/// Times how long it takes to pair many players who all seek at once.
async fn time_matchmaking() {
    let server = Server::alone(&[]).await;
    let mut crowd: Vec<_> = stream::iter(0..SEEKERS)
        .map(|_| server.client())
        .buffered(64)
        .collect()
        .await;
    let started = Instant::now();
    let rooms = join_all(
        crowd
            .iter_mut()
            .map(|client| client.ask("seek", json!({"cols": 5, "rows": 5}), "room")),
    )
    .await;
    report(
        "2,000 seekers, until the last has a game",
        started.elapsed(),
    );

    // Every seeker must be in exactly one room, which has one player in each seat.
    let mut seats_by_room = HashMap::<_, Vec<u64>>::new();
    for room in &rooms {
        let seats = seats_by_room.entry(room["code"].to_string()).or_default();
        seats.push(room["seat"].as_u64().unwrap());
        seats.sort();
    }
    assert_eq!(seats_by_room.len(), SEEKERS / 2);
    assert!(seats_by_room.values().all(|seats| seats == &[0, 1]));
    join_all(crowd.iter_mut().map(|client| client.heard_nothing())).await;
}

/// Times many calls of `ask`, and prints their median and 99th percentile.
async fn sample(what: &str, mut ask: impl AsyncFnMut(usize)) {
    let mut times = Vec::new();
    for index in 0..SAMPLES {
        let started = Instant::now();
        ask(index).await;
        times.push(started.elapsed());
    }
    times.sort();
    report(&format!("{what}, median"), times[SAMPLES / 2]);
    report(&format!("{what}, p99"), times[SAMPLES * 99 / 100]);
}

/// Times the start-up and each kind of query, on a database with a million games.
async fn time_queries() {
    let mut server = Server::alone(&[("LIMITS__ENABLED", "false")]).await;
    let mut table = Table::new(&server, 5, 5).await;
    table.draw_all(&Vec::from_iter(0..60)).await;
    table.both("ended").await;
    server.kill().await;
    let mut database = server.database().await;
    sqlx::raw_sql(FILL).execute(&mut database).await.unwrap();
    let select = "SELECT printf('%016x', id) FROM games WHERE number % 5000 = 0";
    let ids: Vec<String> = sqlx::query_scalar(select)
        .fetch_all(&mut database)
        .await
        .unwrap();
    sqlx::Connection::close(database).await.unwrap();

    let started = Instant::now();
    server.restart().await;
    assert_eq!(server.get("/readyz").await.status, 200);
    report("start-up with a million games", started.elapsed());

    let listed = async |_| {
        Table::seat(
            [server.client().await, server.client().await],
            json!({"cols": 5, "rows": 5, "listed": true}),
        )
        .await
    };
    let _live: Vec<_> = stream::iter(0..LIVE_GAMES)
        .map(listed)
        .buffered(64)
        .collect()
        .await;
    let mut client = server.twin(&table.players[0]).await;
    sample("history", async |index| {
        let request = json!({"before": ids[index]});
        let answer = client.ask("my_games", request, "my_games").await;
        assert_eq!(answer["history"].as_array().unwrap().len(), 20);
    })
    .await;
    sample("leaderboard", async |_| {
        let answer = client.ask("leaderboard", json!({}), "leaderboard").await;
        assert_eq!(answer["players"].as_array().unwrap().len(), 50);
    })
    .await;
    sample("replay", async |index| {
        let request = json!({"id": ids[index]});
        let answer = client.ask("replay", request, "replay").await;
        assert_eq!(answer["id"], ids[index]);
    })
    .await;
    for (what, suffix) in [("replay page", ""), ("replay picture", ".png")] {
        sample(what, async |index| {
            let response = server.get(&format!("/g/{}{suffix}", ids[index])).await;
            assert_eq!(response.status, 200);
        })
        .await;
    }
    sample("lobby", async |_| {
        let answer = client.ask("lobby", json!({}), "lobby").await;
        assert_eq!(answer["playing"], LIVE_GAMES);
    })
    .await;
}
