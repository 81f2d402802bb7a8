use futures::SinkExt;
use serde_json::json;
use tokio_tungstenite::tungstenite::Message;

use crate::support::{Encoding, Server, Table};

#[tokio::test]
async fn every_refusal_has_its_code_and_changes_nothing() {
    let server = Server::start().await;
    for encoding in [Encoding::MessagePack, Encoding::Json] {
        let player = || server.greeted(encoding, json!({}));
        let mut table = Table::seat(
            [player().await, player().await],
            json!({"cols": 2, "rows": 2}),
        )
        .await;
        table.draw(5).await;
        let before = server.look(&table.code).await;
        let line = |round, ply, line: i64| json!({"round": round, "ply": ply, "line": line});

        let [idle, mover] = &mut table.players;
        for (kind, body, code) in [
            ("move", line(2, 1, 0), "stale"),
            ("move", line(1, 0, 0), "stale"),
            ("move", line(1, 2, 0), "stale"),
            ("move", line(1, 1, 12), "bad_line"),
            ("move", line(1, 1, -1), "bad_line"),
            ("move", line(1, 1, 65536), "bad_line"),
            ("move", line(1, 1, 5), "line_taken"),
            ("move", json!({"round": 1, "ply": 1}), "bad_message"),
            (
                "move",
                json!({"round": 1, "ply": 1, "line": "0"}),
                "bad_message",
            ),
            ("resign", json!({"round": 2}), "stale"),
            ("rematch", json!({}), "stale"),
            ("create", json!({"cols": 0, "rows": 5}), "bad_board"),
            ("create", json!({"cols": 5, "rows": 10}), "bad_board"),
            ("create", json!({"cols": 261, "rows": -5}), "bad_board"),
            (
                "create",
                json!({"cols": 5, "rows": 5, "seats": 5}),
                "bad_setup",
            ),
            (
                "create",
                json!({"cols": 5, "rows": 5, "computer": "oracle"}),
                "bad_message",
            ),
            ("join", json!({"code": "AAAAAA"}), "no_room"),
            ("watch", json!({"code": "?"}), "no_room"),
            ("hello", json!({"version": 1}), "bad_message"),
            ("tick", json!({}), "bad_message"),
        ] {
            assert_eq!(
                mover.refused(kind, body.clone()).await,
                code,
                "{kind} {body}"
            );
        }
        assert_eq!(idle.refused("move", line(1, 1, 0)).await, "not_your_turn");

        let mut third = player().await;
        assert_eq!(third.refused("move", line(1, 1, 0)).await, "not_seated");
        assert_eq!(
            third.refused("join", json!({"code": table.code})).await,
            "room_full"
        );
        third
            .ask("watch", json!({"code": table.code}), "room")
            .await;
        for (kind, body) in [
            ("move", line(1, 1, 0)),
            ("resign", json!({})),
            ("rematch", json!({})),
        ] {
            assert_eq!(third.refused(kind, body).await, "not_seated");
        }

        assert_eq!(server.look(&table.code).await, before);
        table.draw(0).await;
    }
}

#[tokio::test]
async fn nothing_is_served_before_a_good_hello() {
    let server = Server::start().await;
    let mut client = server.socket(Encoding::Json).await;
    assert_eq!(
        client
            .refused("create", json!({"cols": 5, "rows": 5}))
            .await,
        "bad_message"
    );
    assert_eq!(
        client.refused("hello", json!({"version": 2})).await,
        "bad_version"
    );
    client.hello(json!({})).await;
    client.create(json!({"cols": 5, "rows": 5})).await;
    assert_eq!(
        client
            .refused("move", json!({"round": 1, "ply": 0, "line": 0}))
            .await,
        "not_started"
    );
}

#[tokio::test]
async fn garbage_is_answered_in_the_encoding_of_the_hello() {
    let server = Server::start().await;
    let mut client = server.client().await;
    let nested = [&b"\x81\xa4ping\x81\xa1x"[..], &[0x91; 5000], &[0]].concat();
    let two_keys = r#"{"ping":{},"resign":{}}"#;
    for frame in [
        Message::binary(vec![]),
        Message::binary(vec![0xc1]),
        Message::binary(nested),
        Message::text("{"),
        Message::text(two_keys),
    ] {
        client.socket.send(frame).await.unwrap();
        assert_eq!(client.expect("error").await["code"], "bad_message");
    }
    client.heard_nothing().await;
}
