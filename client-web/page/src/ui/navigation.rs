//! Going from screen to screen with no page load, and doing what a page load would: the address
//! changes, the page scrolls, and a screen reader starts again at the top.

use sycamore::web::events as ev;
use sycamore::web::tags::{self, HtmlA};
use web_sys::MouseEvent;

use super::App;
use super::widgets::live;
use crate::model::Route;
use crate::platform::prelude::*;
use crate::platform::{self, Timer, address};
use crate::text;

/// A screen that is gone back to may take this long to grow to its old height.
const SCROLL_TRIES: u8 = 20;
const SCROLL_RETRY_MS: u32 = 100;

/// What is remembered of the screens that have been left.
#[derive(Clone, Copy)]
pub(super) struct History {
    scope: NodeHandle,
    /// The addresses that were left while scrolled, and how far.
    scrolled: Signal<Vec<(String, f64)>>,
    scroll_timer: Timer,
    /// Empty on the first screen, which the browser itself announces.
    screen_name: Signal<String>,
}

impl History {
    pub(super) fn new() -> Self {
        Self {
            scope: use_current_scope(),
            scrolled: create_signal(Vec::new()),
            scroll_timer: Timer::new(),
            screen_name: create_signal(String::new()),
        }
    }

    /// Remembers how far `left` is scrolled, and returns how far `entered` was.
    fn swap_scroll(self, left: String, entered: &str) -> f64 {
        let mut scrolled = self.scrolled.take_silent();
        let index = scrolled.iter().rposition(|(path, _)| path == entered);
        let position = index.map_or(0.0, |index| scrolled.remove(index).1);
        if platform::scroll_position() > 0.0 {
            scrolled.push((left, platform::scroll_position()));
        }
        self.scrolled.set_silent(scrolled);
        position
    }

    /// Tries again while the page is too short, unless the reader scrolls meanwhile.
    fn scroll_to(self, position: f64, tries_left: u8) {
        self.scroll_timer.cancel();
        platform::scroll_to(position);
        let reached = platform::scroll_position();
        if reached + 1.0 < position && tries_left > 0 {
            self.scroll_timer.set(SCROLL_RETRY_MS, move || {
                if platform::scroll_position() == reached {
                    self.scroll_to(position, tries_left - 1);
                }
            });
        }
    }
}

impl App {
    /// Opens another screen. The caller's own signals are gone when this returns.
    pub fn go(self, route: Route) {
        if self.route.get_clone_untracked() == route {
            return self.close_sheet();
        }
        address::push(&route);
        self.double_tap.arm();
        self.show(route, false);
    }

    /// Gives the present screen another address.
    pub fn rename_route(self, route: Route) {
        address::replace(&route);
        self.route.set_silent(route);
    }

    /// Draws the present screen afresh. A sheet stays open, so it must use nothing of that screen.
    pub fn redraw(self) {
        self.route.set(self.route.get_clone_untracked());
    }

    /// Obeys Back and Forward.
    pub(super) fn follow_history(self) {
        address::take_over_scrolling();
        platform::on_window("popstate", move |_| {
            // A change of fragment alone is no change of screen.
            if self.route.get_clone_untracked() != address::route() {
                self.show(address::route(), true);
            }
        });
    }

    fn show(self, route: Route, is_return: bool) {
        let history = self.history;
        let left = self.route.get_clone_untracked().path();
        let old_position = history.swap_scroll(left, &route.path());
        history.scope.run_in(|| {
            self.close_sheet();
            history.screen_name.set(screen_name(&route).into());
            // After the sheet has given the focus back, and before the screen may take it.
            on_mount(|| platform::focus("#screen-name"));
            self.route.set(route);
        });
        history.scroll_to(if is_return { old_position } else { 0.0 }, SCROLL_TRIES);
    }
}

/// A link to another screen. A click that asks for a new tab or a download is left to the browser.
pub fn link(app: App, route: Route) -> HtmlA {
    let href = route.path();
    let follow = move |event: MouseEvent| {
        let is_modified =
            event.ctrl_key() || event.meta_key() || event.shift_key() || event.alt_key();
        if !is_modified {
            event.prevent_default();
            app.go(route.clone());
        }
    };
    tags::a().href(href).listen(ev::click, follow)
}

/// The unseen top of the page. It takes the focus at each change of screen, and names the new one.
pub fn announcer(app: App) -> View {
    tags::p()
        .id("screen-name")
        .class("unseen")
        .attr("aria-live", "polite")
        .tabindex("-1")
        .children(live(move || app.history.screen_name.get_clone()))
        .into()
}

fn screen_name(route: &Route) -> &'static str {
    match route {
        Route::Home => text::play(),
        Route::NewRoom(_) | Route::Room(_) => text::room_screen(),
        Route::NewEvent => text::host_event(),
        Route::Event(_) | Route::Projector(_) => text::event_link(),
        Route::Watch => text::live_games(),
        Route::Leaderboard => text::leaderboard(),
        Route::Me => text::my_games(),
        Route::Replay(_) => text::replay(),
        Route::Learn(_) => text::learn(),
        Route::Study(..) => text::study_screen(),
    }
}
