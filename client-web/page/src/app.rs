//! The state that outlives any one screen.

pub mod request;
mod session;

use std::ops::Deref;
use std::rc::Rc;

pub use session::Session;
use sycamore::prelude::*;

use crate::browser::{self, Engine, Seeking, Sound, Stored, Timer, address};
use crate::model::{Identity, LocalGame, Prefs, Route, Totals, Unfinished};

const TOAST_MS: u32 = 5000;

/// A handle, since nearly every closure on the page holds one.
#[derive(Clone, Copy)]
pub struct App(&'static State);

impl Deref for App {
    type Target = State;

    fn deref(&self) -> &State {
        self.0
    }
}

pub struct State {
    pub route: Signal<Route>,
    pub sheet: Signal<Option<Sheet>>,
    pub prefs: Stored<Prefs>,
    pub local: Stored<LocalGame>,
    /// The last round that was cleared while under way.
    pub cleared: Stored<LocalGame>,
    pub totals: Stored<Totals>,
    pub identity: Stored<Identity>,
    pub session: Session,
    pub unfinished: Stored<Unfinished>,
    pub engine: Engine,
    pub seeking: Seeking,
    pub sound: Sound,
    pub toast: Signal<String>,
    toast_timer: Timer,
}

/// A dialog over the screen.
#[derive(Clone)]
pub struct Sheet {
    pub title: &'static str,
    pub body: Rc<dyn Fn() -> View>,
}

impl App {
    pub fn new(route: Route) -> Self {
        let unfinished = Stored::new("rooms", Unfinished::default());
        let session = Session::new(unfinished);
        provide_context(session);
        let identity = session.identity;
        let app = Self(Box::leak(Box::new(State {
            route: create_signal(route),
            sheet: create_signal(None),
            prefs: Stored::new("prefs", Prefs::default()),
            local: Stored::new("round", LocalGame::first_visit(browser::random())),
            cleared: Stored::new("cleared", LocalGame::first_visit(0)),
            totals: Stored::new("totals", Totals::default()),
            identity,
            seeking: Seeking::new(identity),
            session,
            unfinished,
            engine: Engine::new(),
            sound: Sound::new(),
            toast: create_signal(String::new()),
            toast_timer: Timer::new(),
        })));
        browser::on_window("popstate", move |_| {
            // A change of fragment alone is no change of screen.
            if app.route.with(|route| *route != address::route()) {
                app.show(address::route());
            }
        });
        app
    }

    pub fn token(self) -> Option<String> {
        self.identity.get_clone_untracked().token
    }

    /// Opens another screen. The caller's own signals are gone when this returns.
    pub fn go(self, route: Route) {
        if self.route.with_untracked(|current| *current == route) {
            return self.close_sheet();
        }
        if route.wing() != self.route.with_untracked(Route::wing) {
            self.seeking.stop();
            return address::visit(&route);
        }
        address::push(&route);
        self.show(route);
    }

    /// Gives the present screen another address.
    pub fn rename_route(self, route: Route) {
        address::replace(&route);
        self.route.set_silent(route);
    }

    /// Draws a screen afresh, whatever the address.
    pub fn show(self, route: Route) {
        self.close_sheet();
        self.show_under_sheet(route);
    }

    /// As [`App::show`], for a sheet that uses nothing of the present screen and so can stay open.
    pub fn show_under_sheet(self, route: Route) {
        // Entering a room by choice ends the wait for a stranger, so that nobody is pulled out of a
        // game.
        self.seeking.stop();
        self.route.set(route);
    }

    pub fn open_sheet(self, title: &'static str, body: impl Fn() -> View + 'static) {
        self.sheet.set(Some(Sheet {
            title,
            body: Rc::new(body),
        }));
    }

    pub fn close_sheet(self) {
        if self.sheet.with_untracked(Option::is_some) {
            self.sheet.set(None);
        }
    }

    /// Shows a passing message, which screen readers also read out.
    pub fn notify(self, message: impl Into<String>) {
        self.toast.set(message.into());
        self.toast_timer
            .set(TOAST_MS, move || self.toast.set(String::new()));
    }
}
