//! Keeps one room's state current over a link.

use dots_protocol::{
    ClientMessage, Phase, Reaction, Reason, Refusal, RoomCode, RoomView, ServerMessage, Setup,
};
use dots_rules::Seat;
use sycamore::prelude::*;

use super::{Link, Timer, is_hidden, now_ms, on_window, random};
use crate::app::App;
use crate::model::{Effect, OnlineRoom, Route};
use crate::text;

const TICK_MS: u32 = 100;
/// A tick this late means that the page was frozen, and that what it has just heard may be old.
const FROZEN_MS: f64 = 1200.0;
const REACTION_MS: u32 = 3000;

#[derive(Clone)]
pub enum Entrance {
    Create(Setup),
    Visit(String),
}

/// Takes the player to the timed game that keeps them from starting another.
fn finish_first(app: App, code: RoomCode) {
    app.notify(text::finish_first());
    app.go(Route::Room(code.to_string()));
}

#[derive(Clone, Copy)]
pub struct RoomLink {
    app: App,
    pub link: Link,
    pub room: Signal<Option<OnlineRoom>>,
    /// Set for good once the server says that there is no such room.
    pub missing: Signal<bool>,
    /// The page's steady clock, for as long as any timer runs.
    pub now_ms: Signal<f64>,
    ticker: Timer,
    /// The server's run, and when its clocks start after the restart.
    run: Signal<Option<(u32, f64)>>,
    pub reaction: Signal<Option<(Seat, Reaction)>>,
    reaction_timer: Timer,
}

impl RoomLink {
    /// A room with a socket and an address of its own.
    pub fn open(app: App, entrance: Entrance) -> Self {
        let this = Self::over(app, Link::new(app.identity));
        // What to ask for on a new socket.
        let request = create_signal(match entrance {
            Entrance::Create(setup) => ClientMessage::Create(Setup {
                request_id: Some(random()),
                ..setup
            }),
            Entrance::Visit(code) => ClientMessage::Visit { code },
        });
        // A friend's clock waits until they have had the game on screen.
        let visibility = || ClientMessage::Visibility {
            hidden: is_hidden(),
        };
        on_window("visibilitychange", move |_| this.link.send(&visibility()));
        this.link.open(
            move || {
                is_hidden()
                    .then(visibility)
                    .into_iter()
                    .chain([request.get_clone()])
                    .collect()
            },
            move |message| match message {
                ServerMessage::Error(refusal) if refusal.code == Reason::NoRoom => {
                    this.give_up(request.get_clone())
                }
                ServerMessage::Error(Refusal {
                    room: Some(code), ..
                }) => finish_first(app, code),
                ServerMessage::Room(view) if this.room.with(Option::is_none) => {
                    app.rename_route(Route::Room(view.code.to_string()));
                    request.set(ClientMessage::Visit {
                        code: view.code.to_string(),
                    });
                    this.begin(*view);
                }
                message => this.receive(message),
            },
        );
        this
    }

    /// For the owner of a link, who asks for rooms and passes on what is said of them.
    pub(super) fn over(app: App, link: Link) -> Self {
        let this = Self {
            app,
            link,
            room: create_signal(None),
            missing: create_signal(false),
            now_ms: create_signal(0.0),
            ticker: Timer::new(),
            run: create_signal(None),
            reaction: create_signal(None),
            reaction_timer: Timer::new(),
        };
        let running = create_selector(move || this.is(|room| room.timers.are_running()));
        create_effect(on(running, move || {
            this.ticker.set(0, move || this.tick(now_ms()))
        }));
        this
    }

    /// Reads the room, once there is one.
    pub fn read<T>(self, read: impl FnOnce(&OnlineRoom) -> Option<T>) -> Option<T> {
        self.room.with(|room| read(room.as_ref()?))
    }

    pub fn is(self, test: impl FnOnce(&OnlineRoom) -> bool) -> bool {
        self.read(|room| Some(test(room))) == Some(true)
    }

    /// Changes the room, and sends the message that this yields.
    pub fn act(self, act: impl FnOnce(&mut OnlineRoom) -> Option<ClientMessage>) {
        if let Some(message) = self.room.update(|room| act(room.as_mut()?)) {
            self.link.send(&message);
        }
    }

    fn tick(self, last_ms: f64) {
        let now = now_ms();
        self.now_ms.set(now);
        if self.is(|room| room.timers.are_running()) {
            let seen_ms = if is_hidden() { last_ms } else { now };
            if seen_ms - last_ms > FROZEN_MS && self.link.is_up() {
                self.link.refresh();
            }
            self.ticker.set(TICK_MS, move || self.tick(seen_ms));
        }
    }

    /// When the timers in a message just heard start to run: now, unless the server has lately
    /// restarted.
    pub(super) fn since_ms(self) -> f64 {
        self.run
            .get()
            .map_or(0.0, |(_, resumes_ms)| resumes_ms)
            .max(now_ms())
    }

    /// Shows a room, in place of any other.
    pub(super) fn begin(self, view: RoomView) {
        self.reaction.set(None);
        self.room.set(OnlineRoom::new(view, self.since_ms()));
        self.remember();
    }

    pub(super) fn receive(self, message: ServerMessage) {
        let now = self.since_ms();
        match message {
            ServerMessage::Pong {} => {}
            ServerMessage::Player(_) => self.app.notify(text::name_saved()),
            ServerMessage::Welcome(welcome) => {
                let last = self
                    .run
                    .replace(Some((welcome.run, now_ms() + f64::from(welcome.paused_ms))));
                if last.is_some_and(|(run, _)| run != welcome.run)
                    && self.is(|room| room.timers.are_running())
                {
                    self.app.notify(text::restarted());
                }
            }
            ServerMessage::Reacted { seat, reaction } => {
                if !self.app.prefs.get().mute_reactions {
                    self.reaction.set(Some((seat, reaction)));
                    self.reaction_timer
                        .set(REACTION_MS, move || self.reaction.set(None));
                }
            }
            message => {
                let milestone = matches!(message, ServerMessage::Room(_) | ServerMessage::Ended(_));
                for effect in self
                    .room
                    .update(|room| room.as_mut().map(|room| room.apply(message, now)))
                    .unwrap_or_default()
                {
                    match effect {
                        Effect::Send(message) => self.link.send(&message),
                        Effect::Notify(words) => self.app.notify(words),
                        Effect::Resync => self.link.reconnect(),
                    }
                }
                if milestone {
                    self.remember();
                }
            }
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

    fn give_up(self, request: ClientMessage) {
        self.link.close();
        if let ClientMessage::Visit { code } = request
            && let Ok(code) = code.parse()
        {
            self.app
                .unfinished
                .update(|unfinished| unfinished.forget(code));
        }
        self.missing.set(true);
    }
}
