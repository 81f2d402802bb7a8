//! The state that outlives any one screen.

use std::ops::Deref;
use std::rc::Rc;

use super::double_tap::DoubleTapGuard;
use super::navigation::History;
use crate::model::{Identity, LocalGame, Prefs, Route, Totals, Unfinished};
use crate::platform::prelude::*;
use crate::platform::{self, Cue, Engine, Stored, Timer, sound};
use crate::session::{Channel, Connection, Identities, Notice, Seeking};

const TOAST_MS: u32 = 5000;

/// A handle to the page's [`State`], since nearly every closure holds one.
#[derive(Clone, Copy)]
pub struct App(&'static State);

impl Deref for App {
    type Target = State;

    fn deref(&self) -> &State {
        self.0
    }
}

/// What every screen can reach.
pub struct State {
    /// The screen that is shown. Change it with [`App::go`].
    pub route: Signal<Route>,
    /// The dialog that is open.
    pub sheet: Signal<Option<Sheet>>,
    /// The player's settings.
    pub prefs: Stored<Prefs>,
    /// The round on the home screen.
    pub local: Stored<LocalGame>,
    /// The last round that was cleared while under way.
    pub cleared: Stored<LocalGame>,
    /// The results of local play.
    pub totals: Stored<Totals>,
    /// The present player.
    pub identity: Stored<Identity>,
    /// The present player and the earlier ones.
    pub identities: Identities,
    /// The online games that are waiting for this player.
    pub unfinished: Stored<Unfinished>,
    /// The tab's one connection to the server.
    pub connection: &'static Connection,
    /// The wait for a quick match.
    pub seeking: Seeking,
    /// The computer players and the solver.
    pub engine: Engine,
    pub(super) history: History,
    pub(super) double_tap: Rc<DoubleTapGuard>,
    pub(super) notice: Notice,
    pub(super) toast: Signal<String>,
    toast_timer: Timer,
}

/// A dialog over the screen.
#[derive(Clone)]
pub struct Sheet {
    pub(super) title: &'static str,
    pub(super) body: Rc<dyn Fn() -> View>,
}

impl App {
    /// Reads what is stored, and starts the connection.
    pub fn new(route: Route) -> Self {
        let unfinished = Stored::new("rooms", Unfinished::default());
        let identities = Identities::new(unfinished);
        let notice = Notice::new();
        let connection = Connection::start(identities, notice);
        let app = Self(Box::leak(Box::new(State {
            route: create_signal(route),
            sheet: create_signal(None),
            prefs: Stored::new("prefs", Prefs::default()),
            local: Stored::new("round", LocalGame::first_visit(platform::random())),
            cleared: Stored::new("cleared", LocalGame::first_visit(0)),
            totals: Stored::new("totals", Totals::default()),
            identity: identities.identity,
            identities,
            unfinished,
            connection,
            seeking: Seeking::new(connection),
            engine: Engine::new(),
            history: History::new(),
            double_tap: DoubleTapGuard::start(),
            notice,
            toast: create_signal(String::new()),
            toast_timer: Timer::new(),
        })));
        app.follow_history();
        sound::unlock_on_gestures(move || app.prefs.get_untracked().sound);
        app
    }

    /// A new channel to the server, which closes with the current scope.
    pub fn channel(self) -> Channel {
        Channel::new(self.connection)
    }

    /// Opens a dialog, in place of any other.
    pub fn open_sheet(self, title: &'static str, body: impl Fn() -> View + 'static) {
        let body = Rc::new(body);
        self.sheet.set(Some(Sheet { title, body }));
    }

    /// Closes the dialog, if one is open.
    pub fn close_sheet(self) {
        if self.sheet.with_untracked(Option::is_some) {
            self.sheet.set(None);
        }
    }

    /// Shows a passing message, which screen readers also read out.
    pub fn notify(self, message: impl Into<String>) {
        self.show_toast(message.into());
    }

    /// Plays a sound, if the player has sound on.
    pub fn play(self, cue: Cue) {
        if self.prefs.get_untracked().sound {
            sound::play(cue);
        }
    }

    fn show_toast(self, message: String) {
        self.toast.set(message);
        self.toast_timer
            .set(TOAST_MS, move || self.toast.set(String::new()));
    }
}
