//! What the page looks like. Styles are in `client-web/styles`.

mod board;
pub mod browse;
mod dock;
mod event;
mod frame;
mod help;
mod icons;
mod input;
mod invite;
mod key;
mod lean;
mod local;
mod local_setup;
mod matching;
pub mod modules;
mod narrator;
mod outlook;
mod pace;
mod pickers;
mod readouts;
mod reveal;
mod room;
mod room_cards;
mod room_clock;
mod room_seats;
mod room_sheets;
mod room_tools;
mod room_waiting;
mod settings;
mod stepper;
mod study;
mod table;
mod widgets;

use modules::Module;
use sycamore::prelude::*;

use crate::app::App;
use crate::browser::{self, Notice};
use crate::model::{Route, Theme};

pub fn root(module: Module, route: Route) -> View {
    let notice = Notice::new();
    provide_context(notice);
    provide_context(module.hearing);
    let app = App::new(route);
    create_effect(move || {
        browser::set_theme(match app.prefs.get().theme {
            Theme::Auto => "auto",
            Theme::Light => "light",
            Theme::Dark => "dark",
        });
    });
    key::watch_identity(app);
    (module.set_up)(app);
    let screen = move || {
        let route = app.route.get_clone();
        untrack(|| (module.screen)(app, route))
    };
    // A screen's clean-up uses the app, so when the module is relieved the screen must go first.
    let scope = create_child_scope(|| ());
    on_cleanup(move || scope.dispose());
    scope.run_in(|| {
        (
            frame::notice(notice),
            widgets::rebuilt(screen),
            frame::sheet(app),
            frame::toast(app, false),
        )
            .into()
    })
}
