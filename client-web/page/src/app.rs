//! The state that outlives any one screen.

use std::rc::Rc;

use sycamore::prelude::*;

use crate::browser::{self, Engine, Sound, Stored, Timer, address};
use crate::model::{LocalGame, Prefs, Route, Totals, Unfinished};

const TOAST_MS: u32 = 5000;

#[derive(Clone, Copy)]
pub struct App {
    pub route: Signal<Route>,
    pub sheet: Signal<Option<Sheet>>,
    pub prefs: Stored<Prefs>,
    pub local: Stored<LocalGame>,
    pub totals: Stored<Totals>,
    pub token: Stored<Option<String>>,
    pub unfinished: Stored<Unfinished>,
    pub engine: Engine,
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
        let app = Self {
            route: create_signal(route),
            sheet: create_signal(None),
            prefs: Stored::new("prefs", Prefs::default()),
            local: Stored::new("round", LocalGame::first_visit(browser::random())),
            totals: Stored::new("totals", Totals::default()),
            token: Stored::new("token", None),
            unfinished: Stored::new("rooms", Unfinished::default()),
            engine: Engine::new(),
            sound: Sound::new(),
            toast: create_signal(String::new()),
            toast_timer: Timer::new(),
        };
        browser::on_window("popstate", move |_| app.show(address::route()));
        app
    }

    /// Opens another screen. The caller's own signals are gone when this returns.
    pub fn go(self, route: Route) {
        address::push(&route);
        self.show(route);
    }

    fn show(self, route: Route) {
        self.close_sheet();
        self.route.set(route);
    }

    pub fn open_sheet(self, title: &'static str, body: impl Fn() -> View + 'static) {
        self.sheet.set(Some(Sheet { title, body: Rc::new(body) }));
    }

    pub fn close_sheet(self) {
        if self.sheet.with_untracked(Option::is_some) {
            self.sheet.set(None);
        }
    }

    /// Shows a passing message, which screen readers also read out.
    pub fn notify(self, message: impl Into<String>) {
        self.toast.set(message.into());
        self.toast_timer.set(TOAST_MS, move || self.toast.set(String::new()));
    }
}
