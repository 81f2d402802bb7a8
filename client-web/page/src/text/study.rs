//! Review, the analysis board and exercises. [`Voice`] words the verdicts and explanations.

use dots_ai::study::{Analysis, Mistake, Review, Verdict};
use dots_rules::{BadTranscript, Fault, Grid, Line, Ply, Seat, Transcript};
pub use dots_text::study::*;
use dots_text::{MoveFault, Voice, browse, common, size, study, verdict};

use super::round::{line_place, who};
use crate::model::{Outcome, Player, Table};

/// The verdict, while the solver may still be working on it. `stopped_early` is for a game whose
/// real result may differ from the verdict.
pub fn verdict_so_far(
    voice: &Voice,
    known: Option<Verdict>,
    busy: bool,
    stopped_early: bool,
) -> String {
    match known {
        None if busy => verdict::thinking().into(),
        _ if stopped_early => voice.verdict_if_played_on(known),
        _ => voice.verdict(known),
    }
}

/// What the watcher's bar says.
pub fn outlook(table: &Table, known: Option<Verdict>) -> String {
    let voice = Voice {
        names: [0, 1].map(|index| player_name(&table.players[index])),
        you: None,
    };
    if table.outcome.is_some() && table.game.turn().is_some() {
        verdict::not_played_out(&voice.verdict_if_played_on(known))
    } else {
        voice.verdict(known)
    }
}

/// The real result of a game that stopped early.
pub fn early_end(table: &Table, outcome: Outcome) -> String {
    match outcome.winner {
        Some(seat) => study::won(who(table, seat), outcome.reason.into()),
        None => study::no_result().into(),
    }
}

/// A name that gives a person no credit for their stand-in.
pub fn player_name(player: &Player) -> String {
    dots_text::credited_name(&player.name, player.stand_in)
}

/// What a mistake cost.
pub fn mistake_heading(mistake: &Mistake, is_deciding: bool) -> String {
    let line = mistake.ply + 1;
    if is_deciding {
        study::mistake_decided(line)
    } else if !mistake.changes_result() {
        study::mistake_cost(line, mistake.cost())
    } else if mistake.before.winner().is_some() {
        study::mistake_lost_win(line)
    } else {
        study::mistake_lost_tie(line)
    }
}

/// What went wrong, and that the starred line was right.
pub fn explanation(voice: &Voice, review: &Review, mistake: &Mistake) -> String {
    voice.explanation(review, mistake, None)
}

/// Who drew the dashed line. `is_best` must be proven.
pub fn next_line(table: &Table, ply: &Ply, is_best: bool) -> String {
    study::drew_dashed(who(table, ply.seat), is_best)
}

/// Where the marked lines are, for those who cannot see the board. It follows other text.
pub fn marked_lines(grid: Grid, drawn: Line, better: Option<Line>) -> String {
    let (side, row, column) = line_place(grid, drawn);
    let mut said = common::two_sentences("", &study::drawn_line(side, row, column));
    if let Some(better) = better {
        let (side, row, column) = line_place(grid, better);
        said = common::two_sentences(&said, &study::starred_line(side, row, column));
    }
    said
}

/// What a screen reader says of the place chosen on the review's graph.
pub fn graph_position(ply: usize, plies: usize, verdict: &str) -> String {
    common::two_items(&browse::progress(ply, plies), verdict)
}

/// A seat's final lead, such as "+3", or "~−1" for an estimate.
pub fn margin(verdict: Verdict, seat: Seat) -> String {
    let margin = verdict.margin(seat);
    let doubt = if verdict.proven { "" } else { "~" };
    let sign = match margin {
        ..0 => "−",
        0 => "",
        1.. => "+",
    };
    format!("{doubt}{sign}{}", margin.unsigned_abs())
}

/// The same for a screen reader, after the name of a line.
pub fn margin_aloud(verdict: Verdict, seat: Seat) -> String {
    study::value_aloud(&margin(verdict, seat), verdict.proven)
}

/// Who has control.
pub fn control(voice: &Voice, analysis: &Analysis) -> String {
    match analysis.control {
        Some(seat) => study::has_control(voice.person(seat)),
        None if analysis.best_play.turn().is_none() => study::no_control().into(),
        None => study::control_unknown().into(),
    }
}

/// A variation's first line in notation, such as "17. c4".
pub fn variation(grid: Grid, ply: usize, line: Line) -> String {
    format!("{}. {}", ply + 1, grid.coordinate(line))
}

/// Why a pasted game cannot be read.
pub fn bad_record(cause: &BadTranscript) -> String {
    match cause {
        BadTranscript::TooLong => study::record_too_long(Transcript::MAX_BYTES / 1024),
        BadTranscript::Empty => study::record_empty().into(),
        BadTranscript::Size(written) => study::record_bad_size(written, Grid::MAX_SIDE),
        BadTranscript::SeveralGames => study::record_several_games().into(),
        BadTranscript::TooManyPlayers => study::record_too_many_players().into(),
        BadTranscript::Move {
            number,
            turn,
            written,
            fault,
        } => {
            let (fault, grid) = move_fault(*fault);
            study::record_bad_move(*number, written, *turn, fault, &grid.to_string())
        }
    }
}

/// The fault, and the board that its message may name.
fn move_fault(fault: Fault) -> (MoveFault, Grid) {
    let usual = Transcript::USUAL_GRID;
    match fault {
        Fault::Unreadable => (MoveFault::Unreadable, usual),
        Fault::NoLine => (MoveFault::NoLine, usual),
        Fault::OffBoard(grid) => (MoveFault::OffBoard, grid),
        Fault::SizeNeeded => (MoveFault::SizeNeeded, usual),
        Fault::Taken => (MoveFault::Taken, usual),
        Fault::OutOfTurn => (MoveFault::OutOfTurn, usual),
    }
}

/// That a pasted game gave no size, and was read on this board.
pub fn size_assumed(grid: Grid) -> String {
    study::size_read_as(&size(grid))
}

/// The solver's choice of line.
pub fn hint(grid: Grid, line: Line, proven: bool) -> String {
    let (side, row, column) = line_place(grid, line);
    study::best_line(proven, side, row, column)
}

/// The title of a game that is tried again after `ply` lines.
pub fn retry_title(ply: usize, opponent: &str) -> String {
    study::retry_from(ply + 1, opponent)
}

/// What was wrong with the reader's line in an exercise, and where it leads.
pub fn slipped(fault: &str, verdict: &str) -> String {
    common::two_sentences(fault, &common::sentence(verdict))
}
