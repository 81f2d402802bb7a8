//! A socket to the server that mends itself. It trusts only what it hears: a dead socket can look
//! open for ever. It speaks JSON, which the browser reads for free; MessagePack would add a quarter
//! to the download.

use std::rc::Rc;

use dots_protocol::{ClientMessage, Reason, Refusal, ServerMessage, VERSION};
use gloo_events::EventListener;
use sycamore::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Event, MessageEvent, WebSocket};

use super::{
    Hearing, Notice, Stored, Timer, address, is_hidden, json, listen, random, report_outdated,
};
use crate::app::Session;
use crate::app::request::{Reply, Request};
use crate::model::Identity;
use crate::text;

/// After this much silence the server is asked for a sign of life, and has this long to give it.
const QUIET_MS: u32 = 3000;
const ANSWER_MS: u32 = 4000;
/// A page that has just woken doubts its socket much sooner.
const WAKE_ANSWER_MS: u32 = 1000;
const FIRST_RETRY_MS: u32 = 250;
const LONGEST_RETRY_MS: u32 = 4000;

#[derive(Clone, Copy)]
pub struct Link {
    scope: NodeHandle,
    identity: Stored<Identity>,
    /// What is wrong, until fresh state has arrived on the current socket.
    trouble: Signal<Option<Trouble>>,
    socket: Signal<Option<Socket>>,
    user: Signal<Option<Rc<User>>>,
    /// The token in the present socket's hello.
    offered: Signal<Option<String>>,
    failures: Signal<u32>,
    reach: Signal<Reach>,
    /// Before a socket, this asks whether the server is up. Beside one that is opening, it reads
    /// the cookie.
    request: Request,
    /// Whether this link has carried a line of the player's own.
    has_moved: Signal<bool>,
    /// The token of the player that the present socket speaks for.
    pub token: Signal<Option<String>>,
    timer: Timer,
    /// Where links for other people should point. It is known once the server has said welcome.
    pub invite_base: Signal<String>,
}

/// Why a link is not up.
#[derive(Clone, PartialEq)]
pub enum Trouble {
    Connecting,
    Offline,
    /// The server answers over HTTP, but no socket opens.
    SocketsBlocked,
    Banned,
    /// The server turned the socket away for now.
    Refused(Refusal),
}

impl Trouble {
    fn text(&self) -> String {
        match self {
            Self::Connecting => text::connecting().into(),
            Self::Offline => text::link_down().into(),
            Self::SocketsBlocked => text::sockets_blocked().into(),
            Self::Banned => text::banned().into(),
            Self::Refused(refusal) => text::refusal(refusal),
        }
    }
}

/// How far the latest try to connect has got.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Opening,
    /// The server has just answered over HTTP.
    OpeningAfterAnswer,
    Opened,
    NeverOpened,
}

struct User {
    requests: Box<dyn Fn() -> Vec<ClientMessage>>,
    on_message: Box<dyn Fn(ServerMessage)>,
    _alarms: Vec<EventListener>,
}

struct Socket {
    raw: WebSocket,
    _listeners: [EventListener; 3],
}

impl Drop for Socket {
    fn drop(&mut self) {
        self.raw.close().ok();
    }
}

impl Link {
    pub fn new(identity: Stored<Identity>) -> Self {
        Self {
            scope: use_current_scope(),
            identity,
            trouble: create_signal(Some(Trouble::Connecting)),
            socket: create_signal(None),
            user: create_signal(None),
            offered: create_signal(None),
            failures: create_signal(0),
            reach: create_signal(Reach::Opening),
            request: Request::new(),
            has_moved: create_signal(false),
            token: create_signal(None),
            timer: Timer::new(),
            invite_base: create_signal(String::new()),
        }
    }

    /// Connects until closed. Each new socket says hello, then sends the `requests` that bring
    /// fresh state.
    pub fn open(
        self,
        requests: impl Fn() -> Vec<ClientMessage> + 'static,
        on_message: impl Fn(ServerMessage) + 'static,
    ) {
        if !super::PRESENT {
            return;
        }
        // Here and not in `new`, so that a module that opens no link holds none of its code.
        let alarms = ["online", "offline", "pageshow", "visibilitychange"];
        let alarms =
            alarms.map(|event| listen(&window(), event, self.scope, Rc::new(move |_| self.wake())));
        let user = User {
            requests: Box::new(requests),
            on_message: Box::new(on_message),
            _alarms: alarms.into(),
        };
        self.user.set_silent(Some(Rc::new(user)));
        self.timer.set(0, move || self.dial());
    }

    pub fn close(self) {
        self.user.set_silent(None);
        self.hang_up();
        self.trouble.set(Some(Trouble::Connecting));
    }

    /// Closes a link that has brought all that was wanted.
    pub fn finish(self) {
        self.close();
        self.trouble.set(None);
    }

    /// Asks for fresh state on the present socket.
    pub fn refresh(self) {
        let requests = self
            .user
            .get_clone_untracked()
            .map(|user| (user.requests)());
        requests
            .iter()
            .flatten()
            .for_each(|request| self.send(request));
    }

    /// What is wrong, in words.
    pub fn trouble(self) -> Option<String> {
        self.trouble
            .with(|trouble| trouble.as_ref().map(Trouble::text))
    }

    pub fn has(self, trouble: &Trouble) -> bool {
        self.trouble
            .with(|present| present.as_ref() == Some(trouble))
    }

    pub fn is_up(self) -> bool {
        self.trouble.with(Option::is_none)
    }

    /// For disabling what needs the server.
    pub fn is_down(self) -> ReadSignal<bool> {
        create_selector(move || !self.is_up())
    }

    pub fn send(self, message: &ClientMessage) {
        if let ClientMessage::Move(_) = message {
            self.has_moved.set_silent(true);
        }
        let json = json::write(message);
        self.socket
            .with_untracked(|socket| socket.as_ref()?.raw.send_with_str(&json?).ok());
    }

    /// Gives up on the present socket, and starts again on a new one.
    pub fn reconnect(self) {
        let reach = self.reach.get_untracked();
        if reach != Reach::Opened {
            self.reach.set_silent(Reach::NeverOpened);
        }
        let pages_work = reach == Reach::OpeningAfterAnswer;
        if pages_work {
            use_context::<Notice>().post(text::sockets_blocked_in_full());
        }
        self.fail(if pages_work {
            Trouble::SocketsBlocked
        } else {
            Trouble::Offline
        });
    }

    /// Starts again as the browser's present player. The short wait lets two tabs that have each
    /// stored a token agree on one before either is used.
    pub fn sign_in_again(self) {
        self.hang_up();
        self.trouble.set(Some(Trouble::Connecting));
        self.timer.set(FIRST_RETRY_MS, move || self.dial());
    }

    /// Firefox delays a socket longer for each that has failed before it, up to a minute. So once
    /// one has failed, the next waits until the server answers over HTTP.
    fn dial(self) {
        self.hang_up();
        if self.reach.get_untracked() != Reach::NeverOpened {
            return self.connect(Reach::Opening);
        }
        let on_reply = move |reply| match reply {
            Reply::Answered { ok: true, .. } => self.connect(Reach::OpeningAfterAnswer),
            // The request may have gone down a dead connection, where a socket gets a new one. If
            // that hangs too the page closes it, which Firefox does not hold against the next.
            Reply::Answered { .. } | Reply::TimedOut => self.connect(Reach::Opening),
            Reply::Failed => self.fail(Trouble::Offline),
        };
        let has_just_woken = self.failures.get_untracked() == 0;
        self.request.send(
            "healthz",
            None,
            if has_just_woken {
                WAKE_ANSWER_MS
            } else {
                ANSWER_MS
            },
            Rc::new(on_reply),
        );
    }

    fn connect(self, reach: Reach) {
        self.reach.set_silent(reach);
        let Ok(raw) = WebSocket::new(&format!("{}ws", address::base().replacen("http", "ws", 1)))
        else {
            return self.reconnect();
        };
        let on_open = move |_: &Event| {
            self.reach.set_silent(Reach::Opened);
            self.greet();
        };
        let listeners = [
            listen(&raw, "open", self.scope, Rc::new(on_open)),
            listen(
                &raw,
                "message",
                self.scope,
                Rc::new(move |event| self.receive(event)),
            ),
            listen(
                &raw,
                "close",
                self.scope,
                Rc::new(move |_| self.reconnect()),
            ),
        ];
        self.socket.set_silent(Some(Socket {
            raw,
            _listeners: listeners,
        }));
        // More patient each time, in case the network is only slow.
        self.timer.set(
            ANSWER_MS + 1000 * self.failures.get_untracked().min(6),
            move || self.reconnect(),
        );
        self.identity.refresh();
        if use_context::<Session>().needs_cookie() {
            self.read_cookie();
        }
    }

    /// No hello is sent until this is answered, or a new player would take the place of the one in
    /// the cookie.
    fn read_cookie(self) {
        let on_reply = move |reply| {
            let Reply::Answered { ok, body } = reply else {
                return self.fail(Trouble::Offline);
            };
            // A server of the first release has no cookie, and refuses the request.
            use_context::<Session>().restore(if ok { &body } else { "" });
            self.greet();
        };
        // The socket's own timer limits the wait.
        self.request
            .send("session/restore", Some(""), 0, Rc::new(on_reply));
    }

    fn greet(self) {
        if self.reach.get_untracked() != Reach::Opened || self.request.is_pending() {
            return;
        }
        self.identity.refresh();
        let token = self.identity.get_clone_untracked().token;
        self.offered.set_silent(token.clone());
        self.send(&ClientMessage::Hello {
            version: VERSION,
            token,
            name: None,
            bot: None,
        });
        // Without a token, nothing is asked until it is settled who this is.
        if self.offered.with_untracked(Option::is_some) {
            self.refresh();
        }
    }

    fn receive(self, event: &Event) {
        let text = event
            .unchecked_ref::<MessageEvent>()
            .data()
            .as_string()
            .unwrap_or_default();
        let Hearing(read) = use_context();
        // A later server may send messages that this page does not know.
        let (Some(message), Some(user)) = (read(&text), self.user.get_clone_untracked()) else {
            return;
        };
        match &message {
            ServerMessage::Welcome(welcome) => {
                let offered = self.offered.get_clone_untracked();
                if !use_context::<Session>().welcome(offered.as_deref(), welcome) {
                    return self.dial();
                }
                self.token.set(Some(welcome.token.clone()));
                if offered.is_none() {
                    self.refresh();
                }
                self.invite_base
                    .set(welcome.invite_base.clone().unwrap_or_else(address::base));
                // It may have been taken down meanwhile. If not, it follows at once.
                use_context::<Notice>().hide();
            }
            ServerMessage::Notice { text } => return use_context::<Notice>().post(text),
            ServerMessage::Error(refusal) => match refusal.code {
                Reason::BadVersion => return report_outdated(),
                Reason::Banned => {
                    self.fail(Trouble::Banned);
                    return self.timer.cancel();
                }
                Reason::RateLimited | Reason::ServerFull | Reason::Unavailable if !self.is_up() => {
                    // A phone's status line has no room for all of it.
                    use_context::<Notice>().post(&text::refusal(refusal));
                    return self.fail(Trouble::Refused(refusal.clone()));
                }
                _ => {}
            },
            _ => {
                self.failures.set_silent(0);
                self.timer.set(QUIET_MS, move || self.probe(ANSWER_MS));
                if !self.is_up() {
                    self.trouble.set(None);
                }
            }
        }
        if matches!(message, ServerMessage::Ended(_)) && self.has_moved.get_untracked() {
            use_context::<Session>().ask_to_persist();
        }
        (user.on_message)(message);
    }

    fn probe(self, patience_ms: u32) {
        self.send(&ClientMessage::Ping {});
        self.timer.set(patience_ms, move || self.reconnect());
    }

    fn wake(self) {
        if is_hidden() {
            return;
        }
        self.failures.set_silent(0);
        if self.is_up() {
            self.probe(WAKE_ANSWER_MS)
        } else {
            self.dial()
        }
    }

    fn hang_up(self) {
        self.socket.set_silent(None);
        self.token.set_silent(None);
        self.request.cancel();
        self.timer.cancel();
    }

    fn fail(self, trouble: Trouble) {
        self.hang_up();
        let failures = self.failures.get_untracked();
        self.failures.set_silent(failures.saturating_add(1));
        // Spread out, so that a restarted server is not called by everyone at once.
        let longest = (FIRST_RETRY_MS << failures.min(8)).min(LONGEST_RETRY_MS);
        self.timer
            .set(longest / 2 + random() % (longest / 2), move || self.dial());
        self.trouble.set(Some(trouble));
    }
}
