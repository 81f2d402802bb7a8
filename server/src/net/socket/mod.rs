//! One WebSocket, from its hello to its close.

mod frames;
mod heartbeat;
mod outbox;
pub mod queries;
mod session;
mod wire;

use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use dots_protocol::{ClientMessage, Reason, Refusal, ServerMessage};
pub use frames::{Frames, decode};
use futures::StreamExt;
use heartbeat::{Heartbeat, Pulse};
pub use outbox::{Outbox, broadcast};
use session::Session;
use tokio::net::TcpStream;
use tokio::time::{sleep, sleep_until, timeout};
use tokio_tungstenite::WebSocketStream;
pub use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};
use wire::Wire;

use crate::App;
use crate::limits::{Admission, Pace};
use crate::player::Hello;

const MAX_MESSAGE: usize = 16 * 1024;
const HELLO_TIMEOUT: Duration = Duration::from_secs(10);
/// How long last words may take to leave.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub struct Visitor {
    pub address: IpAddr,
    /// Whether this is a page opened at `localhost` on the server's own machine.
    pub on_localhost: bool,
}

/// Returns once the socket has been refused, or has said hello and has a task of its own.
pub async fn accept(app: Arc<App>, stream: TcpStream, already_read: Vec<u8>, visitor: Visitor) {
    // The defaults reserve 128 KiB for each socket and let one frame be 16 MiB.
    let config = WebSocketConfig::default()
        .read_buffer_size(256)
        .write_buffer_size(0)
        .max_frame_size(Some(MAX_MESSAGE))
        .max_message_size(Some(MAX_MESSAGE));
    let stream = WebSocketStream::from_partially_read(
        Wire::new(stream),
        already_read,
        Role::Server,
        Some(config),
    )
    .await;
    let mut socket = Socket {
        stream,
        pace: Pace::new(&app.limits),
        address: visitor.address,
        app,
    };

    let greeted = timeout(HELLO_TIMEOUT, socket.await_hello(visitor)).await;
    match greeted.unwrap_or_else(|_| {
        Err(socket.refuse(
            Reason::BadMessage.because("no hello came in time"),
            CloseCode::Policy,
        ))
    }) {
        Ok((session, admission)) => socket.spawn(session, admission),
        Err(code) => socket.close(code).await,
    }
}

struct Socket {
    stream: WebSocketStream<Wire>,
    pace: Pace,
    address: IpAddr,
    app: Arc<App>,
}

impl Socket {
    /// A limit is told only here: a browser shows a refused upgrade to nobody.
    async fn await_hello(&mut self, visitor: Visitor) -> Result<(Session, Admission), CloseCode> {
        loop {
            let next = self.stream.next().await;
            let frame = self.open(next)?;
            if frame.is_text() || frame.is_binary() {
                self.outbox().use_json(frame.is_text());
            }
            let outcome = match self.read(frame) {
                Ok(Some(ClientMessage::Hello {
                    version,
                    token,
                    name,
                    bot,
                })) => {
                    let hello = Hello {
                        version,
                        token,
                        name,
                        bot: bot == Some(true),
                    };
                    match Session::open(&self.app, visitor, self.outbox(), hello).await {
                        Ok(opened) => return Ok(opened),
                        Err(refusal) if refusal.code == Reason::BadVersion => Err(refusal),
                        Err(refusal) => return Err(self.refuse(refusal, CloseCode::Again)),
                    }
                }
                Ok(Some(ClientMessage::Ping {})) => {
                    self.outbox().send(&[ServerMessage::Pong {}]);
                    Ok(())
                }
                Ok(Some(_)) => Err(Reason::BadMessage.because("send hello first")),
                control_or_refused => control_or_refused.map(drop),
            };
            self.report(outcome);
            self.rest().await;
        }
    }

    /// A task of its own holds none of the handshake's memory.
    fn spawn(mut self, mut session: Session, admission: Admission) {
        tokio::spawn(async move {
            let Err(code) = self.serve(&mut session).await;
            drop(session);
            Box::pin(self.close(code)).await;
            drop(admission);
        });
    }

    /// Serves messages, each to its end before the next, until there is a reason to close.
    /// What is rare is boxed, so that an idle socket does not hold the memory for it.
    async fn serve(
        &mut self,
        session: &mut Session,
    ) -> Result<std::convert::Infallible, CloseCode> {
        let mut heartbeat = Heartbeat::new(self.app.settings.heartbeat);
        let mut alarm = pin!(sleep_until(heartbeat.due()));
        loop {
            heartbeat.measure(session.stay(), self.outbox());
            let next = tokio::select! {
                biased;
                Some(pairing) = session.pairing() => {
                    let outcome = Box::pin(session.paired(pairing)).await;
                    self.report(outcome);
                    continue;
                }
                next = self.stream.next() => next,
                () = &mut alarm => {
                    match heartbeat.check(session.stay(), self.outbox()) {
                        Pulse::Fine => {}
                        Pulse::Offline => Box::pin(session.set_answering(false)).await,
                        Pulse::Dead => return Err(CloseCode::Away),
                    }
                    alarm.as_mut().reset(heartbeat.due());
                    continue;
                }
            };
            let frame = self.open(next)?;
            if let Some(lag) = frame.is_pong().then(|| heartbeat.pong()).flatten() {
                session.lag = lag;
            }
            let message = self.read(frame);
            if heartbeat.heard() {
                Box::pin(session.set_answering(true)).await;
            }

            let message = match message {
                Ok(Some(ClientMessage::Move(line))) => match session.draw(line).await {
                    // A new line waits for its commit, which is rest enough.
                    Ok(true) => continue,
                    repeated_or_refused => repeated_or_refused.map(|_| None),
                },
                other => other,
            };
            Box::pin(self.answer(session, message)).await;
        }
    }

    async fn answer(
        &mut self,
        session: &mut Session,
        message: Result<Option<ClientMessage>, Refusal>,
    ) {
        if let Some(message) = message.transpose() {
            session.settle().await;
            let outcome = async { session.serve(message?).await }.await;
            self.report(outcome);
        }
        self.rest().await;
    }

    fn outbox(&self) -> &Arc<Outbox> {
        &self.stream.get_ref().outbox
    }

    /// The frame, or the reason to close.
    fn open(&mut self, next: Option<Result<Message, Error>>) -> Result<Message, CloseCode> {
        let broken =
            |cause: String, code| Err(self.refuse(Reason::BadMessage.because(cause), code));
        match next {
            Some(Ok(Message::Close(_))) => Err(CloseCode::Normal),
            Some(Ok(frame)) => Ok(frame),
            Some(Err(Error::Capacity(_))) => broken(
                format!("a message is at most {MAX_MESSAGE} bytes"),
                CloseCode::Size,
            ),
            Some(Err(Error::Utf8(_))) => {
                broken("a text frame must be UTF-8".into(), CloseCode::Invalid)
            }
            Some(Err(Error::Protocol(_))) => Err(CloseCode::Protocol),
            Some(Err(_)) | None => Err(CloseCode::Away),
        }
    }

    /// None for a control frame.
    fn read(&mut self, frame: Message) -> Result<Option<ClientMessage>, Refusal> {
        let bytes = std::mem::take(&mut self.stream.get_mut().unfinished);
        let message = decode(&frame);
        let allowed = self.pace.spend(
            matches!(message, Some(Ok(ClientMessage::Move(_)))),
            bytes,
            self.address,
        );
        message.map(|message| allowed.and(message)).transpose()
    }

    fn report(&self, outcome: Result<(), Refusal>) {
        outcome.unwrap_or_else(|refusal| self.outbox().refuse(refusal));
    }

    fn refuse(&self, refusal: Refusal, code: CloseCode) -> CloseCode {
        self.outbox().refuse(refusal);
        code
    }

    /// Leaves a flood unread for a while, so that it backs up to its sender.
    async fn rest(&mut self) {
        let pause = self.pace.pause(&self.app.limits, self.address);
        if !pause.is_zero() {
            sleep(pause).await;
        }
    }

    async fn close(&mut self, code: CloseCode) {
        self.outbox().close(code);
        timeout(CLOSE_TIMEOUT, self.stream.get_ref().linger())
            .await
            .ok();
    }
}
