//! The frames waiting to leave on one socket.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::sync::{Mutex, MutexGuard};
use std::task::{Poll, Waker};

use bytes::Bytes;
use dots_protocol::ServerMessage;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::{Message, Utf8Bytes};

use crate::live::MemberId;

/// More than the longest round. A reader this far behind is dropped, and gets the whole room when it returns.
const MAX_WAITING: usize = 256;

/// With this many frames waiting, a socket's own messages are not read, so that it cannot flood itself out.
const BUSY: usize = 32;

/// A message, encoded at most once in each encoding however many read it.
pub struct Frames {
    message: ServerMessage,
    packed: Option<Bytes>,
    json: Option<Utf8Bytes>,
}

impl From<ServerMessage> for Frames {
    fn from(message: ServerMessage) -> Self {
        Self { message, packed: None, json: None }
    }
}

impl Frames {
    fn get(&mut self, json: bool) -> Message {
        if json {
            let encode = || serde_json::to_string(&self.message).expect("messages are plain data").into();
            Message::Text(self.json.get_or_insert_with(encode).clone())
        } else {
            Message::Binary(self.packed.get_or_insert_with(|| dots_protocol::pack(&self.message).into()).clone())
        }
    }
}

/// Putting a frame in never waits, so no reader can hold up a room.
#[derive(Default)]
pub struct Outbox(Mutex<Queue>);

#[derive(Default)]
struct Queue {
    frames: VecDeque<Message>,
    json: bool,
    closed: bool,
    following: Option<MemberId>,
    writer: Option<Waker>,
}

impl Queue {
    fn push(&mut self, frame: Message) {
        if self.frames.len() == MAX_WAITING {
            self.frames = VecDeque::new();
            self.closed = true;
        } else if !self.closed {
            self.frames.push_back(frame);
        }
        self.writer.take().into_iter().for_each(Waker::wake);
    }

    fn push_encoded(&mut self, frames: &mut Frames) {
        self.push(frames.get(self.json));
    }
}

impl Outbox {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.0.lock().expect("never poisoned")
    }

    pub fn send(&self, message: ServerMessage) {
        self.queue().push_encoded(&mut message.into());
    }

    /// From now on, news from any room entered earlier is dropped.
    pub fn follow(&self, member: MemberId) {
        self.queue().following = Some(member);
    }

    /// Passes on a room's news, unless the socket has moved on.
    pub fn relay(&self, member: MemberId, frames: &mut Frames) {
        let mut queue = self.queue();
        if queue.following == Some(member) {
            queue.push_encoded(frames);
        }
    }

    /// Hangs up, so that the client starts afresh.
    pub fn abandon(&self) {
        self.close(CloseCode::Error);
    }

    pub(super) fn close(&self, code: CloseCode) {
        let mut queue = self.queue();
        queue.push(Message::Close(Some(CloseFrame { code, reason: Utf8Bytes::default() })));
        queue.closed = true;
    }

    pub(super) fn is_open(&self) -> bool {
        !self.queue().closed
    }

    pub(super) fn use_json(&self, json: bool) {
        self.queue().json = json;
    }

    pub(super) fn ping(&self) {
        self.queue().push(Message::Ping(Bytes::new()));
    }

    /// Must be polled by the task that calls [`Outbox::next`], which wakes it.
    pub(super) fn until_not_busy(&self) -> impl Future<Output = ()> {
        poll_fn(|_| if self.queue().frames.len() < BUSY { Poll::Ready(()) } else { Poll::Pending })
    }

    /// The next frame and whether more are waiting, or none once closed and empty.
    pub(super) fn next(&self) -> impl Future<Output = Option<(Message, bool)>> {
        poll_fn(|context| {
            let mut queue = self.queue();
            if queue.frames.len() == BUSY {
                context.waker().wake_by_ref();
            }
            match queue.frames.pop_front() {
                Some(frame) => Poll::Ready(Some((frame, !queue.frames.is_empty()))),
                None if queue.closed => Poll::Ready(None),
                None => {
                    queue.writer = Some(context.waker().clone());
                    Poll::Pending
                }
            }
        })
    }
}
