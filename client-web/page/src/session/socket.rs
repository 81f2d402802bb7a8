//! A WebSocket that reopens itself. It trusts only what it hears, since a dead socket can look open
//! for ever.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use gloo_events::EventListener;
use wasm_bindgen::JsCast;
use web_sys::{Event, MessageEvent, WebSocket};

use super::Trouble;
use crate::platform::prelude::*;
use crate::platform::request::{Reply, Request};
use crate::platform::{Timer, address, listen, random};

/// How long the server has to answer.
pub const ANSWER_MS: u32 = 4000;
/// A page that has just woken doubts its socket much sooner.
pub const WAKE_ANSWER_MS: u32 = 1000;
const FIRST_RETRY_MS: u32 = 250;
const LONGEST_RETRY_MS: u32 = 4000;
/// While nothing needs the server, an outage is not worth the battery.
const LONGEST_IDLE_RETRY_MS: u32 = 60_000;

/// What a socket tells its owner.
pub trait Owner {
    /// Whether anything is waiting for the server.
    fn is_needed(&self) -> bool;
    /// A new socket has begun to open.
    fn on_dial(&'static self);
    /// It has opened.
    fn on_open(&'static self);
    /// A text frame has come.
    fn on_text(&'static self, text: &str);
    /// The socket has been closed, or has failed to open.
    fn on_close(&'static self, trouble: Trouble);
}

/// The socket, with its retries.
pub struct Socket {
    scope: NodeHandle,
    owner: OnceCell<&'static dyn Owner>,
    current: RefCell<Option<Current>>,
    progress: Cell<Progress>,
    failures: Cell<u32>,
    health_check: Request,
    /// The next retry, or the time at which the present socket is given up.
    timer: Timer,
}

/// How far the latest try has got.
#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Opening,
    /// The server has just answered over HTTP.
    OpeningAfterHealthCheck,
    Opened,
    NeverOpened,
}

struct Current {
    raw: WebSocket,
    _listeners: [EventListener; 3],
}

impl Drop for Current {
    fn drop(&mut self) {
        self.raw.close().ok();
    }
}

impl Socket {
    /// Makes one that has not started.
    pub fn new() -> Self {
        Self {
            scope: use_current_scope(),
            owner: OnceCell::new(),
            current: RefCell::new(None),
            progress: Cell::new(Progress::Opening),
            failures: Cell::new(0),
            health_check: Request::new(),
            timer: Timer::new(),
        }
    }

    /// Connects once the page has been drawn, and from then on after every failure.
    pub fn start(&'static self, owner: &'static dyn Owner) {
        self.owner.set(owner).ok();
        self.timer.set_after_paint(|| self.dial());
    }

    /// Whether a socket is opening or open.
    pub fn exists(&self) -> bool {
        self.current.borrow().is_some()
    }

    /// Whether frames can be sent.
    pub fn is_open(&self) -> bool {
        self.exists() && self.progress.get() == Progress::Opened
    }

    /// Sends a frame, or drops it if no socket is open.
    pub fn send(&self, text: &str) {
        if let Some(current) = &*self.current.borrow() {
            current.raw.send_with_str(text).ok();
        }
    }

    /// Gives the socket up after this long, unless [`Socket::clear_deadline`] comes first.
    pub fn set_deadline(&'static self, delay_ms: u32) {
        self.timer.set(delay_ms, || self.give_up());
    }

    /// The server has answered all that it was asked.
    pub fn clear_deadline(&self) {
        self.timer.cancel();
    }

    /// Makes the next retry a quick one again.
    pub fn reset_backoff(&self) {
        self.failures.set(0);
    }

    /// Opens a new socket without waiting for a retry to be due.
    pub fn retry_now(&'static self) {
        if self.exists() {
            self.close(Trouble::Connecting);
        }
        self.reset_backoff();
        self.dial();
    }

    /// Replaces a socket that works, after a short wait.
    pub fn restart(&'static self) {
        self.close(Trouble::Connecting);
        self.timer.set(FIRST_RETRY_MS, || self.dial());
    }

    /// Takes the present socket for dead, and tries another.
    pub fn give_up(&'static self) {
        let progress = self.progress.get();
        if progress != Progress::Opened {
            self.progress.set(Progress::NeverOpened);
        }
        self.fail(match progress {
            Progress::OpeningAfterHealthCheck => Trouble::SocketsBlocked,
            _ => Trouble::Offline,
        });
    }

    /// Closes the socket, and tries again later.
    pub fn fail(&'static self, trouble: Trouble) {
        self.close(trouble);
        let failures = self.failures.get();
        self.failures.set(failures.saturating_add(1));
        let limit = if self.owner().is_needed() {
            LONGEST_RETRY_MS
        } else {
            LONGEST_IDLE_RETRY_MS
        };
        // Spread out, so that a restarted server is not called by everyone at once.
        let half = (FIRST_RETRY_MS << failures.min(8)).min(limit) / 2;
        self.timer.set(half + random() % half, || self.dial());
    }

    /// Closes the socket, with no retry.
    pub fn close(&self, trouble: Trouble) {
        self.hang_up();
        self.owner().on_close(trouble);
    }

    fn owner(&self) -> &'static dyn Owner {
        *self.owner.get().expect("it has been started")
    }

    fn hang_up(&self) {
        self.current.take();
        self.health_check.cancel();
        self.timer.cancel();
    }

    /// Firefox delays a socket longer for each that has failed before it, up to a minute. So once
    /// one has failed, the next waits until the server answers over HTTP.
    fn dial(&'static self) {
        self.hang_up();
        if self.progress.get() != Progress::NeverOpened {
            return self.connect(Progress::Opening);
        }
        let on_reply = |reply| match reply {
            Reply::Answered { ok: true, .. } => self.connect(Progress::OpeningAfterHealthCheck),
            // The request may have gone down a dead connection, where a socket gets a new one. If
            // that hangs too the page closes it, which Firefox does not hold against the next.
            Reply::Answered { .. } | Reply::TimedOut => self.connect(Progress::Opening),
            Reply::Failed => self.fail(Trouble::Offline),
        };
        let has_just_woken = self.failures.get() == 0;
        let timeout_ms = if has_just_woken {
            WAKE_ANSWER_MS
        } else {
            ANSWER_MS
        };
        self.health_check
            .send("healthz", None, timeout_ms, Rc::new(on_reply));
    }

    fn connect(&'static self, progress: Progress) {
        self.progress.set(progress);
        let site = address::base();
        let url = format!("ws{}ws", site.strip_prefix("http").unwrap_or_default());
        let Ok(raw) = WebSocket::new(&url) else {
            return self.give_up();
        };
        let on_open = |_: &Event| {
            self.progress.set(Progress::Opened);
            self.owner().on_open();
        };
        let on_message = |event: &Event| {
            if let Some(text) = event.unchecked_ref::<MessageEvent>().data().as_string() {
                self.owner().on_text(&text);
            }
        };
        let listeners = [
            listen(&raw, "open", self.scope, Rc::new(on_open)),
            listen(&raw, "message", self.scope, Rc::new(on_message)),
            listen(&raw, "close", self.scope, Rc::new(|_| self.give_up())),
        ];
        self.current.replace(Some(Current {
            raw,
            _listeners: listeners,
        }));
        // More patient each time, in case the network is only slow.
        self.set_deadline(ANSWER_MS + 1000 * self.failures.get().min(6));
        self.owner().on_dial();
    }
}
