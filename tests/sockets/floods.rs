//! Bad and excessive input, each with a game going on beside it.

use futures::future::join_all;
use futures::{SinkExt, StreamExt, stream};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpSocket, TcpStream};
use tokio_tungstenite::tungstenite::Message;

use crate::support::{Client, Encoding, Server, Table};

/// Returns how much the server's memory grew meanwhile, in KiB.
async fn beside_a_game(server: &Server, trouble: impl Future<Output = ()>) -> f64 {
    let mut table = Table::new(server, 2, 2).await;
    let (ended, mut rounds) = tokio::sync::watch::channel(());
    let measure = async {
        let before = server.metric("process_resident_memory_bytes").await;
        trouble.await;
        rounds.mark_unchanged();
        rounds.changed().await.unwrap();
        (server.metric("process_resident_memory_bytes").await - before) / 1024.0
    };
    tokio::select! {
        growth = measure => growth,
        () = table.play_on(|_| ended.send_replace(())) => unreachable!(),
    }
}

const FLAT_KIB: f64 = 8192.0;

#[tokio::test]
async fn oversized_nested_and_malformed_messages_are_refused_with_flat_memory() {
    let server = Server::alone(&[]).await;
    let unknown_field = b"\x81\xa4ping\x81\xa1x";
    let frames = [
        Message::binary([&unknown_field[..], &[0x91; 16_000], b"\xc0"].concat()),
        Message::binary([&unknown_field[..], b"\xdd\xff\xff\xff\xff"].concat()),
        Message::binary(&b"\x81\xa4join\x81\xa4code\xdb\xff\xff\xff\xff"[..]),
        Message::text("[".repeat(16_000)),
        Message::text(format!(
            r#"{{"ping":{{"x":{}{}}}}}"#,
            "[".repeat(8000),
            "]".repeat(8000)
        )),
        Message::text(r#"{"move":{"round":1e999}}"#),
        Message::binary(vec![0; 1 << 20]),
    ];
    let trouble = async {
        for _ in 0..40 {
            let mut client = server.client().await;
            for frame in &frames {
                client.socket.send(frame.clone()).await.unwrap();
                assert_eq!(client.expect("error").await["code"], "bad_message");
            }
            assert_eq!(
                client.receive().await,
                None,
                "an oversized message ends the socket"
            );
        }
    };
    assert!(beside_a_game(&server, trouble).await < FLAT_KIB);
}

#[tokio::test]
async fn a_message_that_never_ends_is_cut_off() {
    let server = Server::start().await;
    let trouble = async {
        let (mut client, empty_fragment) = (server.client().await, [0, 0x80, 1, 2, 3, 4]);
        let stream = client.socket.get_mut();
        stream
            .write_all(&[&[2, 0x80, 1, 2, 3, 4], &empty_fragment.repeat(20_000)[..]].concat())
            .await
            .unwrap();
        assert_eq!(client.receive().await, None);
    };
    beside_a_game(&server, trouble).await;
}

#[tokio::test]
async fn a_flood_that_never_reads_backs_up_to_its_sender() {
    let server = Server::alone(&[]).await;
    let flood = async |frame: Message| {
        let mut client = server.client().await;
        while client.socket.feed(frame.clone()).await.is_ok() {}
        panic!("dropped");
    };
    let frames = [
        Message::text(format!(r#"{{"ping":{{}}}}{}"#, " ".repeat(8000))),
        Message::Ping(vec![0; 125].into()),
    ];
    let trouble = async {
        tokio::select! {
            _ = join_all(frames.iter().cycle().take(10).cloned().map(&flood)) => {}
            () = server.until_logged(r#"limit="messages""#) => {}
        }
    };
    assert!(beside_a_game(&server, trouble).await < FLAT_KIB);
}

#[tokio::test]
async fn an_oversized_request_is_refused() {
    let server = Server::start().await;
    let mut stream = TcpStream::connect(("127.0.0.1", server.port))
        .await
        .unwrap();
    stream
        .write_all(format!("GET / HTTP/1.1\r\nCookie: {}", "x".repeat(32 * 1024)).as_bytes())
        .await
        .unwrap();
    let mut status = [0; 12];
    stream.read_exact(&mut status).await.unwrap();
    assert_eq!(&status, b"HTTP/1.1 431");
}

#[tokio::test]
async fn two_thousand_sockets_keep_to_the_published_memory() {
    const SOCKETS: usize = 2000;
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let server = Server::alone(&[]).await;
    let seat = async |count| {
        stream::iter(0..count / 2)
            .map(|_| Table::new(&server, 5, 5))
            .buffered(16)
            .collect::<Vec<_>>()
            .await
    };
    let mut tables = seat(200).await;
    let growth = beside_a_game(&server, async { tables.extend(seat(SOCKETS).await) }).await;
    assert!(growth / (SOCKETS as f64) < 6.0, "{growth} KiB");
}

#[tokio::test]
async fn a_watcher_who_stops_reading_is_dropped_while_the_game_goes_on() {
    let server = Server::with(&[("LIMITS__ENABLED", "false")]).await;
    let mut table = Table::new(&server, 2, 2).await;
    let small = TcpSocket::new_v4().unwrap();
    small.set_recv_buffer_size(1024).unwrap();
    let stream = small
        .connect(([127, 0, 0, 1], server.port).into())
        .await
        .unwrap();
    let mut watcher = Client::over(stream, Encoding::Json, &[]).await.unwrap();
    watcher.hello(json!({})).await;
    watcher
        .ask("watch", json!({"code": table.code}), "room")
        .await;

    while server.metric("dots_slow_readers_total").await == 0.0 {
        table.draw_all(&Vec::from_iter(0..12)).await;
        table.both("ended").await;
        table.rematch().await;
    }
    table.players[0]
        .until("presence", json!({"online": [true, true], "watchers": 0}))
        .await;
}
