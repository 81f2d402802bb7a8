//! The screens, one folder for each feature.
//!
//! The home screen and rooms are in the first download. The others are each in a chunk that is
//! fetched when it is first needed.

mod account;
mod event;
mod home;
mod join;
mod leaderboard;
mod learn;
mod my_games;
mod quick_match;
mod replay;
mod room;
mod study;
mod watch;

use std::rc::Rc;

use self::room::Entry;
use crate::model::{Route, StudyMode, Theme};
use crate::platform;
use crate::platform::prelude::*;
use crate::ui::lazy::{self, Loaded, wasm_split};
use crate::ui::styles::{EVENT, LISTS, PROJECTOR, STUDY, styled};
use crate::ui::widgets::rebuilt;
use crate::ui::{App, frame, menus, navigation};

/// The whole page, starting at this screen.
pub fn root(route: Route) -> View {
    let app = App::new(route);
    create_effect(move || {
        platform::set_theme(match app.prefs.get().theme {
            Theme::Auto => "auto",
            Theme::Light => "light",
            Theme::Dark => "dark",
        });
    });
    account::watch_identity(app);
    account::watch_address(app);
    menus::prefetch_sheets();
    let current_screen = move || {
        let route = app.route.get_clone();
        untrack(|| screen(app, route))
    };
    (
        navigation::announcer(app),
        frame::notice(app),
        quick_match::seek_bar(app),
        rebuilt(current_screen),
        frame::sheet(app),
        frame::toast(app, false),
    )
        .into()
}

/// What a screen in a chunk looks like before any code has come.
pub fn loading_shell() -> View {
    // No link in the header leads to this route, so none is marked as the present one.
    let app = App::new(Route::Replay(String::new()));
    lazy::placeholder(app, View::new())
}

fn screen(app: App, route: Route) -> View {
    match route {
        Route::Home => home::screen(app),
        Route::NewRoom(setup) => room::screen(app, Entry::Create(setup)),
        Route::Room(code) => room::screen(app, Entry::Visit(code)),
        Route::Watch => lazy::screen(app, move || load_watch(app)),
        Route::Leaderboard => lazy::screen(app, move || load_leaderboard(app)),
        Route::Me => lazy::screen(app, move || load_my_games(app)),
        Route::Replay(id) => lazy::screen(app, move || load_replay(app, id.clone())),
        Route::Learn(topic) => lazy::screen(app, move || load_learn(app, topic.clone())),
        Route::Study(mode, query) => {
            // The solver's download runs beside the screen's.
            app.engine.start_now();
            lazy::screen(app, move || load_study(app, mode, query.clone()))
        }
        Route::NewEvent => lazy::screen(app, move || load_new_event(app)),
        Route::Event(code) => lazy::screen(app, move || load_event(app, code.clone())),
        Route::Projector(code) => lazy::screen(app, move || load_projector(app, code.clone())),
    }
}

#[wasm_split(browse, fallible)]
fn load_watch(app: App) -> Loaded {
    Ok(Rc::new(move || styled(&[LISTS], watch::screen(app))))
}

#[wasm_split(browse, fallible)]
fn load_leaderboard(app: App) -> Loaded {
    Ok(Rc::new(move || styled(&[LISTS], leaderboard::screen(app))))
}

#[wasm_split(browse, fallible)]
fn load_my_games(app: App) -> Loaded {
    Ok(Rc::new(move || styled(&[LISTS], my_games::screen(app))))
}

#[wasm_split(browse, fallible)]
fn load_replay(app: App, id: String) -> Loaded {
    Ok(Rc::new(move || {
        styled(&[LISTS], replay::screen(app, id.clone()))
    }))
}

#[wasm_split(study, fallible)]
fn load_learn(app: App, topic: String) -> Loaded {
    Ok(Rc::new(move || {
        styled(&[LISTS, STUDY], learn::screen(app, &topic))
    }))
}

#[wasm_split(study, fallible)]
fn load_study(app: App, mode: StudyMode, query: String) -> Loaded {
    Ok(Rc::new(move || {
        styled(&[LISTS, STUDY], study::screen(app, mode, &query))
    }))
}

#[wasm_split(events, fallible)]
fn load_new_event(app: App) -> Loaded {
    Ok(Rc::new(move || {
        styled(&[LISTS, EVENT], event::create_screen(app))
    }))
}

#[wasm_split(events, fallible)]
fn load_event(app: App, code: String) -> Loaded {
    Ok(Rc::new(move || {
        styled(&[LISTS, EVENT], event::screen(app, code.clone()))
    }))
}

#[wasm_split(events, fallible)]
fn load_projector(app: App, code: String) -> Loaded {
    Ok(Rc::new(move || {
        let screen = event::projector_screen(app, code.clone());
        styled(&[LISTS, EVENT, PROJECTOR], screen)
    }))
}
