use serde_json::json;
use sqlx::AssertSqlSafe;

use crate::events::organise;
use crate::support::{ONE_BOX, Server, Table, eventually};

#[tokio::test]
async fn a_guest_who_left_nothing_is_forgotten_and_nobody_else_is() {
    let server = Server::with(&[("GUEST_LIFETIME", "1s"), ("ROOM_LIFETIME", "1d")]).await;
    let mut table = Table::new(&server, 1, 1).await;
    table.draw_all(&ONE_BOX).await;
    server
        .command(&["admin", "close", &table.code])
        .await
        .unwrap();
    let (mut host, still_here) = (server.client().await, server.client().await);
    host.create(json!({"cols": 1, "rows": 1})).await;
    let [one, other] = table.players;
    let kept = [one, other, host].map(|player| player.token);
    let passer_by = server.client().await.token;

    let mut asker = still_here;
    let mut is_known = async |token: &str| {
        asker.send("whois", json!({"token": token})).await;
        asker.receive().await.unwrap().0 == "player"
    };
    eventually(async || (!is_known(&passer_by).await).then_some(())).await;
    for token in kept {
        assert!(is_known(&token).await);
    }
    assert_eq!(server.twin(&asker).await.token, asker.token);
}

#[tokio::test]
async fn an_event_that_nobody_follows_ends() {
    let mut server = Server::start().await;
    let (mut organiser, _) = organise(&server).await;
    organiser.send("start_event", json!({})).await;
    organiser
        .find("event", |event| event["phase"] == "running")
        .await;
    server.kill().await;
    server
        .execute("UPDATE service SET now = now + 600000".into())
        .await;
    server.restart().await;
    eventually(async || {
        (server.my_games(&organiser).await["events"][0]["over"] == true).then_some(())
    })
    .await;
}

#[tokio::test]
async fn an_erasure_leaves_the_player_in_no_table_but_the_list_of_erasures() {
    let server = Server::alone(&[]).await;
    let (player, _) = organise(&server).await;
    let mut table = Table::seat(
        [player, server.client().await],
        json!({"cols": 1, "rows": 1}),
    )
    .await;
    table.draw_all(&ONE_BOX).await;
    table.both("ended").await;
    let mut player = server.twin(&table.players[0]).await;
    player.ask("new_token", json!({}), "token").await;
    player.ask("erase", json!({}), "erased").await;

    let tables = "SELECT tables.name FROM sqlite_schema tables, pragma_table_info(tables.name) columns \
        WHERE tables.type = 'table' AND columns.name = 'player_id'";
    for table in server.sql::<String>(tables).await {
        let count =
            format!("SELECT COUNT(*) FROM {table} WHERE player_id NOT IN (SELECT id FROM players)");
        let count: i64 = sqlx::query_scalar(AssertSqlSafe(count))
            .fetch_one(&mut server.database().await)
            .await
            .unwrap();
        assert_eq!(count, i64::from(table == "erased_players"), "{table}");
    }
}
