//! Events: making one, running it, playing in it and projecting it.

use dots_protocol::{
    EntrantResult, EntrantView, EventPhase, EventView, LONGEST_TURN_MINUTES, Reason, Refusal,
};
use dots_rules::Grid;
pub use dots_text::event::*;
use dots_text::{Outcome, event, level, name_of, size};

use super::notation::whole_seconds;
use super::online::refusal_in_full;
use super::time_control;
use crate::model::event::{GameResult, LastGame, Wait};

/// The title that the organiser gave, or else a general one.
pub fn title(view: &EventView) -> String {
    view.title.as_deref().unwrap_or(event::untitled()).into()
}

/// The event's board, clock and length.
pub fn terms(view: &EventView) -> String {
    let grid = Grid::new(view.cols.into(), view.rows.into());
    let size = grid.map(size).unwrap_or_default();
    let minutes = view.length_ms.div_ceil(60_000);
    match view.clock {
        Some(clock) => event::timed_terms(&size, &time_control(clock), minutes),
        None => event::untimed_terms(&size, LONGEST_TURN_MINUTES, minutes),
    }
}

/// A phase's name.
pub fn phase(phase: EventPhase) -> &'static str {
    match phase {
        EventPhase::Waiting => event::phase_waiting(),
        EventPhase::Running => event::phase_running(),
        EventPhase::Paused => event::phase_paused(),
        EventPhase::Finishing => event::phase_finishing(),
        EventPhase::Ended => event::phase_ended(),
    }
}

/// The event's time left. It is rounded up, so that it starts at the full length.
pub fn time(left_ms: u32) -> String {
    whole_seconds(left_ms.div_ceil(1000))
}

/// How many players and games there are.
pub fn activity(view: &EventView) -> String {
    match view.phase {
        EventPhase::Waiting => event::player_count(view.entrants),
        EventPhase::Ended => event::games_played(view.entrants, view.played),
        _ => event::games_under_way(view.entrants, view.playing),
    }
}

/// Such as "2nd of 24 · 6 points".
pub fn own_place(entrant: &EntrantView, entrants: usize) -> String {
    event::place_and_points(entrant.place, entrants, entrant.points)
}

/// An entrant's wins, ties, losses and boxes.
pub fn record(entrant: &EntrantView) -> String {
    event::wins_and_losses(entrant.wins, entrant.ties, entrant.losses, entrant.boxes)
}

/// What an entrant is doing.
pub fn whereabouts(entrant: &EntrantView) -> &'static str {
    match entrant {
        EntrantView { online: false, .. } => event::away(),
        EntrantView { resting: true, .. } => event::resting(),
        EntrantView { room: Some(_), .. } => event::playing(),
        _ => event::ready(),
    }
}

/// Such as "Lost to Ann on time".
pub fn result(game: &EntrantResult) -> String {
    let outcome = match game.points {
        2 => Outcome::Won,
        1 => Outcome::Tied,
        _ => Outcome::Lost,
    };
    let opponent = game.computer.map(level).or(game.opponent.as_deref());
    event::game_result(
        outcome,
        opponent.is_none(),
        opponent.unwrap_or_default(),
        game.reason.into(),
    )
}

/// What voiding this entrant's game will do.
pub fn void_warning(name: &str, game: &EntrantResult) -> String {
    event::void_result_warning(name, &result(game))
}

/// A headline, and a hint under it.
pub fn wait(wait: Wait) -> (&'static str, &'static str) {
    match wait {
        Wait::Start => (event::wait_start(), event::wait_start_hint()),
        Wait::Opponent => (event::wait_opponent(), event::wait_opponent_hint()),
        Wait::Game => (event::wait_game(), ""),
        Wait::Resumption => (event::wait_paused(), event::wait_paused_hint()),
        Wait::Return => (event::wait_resting(), event::wait_resting_hint()),
        Wait::Missed => (event::wait_missed(), event::wait_missed_hint()),
        Wait::LastGames => (event::wait_last_games(), event::wait_last_games_hint()),
        Wait::Nothing => (event::wait_over(), event::wait_over_hint()),
    }
}

/// What comes next, under the result of a game.
pub fn next(wait: Wait) -> &'static str {
    match wait {
        Wait::Game => event::next_game(),
        Wait::Start | Wait::Opponent => event::next_opponent(),
        Wait::Resumption => event::next_pause(),
        Wait::Return | Wait::Missed => event::next_rest(),
        Wait::LastGames | Wait::Nothing => event::next_standings(),
    }
}

/// How the reader's last game went.
pub fn last_game(game: &LastGame) -> String {
    let opponent = name_of(&game.opponent);
    match game.result {
        GameResult::Won => event::you_won(opponent),
        GameResult::Tied => event::you_tied(opponent),
        GameResult::Lost => event::you_lost(opponent),
        GameResult::Missed | GameResult::Void => event::did_not_count(opponent),
    }
}

/// A refusal at an event. A room's words for two of the codes would speak of seats and moves.
pub fn refusal(refusal: &Refusal) -> String {
    match refusal.code {
        Reason::RoomFull | Reason::Stale => refusal_in_full(refusal),
        _ => super::refusal(refusal),
    }
}
