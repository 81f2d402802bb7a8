//! The sheets that the header opens on every screen.

mod help;
mod settings;

use std::rc::Rc;

use super::lazy::{self, Loaded, wasm_split};
use super::{App, frame};
use crate::model::Table;
use crate::platform::Timer;
use crate::platform::prelude::*;
use crate::text;

/// Opens the rules of the game.
pub fn open_help(app: App) {
    app.open_sheet(text::how_to_play(), || lazy::part(load_help));
}

/// Opens the settings. `table` is the screen's, if it has one that can be played.
pub fn open_settings(app: App, table: Option<ReadSignal<Table>>) {
    app.open_sheet(text::menu(), move || {
        lazy::part(move || load_settings(app, table))
    });
}

/// Fetches the code of every sheet once the page has been drawn, since the network may not be there
/// when one is opened.
pub fn prefetch_sheets() {
    Timer::new().set_after_paint(|| lazy::prefetch(load_help()));
}

#[wasm_split(sheets, fallible)]
fn load_help() -> Loaded {
    Ok(Rc::new(help::view))
}

#[wasm_split(sheets, fallible)]
fn load_settings(app: App, table: Option<ReadSignal<Table>>) -> Loaded {
    Ok(Rc::new(move || {
        (settings::view(app, table), frame::host_event(app)).into()
    }))
}
