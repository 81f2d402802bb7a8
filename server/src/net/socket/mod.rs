//! One WebSocket: it reads frames, decodes and limits them, and hands each message to its session.

mod handshake;
mod heartbeat;
mod session;
mod stream;

use std::net::IpAddr;
use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use dots_protocol::{ClientMessage, Reason, Refusal};
use futures::{FutureExt, StreamExt};
pub use handshake::accept;
use heartbeat::{Heartbeat, Liveness};
use session::Session;
use stream::Stream;
use tokio::time::{sleep, sleep_until, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::{Error, Message};

use super::Services;
use crate::limits::{MessageLimiter, SocketPermit};
use crate::notify::{CloseCode, Outbox};
use crate::rooms::Accepted;

const MAX_MESSAGE_BYTES: usize = 16 * 1024;
/// How long the last messages may take to leave.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

/// Where a socket comes from.
#[derive(Clone, Copy)]
pub struct Client {
    pub address: IpAddr,
    /// Whether it is a page that was opened at `localhost`, on the server's own machine.
    pub is_on_localhost: bool,
}

struct Socket {
    services: Arc<Services>,
    client: Client,
    stream: WebSocketStream<Stream>,
    limiter: MessageLimiter,
    /// From its admission until it has closed.
    permit: Option<SocketPermit>,
}

impl Socket {
    /// The socket's task, from its `hello` to its end.
    async fn run(mut self, mut session: Session) {
        // Even after a panic the session must leave its room, or its player would stay online.
        let ending = AssertUnwindSafe(self.serve(&mut session))
            .catch_unwind()
            .await;
        session.end();
        Box::pin(self.close(ending.unwrap_or(CloseCode::Error))).await;
    }

    /// Handles messages, each to its end before the next, until there is a reason to close.
    ///
    /// Every handler is boxed, so that an idle socket holds no memory for it.
    async fn serve(&mut self, session: &mut Session) -> CloseCode {
        let mut heartbeat = Heartbeat::new(self.services.settings.heartbeat);
        let mut timer = pin!(sleep_until(heartbeat.next_check()));
        loop {
            heartbeat.measure_lag(session.seat_status(), self.outbox());
            let received = tokio::select! {
                biased;
                outcome = session.seek_outcome() => {
                    Box::pin(session.handle_seek_outcome(outcome)).await;
                    continue;
                }
                received = self.stream.next() => received,
                () = &mut timer => {
                    match heartbeat.check(session.seat_status(), self.outbox()) {
                        Liveness::Unchanged => {}
                        Liveness::Offline => Box::pin(session.set_responsive(false)).await,
                        Liveness::Dead => return CloseCode::Away,
                    }
                    timer.as_mut().reset(heartbeat.next_check());
                    continue;
                }
            };

            let frame = match self.check_frame(received) {
                Ok(frame) => frame,
                Err(code) => return code,
            };
            if frame.is_pong() {
                heartbeat.pong_received();
            }
            let message = self.read_message(frame);
            if heartbeat.frame_received() {
                Box::pin(session.set_responsive(true)).await;
            }
            let outcome = match message {
                Ok(Some(ClientMessage::Move(line))) => {
                    match Box::pin(session.play(line, heartbeat.lag())).await {
                        // A new move has waited for its commit, so it needs no slowing down.
                        Ok(Accepted::Saved) => continue,
                        Ok(Accepted::Repeated) => Ok(()),
                        Err(refusal) => Err(refusal),
                    }
                }
                Ok(Some(message)) => Box::pin(session.handle(message, heartbeat.lag())).await,
                Ok(None) => Ok(()),
                Err(refusal) => Err(refusal),
            };
            self.report(outcome);
            Box::pin(self.slow_down()).await;
        }
    }

    fn outbox(&self) -> &Arc<Outbox> {
        &self.stream.get_ref().outbox
    }

    /// The frame that was received, or the reason to close.
    fn check_frame(&self, received: Option<Result<Message, Error>>) -> Result<Message, CloseCode> {
        match received {
            Some(Ok(Message::Close(_))) => Err(CloseCode::Normal),
            Some(Ok(frame)) => Ok(frame),
            Some(Err(Error::Capacity(_))) => {
                let why = format!("a message is at most {MAX_MESSAGE_BYTES} bytes");
                self.outbox().refuse(Reason::BadMessage.untranslated(why));
                Err(CloseCode::Size)
            }
            Some(Err(Error::Utf8(_))) => {
                self.outbox()
                    .refuse(Reason::BadMessage.untranslated("a text frame must be UTF-8"));
                Err(CloseCode::Invalid)
            }
            Some(Err(Error::Protocol(_))) => Err(CloseCode::Protocol),
            Some(Err(_)) | None => Err(CloseCode::Away),
        }
    }

    /// Decodes a frame, and charges it to the socket's limit. None for a control frame.
    fn read_message(&mut self, frame: Message) -> Result<Option<ClientMessage>, Refusal> {
        let bytes = self.stream.get_mut().take_byte_count();
        let message = decode(&frame);
        let is_move = matches!(message, Some(Ok(ClientMessage::Move(_))));
        let allowed = self.limiter.spend(is_move, bytes, self.client.address);
        match message {
            Some(message) => allowed.and(message).map(Some),
            None => Ok(None),
        }
    }

    fn report(&self, outcome: Result<(), Refusal>) {
        if let Err(refusal) = outcome {
            self.outbox().refuse(refusal);
        }
    }

    /// Leaves a flooding socket unread for a while, so that the flood backs up to its sender.
    async fn slow_down(&mut self) {
        let pause = self
            .limiter
            .pause(&self.services.limits, self.client.address);
        if !pause.is_zero() {
            sleep(pause).await;
        }
    }

    async fn close(&mut self, code: CloseCode) {
        tracing::debug!(%code, "closed");
        self.outbox().close(code);
        timeout(CLOSE_TIMEOUT, self.stream.get_ref().shut_down())
            .await
            .ok();
    }
}

/// Reads a binary frame as MessagePack, and a text frame as JSON. None for a control frame.
pub fn decode(frame: &Message) -> Option<Result<ClientMessage, Refusal>> {
    let decoded = match frame {
        Message::Binary(bytes) => dots_protocol::unpack(bytes).map_err(|cause| cause.to_string()),
        Message::Text(text) => from_json(text).map_err(|cause| cause.to_string()),
        _ => return None,
    };
    let refuse =
        |cause| Reason::BadMessage.untranslated(format!("unreadable message: {cause:.300}"));
    Some(decoded.map_err(refuse))
}

/// serde_json skips an unknown field at any depth, but limits the depth of a `Value`. So a text
/// goes by way of one, unless it is too short to be that deep.
fn from_json(text: &str) -> serde_json::Result<ClientMessage> {
    const MAX_DEPTH: usize = 128;
    if text.len() <= 2 * MAX_DEPTH {
        serde_json::from_str(text)
    } else {
        serde_json::from_value(text.parse()?)
    }
}
