//! A new WebSocket, until it has said `hello`.

use std::sync::Arc;
use std::time::Duration;

use dots_protocol::{ClientMessage, Reason, Refusal, ServerMessage, VERSION};
use futures::StreamExt;
use tokio::net::TcpStream;
use tokio::time::{timeout, timeout_at};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};
use tracing::Instrument;

use super::heartbeat::{Heartbeat, Liveness};
use super::session::Session;
use super::stream::Stream;
use super::{Client, MAX_MESSAGE_BYTES, Socket};
use crate::limits::MessageLimiter;
use crate::net::Services;
use crate::notify::{CloseCode, Encoding};
use crate::players::Hello;
use crate::rooms::SeatStatus;

const HELLO_TIMEOUT: Duration = Duration::from_secs(10);

/// The messages that can open a socket.
enum Opening {
    Hello(Hello),
    Listen,
}

/// A socket that is within the limits, and may stay.
enum Admitted {
    Player(Session),
    Anonymous,
}

/// Takes over a connection that has been upgraded. Returns once the socket has been refused, or has
/// a task of its own, which then holds none of the handshake's memory.
pub async fn accept(
    services: Arc<Services>,
    tcp: TcpStream,
    already_read: Vec<u8>,
    client: Client,
) {
    // The defaults reserve 128 KiB for each socket, and let one frame be 16 MiB.
    let config = WebSocketConfig::default()
        .read_buffer_size(256)
        .write_buffer_size(0)
        .max_frame_size(Some(MAX_MESSAGE_BYTES))
        .max_message_size(Some(MAX_MESSAGE_BYTES));
    let stream = Stream::new(tcp);
    let stream =
        WebSocketStream::from_partially_read(stream, already_read, Role::Server, Some(config));
    let limiter = MessageLimiter::new(&services.limits);
    let mut socket = Socket {
        services,
        client,
        stream: stream.await,
        limiter,
        permit: None,
    };

    match timeout(HELLO_TIMEOUT, socket.admit()).await {
        Ok(Ok(admitted)) => socket.spawn(admitted),
        Ok(Err(code)) => socket.close(code).await,
        Err(_) => {
            socket
                .outbox()
                .refuse(Reason::BadMessage.untranslated("no hello came in time"));
            socket.close(CloseCode::Policy).await;
        }
    }
}

impl Socket {
    /// Waits for the opening message. A limit is told only here, since a browser does not show a
    /// page why its upgrade was refused.
    async fn admit(&mut self) -> Result<Admitted, CloseCode> {
        loop {
            let received = self.stream.next().await;
            match self.read_opening(received).await? {
                Some(Opening::Hello(hello)) => return self.admit_player(hello).await,
                Some(Opening::Listen) => {
                    let admitted = self.admit_anonymous().await;
                    return admitted.map_err(|refusal| self.turn_away(refusal));
                }
                None => {}
            }
        }
    }

    async fn admit_player(&mut self, hello: Hello) -> Result<Admitted, CloseCode> {
        let outbox = self.outbox().clone();
        match Session::start(
            &self.services,
            self.client,
            &outbox,
            hello,
            &mut self.permit,
        )
        .await
        {
            Ok(session) => Ok(Admitted::Player(session)),
            Err(refusal) => Err(self.turn_away(refusal)),
        }
    }

    async fn admit_anonymous(&mut self) -> Result<Admitted, Refusal> {
        self.services.health.check_can_take_socket()?;
        let has_game = async { Ok(false) };
        let limits = &self.services.limits;
        self.permit = Some(limits.admit_socket(self.client.address, has_game).await?);
        Ok(Admitted::Anonymous)
    }

    fn turn_away(&self, refusal: Refusal) -> CloseCode {
        self.outbox().refuse(refusal);
        CloseCode::Again
    }

    fn spawn(self, admitted: Admitted) {
        match admitted {
            Admitted::Player(session) => {
                let span = tracing::debug_span!("socket", player = %session.player_id());
                span.in_scope(|| tracing::debug!("signed in"));
                tokio::spawn(self.run(session).instrument(span));
            }
            Admitted::Anonymous => {
                tokio::spawn(self.run_anonymously());
            }
        }
    }

    /// The task of a socket that has sent `listen`. It ends with the socket, or with its `hello`.
    async fn run_anonymously(mut self) {
        let id = self.services.connections.add_anonymous(self.outbox());
        self.services.notice.send_to(self.outbox());
        let hello = self.wait_for_hello().await;
        self.services.connections.remove_anonymous(id);
        let admitted = match hello {
            Ok(hello) => {
                let signed_in = Box::pin(timeout(HELLO_TIMEOUT, self.admit_player(hello))).await;
                signed_in.unwrap_or(Err(CloseCode::Again))
            }
            Err(code) => Err(code),
        };
        match admitted {
            Ok(admitted) => self.spawn(admitted),
            Err(code) => Box::pin(self.close(code)).await,
        }
    }

    async fn wait_for_hello(&mut self) -> Result<Hello, CloseCode> {
        let mut heartbeat = Heartbeat::new(self.services.settings.heartbeat);
        loop {
            let Ok(received) = timeout_at(heartbeat.next_check(), self.stream.next()).await else {
                if heartbeat.check(SeatStatus::default(), self.outbox()) == Liveness::Dead {
                    return Err(CloseCode::Away);
                }
                continue;
            };
            heartbeat.frame_received();
            if let Some(Opening::Hello(hello)) = Box::pin(self.read_opening(received)).await? {
                return Ok(hello);
            }
        }
    }

    /// Returns a `hello` or a `listen`, and answers anything else itself.
    async fn read_opening(
        &mut self,
        received: Option<Result<Message, Error>>,
    ) -> Result<Option<Opening>, CloseCode> {
        let frame = self.check_frame(received)?;
        match frame {
            Message::Text(_) => self.outbox().set_encoding(Encoding::Json),
            Message::Binary(_) => self.outbox().set_encoding(Encoding::MessagePack),
            _ => {}
        }

        let mut opening = None;
        match self.read_message(frame) {
            Ok(Some(ClientMessage::Hello {
                version: VERSION,
                token,
                name,
                bot,
            })) => {
                return Ok(Some(Opening::Hello(Hello {
                    token,
                    name,
                    bot: bot == Some(true),
                })));
            }
            Ok(Some(ClientMessage::Hello { version, .. })) => {
                let why = format!("this server speaks version {VERSION}, not {version}");
                self.outbox().refuse(Reason::BadVersion.untranslated(why));
            }
            Ok(Some(ClientMessage::Listen {})) => opening = Some(Opening::Listen),
            Ok(Some(ClientMessage::Ping {})) => self.outbox().send(&[ServerMessage::Pong {}]),
            Ok(Some(_)) => self
                .outbox()
                .refuse(Reason::BadMessage.untranslated("send hello first")),
            Ok(None) => {}
            Err(refusal) => self.outbox().refuse(refusal),
        }
        self.slow_down().await;
        Ok(opening)
    }
}
