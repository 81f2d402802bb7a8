//! The sending side of one socket.
//!
//! Any task that has a message writes it to the network at once, without waking the socket's own
//! task. Only what the system will not take yet is queued. Sending never waits, so no slow reader
//! can hold up a room.

use std::collections::VecDeque;
use std::io::{ErrorKind, IoSlice};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker, ready};

use bytes::{Buf, Bytes};
use dots_protocol::{Refusal, ServerMessage};
use metrics::counter;
use smallvec::SmallVec;
use socket2::SockRef;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{CloseCode, Control};

use super::frames::{self, Encoding, Frames};
use crate::base::lock;
use crate::base::metrics::label;

/// More than the longest round. A reader this far behind is dropped, and gets the whole room when
/// it returns.
const MAX_WAITING: usize = 256;
const MAX_WAITING_BYTES: usize = 256 * 1024;
/// With this much waiting, a socket's requests are not read, so that their answers cannot overflow
/// its own queue.
const BUSY_WAITING: usize = 32;
const BUSY_WAITING_BYTES: usize = 16 * 1024;

const FRAMES_PER_WRITE: usize = 32;
/// A broadcast lets other tasks run after this many writes.
const WRITES_BEFORE_YIELD: usize = 16;
const READERS_PER_TASK: usize = 4096;

/// Names one subscription of one socket to a room, an event or the lobby.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SubscriptionId(u64);

impl SubscriptionId {
    /// An id that this process has not used before.
    pub fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

/// A socket's TCP stream, and what is waiting to be written to it.
pub struct Outbox {
    stream: TcpStream,
    queue: Mutex<Queue>,
}

#[derive(Default)]
struct Queue {
    waiting: VecDeque<Bytes>,
    waiting_bytes: usize,
    encoding: Encoding,
    is_closed: bool,
    /// The room or lobby whose messages the socket wants now.
    following: Option<SubscriptionId>,
    /// Wakes the socket's own task, which takes over when a write would block.
    socket_task: Option<Waker>,
}

impl Queue {
    fn push(&mut self, bytes: Bytes) {
        if self.waiting.len() >= MAX_WAITING || self.waiting_bytes >= MAX_WAITING_BYTES {
            counter!("dots_slow_readers_total").increment(1);
            self.discard_and_close();
        } else if !self.is_closed {
            self.waiting_bytes += bytes.len();
            self.waiting.push_back(bytes);
        }
    }

    /// Removes bytes that have been written from the front.
    fn advance(&mut self, mut written: usize) {
        self.waiting_bytes -= written;
        while let Some(sent) = self.waiting.pop_front_if(|front| front.len() <= written) {
            written -= sent.len();
        }
        if let Some(partly_sent) = self.waiting.front_mut() {
            partly_sent.advance(written);
        }
    }

    fn is_busy(&self) -> bool {
        self.waiting.len() >= BUSY_WAITING || self.waiting_bytes >= BUSY_WAITING_BYTES
    }

    fn discard_and_close(&mut self) {
        self.waiting = VecDeque::new();
        self.waiting_bytes = 0;
        self.is_closed = true;
        self.wake_socket_task();
    }

    fn wake_socket_task(&mut self) {
        if let Some(waker) = self.socket_task.take() {
            waker.wake();
        }
    }
}

impl Outbox {
    /// Takes over a stream whose WebSocket handshake is done.
    pub fn new(stream: TcpStream) -> Self {
        Self {
            stream,
            queue: Mutex::default(),
        }
    }

    /// The stream, for reading. Every write must go through the outbox.
    pub fn stream(&self) -> &TcpStream {
        &self.stream
    }

    /// Chooses the encoding of all later messages.
    pub fn set_encoding(&self, encoding: Encoding) {
        lock(&self.queue).encoding = encoding;
    }

    /// Sends messages, whatever the socket follows.
    pub fn send(&self, messages: &[ServerMessage]) {
        let mut queue = lock(&self.queue);
        let encoding = queue.encoding;
        self.write(&mut queue, Frames::new(messages).bytes(encoding));
    }

    /// Sends an `error` message.
    pub fn refuse(&self, refusal: Refusal) {
        tracing::debug!(code = ?refusal.code, "refused");
        counter!("dots_refusals_total", "code" => label(refusal.code)).increment(1);
        self.send(&[ServerMessage::Error(refusal)]);
    }

    /// From now on, drops the messages of any room or lobby but this one.
    pub fn follow(&self, subscription: Option<SubscriptionId>) {
        lock(&self.queue).following = subscription;
    }

    /// Sends a room's messages, unless the socket has moved on from that room.
    pub fn send_if_following(&self, subscription: SubscriptionId, frames: &mut Frames) {
        let mut queue = lock(&self.queue);
        if queue.following == Some(subscription) {
            let bytes = frames.bytes(queue.encoding);
            self.write(&mut queue, bytes);
        }
    }

    /// Sends a WebSocket ping.
    pub fn ping(&self) {
        self.send_raw(&frames::control(Control::Ping, &[]));
    }

    /// Sends bytes that are already whole frames.
    pub fn send_raw(&self, bytes: &[u8]) {
        self.write(&mut lock(&self.queue), bytes);
    }

    /// Closes the socket so that its client reconnects and starts afresh.
    pub fn disconnect(&self) {
        self.close(CloseCode::Error);
    }

    /// Sends a close frame, after which nothing more is sent.
    pub fn close(&self, code: CloseCode) {
        let mut queue = lock(&self.queue);
        self.write(
            &mut queue,
            &frames::control(Control::Close, &u16::from(code).to_be_bytes()),
        );
        queue.is_closed = true;
        queue.wake_socket_task();
    }

    fn write(&self, queue: &mut Queue, bytes: &[u8]) {
        let mut written = 0;
        if queue.waiting.is_empty() && !queue.is_closed {
            // There is nearly always room, so this does not ask tokio whether there is.
            written = SockRef::from(&self.stream).send(bytes).unwrap_or(0);
        }
        if written < bytes.len() {
            queue.push(Bytes::copy_from_slice(&bytes[written..]));
            self.flush_or_wake_socket_task(queue);
        }
    }

    fn flush_or_wake_socket_task(&self, queue: &mut Queue) {
        if !self.try_flush(queue) {
            queue.wake_socket_task();
        }
    }

    /// Returns false if the system takes no more for now.
    fn try_flush(&self, queue: &mut Queue) -> bool {
        while let Some(front) = queue.waiting.front() {
            let written = if queue.waiting.len() == 1 {
                self.stream.try_write(front)
            } else {
                let frames = queue.waiting.iter().take(FRAMES_PER_WRITE);
                let slices: SmallVec<[_; FRAMES_PER_WRITE]> =
                    frames.map(|bytes| IoSlice::new(bytes)).collect();
                self.stream.try_write_vectored(&slices)
            };
            match written {
                Ok(written) => queue.advance(written),
                Err(error) if error.kind() == ErrorKind::WouldBlock => return false,
                Err(_) => queue.discard_and_close(),
            }
        }
        true
    }

    fn poll_flush_queue(&self, queue: &mut Queue, context: &mut Context) -> Poll<()> {
        while !self.try_flush(queue) {
            if ready!(self.stream.poll_write_ready(context)).is_err() {
                queue.discard_and_close();
            }
        }
        Poll::Ready(())
    }

    /// Ready once nothing is waiting.
    pub fn poll_flush(&self, context: &mut Context) -> Poll<()> {
        self.poll_flush_queue(&mut lock(&self.queue), context)
    }

    /// The socket's own task calls this before each read. It writes what it can, and is pending
    /// while too much is still waiting. Then it returns whether the socket is open.
    pub fn poll_before_read(&self, context: &mut Context) -> Poll<bool> {
        let mut queue = lock(&self.queue);
        match &mut queue.socket_task {
            Some(waker) => waker.clone_from(context.waker()),
            empty => *empty = Some(context.waker().clone()),
        }
        let is_blocked = self.poll_flush_queue(&mut queue, context).is_pending();
        if is_blocked && !queue.is_closed && queue.is_busy() {
            return Poll::Pending;
        }
        Poll::Ready(!queue.is_closed)
    }
}

/// Queues the frames for any number of readers, and writes them in the background. A crowd thus
/// never holds up players, and what piles up for one reader leaves in one write.
///
/// A reader who is given with a subscription gets the frames only while it still follows that.
pub fn broadcast<'a>(
    frames: &mut Frames,
    readers: impl IntoIterator<Item = (Option<SubscriptionId>, &'a Arc<Outbox>)>,
) {
    let mut by_encoding: [Option<Bytes>; 2] = [None, None];
    let mut to_flush = Vec::new();
    for (subscription, outbox) in readers {
        let mut queue = lock(&outbox.queue);
        if subscription.is_some() && subscription != queue.following {
            continue;
        }
        // If something is waiting already, some task is already due to write it.
        if queue.waiting.is_empty() {
            to_flush.push(outbox.clone());
        }
        let bytes = by_encoding[queue.encoding as usize]
            .get_or_insert_with(|| Bytes::copy_from_slice(frames.bytes(queue.encoding)));
        queue.push(bytes.clone());
        drop(queue);

        if to_flush.len() == READERS_PER_TASK {
            tokio::spawn(flush_all(std::mem::take(&mut to_flush)));
        }
    }
    if !to_flush.is_empty() {
        tokio::spawn(flush_all(to_flush));
    }
}

async fn flush_all(outboxes: Vec<Arc<Outbox>>) {
    for outboxes in outboxes.chunks(WRITES_BEFORE_YIELD) {
        for outbox in outboxes {
            outbox.flush_or_wake_socket_task(&mut lock(&outbox.queue));
        }
        if outboxes.len() == WRITES_BEFORE_YIELD {
            tokio::task::yield_now().await;
        }
    }
}
