//! The tab's one connection: it signs in, keeps the socket alive, and shares it among channels.
//!
//! It speaks JSON, which the browser reads for free. MessagePack would add a quarter to the
//! download.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use dots_protocol::{ClientMessage, Reason, Refusal, ServerMessage, VERSION, Welcome};

use super::channel::{Requests, Subscriber};
use super::socket::{ANSWER_MS, Owner, Socket, WAKE_ANSWER_MS};
use super::{Channel, Identities, Notice, Trouble};
use crate::model::{Replies, SenderId};
use crate::platform::prelude::*;
use crate::platform::request::{Reply, Request};
use crate::platform::{self, Timer, address, json};
use crate::text;

/// After this much silence, the server is asked for a sign of life.
const QUIET_MS: u32 = 3000;
/// The same while no channel is open.
const IDLE_QUIET_MS: u32 = 25_000;
const COOKIE_TIMEOUT_MS: u32 = 10_000;
/// The wait before a request that was turned away is sent again.
const REFUSED_RETRY_MS: u32 = 3000;

/// Lives as long as the page. Screens use it through a [`Channel`].
pub struct Connection {
    socket: Socket,
    identities: Identities,
    notice: Notice,
    subscribers: RefCell<Vec<Rc<Subscriber>>>,
    last_sender_id: Cell<u32>,
    /// Why the last socket closed, until another has signed in.
    trouble: RefCell<Trouble>,
    sign_in: RefCell<SignIn>,
    replies: RefCell<Replies>,
    cookie_request: Request,
    keep_alive: Timer,
    clocks_resume_ms: Cell<f64>,
    /// Differs after the server has restarted.
    pub server_run: Signal<u32>,
    /// Where links for other people should point. It is known once the server has said welcome.
    pub invite_base: Signal<String>,
}

/// How far the present socket has got in saying who the player is.
#[derive(Clone, PartialEq)]
enum SignIn {
    /// No hello is sent until a channel opens, since one may make a new player.
    NotStarted,
    CookieRead,
    /// The hello carried this token.
    Offered(Option<String>),
    /// The socket speaks for the player with this token.
    Welcomed(String),
}

impl Connection {
    /// Opens the socket as soon as the page has been drawn.
    pub fn start(identities: Identities, notice: Notice) -> &'static Self {
        let this: &Self = Box::leak(Box::new(Self {
            socket: Socket::new(),
            identities,
            notice,
            subscribers: RefCell::default(),
            last_sender_id: Cell::new(0),
            trouble: RefCell::new(Trouble::Connecting),
            sign_in: RefCell::new(SignIn::NotStarted),
            replies: RefCell::default(),
            cookie_request: Request::new(),
            keep_alive: Timer::new(),
            clocks_resume_ms: Cell::new(0.0),
            server_run: create_signal(0),
            invite_base: create_signal(String::new()),
        }));
        this.socket.start(this);
        for event in ["online", "offline", "visibilitychange"] {
            platform::on_window(event, |_| this.wake());
        }
        platform::on_window("pageshow", |event| {
            let is_back_from_history = platform::has(event, "persisted");
            if is_back_from_history {
                this.wake();
            }
        });
        platform::on_window("visibilitychange", |_| this.send_visibility());
        this
    }

    /// The token of the player that the socket speaks for.
    pub fn token(&self) -> Option<String> {
        match self.sign_in() {
            SignIn::Welcomed(token) => Some(token),
            _ => None,
        }
    }

    /// When the timers in a message just heard start to run: now, unless the server has lately
    /// restarted.
    pub fn timers_start_ms(&self) -> f64 {
        self.clocks_resume_ms.get().max(platform::now_ms())
    }

    /// Starts again on a new socket, as when a message has been missed.
    pub fn reconnect(&'static self) {
        self.socket.give_up();
    }

    /// Signs in again if this browser has become another player. The short wait in that lets two
    /// tabs that have each stored a token agree on one before either is used.
    pub fn match_player(&'static self) {
        let signed_in = match self.sign_in() {
            SignIn::Welcomed(token) => token,
            // The welcome will be checked.
            _ => return,
        };
        if self.identities.token() != Some(signed_in) {
            self.socket.restart();
        }
    }

    pub(super) fn next_sender_id(&self) -> SenderId {
        self.last_sender_id.set(self.last_sender_id.get() + 1);
        SenderId(self.last_sender_id.get())
    }

    pub(super) fn subscribe(&'static self, subscriber: Subscriber) {
        if !platform::PRESENT {
            return;
        }
        let (channel, was_needed) = (subscriber.channel, self.is_needed());
        self.subscribers.borrow_mut().push(Rc::new(subscriber));
        if !self.socket.exists() {
            if was_needed {
                channel.trouble.set(Some(self.trouble.borrow().clone()));
            }
            return self.socket.retry_now();
        }
        self.identities.identity.refresh();
        self.match_player();
        if self.may_send() {
            // Even if this channel sent last, so that its replies start afresh.
            self.replies.borrow_mut().switch_to(self.next_sender_id());
            self.send_requests(channel);
        } else {
            self.say_hello();
        }
    }

    pub(super) fn unsubscribe(&'static self, channel: Channel) {
        let Some(subscriber) = self.subscriber(channel) else {
            return;
        };
        if subscriber.follows {
            self.send(channel, &ClientMessage::Unfollow {});
        }
        channel.retry.cancel();
        self.subscribers
            .borrow_mut()
            .retain(|other| other.channel.id != channel.id);
        self.explain_trouble();
    }

    pub(super) fn send_requests(&'static self, channel: Channel) {
        let Some(subscriber) = self.subscriber(channel) else {
            return;
        };
        if subscriber.state.get() == Requests::Refused {
            subscriber.state.set(Requests::Reached);
        }
        for request in untrack(&subscriber.requests) {
            self.send(channel, &request);
        }
    }

    pub(super) fn send(&'static self, channel: Channel, message: &ClientMessage) {
        if !self.may_send() {
            return;
        }
        if self.replies.borrow_mut().switch_to(channel.id) {
            self.ping();
        }
        match message {
            ClientMessage::Ping {} => self.ping(),
            _ => self.write(message),
        }
    }

    fn sign_in(&self) -> SignIn {
        self.sign_in.borrow().clone()
    }

    /// Without a token, nothing is asked until it is settled who this is.
    fn may_send(&self) -> bool {
        matches!(
            *self.sign_in.borrow(),
            SignIn::Offered(Some(_)) | SignIn::Welcomed(_)
        )
    }

    /// A copy, since a subscriber may open or close channels when it is called.
    fn subscribers(&self) -> Vec<Rc<Subscriber>> {
        self.subscribers.borrow().clone()
    }

    fn subscriber(&self, channel: Channel) -> Option<Rc<Subscriber>> {
        let subscribers = self.subscribers.borrow();
        let found = subscribers.iter().find(|it| it.channel.id == channel.id);
        found.cloned()
    }

    fn write(&self, message: &ClientMessage) {
        if let Some(text) = json::write(message) {
            self.socket.send(&text);
        }
    }

    fn ping(&'static self) {
        if !self.replies.borrow().awaits_pong() {
            self.socket.set_deadline(ANSWER_MS);
        }
        self.replies.borrow_mut().ping_sent();
        self.write(&ClientMessage::Ping {});
    }

    /// The page is back in sight or back online, and its socket may have died meanwhile.
    fn wake(&'static self) {
        if platform::is_hidden() {
            return;
        }
        let has_answered = self.token().is_some() || !self.is_needed();
        if self.socket.is_open() && has_answered {
            self.socket.reset_backoff();
            self.ping();
            self.socket.set_deadline(WAKE_ANSWER_MS);
        } else {
            self.socket.retry_now();
        }
    }

    /// A friend's clock waits until they have had the game on screen.
    fn send_visibility(&self) {
        if self.may_send() {
            self.write(&ClientMessage::Visibility {
                hidden: platform::is_hidden(),
            });
        }
    }

    /// Takes the next step towards a hello, if one is wanted and has not been sent.
    fn say_hello(&'static self) {
        let sign_in = self.sign_in();
        let is_due = matches!(sign_in, SignIn::NotStarted | SignIn::CookieRead);
        if !is_due || !self.is_needed() || !self.socket.exists() {
            return;
        }
        self.identities.identity.refresh();
        if sign_in == SignIn::NotStarted && self.identities.needs_cookie() {
            return self.read_cookie();
        }
        if !self.socket.is_open() {
            return;
        }
        let token = self.identities.token();
        self.sign_in.replace(SignIn::Offered(token.clone()));
        self.write(&ClientMessage::Hello {
            version: VERSION,
            token,
            name: None,
            bot: None,
        });
        if self.may_send() {
            self.send_all_requests();
        } else {
            self.ping();
        }
    }

    /// No hello is sent until this is answered, or a new player would take the place of the one in
    /// the cookie.
    fn read_cookie(&'static self) {
        if self.cookie_request.is_pending() {
            return;
        }
        let on_reply = |reply| {
            let Reply::Answered { ok, body } = reply else {
                return self.socket.fail(Trouble::Offline);
            };
            // A server of the first release has no cookie, and refuses the request.
            self.identities.restore(if ok { &body } else { "" });
            self.sign_in.replace(SignIn::CookieRead);
            self.say_hello();
        };
        let on_reply = Rc::new(on_reply);
        self.cookie_request
            .send("session/restore", Some(""), COOKIE_TIMEOUT_MS, on_reply);
    }

    fn send_all_requests(&'static self) {
        if platform::is_hidden() {
            self.send_visibility();
        }
        for subscriber in self.subscribers() {
            self.send_requests(subscriber.channel);
        }
    }

    /// Returns whether the socket speaks for the present player, and so is kept.
    fn welcome(&'static self, welcome: &Welcome) -> bool {
        let SignIn::Offered(offered) = self.sign_in() else {
            return false;
        };
        if !self.identities.welcome(offered.as_deref(), welcome) {
            self.socket.retry_now();
            return false;
        }
        self.sign_in
            .replace(SignIn::Welcomed(welcome.token.clone()));
        self.trouble.replace(Trouble::Connecting);
        if offered.is_none() {
            self.send_all_requests();
        }
        self.clocks_resume_ms
            .set(platform::now_ms() + f64::from(welcome.paused_ms));
        if self.server_run.get_untracked() != welcome.run {
            self.server_run.set(welcome.run);
        }
        self.invite_base
            .set(welcome.invite_base.clone().unwrap_or_else(address::base));
        // It may have been taken down meanwhile. If not, it follows at once.
        self.notice.hide();
        true
    }

    fn receive(&'static self, text: &str) {
        // A later server may send messages that this page does not know.
        let Some(message) = json::read(text) else {
            return;
        };
        match &message {
            ServerMessage::Welcome(welcome) if !self.welcome(welcome) => return,
            ServerMessage::Notice { paused: true, .. } => return self.notice.post(text::paused()),
            ServerMessage::Notice { text, .. } => return self.notice.post(text),
            ServerMessage::Error(refusal) if self.refuses_socket(refusal) => return,
            ServerMessage::Pong {} => {
                self.replies.borrow_mut().pong_received();
                self.socket.set_deadline(ANSWER_MS);
            }
            _ => {}
        }
        self.note_sign_of_life();

        let mut message = Some(message);
        for subscriber in self.subscribers() {
            // Each gets a message of its own. Reading it again takes less code than cloning it.
            if self.subscriber(subscriber.channel).is_some()
                && let Some(message) = message.take().or_else(|| json::read(text))
            {
                self.deliver(&subscriber, message);
            }
        }
    }

    fn note_sign_of_life(&'static self) {
        if !self.replies.borrow().awaits_pong() {
            self.socket.clear_deadline();
        }
        let quiet_ms = if self.is_needed() {
            QUIET_MS
        } else {
            IDLE_QUIET_MS
        };
        self.keep_alive.set(quiet_ms, || self.ping());
    }

    /// Deals with a refusal that concerns the whole socket, and returns whether this was one.
    fn refuses_socket(&'static self, refusal: &Refusal) -> bool {
        match refusal.code {
            Reason::BadVersion => platform::report_outdated(),
            Reason::Banned => self.socket.close(Trouble::Banned),
            _ if self.token().is_none() => self.socket.fail(Trouble::Refused(refusal.clone())),
            _ => return false,
        }
        true
    }

    /// Passes on a message, unless it is another channel's reply or older than this one's requests.
    fn deliver(&'static self, subscriber: &Subscriber, message: ServerMessage) {
        let channel = subscriber.channel;
        let is_recipient = self.replies.borrow().recipient() == Some(channel.id);
        match (&message, subscriber.state.get()) {
            (ServerMessage::Welcome(_), _) => {}
            (ServerMessage::Pong {}, Requests::Waiting) if is_recipient => {
                return subscriber.state.set(Requests::Reached);
            }
            (_, Requests::Waiting | Requests::Refused) => return,
            (message, _) if is_reply(message) && !is_recipient => return,
            (ServerMessage::Error(refusal), _) if is_temporary(refusal) && !channel.is_up() => {
                return self.retry_later(subscriber, refusal);
            }
            (ServerMessage::Error(_), _) => {}
            _ => self.mark_up(channel),
        }
        channel.scope.run_in(|| (subscriber.on_message)(message));
    }

    fn mark_up(&self, channel: Channel) {
        self.socket.reset_backoff();
        if !channel.is_up() {
            channel.trouble.set(None);
            self.explain_trouble();
        }
    }

    fn retry_later(&self, subscriber: &Subscriber, refusal: &Refusal) {
        let channel = subscriber.channel;
        subscriber.state.set(Requests::Refused);
        channel.trouble.set(Some(Trouble::Refused(refusal.clone())));
        channel
            .retry
            .set(REFUSED_RETRY_MS, move || channel.refresh());
        self.explain_trouble();
    }

    /// Only an open channel's trouble is explained, so that local play is never disturbed.
    fn explain_trouble(&self) {
        let mut worst = None;
        for subscriber in self.subscribers() {
            let trouble = subscriber.channel.trouble.get_clone_untracked();
            worst = worst.or(trouble.filter(|trouble| trouble.explanation().is_some()));
        }
        self.notice.set_trouble(worst);
    }
}

impl Owner for Connection {
    fn is_needed(&self) -> bool {
        !self.subscribers.borrow().is_empty()
    }

    fn on_dial(&'static self) {
        self.sign_in.replace(SignIn::NotStarted);
        self.replies.take();
        for subscriber in self.subscribers() {
            subscriber.state.set(Requests::Waiting);
        }
        self.say_hello();
    }

    fn on_open(&'static self) {
        self.say_hello();
        if !matches!(self.sign_in(), SignIn::Offered(_)) {
            self.write(&ClientMessage::Listen {});
            self.ping();
        }
    }

    fn on_text(&'static self, text: &str) {
        self.receive(text);
    }

    fn on_close(&'static self, trouble: Trouble) {
        self.sign_in.replace(SignIn::NotStarted);
        self.cookie_request.cancel();
        self.keep_alive.cancel();
        self.trouble.replace(trouble.clone());
        for subscriber in self.subscribers() {
            if self.subscriber(subscriber.channel).is_some() {
                subscriber.channel.trouble.set(Some(trouble.clone()));
            }
        }
        self.explain_trouble();
    }
}

/// Whether it can answer the requests of several channels, and so is only for the one that asked.
fn is_reply(message: &ServerMessage) -> bool {
    match message {
        // These also come unasked, when a room or an event is closed.
        ServerMessage::Error(refusal) => !matches!(refusal.code, Reason::NoRoom | Reason::NoEvent),
        ServerMessage::Player(_) | ServerMessage::Pong {} => true,
        _ => false,
    }
}

fn is_temporary(refusal: &Refusal) -> bool {
    matches!(
        refusal.code,
        Reason::RateLimited | Reason::ServerFull | Reason::Unavailable
    )
}
