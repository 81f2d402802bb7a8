//! Which screens go into which WebAssembly module. Each holds only the code that its entry here can
//! reach.

use sycamore::prelude::View;

use super::matching::{self, Strangers};
use super::{browse, event, key, lean, local, room};
use crate::app::App;
use crate::browser::{Entrance, Hearing};
use crate::model::Route;

#[derive(Clone, Copy)]
pub struct Module {
    /// Runs once, before the first screen is drawn.
    pub(crate) set_up: fn(App),
    pub(crate) screen: fn(App, Route) -> View,
    pub(crate) hearing: Hearing,
}

/// The home screen with no socket, which is all that a first game waits for. It gives way to
/// [`PLAY`] when needed.
pub const HOME: Module = Module {
    set_up: lean::set_up,
    screen: lean::screen,
    hearing: Hearing::NOTHING,
};

/// The home screen, quick match and rooms.
pub const PLAY: Module = Module {
    set_up: |app| {
        lean::take_over(app);
        key::watch_address(app);
    },
    screen: |app, route| {
        app.engine.warm_up();
        match route {
            Route::NewRoom(setup) => room::screen(app, Entrance::Create(setup)),
            Route::Room(code) => room::screen(app, Entrance::Visit(code)),
            _ => local::screen(
                app,
                Strangers {
                    sheet: matching::sheet,
                    banner: matching::banner,
                },
            ),
        }
    },
    hearing: Hearing::ROOMS,
};

/// Games, players and study.
pub const BROWSE: Module = Module {
    set_up: key::watch_address,
    screen: browse::screen,
    hearing: Hearing::ALL,
};

/// Making an event, running it, playing in it and projecting it.
pub const EVENTS: Module = Module {
    set_up: key::watch_address,
    screen: event::screen,
    hearing: Hearing::ALL,
};
