//! Keeps an event current over one link, and with it whichever game the reader has been paired
//! into.

use dots_protocol::{
    ClientMessage, EntrantResult, EntrantView, EventCode, EventPhase, EventView, Listing, Phase,
    Reason, Refusal, Role, RoomCode, ServerMessage,
};
use sycamore::prelude::*;

use super::{Cue, Link, RoomLink, Timer, now_ms};
use crate::app::App;
use crate::model::OnlineRoom;
use crate::model::event::{self, Itinerary, LastGame};
use crate::text;

const TICK_MS: u32 = 200;
const REVISIT_MS: u32 = 2000;

#[derive(Clone, Copy)]
pub struct EventLink {
    app: App,
    pub link: Link,
    pub game: RoomLink,
    pub view: Signal<Option<EventView>>,
    pub role: Signal<Option<Role>>,
    pub standings: Signal<Vec<EntrantView>>,
    pub boards: Signal<Vec<Listing>>,
    pub found: Signal<Vec<EntrantView>>,
    /// The games of the entrant with this number, for the organiser.
    pub results: Signal<Option<(u32, Vec<EntrantResult>)>>,
    /// Set for good once the server says that there is no such event.
    pub missing: Signal<bool>,
    /// Why the last name was refused.
    pub bad_name: Signal<String>,
    pub last_game: Signal<Option<LastGame>>,
    pub left_ms: Signal<u32>,
    /// When the time in `view` began to run down.
    since_ms: Signal<f64>,
    itinerary: Signal<Itinerary>,
    ticker: Timer,
    revisit: Timer,
}

impl EventLink {
    /// As whoever this player is to the event.
    pub fn visit(app: App, code: String) -> Self {
        let this = Self::open(app, ClientMessage::VisitEvent { code: code.clone() });
        if let Ok(code) = code.parse() {
            this.keep_way_back(code);
        }
        this
    }

    /// As a projector.
    pub fn watch(app: App, code: String) -> Self {
        Self::open(app, ClientMessage::WatchEvent { code })
    }

    fn open(app: App, request: ClientMessage) -> Self {
        let link = Link::new(app.identity);
        let this = Self {
            app,
            link,
            game: RoomLink::over(app, link),
            view: create_signal(None),
            role: create_signal(None),
            standings: create_signal(Vec::new()),
            boards: create_signal(Vec::new()),
            found: create_signal(Vec::new()),
            results: create_signal(None),
            missing: create_signal(false),
            bad_name: create_signal(String::new()),
            last_game: create_signal(None),
            left_ms: create_signal(0),
            since_ms: create_signal(0.0),
            itinerary: create_signal(Itinerary::default()),
            ticker: Timer::new(),
            revisit: Timer::new(),
        };
        // The game first, since the board takes lines again as soon as anything has been heard.
        let requests = move || {
            this.visit_game()
                .into_iter()
                .chain([request.clone()])
                .collect()
        };
        link.open(requests, move |message| this.receive(message));
        this
    }

    /// Reads the event, once there is one.
    pub fn read<T>(self, read: impl FnOnce(&EventView) -> T) -> Option<T> {
        self.view.with(|view| view.as_ref().map(read))
    }

    pub fn phase(self) -> EventPhase {
        self.read(|view| view.phase).unwrap_or(EventPhase::Waiting)
    }

    /// The reader's own line of the standings.
    pub fn entrant(self) -> Option<EntrantView> {
        self.role.with(|role| role.as_ref()?.entrant.clone())
    }

    pub fn is_organiser(self) -> bool {
        self.role
            .with(|role| role.as_ref().is_some_and(|role| role.organiser))
    }

    /// The game on screen.
    pub fn shown(self) -> Option<RoomCode> {
        self.game.read(|room| Some(room.view.code))
    }

    /// An order is not kept for later, since by then it may no longer be meant.
    pub fn order(self, order: &ClientMessage) {
        if self.link.is_up() {
            self.link.send(order)
        } else {
            self.app.notify(text::link_down())
        }
    }

    fn visit_game(self) -> Option<ClientMessage> {
        self.itinerary
            .get()
            .game()
            .map(|code| ClientMessage::Visit {
                code: code.to_string(),
            })
    }

    fn receive(self, message: ServerMessage) {
        match message {
            ServerMessage::Event(view) => {
                self.since_ms.set(self.game.since_ms());
                self.view.set(Some(*view));
            }
            ServerMessage::Role(role) => self.role.set(Some(*role)),
            ServerMessage::Standings { entrants } => self.standings.set(entrants),
            ServerMessage::Boards { games } => self.boards.set(games),
            ServerMessage::Found { entrants } => self.found.set(entrants),
            ServerMessage::Results { entrant, games } => self.results.set(Some((entrant, games))),
            ServerMessage::Error(refusal) => self.refused(refusal),
            ServerMessage::Room(view) if self.itinerary.get().game() != Some(view.code) => {}
            ServerMessage::Room(view) if self.shown() != Some(view.code) => {
                self.app.close_sheet();
                self.game.begin(*view);
                if self.app.prefs.get().sound {
                    self.app.sound.play(Cue::Capture);
                }
            }
            message => self.game.receive(message),
        }
        self.tick();
    }

    fn refused(self, refusal: Refusal) {
        // What was refused may have been this page's own request for the event or for its game.
        if matches!(
            refusal.code,
            Reason::NoRoom | Reason::Unavailable | Reason::RateLimited | Reason::ServerFull
        ) {
            self.revisit.set(REVISIT_MS, move || self.link.refresh());
        }
        match refusal.code {
            Reason::NoEvent => {
                self.app.close_sheet();
                self.link.finish();
                self.missing.set(true);
            }
            // The pairing stands until the event says otherwise.
            Reason::NoRoom => {}
            Reason::BadName => self.bad_name.set(text::event::refusal(&refusal)),
            _ if self.game.is(OnlineRoom::has_line_in_flight) => {
                self.game.receive(ServerMessage::Error(refusal))
            }
            _ => self.app.notify(text::event::refusal(&refusal)),
        }
    }

    fn tick(self) {
        let now = now_ms();
        self.left_ms.set(
            self.read(|view| event::left_ms(view, now - self.since_ms.get()))
                .unwrap_or(0),
        );

        let before = self.itinerary.get();
        let is_over = self
            .game
            .is(|room| Some(room.view.code) == before.game() && room.view.phase == Phase::Ended);
        let after = before.advance(
            self.entrant().and_then(|entrant| entrant.room),
            is_over,
            now,
        );
        self.itinerary.set(after);
        if after.game() != before.game() {
            self.last_game.set(self.game.read(LastGame::of));
            self.visit_game().inspect(|visit| self.link.send(visit));
            // Otherwise the old game stays until the new one has come.
            if after.game().is_none() {
                self.app.close_sheet();
                self.game.room.set(None);
            }
        }
        if self.phase() == EventPhase::Running || after.game().is_some() {
            self.ticker.set(TICK_MS, move || self.tick());
        }
    }

    /// The home screen leads back here until the event is over.
    fn keep_way_back(self, code: EventCode) {
        let part = create_selector(move || {
            let is_in = self.role.with(|role| {
                role.as_ref()
                    .map(|role| role.organiser || role.entrant.is_some())
            });
            let is_over = self.missing.get() || self.phase() == EventPhase::Ended;
            (
                if is_over { Some(false) } else { is_in },
                self.entrant().and_then(|entrant| entrant.room),
            )
        });
        create_effect(on(part, move || match part.get_untracked() {
            (Some(false), _) => self
                .app
                .unfinished
                .update(|unfinished| unfinished.forget(code.0)),
            (Some(true), None) => self
                .app
                .unfinished
                .update(|unfinished| unfinished.remember_event(code, None)),
            // A game remembers itself.
            _ => {}
        }));
    }
}
