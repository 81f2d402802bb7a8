//! A second try at a game, from any of its positions, against the computer.

use dots_rules::{Seat, Seats};

use super::exercise::ExerciseScreen;
use crate::model::{Exercise, Goal, Route, Study, StudyMode};
use crate::platform::prelude::*;
use crate::text::{self, study};
use crate::ui::widgets::tool;
use crate::ui::{App, icons};

/// Someone who played keeps their seat. Anyone else gets the move.
pub fn screen(app: App, study: &Study) -> View {
    let (position, review) = (study.position(), study.route(StudyMode::Review));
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
