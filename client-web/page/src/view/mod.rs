//! What the page looks like. Styles are in `client-web/styles`.

mod board;
mod dock;
mod frame;
mod help;
mod icons;
mod input;
mod invite;
mod local;
mod narrator;
mod pickers;
mod readouts;
mod reveal;
mod room;
mod room_cards;
mod settings;
mod table;
mod widgets;

use sycamore::prelude::*;

use crate::app::App;
use crate::browser::{self, Entrance};
use crate::model::{Route, Theme};

pub fn root(route: Route) -> View {
    let app = App::new(route);
    create_effect(move || {
        browser::set_theme(match app.prefs.get().theme {
            Theme::Auto => "auto",
            Theme::Light => "light",
            Theme::Dark => "dark",
        });
    });
    let screen = widgets::rebuilt(move || {
        let route = app.route.get_clone();
        untrack(|| match route {
            Route::Home => local::screen(app),
            Route::NewRoom(setup) => room::screen(app, Entrance::Create(setup)),
            Route::Room(code) => room::screen(app, Entrance::Visit(code)),
        })
    });
    (screen, frame::sheet(app), frame::toast(app)).into()
}
