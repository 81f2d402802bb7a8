//! What the page looks like. Styles are in `client-web/styles`.

mod board;
pub mod browse;
mod dock;
mod frame;
mod help;
mod icons;
mod input;
mod invite;
mod key;
mod local;
mod matching;
mod narrator;
mod outlook;
mod pace;
mod pickers;
mod readouts;
mod reveal;
mod room;
mod room_cards;
mod room_sheets;
mod settings;
mod stepper;
mod study;
mod table;
mod widgets;

use sycamore::prelude::*;

use crate::app::App;
use crate::browser::{self, Entrance, Notice};
use crate::model::{Route, Theme};

/// Draws the screen for a route. Each of the page's modules has its own.
pub type Screens = fn(App, Route) -> View;

pub fn play_screen(app: App, route: Route) -> View {
    app.engine.warm_up();
    match route {
        Route::NewRoom(setup) => room::screen(app, Entrance::Create(setup)),
        Route::Room(code) => room::screen(app, Entrance::Visit(code)),
        _ => local::screen(app),
    }
}

pub fn root(screens: Screens, route: Route) -> View {
    let notice = Notice::new();
    provide_context(notice);
    let app = App::new(route);
    create_effect(move || {
        browser::set_theme(match app.prefs.get().theme {
            Theme::Auto => "auto",
            Theme::Light => "light",
            Theme::Dark => "dark",
        });
    });
    key::watch(app);
    let screen = widgets::rebuilt(move || {
        let route = app.route.get_clone();
        untrack(|| screens(app, route))
    });
    (frame::notice(notice), screen, frame::sheet(app), frame::toast(app, false)).into()
}
