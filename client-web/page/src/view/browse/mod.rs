//! The screens for looking around: live games, the leaderboard, replays and one's own games.

mod account;
mod leaderboard;
mod me;
pub(super) mod mini;
mod replay;
mod watch;

use sycamore::prelude::*;
use sycamore::web::{GlobalProps, tags};

use super::widgets::live;
use super::{frame, study};
use crate::app::App;
use crate::browser::Link;
use crate::model::Route;
use crate::text;

pub fn screen(app: App, route: Route) -> View {
    match route {
        Route::Replay(id) => replay::screen(app, id),
        Route::Leaderboard => leaderboard::screen(app),
        Route::Me => me::screen(app),
        Route::Learn(topic) => study::learn(app, &topic),
        Route::Study(desk, query) => study::at_desk(app, desk, &query),
        _ => watch::screen(app),
    }
}

/// What they all look like before the module has arrived.
pub fn shell(app: App, _: Route) -> View {
    app.route.set_silent(Route::Replay(String::new()));
    page(
        app,
        text::browse::loading(),
        Link::new(app.identity),
        View::new(),
    )
}

/// A page that says when the server cannot be reached.
fn page(app: App, title: &'static str, link: Link, body: View) -> View {
    let trouble = tags::p()
        .class("hint trouble")
        .role("status")
        .children(live(move || link.trouble().unwrap_or_default()));
    frame::page(app, title, (trouble, body))
}
