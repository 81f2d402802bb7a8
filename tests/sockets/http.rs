use std::time::Duration;

use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::support::{Client, Encoding, Server};

#[tokio::test]
async fn health_and_readiness_answer() {
    let server = Server::start().await;
    assert_eq!(
        (
            server.get("/healthz").await.status,
            server.get("/readyz").await.status
        ),
        (200, 200)
    );
    assert_eq!(
        (
            server.get("/ws").await.status,
            server.get("/assets/gone.js").await.status
        ),
        (400, 404)
    );
}

#[tokio::test]
async fn an_idle_connection_outlasts_one_that_never_finishes_its_first_request() {
    let server = Server::alone(&[]).await;
    let connect = async |bytes: &[u8]| {
        let mut stream = TcpStream::connect(("127.0.0.1", server.port))
            .await
            .unwrap();
        stream.write_all(bytes).await.unwrap();
        stream
    };
    let mut idle = connect(b"HEAD /healthz HTTP/1.1\r\nHost: dots.test\r\n\r\n").await;
    idle.readable().await.unwrap();
    let mut dawdler = connect(b"GET /healthz HTTP/1.1\r\n").await;
    tokio::time::timeout(
        Duration::from_secs(60),
        dawdler.read_to_end(&mut Vec::new()),
    )
    .await
    .unwrap()
    .ok();

    idle.write_all(b"HEAD /healthz HTTP/1.1\r\nHost: dots.test\r\nConnection: close\r\n\r\n")
        .await
        .unwrap();
    let mut answers = String::new();
    idle.read_to_string(&mut answers).await.unwrap();
    assert_eq!(answers.matches("200 OK").count(), 2);
}

#[tokio::test]
async fn a_link_preview_has_a_title_holds_no_secret_and_takes_no_seat() {
    let server = Server::start().await;
    let mut host = server
        .greeted(Encoding::Json, json!({"name": "\"><b>Ann&"}))
        .await;
    let code = host.create(json!({"cols": 5, "rows": 4})).await;
    let path = format!("/r/{}", code.to_lowercase());

    assert_eq!(server.request("HEAD", &path, "").await.status, 200);
    let page = server.get(&path).await;
    let title = "&quot;&gt;&lt;b&gt;Ann&amp; invites you to 5×4 Dots and Boxes";
    assert!(page.text().contains(&format!(
        r#"<title>{title}</title><meta property="og:title" content="{title}">"#
    )));
    assert!(!page.text().contains(&host.token));
    assert_eq!(
        server
            .client()
            .await
            .ask("join", json!({"code": code}), "room")
            .await["seat"],
        1
    );
}

#[tokio::test]
async fn assets_are_hashed_kept_for_good_and_compressed_as_the_browser_asks() {
    let server = Server::start().await;
    let page = server.get("/").await;
    assert!(page.head.contains("cache-control: no-cache"));
    assert_eq!(
        page.text().matches("data-line=").count(),
        24,
        "the board is in the HTML"
    );
    let wasm = page
        .text()
        .split('"')
        .find(|part| part.ends_with(".wasm"))
        .unwrap();
    assert_eq!(wasm.split('.').nth(1).unwrap().len(), 12, "{wasm}");

    let plain = server.get(&format!("/{wasm}")).await;
    assert!(
        plain.body.starts_with(b"\0asm")
            && plain.head.contains("application/wasm")
            && plain.head.contains("immutable")
    );
    for (offered, chosen) in [
        ("gzip, deflate, br, zstd", "br"),
        ("gzip, deflate", "gzip"),
        ("br;q=0, GZIP", "gzip"),
    ] {
        let response = server
            .request(
                "GET",
                &format!("/{wasm}"),
                &format!("Accept-Encoding: {offered}\r\n"),
            )
            .await;
        assert!(
            response
                .head
                .contains(&format!("content-encoding: {chosen}\r\n")),
            "{offered}"
        );
        assert!(response.body.len() < plain.body.len() / 2);
    }
}

#[tokio::test]
async fn invites_use_the_public_url_when_there_is_one() {
    let local_page = [
        ("origin", "http://localhost:8080"),
        ("host", "localhost:8080"),
    ];
    let server = Server::with(&[("PUBLIC_URL", "https://example.org/games/dots")]).await;
    let welcome = Client::connect(server.port, Encoding::Json, &local_page)
        .await
        .hello(json!({}))
        .await;
    assert_eq!(welcome["invite_base"], "https://example.org/games/dots/");

    let server = Server::start().await;
    let welcome = Client::connect(server.port, Encoding::Json, &local_page)
        .await
        .hello(json!({}))
        .await;
    assert!(
        welcome["invite_base"].is_null(),
        "a server on loopback has no LAN address"
    );
}

#[tokio::test]
async fn a_socket_from_another_site_is_refused() {
    let server = Server::with(&[("PUBLIC_URL", "https://example.org/dots")]).await;
    let own = format!("http://127.0.0.1:{}", server.port);
    for (origin, allowed) in [
        (&own[..], true),
        ("https://example.org", true),
        ("https://example.com", false),
        ("null", false),
    ] {
        let stream = TcpStream::connect(("127.0.0.1", server.port))
            .await
            .unwrap();
        assert_eq!(
            Client::over(stream, Encoding::Json, &[("origin", origin)])
                .await
                .is_ok(),
            allowed,
            "{origin}"
        );
    }
    server.until_logged(r#"origin="https://example.com""#).await;
}

#[tokio::test]
async fn every_answer_carries_the_safety_headers() {
    let server = Server::with(&[("PUBLIC_URL", "https://example.org")]).await;
    for path in ["/", "/r/AAAAAA", "/service-worker.js", "/nothing"] {
        let head = server.get(path).await.head;
        for wanted in [
            "default-src 'self'",
            "frame-ancestors 'none'",
            "nosniff",
            "referrer-policy",
            "strict-transport",
        ] {
            assert!(head.contains(wanted), "{path} lacks {wanted}");
        }
        assert!(!head.contains("unsafe-inline"));
    }
    assert!(
        !Server::start()
            .await
            .get("/")
            .await
            .head
            .contains("strict-transport")
    );
}

#[tokio::test]
async fn a_sub_path_works_whether_or_not_the_proxy_strips_it() {
    let server = Server::with(&[("PUBLIC_URL", "https://example.org/games/dots")]).await;
    for path in ["/r/AAAAAA", "/games/dots/r/AAAAAA"] {
        assert!(
            server
                .get(path)
                .await
                .text()
                .contains(r#"<base href="./../">"#)
        );
    }
    assert!(
        server
            .get("/games/dots")
            .await
            .head
            .contains("location: /games/dots/\r\n")
    );
    assert_eq!(
        (
            server.get("/games/dots/").await.status,
            server.get("/games/dotsam").await.status
        ),
        (200, 404)
    );
}
