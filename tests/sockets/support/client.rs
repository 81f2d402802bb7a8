//! A client written from the protocol's document, sharing no types with the server.

use std::time::Duration;

use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

/// Only ever reached by a test that is failing.
pub const TIMEOUT: Duration = Duration::from_secs(30);
/// These may come at any time, so they are passed over unless asked for.
const AMBIENT: [&str; 10] = [
    "notice",
    "allowed",
    "presence",
    "offers",
    "timers",
    "players",
    "event",
    "role",
    "standings",
    "boards",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    MessagePack,
    Json,
}

pub struct Client {
    pub socket: WebSocketStream<TcpStream>,
    pub port: u16,
    pub token: String,
    pub name: String,
    encoding: Encoding,
}

impl Client {
    pub async fn connect(port: u16, encoding: Encoding, headers: &[(&'static str, &str)]) -> Self {
        Self::over(
            TcpStream::connect(("127.0.0.1", port)).await.unwrap(),
            encoding,
            headers,
        )
        .await
        .unwrap()
    }

    pub async fn over(
        stream: TcpStream,
        encoding: Encoding,
        headers: &[(&'static str, &str)],
    ) -> Result<Self, Error> {
        stream.set_nodelay(true).unwrap();
        let port = stream.peer_addr().unwrap().port();
        let mut request = format!("ws://127.0.0.1:{port}/ws")
            .into_client_request()
            .unwrap();
        for (name, value) in headers {
            request.headers_mut().insert(*name, value.parse().unwrap());
        }
        let config = WebSocketConfig::default().read_buffer_size(1024);
        let (socket, _) = client_async_with_config(request, stream, Some(config)).await?;
        Ok(Self {
            socket,
            port,
            token: String::new(),
            name: String::new(),
            encoding,
        })
    }

    pub async fn hello(&mut self, mut hello: Value) -> Value {
        hello["version"] = json!(1);
        let welcome = self.ask("hello", hello, "welcome").await;
        self.token = welcome["token"].as_str().unwrap().into();
        self.name = welcome["name"].as_str().unwrap().into();
        welcome
    }

    /// Returns the room's code.
    pub async fn create(&mut self, setup: Value) -> String {
        self.ask("create", setup, "room").await["code"]
            .as_str()
            .unwrap()
            .into()
    }

    /// A failure to send shows as a failure to receive.
    pub async fn send(&mut self, kind: &str, body: Value) {
        let message = json!({kind: body});
        let frame = match self.encoding {
            Encoding::MessagePack => Message::binary(rmp_serde::to_vec_named(&message).unwrap()),
            Encoding::Json => Message::text(message.to_string()),
        };
        self.socket.send(frame).await.ok();
    }

    /// The next message of any kind; none once the socket has closed.
    pub async fn receive(&mut self) -> Option<(String, Value)> {
        let deadline = Instant::now() + TIMEOUT;
        loop {
            let message: Value = match (
                timeout_at(deadline, self.socket.next())
                    .await
                    .expect("no message")?
                    .ok()?,
                self.encoding,
            ) {
                (Message::Binary(bytes), Encoding::MessagePack) => {
                    rmp_serde::from_slice(&bytes).unwrap()
                }
                (Message::Text(text), Encoding::Json) => serde_json::from_str(&text).unwrap(),
                (Message::Close(_), _) => return None,
                (Message::Ping(_) | Message::Pong(_), _) => continue,
                (frame, encoding) => panic!("{frame:?} is not {encoding:?}"),
            };
            let Value::Object(map) = message else {
                panic!("{message} is not a map")
            };
            assert_eq!(map.len(), 1);
            return map.into_iter().next();
        }
    }

    /// The next message, which must be of this kind; none if the socket closes first.
    pub async fn next(&mut self, kind: &str) -> Option<Value> {
        loop {
            match self.receive().await? {
                (found, body) if found == kind => return Some(body),
                (found, body) => assert!(
                    AMBIENT.contains(&found.as_str()),
                    "expected {kind}, got {found}: {body}"
                ),
            }
        }
    }

    pub async fn expect(&mut self, kind: &str) -> Value {
        self.next(kind)
            .await
            .unwrap_or_else(|| panic!("closed before {kind}"))
    }

    /// Waits until a message of this kind says just this.
    pub async fn until(&mut self, kind: &str, body: Value) {
        timeout(TIMEOUT, async { while self.expect(kind).await != body {} })
            .await
            .expect("never said");
    }

    /// The first message of this kind that passes the test, whatever comes before it.
    pub async fn find(&mut self, kind: &str, test: impl Fn(&Value) -> bool) -> Value {
        let search = async {
            loop {
                match self
                    .receive()
                    .await
                    .unwrap_or_else(|| panic!("closed before {kind}"))
                {
                    (found, body) if found == kind && test(&body) => return body,
                    (found, body) => assert_ne!(found, "error", "{body}"),
                }
            }
        };
        timeout(TIMEOUT, search)
            .await
            .unwrap_or_else(|_| panic!("no such {kind} came"))
    }

    pub async fn ask(&mut self, kind: &str, body: Value, answer: &str) -> Value {
        self.send(kind, body).await;
        self.expect(answer).await
    }

    /// Returns the code of the refusal.
    pub async fn refused(&mut self, kind: &str, body: Value) -> String {
        let error = self.ask(kind, body, "error").await;
        assert!(!error["message"].as_str().unwrap().is_empty());
        error["code"].as_str().unwrap().into()
    }

    /// Proves that the socket is open, and has been sent nothing else.
    pub async fn heard_nothing(&mut self) {
        assert_eq!(self.ask("ping", json!({}), "pong").await, json!({}));
    }
}
