//! Starting a new local round, and getting back the one that it cleared.

use dots_rules::Grid;

use crate::model::{LocalGame, Mode};
use crate::platform::prelude::*;
use crate::platform::{self, Timer};
use crate::text;
use crate::ui::App;
use crate::ui::widgets::{block, button, inline, when};

const OFFER_MS: u32 = 10_000;

/// Clears the board. A round under way is set aside, in place of the last one that was.
pub fn restart(app: App, mode: Mode, grid: Grid) {
    app.local.refresh();
    let old = app.local.get_clone();
    if old.is_under_way() {
        app.cleared.update(|cleared| *cleared = old);
    }
    app.local
        .update(|local| local.restart(mode, grid, platform::random()));
}

/// Whether a round has been set aside.
pub fn can_resume(app: App) -> bool {
    app.cleared.with(LocalGame::is_under_way)
}

/// Swaps the round that was set aside with the one on the board, so that this too loses nothing.
pub fn resume(app: App) {
    app.local.refresh();
    app.cleared.refresh();
    if can_resume(app) {
        let (resumed, replaced) = (app.cleared.get_clone(), app.local.get_clone());
        app.local.replace(resumed);
        app.cleared.replace(replaced);
    }
}

/// Offers to undo the clearing of a round, for a while or until the next one is under way.
pub fn offer(app: App) -> View {
    let (is_recent, timer) = (create_signal(false), Timer::new());
    let mut seen = app.cleared.get_clone_untracked();
    create_effect(move || {
        let cleared = app.cleared.get_clone();
        if cleared != seen {
            seen = cleared;
            is_recent.set(true);
            timer.set(OFFER_MS, move || is_recent.set(false));
        }
    });
    let is_offered =
        move || is_recent.get() && can_resume(app) && app.local.with(LocalGame::is_unplayed);
    let card = move || {
        block(
            "undo",
            (
                inline("", text::round_cleared()),
                button("", text::undo(), move || resume(app)),
            ),
        )
    };
    block("notices", when(is_offered, card))
        .attr("aria-live", "polite")
        .into()
}
