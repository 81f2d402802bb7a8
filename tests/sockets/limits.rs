use serde_json::json;

use crate::support::{Client, Encoding, Server, Table};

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
    assert!((1..=800).contains(&refusals_in_a_flood(&Server::alone(&[]).await).await));
    assert_eq!(
        refusals_in_a_flood(&Server::alone(&[("LIMITS__ENABLED", "false")]).await).await,
        0
    );
}

#[tokio::test]
async fn an_address_gets_only_so_many_players_rooms_and_guesses() {
    let limits = [
        ("LIMITS__PLAYERS_PER_HOUR", "1"),
        ("LIMITS__ROOMS_PER_HOUR", "1"),
        ("LIMITS__LOOKUPS_PER_MINUTE", "1"),
    ];
    let server = Server::alone(&limits).await;
    let mut client = server.client().await;
    assert_eq!(
        server
            .socket(Encoding::Json)
            .await
            .refused("hello", json!({"version": 1}))
            .await,
        "rate_limited"
    );
    assert_eq!(
        server.twin(&client).await.token,
        client.token,
        "a known player still gets in"
    );

    client.create(json!({"cols": 2, "rows": 2})).await;
    assert_eq!(
        client
            .refused("create", json!({"cols": 2, "rows": 2}))
            .await,
        "rate_limited"
    );
    assert_eq!(
        client.refused("join", json!({"code": "AAAAAA"})).await,
        "no_room"
    );
    assert_eq!(
        client.refused("leaderboard", json!({})).await,
        "rate_limited"
    );
    assert_eq!(server.get("/r/AAAAAC").await.status, 429);
}

#[tokio::test]
async fn guessing_codes_shuts_every_room_but_your_own() {
    let server = Server::alone(&[("LIMITS__WRONG_CODES_PER_HOUR", "2")]).await;
    let (table, mut guesser) = (Table::new(&server, 2, 2).await, server.client().await);
    assert_eq!(server.get("/r/AAAAAA").await.status, 404);
    for code in ["AAAAAB", "AAAAAC"] {
        assert_eq!(
            guesser.refused("watch", json!({"code": code})).await,
            "no_room"
        );
    }
    assert_eq!(
        guesser.refused("watch", json!({"code": table.code})).await,
        "rate_limited"
    );
    assert_eq!(server.get(&format!("/r/{}", table.code)).await.status, 429);
    assert_eq!(
        server
            .twin(&table.players[1])
            .await
            .ask("visit", json!({"code": table.code}), "room")
            .await["seat"],
        1
    );
}

async fn from(server: &Server, address: &str) -> Client {
    Client::connect(server.port, Encoding::Json, &[("x-forwarded-for", address)]).await
}

#[tokio::test]
async fn an_ipv6_prefix_is_one_address_and_all_addresses_share_an_overall_limit() {
    let limits = [
        ("LIMITS__PLAYERS_PER_HOUR", "1"),
        ("LIMITS__PLAYERS_PER_HOUR_OVERALL", "2"),
    ];
    let server = Server::alone(&[limits[0], limits[1], ("TRUSTED_PROXIES", "127.0.0.1")]).await;
    let hello = json!({"version": 1});
    from(&server, "2001:db8:0:1::1")
        .await
        .hello(json!({}))
        .await;
    assert_eq!(
        from(&server, "2001:db8:0:1:ffff::2")
            .await
            .refused("hello", hello.clone())
            .await,
        "rate_limited"
    );
    from(&server, "2001:db8:0:2::1")
        .await
        .hello(json!({}))
        .await;
    assert_eq!(
        from(&server, "192.0.2.1")
            .await
            .refused("hello", hello)
            .await,
        "server_full"
    );
    server.until_logged("players_per_hour_overall").await;
}

#[tokio::test]
async fn an_ipv6_site_counts_as_four_addresses() {
    for limit in [
        "LIMITS__PLAYERS_PER_HOUR",
        "LIMITS__CONNECTIONS_PER_ADDRESS",
    ] {
        let (server, mut admitted) = (
            Server::alone(&[(limit, "1"), ("TRUSTED_PROXIES", "127.0.0.1")]).await,
            Vec::new(),
        );
        for address in [
            "2001:db8:0:1::",
            "2001:db8:0:2::",
            "2001:db8:0:3::",
            "2001:db8:0:ffff::",
            "2001:db8:1::",
        ] {
            admitted.push(from(&server, address).await);
            admitted.last_mut().unwrap().hello(json!({})).await;
        }
        assert_eq!(
            from(&server, "2001:db8:0:5::")
                .await
                .refused("hello", json!({"version": 1}))
                .await,
            "rate_limited"
        );
    }
}

#[tokio::test]
async fn busy_computers_and_too_many_requests_are_refused() {
    let server = Server::alone(&[
        ("LIMITS__COMPUTERS", "0"),
        ("LIMITS__REQUESTS_PER_MINUTE", "1"),
    ])
    .await;
    let mut client = server.client().await;
    assert_eq!(
        client
            .refused(
                "create",
                json!({"cols": 2, "rows": 2, "computer": "master"})
            )
            .await,
        "server_full"
    );
    client.create(json!({"cols": 2, "rows": 2})).await;
    assert_eq!(server.get("/").await.status, 429);
}

#[tokio::test]
async fn a_full_server_says_so_and_still_lets_players_back_to_their_games() {
    let server = Server::alone(&[("LIMITS__CONNECTIONS", "2")]).await;
    let mut table = Table::new(&server, 2, 2).await;
    assert_eq!(
        server
            .socket(Encoding::Json)
            .await
            .refused("hello", json!({"version": 1}))
            .await,
        "server_full"
    );
    let mut back = server.twin(&table.players[0]).await;
    back.ask("visit", json!({"code": table.code}), "room").await;
    table.draw(0).await;

    back.send("resign", json!({})).await;
    table.both("ended").await;
    let hello = json!({"version": 1, "token": table.players[1].token});
    assert_eq!(
        server
            .socket(Encoding::Json)
            .await
            .refused("hello", hello)
            .await,
        "server_full"
    );
}

#[tokio::test]
async fn a_forwarded_address_counts_only_from_a_trusted_proxy() {
    for (proxies, second_answer) in [
        ("192.0.2.0/24", "error"),
        ("192.0.2.0/24,127.0.0.1/32", "welcome"),
    ] {
        let server = Server::alone(&[
            ("LIMITS__CONNECTIONS_PER_ADDRESS", "1"),
            ("TRUSTED_PROXIES", proxies),
        ])
        .await;
        let mut first = Client::connect(
            server.port,
            Encoding::Json,
            &[("x-forwarded-for", "198.51.100.1")],
        )
        .await;
        first.hello(json!({})).await;
        let mut second = Client::connect(
            server.port,
            Encoding::Json,
            &[("x-forwarded-for", "198.51.100.2")],
        )
        .await;
        second
            .ask("hello", json!({"version": 1}), second_answer)
            .await;
    }
}

#[tokio::test]
async fn connections_that_dawdle_cannot_keep_anyone_out() {
    let server = Server::with_files(200).await;
    let mut idle = Vec::new();
    for _ in 0..400 {
        idle.push(
            tokio::net::TcpStream::connect(("127.0.0.1", server.port))
                .await
                .unwrap(),
        );
    }
    Table::new(&server, 2, 2).await.draw(0).await;
    server.until_logged(r#"limit="arrivals""#).await;
    assert_eq!(server.metric("dots_sockets_limit").await, 125.0);
}
