//! Keeps one room's state current over a channel.

use dots_protocol::{
    ClientMessage, Phase, Reaction, Reason, Refusal, RoomCode, RoomView, ServerMessage, Setup,
};
use dots_rules::Seat;

use crate::model::{Effect, OnlineRoom, Route};
use crate::platform::prelude::*;
use crate::platform::{Timer, is_hidden, now_ms, random};
use crate::session::Channel;
use crate::text;
use crate::ui::App;
use dots_protocol::Allowed;

const TICK_MS: u32 = 100;
/// A tick this late means that the page was frozen, and that what it has just heard may be old.
const FROZEN_MS: f64 = 1200.0;
const REACTION_MS: u32 = 3000;

/// How a room's screen gets its room.
#[derive(Clone)]
pub enum Entry {
    Create(Setup),
    Visit(String),
}

/// Takes the player to the timed game that keeps them from starting another.
fn finish_first(app: App, code: RoomCode) {
    app.notify(text::finish_first());
    app.go(Route::Room(code.to_string()));
}

/// All that the server has said of a room.
#[derive(Clone, Copy)]
pub struct RoomState {
    app: App,
    pub channel: Channel,
    pub room: Signal<Option<OnlineRoom>>,
    /// Set for good once the server says that there is no such room.
    pub missing: Signal<bool>,
    /// The page's steady clock, for as long as any timer runs.
    pub now_ms: Signal<f64>,
    ticker: Timer,
    /// Whether the player has drawn a line here.
    has_moved: Signal<bool>,
    pub reaction: Signal<Option<(Seat, Reaction)>>,
    reaction_timer: Timer,
}

impl RoomState {
    /// Follows a room that has an address of its own.
    pub fn open(app: App, entry: Entry) -> Self {
        let this = Self::over(app, app.channel());
        let entry = create_signal(entry);
        // The same in every try, so that only one room is made.
        let request_id = Some(random());
        let requests = move || {
            vec![match entry.get_clone() {
                Entry::Create(setup) => ClientMessage::Create(Setup {
                    request_id,
                    ..setup
                }),
                Entry::Visit(code) => ClientMessage::Visit { code },
            }]
        };
        this.channel.follow(requests, move |message| match message {
            ServerMessage::Error(refusal) if refusal.code == Reason::NoRoom => {
                this.give_up(entry.get_clone());
            }
            ServerMessage::Error(Refusal {
                room: Some(code), ..
            }) => finish_first(app, code),
            ServerMessage::Room(view) if this.code().is_none() => {
                app.rename_route(Route::Room(view.code.to_string()));
                entry.set(Entry::Visit(view.code.to_string()));
                this.begin(*view);
            }
            message => this.receive(message),
        });
        this
    }

    /// For the owner of a channel, who asks for rooms and passes on what is said of them.
    pub fn over(app: App, channel: Channel) -> Self {
        let this = Self {
            app,
            channel,
            room: create_signal(None),
            missing: create_signal(false),
            now_ms: create_signal(0.0),
            ticker: Timer::new(),
            has_moved: create_signal(false),
            reaction: create_signal(None),
            reaction_timer: Timer::new(),
        };
        let running = create_selector(move || this.is(|room| room.timers.are_running()));
        create_effect(on(running, move || {
            this.ticker.set(0, move || this.tick(now_ms()));
        }));
        create_effect(on(app.connection.server_run, move || {
            if running.get_untracked() {
                app.notify(text::restarted());
            }
        }));
        this
    }

    /// The room's code, once the server has described it.
    pub fn code(self) -> Option<RoomCode> {
        self.read(|room| Some(room.view.code))
    }

    /// What the server would accept from the reader now.
    pub fn allowed(self) -> Allowed {
        self.read(|room| Some(room.view.allowed))
            .unwrap_or_default()
    }

    /// Reads the room, once there is one.
    pub fn read<T>(self, read: impl FnOnce(&OnlineRoom) -> Option<T>) -> Option<T> {
        self.room.with(|room| read(room.as_ref()?))
    }

    /// Tests the room. With no room yet, the answer is no.
    pub fn is(self, test: impl FnOnce(&OnlineRoom) -> bool) -> bool {
        self.read(|room| Some(test(room))) == Some(true)
    }

    /// Changes the room, and sends the message that this yields.
    pub fn act(self, act: impl FnOnce(&mut OnlineRoom) -> Option<ClientMessage>) {
        if let Some(message) = self.room.update(|room| act(room.as_mut()?)) {
            if let ClientMessage::Move(_) = message {
                self.has_moved.set_silent(true);
            }
            self.channel.send(&message);
        }
    }

    fn tick(self, last_ms: f64) {
        let now = now_ms();
        self.now_ms.set(now);
        if self.is(|room| room.timers.are_running()) {
            let seen_ms = if is_hidden() { last_ms } else { now };
            if seen_ms - last_ms > FROZEN_MS && self.channel.is_up() {
                self.channel.refresh();
            }
            self.ticker.set(TICK_MS, move || self.tick(seen_ms));
        }
    }

    /// Shows a room, in place of any other.
    pub fn begin(self, view: RoomView) {
        self.reaction.set(None);
        let since_ms = self.app.connection.timers_start_ms();
        self.room.set(OnlineRoom::new(view, since_ms));
        self.remember();
    }

    /// Takes in a message from the server.
    pub fn receive(self, message: ServerMessage) {
        match message {
            ServerMessage::Pong {} => {}
            ServerMessage::Room(view) if self.code() != Some(view.code) => {}
            ServerMessage::Player(_) => self.app.notify(text::name_saved()),
            ServerMessage::Reacted { seat, reaction } => self.show_reaction(seat, reaction),
            ServerMessage::Room(_) => {
                self.apply(message);
                self.remember();
            }
            ServerMessage::Ended(_) => {
                self.apply(message);
                self.remember();
                if self.has_moved.get() {
                    self.app.identities.ask_to_persist();
                }
            }
            _ => self.apply(message),
        }
    }

    fn apply(self, message: ServerMessage) {
        let since_ms = self.app.connection.timers_start_ms();
        let effects = self.room.update(|room| match room {
            Some(room) => room.apply(message, since_ms),
            None => Vec::new(),
        });
        for effect in effects {
            match effect {
                Effect::Send(message) => self.channel.send(&message),
                Effect::Notify(news) => self.app.notify(text::room_news(&news)),
                Effect::Resync => self.app.connection.reconnect(),
            }
        }
    }

    fn show_reaction(self, seat: Seat, reaction: Reaction) {
        if !self.app.prefs.get().mute_reactions {
            self.reaction.set(Some((seat, reaction)));
            self.reaction_timer
                .set(REACTION_MS, move || self.reaction.set(None));
        }
    }

    /// Keeps the way back to this seat for as long as there is something to finish.
    fn remember(self) {
        let Some(room) = self.room.get_clone() else {
            return;
        };
        let opponent = room
            .opponent()
            .map(|player| text::name_of(player).to_owned());
        self.app.unfinished.update(|unfinished| {
            match (room.view.seat, room.view.phase, room.view.event) {
                (Some(_), Phase::Ended, Some(event)) => unfinished.between_games(event),
                (None, ..) | (_, Phase::Ended, _) => unfinished.forget(room.view.code),
                (.., Some(event)) => unfinished.remember_event(event, opponent),
                _ => unfinished.remember(room.view.code, opponent),
            }
        });
    }

    fn give_up(self, entry: Entry) {
        self.channel.close();
        if let Entry::Visit(code) = entry
            && let Ok(code) = code.parse()
        {
            self.app
                .unfinished
                .update(|unfinished| unfinished.forget(code));
        }
        self.missing.set(true);
    }
}
