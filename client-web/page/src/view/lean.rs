//! The home screen with no socket, and how the module that has one carries on from it.

use std::rc::Rc;

use dots_protocol::Setup;
use serde::{Deserialize, Serialize};
use sycamore::prelude::*;

use super::matching::{self, Strangers};
use super::table::TableScreen;
use super::widgets::{hint, tool};
use super::{icons, key, local};
use crate::app::App;
use crate::browser::{self, address, handover};
use crate::model::stored::{PrefsV1, RoundV1, Storable, TotalsV1};
use crate::model::{Route, Table};
use crate::text;

/// What the address does not say.
#[derive(Serialize, Deserialize)]
struct Note {
    new_room: Option<Setup>,
    play_online: bool,
    /// Storage would carry these, unless it is blocked.
    local: RoundV1,
    cleared: RoundV1,
    prefs: PrefsV1,
    totals: TotalsV1,
}

pub fn set_up(app: App) {
    key::on_fragment(|| address::key().iter().for_each(|_| handover::request()));
    handover::leave_note(move || Note {
        new_room: if let Route::NewRoom(setup) = app.route.get_clone() {
            Some(setup)
        } else {
            None
        },
        play_online: app
            .sheet
            .get_clone()
            .is_some_and(|sheet| sheet.title == text::play_online()),
        local: app.local.get_clone().into_form(),
        cleared: app.cleared.get_clone().into_form(),
        prefs: app.prefs.get().into_form(),
        totals: app.totals.get_clone().into_form(),
    });
}

pub fn take_over(app: App) {
    let Some(Note {
        new_room,
        play_online,
        local,
        cleared,
        prefs,
        totals,
    }) = handover::note()
    else {
        return;
    };
    app.local.unless_kept(local);
    app.cleared.unless_kept(cleared);
    app.prefs.unless_kept(prefs);
    app.totals.unless_kept(totals);
    if let Some(setup) = new_room {
        app.route.set(Route::NewRoom(setup));
    }
    if play_online {
        on_mount(move || {
            // A sheet gives the focus back to where it was.
            browser::focus("#play-online");
            app.open_sheet(text::play_online(), move || matching::sheet(app));
        });
    }
}

pub fn screen(app: App, route: Route) -> View {
    app.engine.warm_up();
    if route != Route::Home {
        handover::request();
        return empty_room(app);
    }
    let sheet = |_| {
        handover::request();
        hint(text::connecting()).into()
    };
    local::screen(
        app,
        Strangers {
            sheet,
            banner: |_, _| View::new(),
        },
    )
}

/// A room as it looks before the server has answered.
fn empty_room(app: App) -> View {
    TableScreen {
        table: *create_signal(Table::blank(text::connecting().into())),
        draw: Rc::new(|_| ()),
        notes: Rc::new(()),
        news: *create_signal(None),
        on_card: Rc::new(|_| View::new()),
        chip: View::new(),
        banner: View::new(),
        cover: View::new(),
        covered: *create_signal(false),
        after_round: View::new(),
        tools: tool(icons::HOME, text::leave(), move || app.go(Route::Home)).into(),
        aside: View::new(),
    }
    .view(app)
}
