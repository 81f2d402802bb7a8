//! A second try at a game, from any of its positions, against the computer.

use dots_rules::{Seat, Seats};
use sycamore::prelude::*;

use super::exercise::ExerciseScreen;
use crate::app::App;
use crate::model::{Desk, Exercise, Goal, Route, Study};
use crate::text::{self, study};
use crate::view::icons;
use crate::view::widgets::tool;

/// Someone who played keeps their seat. Anyone else gets the move.
pub fn screen(app: App, study: &Study) -> View {
    let (position, review) = (study.position(), study.route(Desk::Review));
    let you = study.you.or(position.turn()).unwrap_or(Seat::FIRST);
    let level = study.level_of(Seats::TWO.after(you));
    ExerciseScreen {
        title: study::retry_title(position.ply(), text::level(level)),
        exercise: Exercise::new(position, you, Goal::Beat(level)),
        brief: study::retry_brief(),
        praise: study::retry_praise(),
        shows_chains: false,
        on_solved: Box::new(|| {}),
        onward: (text::back_to_board(), Route::Home),
        exits: tool(icons::CHART, text::review(), move || app.go(review.clone())).into(),
    }
    .view(app)
}
