//! One WebSocket: frames in, frames out, and the heartbeat.

mod heartbeat;
mod outbox;
pub mod queries;
mod session;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use dots_protocol::{ClientMessage, Reason, Refusal, ServerMessage};
use futures::stream::{SplitSink, SplitStream};
use futures::{FutureExt, SinkExt, StreamExt};
use heartbeat::{Heartbeat, Pulse};
pub use outbox::{Frames, Outbox};
use session::Session;
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

use crate::App;
use crate::limits::Admission;

const MAX_FRAME: usize = 16 * 1024;
const HELLO_TIMEOUT: Duration = Duration::from_secs(10);
/// How long last words may take to leave.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

type Socket = WebSocketStream<TcpStream>;

pub struct Visitor {
    pub address: IpAddr,
    /// Whether this is a page opened at `localhost` on the server's own machine.
    pub on_localhost: bool,
}

pub async fn accept(app: Arc<App>, stream: TcpStream, already_read: Vec<u8>, visitor: Visitor) {
    // The defaults reserve 128 KiB for each socket and let one frame be 16 MiB.
    let config = WebSocketConfig::default()
        .read_buffer_size(256)
        .write_buffer_size(4096)
        .max_write_buffer_size(1 << 20)
        .max_frame_size(Some(MAX_FRAME))
        .max_message_size(Some(MAX_FRAME));
    let (sink, stream) = Socket::from_partially_read(stream, already_read, Role::Server, Some(config)).await.split();
    // A task of its own, which holds none of the handshake's memory.
    tokio::spawn(async move {
        let outbox = Arc::new(Outbox::default());
        let listen = async {
            let (code, last_words) = read(app, visitor, stream, &outbox).await;
            last_words.into_iter().for_each(|refusal| outbox.send(ServerMessage::Error(refusal)));
            outbox.close(code);
            sleep(CLOSE_TIMEOUT).await;
        };
        tokio::select! {
            biased;
            () = listen => {}
            _ = write(sink, &outbox) => {}
        }
    });
}

/// Serves messages, each to its end before the next, until there is a reason to close.
async fn read(
    app: Arc<App>,
    visitor: Visitor,
    mut stream: SplitStream<Socket>,
    outbox: &Arc<Outbox>,
) -> (CloseCode, Option<Refusal>) {
    let admission = Admission::request(&app, visitor.address);
    let (beat, rate) = (app.settings.heartbeat, app.limits.message_rate());
    let mut session = Session::new(app, visitor, outbox.clone());
    let mut heartbeat = Heartbeat::default();
    let hello_by = Instant::now() + HELLO_TIMEOUT;
    let report =
        |outcome: Result<(), Refusal>| outcome.unwrap_or_else(|refusal| outbox.send(ServerMessage::Error(refusal)));
    while outbox.is_open() {
        if !session.is_greeted() && Instant::now() >= hello_by {
            return (CloseCode::Policy, Some(Reason::BadMessage.because("no hello came in time")));
        }
        heartbeat.measure(session.stay(), outbox);
        let next = tokio::select! {
            biased;
            Some(pairing) = session.pairing() => {
                report(Box::pin(session.paired(pairing)).await);
                continue;
            }
            next = timeout(beat, outbox.until_not_busy().then(|()| stream.next())) => next,
        };
        let frame = match next {
            Ok(Some(Ok(frame))) => frame,
            Ok(Some(Err(Error::Capacity(_)))) => {
                return (
                    CloseCode::Size,
                    Some(Reason::BadMessage.because(format!("a message is at most {MAX_FRAME} bytes"))),
                );
            }
            Ok(_) => break,
            Err(_) => {
                match heartbeat.missed(session.stay(), outbox) {
                    Pulse::Fine => {}
                    Pulse::Offline => session.set_answering(false),
                    Pulse::Dead => break,
                }
                continue;
            }
        };
        if heartbeat.heard() {
            session.set_answering(true);
        }
        if let Some(lag) = frame.is_pong().then(|| heartbeat.pong()).flatten() {
            session.lag = lag;
        }

        let Some(message) = decode(&frame) else { continue };
        if !session.is_greeted() {
            outbox.use_json(frame.is_text());
        }
        // Said only now: a browser shows a refused upgrade to nobody, and the client's encoding was unknown.
        if let Err(refusal) = &admission {
            return (CloseCode::Again, Some(refusal.clone()));
        }
        match rate.spend(message.as_ref().ok()).and(message) {
            Ok(message) => report(session.serve(message).await),
            Err(refusal) => report(Err(refusal)),
        }
    }
    (CloseCode::Away, None)
}

/// None for control frames.
fn decode(frame: &Message) -> Option<Result<ClientMessage, Refusal>> {
    let unreadable = |cause: String| Reason::BadMessage.because(format!("unreadable message: {cause:.300}"));
    match frame {
        Message::Binary(bytes) => Some(dots_protocol::unpack(bytes).map_err(|cause| unreadable(cause.to_string()))),
        Message::Text(text) => Some(serde_json::from_str(text).map_err(|cause| unreadable(cause.to_string()))),
        _ => None,
    }
}

async fn write(mut sink: SplitSink<Socket, Message>, outbox: &Outbox) -> Result<(), Error> {
    while let Some((frame, more)) = outbox.next().await {
        sink.feed(frame).await?;
        if !more {
            sink.flush().await?;
        }
    }
    Ok(())
}
