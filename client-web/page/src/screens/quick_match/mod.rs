//! Finding a stranger: the sheet that starts a quick match, and the bar that shows the wait.

mod sheet;

use std::rc::Rc;

use dots_protocol::{Seek, Setup, TimeControl};
use dots_rules::{Grid, Level};
use sycamore::web::tags;

use crate::model::Route;
use crate::platform::Cue;
use crate::platform::prelude::*;
use crate::session::Found;
use crate::text;
use crate::ui::lazy::{self, Loaded, wasm_split};
use crate::ui::widgets::{block, button, icon_button, inline, keyed, live, when};
use crate::ui::{App, icons};

/// Opens "Play online".
pub fn open_sheet(app: App) {
    app.open_sheet(text::play_online(), move || {
        lazy::part(move || load_sheet(app))
    });
}

#[wasm_split(sheets, fallible)]
fn load_sheet(app: App) -> Loaded {
    Ok(Rc::new(move || sheet::view(app)))
}

/// Starts a seek, and goes to the home screen, where there is something to play meanwhile. A match
/// opens its room, whatever the screen is by then.
pub fn seek(app: App, grid: Grid, clock: Option<TimeControl>) {
    let seek = Seek {
        cols: grid.cols().into(),
        rows: grid.rows().into(),
        clock,
    };
    app.go(Route::Home);
    app.seeking.start(seek, move |found| {
        let code = match found {
            Found::Match(code) => {
                app.play(Cue::Win);
                code
            }
            Found::Unfinished(code) => {
                app.notify(text::finish_first());
                code
            }
        };
        app.go(Route::Room(code.to_string()));
    });
}

/// Opens the game that is offered when no person comes.
pub fn play_computer(app: App, grid: Grid, clock: Option<TimeControl>) {
    app.go(Route::NewRoom(Setup {
        computer: Some(Level::Steady),
        clock,
        ..grid.into()
    }));
}

/// Shows the seek, if there is one, with a way to stop it. It is on every screen.
pub fn seek_bar(app: App) -> View {
    keyed(
        move || app.seeking.wanted.get(),
        move |seek| seek.and_then(|seek| bar(app, seek)).into(),
    )
}

fn bar(app: App, seek: Seek) -> Option<View> {
    let seeking = app.seeking;
    let grid = Grid::new(seek.cols, seek.rows).ok()?;
    let headline = move || match seeking.ended.get_clone() {
        Some(why) => why,
        None => text::looking(&text::size(grid)),
    };
    let detail = move || match (seeking.ended.get_clone(), seeking.channel.trouble()) {
        (None, Some(trouble)) => trouble,
        (None, None) if app.route.get_clone() == Route::Home => text::play_meanwhile().into(),
        _ => String::new(),
    };
    let words = tags::p().role("status").children((
        tags::b().children(live(headline)),
        inline("detail", live(detail)),
    ));
    let computer = move || {
        button("primary", text::play_a_computer(), move || {
            play_computer(app, grid, seek.clock);
        })
    };
    let parts = (
        words,
        when(move || seeking.is_long.get(), computer),
        icon_button(icons::CLOSE, text::stop_looking(), move || seeking.cancel()),
    );
    let bar = tags::aside()
        .class("seek-bar")
        .attr("aria-label", text::quick_match())
        .children(block("banner seeking", parts));
    Some(bar.into())
}
