//! Keeps an event current over one channel, and with it whichever game the reader has been paired
//! into.

use dots_protocol::{
    ClientMessage, EntrantResult, EntrantView, EventCode, EventPhase, EventView, Listing, Phase,
    Reason, Refusal, Role, RoomCode, ServerMessage,
};

use crate::model::OnlineRoom;
use crate::model::event::{self, LastGame, ShownGame};
use crate::platform::prelude::*;
use crate::platform::{Cue, Timer, now_ms};
use crate::screens::room::RoomState;
use crate::session::Channel;
use crate::text;
use crate::ui::App;

const TICK_MS: u32 = 200;
const REVISIT_MS: u32 = 2000;

/// All that the server has said of an event.
#[derive(Clone, Copy)]
pub struct EventState {
    pub app: App,
    pub channel: Channel,
    pub game: RoomState,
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
    shown_game: Signal<ShownGame>,
    ticker: Timer,
    revisit: Timer,
}

/// What becomes of the home screen's way back to the event.
#[derive(Clone, Copy, PartialEq)]
enum Reminder {
    Keep,
    Drop,
    Unchanged,
}

impl EventState {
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
        let channel = app.channel();
        let this = Self {
            app,
            channel,
            game: RoomState::over(app, channel),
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
            shown_game: create_signal(ShownGame::default()),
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
        channel.follow(requests, move |message| this.receive(message));
        this
    }

    /// Reads the event, once there is one.
    pub fn read<T>(self, read: impl FnOnce(&EventView) -> T) -> Option<T> {
        self.view.with(|view| view.as_ref().map(read))
    }

    /// The event's phase. It is `Waiting` until the server has described it.
    pub fn phase(self) -> EventPhase {
        self.read(|view| view.phase).unwrap_or(EventPhase::Waiting)
    }

    /// The reader's own line of the standings.
    pub fn entrant(self) -> Option<EntrantView> {
        self.role.with(|role| role.as_ref()?.entrant.clone())
    }

    /// Whether the reader runs this event.
    pub fn is_organiser(self) -> bool {
        self.role
            .with(|role| role.as_ref().is_some_and(|role| role.organiser))
    }

    /// The game on screen.
    pub fn shown(self) -> Option<RoomCode> {
        self.game.code()
    }

    /// An order is not kept for later, since by then it may no longer be meant.
    pub fn order(self, order: &ClientMessage) {
        if self.channel.is_up() {
            self.channel.send(order);
        } else {
            self.app.notify(text::link_down());
        }
    }

    fn visit_game(self) -> Option<ClientMessage> {
        self.shown_game
            .get()
            .game()
            .map(|code| ClientMessage::Visit {
                code: code.to_string(),
            })
    }

    fn receive(self, message: ServerMessage) {
        match message {
            ServerMessage::Event(view) => {
                self.since_ms.set(self.app.connection.timers_start_ms());
                self.view.set(Some(*view));
            }
            ServerMessage::Role(role) => self.role.set(Some(*role)),
            ServerMessage::Standings { entrants } => self.standings.set(entrants),
            ServerMessage::Boards { games } => self.boards.set(games),
            ServerMessage::Found { entrants } => self.found.set(entrants),
            ServerMessage::Results { entrant, games } => self.results.set(Some((entrant, games))),
            ServerMessage::Error(refusal) => self.refused(refusal),
            ServerMessage::Room(view) if self.shown_game.get().game() != Some(view.code) => {}
            ServerMessage::Room(view) if self.shown() != Some(view.code) => {
                self.app.close_sheet();
                self.game.begin(*view);
                self.app.play(Cue::Capture);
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
            self.revisit.set(REVISIT_MS, move || self.channel.refresh());
        }
        match refusal.code {
            Reason::NoEvent => {
                self.app.close_sheet();
                self.channel.finish();
                self.missing.set(true);
            }
            // The pairing stands until the event says otherwise.
            Reason::NoRoom => {}
            Reason::BadName => self.bad_name.set(text::event::refusal(&refusal)),
            _ if self.game.is(OnlineRoom::has_line_in_flight) => {
                self.game.receive(ServerMessage::Error(refusal));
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

        let before = self.shown_game.get();
        let is_over = self
            .game
            .is(|room| Some(room.view.code) == before.game() && room.view.phase == Phase::Ended);
        let after = before.advance(
            self.entrant().and_then(|entrant| entrant.room),
            is_over,
            now,
        );
        self.shown_game.set(after);
        if after.game() != before.game() {
            self.last_game.set(self.game.read(LastGame::of));
            if let Some(visit) = self.visit_game() {
                self.channel.send(&visit);
            }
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
        let reminder = create_selector(move || self.reminder());
        create_effect(on(reminder, move || {
            let unfinished = self.app.unfinished;
            match reminder.get() {
                Reminder::Drop => unfinished.update(|it| it.forget(code.0)),
                Reminder::Keep => unfinished.update(|it| it.remember_event(code, None)),
                Reminder::Unchanged => {}
            }
        }));
    }

    fn reminder(self) -> Reminder {
        if self.missing.get() || self.phase() == EventPhase::Ended {
            return Reminder::Drop;
        }
        let Some(role) = self.role.get_clone() else {
            return Reminder::Unchanged;
        };
        match role.entrant {
            // A game remembers itself.
            Some(entrant) if entrant.room.is_some() => Reminder::Unchanged,
            None if !role.organiser => Reminder::Drop,
            _ => Reminder::Keep,
        }
    }
}
