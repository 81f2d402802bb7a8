use serde_json::json;

use crate::support::{Client, Encoding, Server, Table};

#[tokio::test]
async fn an_oversized_message_is_explained_and_ends_only_its_own_socket() {
    let server = Server::start().await;
    let mut table = Table::new(&server, 2, 2).await;
    let mut client = server.client().await;
    assert_eq!(client.refused("join", json!({"code": "x".repeat(16 * 1024)})).await, "bad_message");
    assert_eq!(client.receive().await, None);
    table.draw(0).await;
}

async fn refusals_in_a_flood(server: &Server) -> usize {
    let mut client = server.client().await;
    for _ in 0..1000 {
        client.send("ping", json!({})).await;
    }
    let mut refusals = 0;
    for _ in 0..1000 {
        let (kind, body) = client.receive().await.unwrap();
        assert!(kind == "pong" || body["code"] == "rate_limited");
        refusals += usize::from(kind == "error");
    }
    refusals
}

#[tokio::test]
async fn a_flood_is_refused_unless_limits_are_lifted() {
    assert!((1..=800).contains(&refusals_in_a_flood(&Server::start().await).await));
    assert_eq!(refusals_in_a_flood(&Server::with(&[("LIMITS__ENABLED", "false")]).await).await, 0);
}

#[tokio::test]
async fn an_address_gets_only_so_many_players_rooms_and_guesses() {
    let limits =
        [("LIMITS__PLAYERS_PER_HOUR", "1"), ("LIMITS__ROOMS_PER_HOUR", "1"), ("LIMITS__LOOKUPS_PER_MINUTE", "1")];
    let server = Server::with(&limits).await;
    let mut client = server.client().await;
    assert_eq!(server.socket(Encoding::Json).await.refused("hello", json!({"version": 1})).await, "rate_limited");
    assert_eq!(server.twin(&client).await.token, client.token, "a known player still gets in");

    client.create(json!({"cols": 2, "rows": 2})).await;
    assert_eq!(client.refused("create", json!({"cols": 2, "rows": 2})).await, "rate_limited");
    assert_eq!(client.refused("join", json!({"code": "AAAAAA"})).await, "no_room");
    assert_eq!(client.refused("join", json!({"code": "AAAAAB"})).await, "rate_limited");
    assert_eq!(server.get("/r/AAAAAC").await.status, 429);
}

#[tokio::test]
async fn a_full_server_says_so() {
    let server = Server::with(&[("LIMITS__CONNECTIONS", "2")]).await;
    let mut table = Table::new(&server, 2, 2).await;
    assert_eq!(server.socket(Encoding::Json).await.refused("hello", json!({"version": 1})).await, "server_full");
    table.draw(0).await;
}

#[tokio::test]
async fn a_forwarded_address_counts_only_from_a_trusted_proxy() {
    for (proxies, second_answer) in [("192.0.2.0/24", "error"), ("192.0.2.0/24,127.0.0.1/32", "welcome")] {
        let server = Server::with(&[("LIMITS__CONNECTIONS_PER_ADDRESS", "1"), ("TRUSTED_PROXIES", proxies)]).await;
        let mut first = Client::connect(server.port, Encoding::Json, &[("x-forwarded-for", "198.51.100.1")]).await;
        first.hello(json!({})).await;
        let mut second = Client::connect(server.port, Encoding::Json, &[("x-forwarded-for", "198.51.100.2")]).await;
        second.ask("hello", json!({"version": 1}), second_answer).await;
    }
}
