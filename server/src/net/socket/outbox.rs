//! The way out of one socket. Whoever has news writes it at once, which spares waking the socket's
//! own task.

use std::collections::VecDeque;
use std::io::{ErrorKind, IoSlice};
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::{Context, Poll, Waker, ready};

use bytes::{Buf, Bytes};
use dots_protocol::{Refusal, ServerMessage};
use metrics::counter;
use smallvec::SmallVec;
use socket2::SockRef;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{CloseCode, Control};

use super::frames::{self, Frames};
use crate::live::MemberId;

/// More than the longest round. A reader this far behind is dropped, and gets the whole room when
/// it returns.
const MAX_WAITING: usize = 256;
const MAX_WAITING_BYTES: usize = 256 * 1024;
/// With this much waiting, a socket's own messages are not read, so that it cannot flood itself
/// out.
const BUSY: usize = 32;
const BUSY_BYTES: usize = 16 * 1024;

const FRAMES_PER_WRITE: usize = 32;
/// A broadcast lets every other task have a turn after this many writes.
const WRITES_PER_TURN: usize = 16;
const READERS_PER_TASK: usize = 4096;

/// Putting a frame in never waits, so no reader can hold up a room.
pub struct Outbox {
    pub(super) stream: TcpStream,
    queue: Mutex<Queue>,
}

#[derive(Default)]
struct Queue {
    /// What the system has not taken yet.
    waiting: VecDeque<Bytes>,
    waiting_bytes: usize,
    json: bool,
    closed: bool,
    following: Option<MemberId>,
    /// The socket's own task, which takes over when a write would block.
    owner: Option<Waker>,
}

impl Queue {
    fn push(&mut self, bytes: Bytes) {
        if self.waiting.len() >= MAX_WAITING || self.waiting_bytes >= MAX_WAITING_BYTES {
            counter!("dots_slow_readers_total").increment(1);
            self.give_up();
        } else if !self.closed {
            self.waiting_bytes += bytes.len();
            self.waiting.push_back(bytes);
        }
    }

    fn advance(&mut self, mut written: usize) {
        self.waiting_bytes -= written;
        while let Some(sent) = self.waiting.pop_front_if(|front| front.len() <= written) {
            written -= sent.len();
        }
        self.waiting
            .iter_mut()
            .take(1)
            .for_each(|front| front.advance(written));
    }

    fn give_up(&mut self) {
        (self.waiting, self.waiting_bytes, self.closed) = (VecDeque::new(), 0, true);
        self.wake_owner();
    }

    fn wake_owner(&mut self) {
        self.owner.take().into_iter().for_each(Waker::wake);
    }
}

impl Outbox {
    pub(super) fn new(stream: TcpStream) -> Self {
        Self {
            stream,
            queue: Mutex::default(),
        }
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().expect("never poisoned")
    }

    pub fn send(&self, messages: &[ServerMessage]) {
        let mut queue = self.queue();
        let json = queue.json;
        self.write(&mut queue, Frames::new(messages).bytes(json));
    }

    pub fn refuse(&self, refusal: Refusal) {
        counter!("dots_refusals_total", "code" => crate::metrics::label(refusal.code)).increment(1);
        self.send(&[ServerMessage::Error(refusal)]);
    }

    /// From now on, news from any room entered earlier is dropped.
    pub fn follow(&self, member: MemberId) {
        self.queue().following = Some(member);
    }

    /// Passes on a room's news, unless the socket has moved on.
    pub fn relay(&self, member: MemberId, frames: &mut Frames) {
        let mut queue = self.queue();
        if queue.following == Some(member) {
            let bytes = frames.bytes(queue.json);
            self.write(&mut queue, bytes);
        }
    }

    /// Hangs up, so that the client starts afresh.
    pub fn abandon(&self) {
        self.close(CloseCode::Error);
    }

    pub fn close(&self, code: CloseCode) {
        let mut queue = self.queue();
        self.write(
            &mut queue,
            &frames::control(Control::Close, &u16::from(code).to_be_bytes()),
        );
        queue.closed = true;
        queue.wake_owner();
    }

    pub(super) fn use_json(&self, json: bool) {
        self.queue().json = json;
    }

    pub(super) fn ping(&self) {
        self.send_raw(&frames::control(Control::Ping, &[]));
    }

    pub(super) fn send_raw(&self, bytes: &[u8]) {
        self.write(&mut self.queue(), bytes);
    }

    fn write(&self, queue: &mut Queue, bytes: &[u8]) {
        let is_next = queue.waiting.is_empty() && !queue.closed;
        // There is nearly always room, so this does not ask the reactor first.
        let written = if is_next {
            SockRef::from(&self.stream).send(bytes).unwrap_or(0)
        } else {
            0
        };
        if written < bytes.len() {
            queue.push(Bytes::copy_from_slice(&bytes[written..]));
            self.flush_or_hand_over(queue);
        }
    }

    fn flush_or_hand_over(&self, queue: &mut Queue) {
        if !self.flush(queue) {
            queue.wake_owner();
        }
    }

    /// Returns false if the system takes no more for now.
    fn flush(&self, queue: &mut Queue) -> bool {
        while let Some(front) = queue.waiting.front() {
            let written = if queue.waiting.len() == 1 {
                self.stream.try_write(front)
            } else {
                let slices = queue
                    .waiting
                    .iter()
                    .take(FRAMES_PER_WRITE)
                    .map(|bytes| IoSlice::new(bytes));
                self.stream
                    .try_write_vectored(&SmallVec::<[_; FRAMES_PER_WRITE]>::from_iter(slices))
            };
            match written {
                Ok(written) => queue.advance(written),
                Err(error) if error.kind() == ErrorKind::WouldBlock => return false,
                Err(_) => queue.give_up(),
            }
        }
        true
    }

    fn poll_flush_queue(&self, queue: &mut Queue, context: &mut Context) -> Poll<()> {
        while !self.flush(queue) {
            if ready!(self.stream.poll_write_ready(context)).is_err() {
                queue.give_up();
            }
        }
        Poll::Ready(())
    }

    pub(super) fn poll_flush(&self, context: &mut Context) -> Poll<()> {
        self.poll_flush_queue(&mut self.queue(), context)
    }

    /// For the socket's own task, before each read. Pending while too much is waiting; else whether
    /// it is open.
    pub(super) fn poll_attend(&self, context: &mut Context) -> Poll<bool> {
        let mut queue = self.queue();
        if !queue
            .owner
            .as_ref()
            .is_some_and(|owner| owner.will_wake(context.waker()))
        {
            queue.owner = Some(context.waker().clone());
        }
        let blocked = self.poll_flush_queue(&mut queue, context).is_pending();
        if blocked
            && !queue.closed
            && (queue.waiting.len() >= BUSY || queue.waiting_bytes >= BUSY_BYTES)
        {
            return Poll::Pending;
        }
        Poll::Ready(!queue.closed)
    }
}

/// Queues the frames for any number of readers, each while it still follows as that member, and
/// writes them in the background. A crowd thus never holds up players, and what piles up for one
/// reader leaves in one write.
pub fn broadcast<'a>(
    frames: &mut Frames,
    readers: impl Iterator<Item = (Option<MemberId>, &'a Arc<Outbox>)>,
) {
    let mut shared: [Option<Bytes>; 2] = [None, None];
    let post = |&(member, outbox): &(Option<MemberId>, &Arc<Outbox>)| {
        let mut queue = outbox.queue();
        let unattended = queue.waiting.is_empty();
        let wanted = member.is_none() || member == queue.following;
        if wanted {
            let encode = || Bytes::copy_from_slice(frames.bytes(queue.json));
            let bytes = shared[usize::from(queue.json)]
                .get_or_insert_with(encode)
                .clone();
            queue.push(bytes);
        }
        wanted && unattended
    };
    let mut due = readers
        .filter(post)
        .map(|(_, outbox)| outbox.clone())
        .peekable();
    while due.peek().is_some() {
        let outboxes: Vec<_> = due.by_ref().take(READERS_PER_TASK).collect();
        tokio::spawn(async move {
            for (written, outbox) in (1..).zip(outboxes) {
                outbox.flush_or_hand_over(&mut outbox.queue());
                if written % WRITES_PER_TURN == 0 {
                    tokio::task::yield_now().await;
                }
            }
        });
    }
}
