//! The screens for looking around: live games, the leaderboard, replays and one's own games.

mod leaderboard;
mod me;
mod mini;
mod replay;
mod watch;

use sycamore::prelude::*;
use sycamore::web::{GlobalProps, tags};

use super::frame;
use super::widgets::live;
use crate::app::App;
use crate::browser::{self, Link};
use crate::model::Route;
use crate::text;

pub fn screen(app: App, route: Route) -> View {
    match route {
        Route::Replay(id) => replay::screen(app, id),
        Route::Leaderboard => leaderboard::screen(app),
        Route::Me => me::screen(app),
        _ => watch::screen(app),
    }
}

/// What they all look like before the module has arrived.
pub fn shell(app: App, _: Route) -> View {
    app.route.set_silent(Route::Replay(String::new()));
    page(app, text::browse::LOADING, Link::new(app.identity), View::new())
}

/// A scrolling page under the header.
fn page(app: App, title: &'static str, link: Link, body: View) -> View {
    browser::set_title(&text::title(title));
    let trouble =
        tags::p().class("hint trouble").role("status").children(live(move || link.trouble().unwrap_or_default()));
    let main = tags::main().class("page").children((tags::h2().children(title), trouble, body));
    (frame::header(app, None, View::new()), frame::places(app).class("places narrow"), main).into()
}
