//! Review, the analysis board and exercises. Verdicts and explanations are worded by
//! `dots_ai::study::Voice`.

use dots_ai::study::{Analysis, Mistake, Verdict, Voice};
use dots_rules::{BadTranscript, Grid, Line, Ply, Seat};

use super::round::{does, line_name};
use super::{counted, isolated, size};
use crate::model::{Outcome, Player, Table};

pub fn outlook_label() -> &'static str {
    "Who's winning"
}
pub fn thinking() -> &'static str {
    "Thinking…"
}
pub fn bad_link() -> &'static str {
    "This link is damaged, so there is no game to show."
}
pub fn no_help_title() -> &'static str {
    "Finish your game first"
}
pub fn share() -> &'static str {
    "Share"
}
pub fn link() -> &'static str {
    "Link to this position"
}

pub fn starred_line() -> &'static str {
    "the starred line"
}
pub fn end() -> &'static str {
    "The end"
}
fn no_result() -> &'static str {
    "The game had no result"
}
pub fn searching() -> &'static str {
    "Working back from the end…"
}
pub fn try_again_here() -> &'static str {
    "Try again from here"
}
pub fn show_mistake() -> &'static str {
    "Show the key mistake"
}
pub fn mistakes() -> &'static str {
    "Mistakes"
}
pub fn no_mistakes() -> &'static str {
    "No mistake has been proven."
}
pub fn lesson() -> &'static str {
    "Lesson"
}
pub fn proven() -> &'static str {
    "proven"
}
pub fn estimate() -> &'static str {
    "estimate"
}

pub fn analysis() -> &'static str {
    "Analysis board"
}
pub fn analyse() -> &'static str {
    "Analyse"
}
pub fn new_board() -> &'static str {
    "New board"
}
pub fn play_on() -> &'static str {
    "Play on"
}
pub fn main_line() -> &'static str {
    "Game"
}
pub fn variations() -> &'static str {
    "Variations"
}
pub fn drop_variation() -> &'static str {
    "Delete this variation"
}
pub fn key() -> &'static str {
    "Each number is the mover's final lead."
}
pub fn key_title() -> &'static str {
    "Reading the board"
}
pub fn full_key() -> &'static str {
    "Each open line shows how far ahead its player finishes with best play, and the best are filled in. A ~ marks an estimate. Long chains are amber, and loops are purple and round. Whoever has control is the first to get the choice of a double-cross."
}
pub fn import() -> &'static str {
    "Import"
}
pub fn import_title() -> &'static str {
    "Import a game"
}
pub fn import_label() -> &'static str {
    "Paste our export, coordinates such as “5x5 b1 a2 d3”, or a Little Golem export."
}

pub fn hint_label() -> &'static str {
    "Hint"
}
pub fn start_again() -> &'static str {
    "Start again"
}
pub fn try_again() -> &'static str {
    "Try again"
}
pub fn solved() -> &'static str {
    "Solved"
}
pub fn refuting() -> &'static str {
    "See what follows…"
}
pub fn finishing() -> &'static str {
    "You have enough boxes"
}
pub fn retry_brief() -> &'static str {
    "This game is not counted, so take lines back or ask for a hint as often as you like."
}
pub fn retry_praise() -> &'static str {
    "This time you won it."
}
pub fn retry_failed() -> &'static str {
    "Not this time. Start again, or go back and try from an earlier line."
}

pub fn no_help(opponent: &str) -> String {
    format!(
        "You are playing {} online, so the solver stays out of it until that game ends.",
        isolated(opponent)
    )
}

/// `stopped_early` is for a game whose real result may differ from the verdict.
pub fn verdict_so_far(
    voice: &Voice,
    verdict: Option<Verdict>,
    busy: bool,
    stopped_early: bool,
) -> String {
    match verdict {
        None if busy => thinking().into(),
        _ if stopped_early => voice.verdict_if_played_on(verdict),
        _ => voice.verdict(verdict),
    }
}

/// What the watcher's bar says.
pub fn outlook(table: &Table, verdict: Option<Verdict>) -> String {
    let voice = Voice {
        names: [0, 1].map(|index| isolated(&player_name(&table.players[index]))),
        you: None,
    };
    if table.outcome.is_some() && table.game.turn().is_some() {
        format!("Not played out. {}", voice.verdict_if_played_on(verdict))
    } else {
        voice.verdict(verdict)
    }
}

/// The real result of a game that stopped early.
pub fn early_end(table: &Table, Outcome { winner, reason }: Outcome) -> String {
    winner.map_or(no_result().into(), |seat| {
        does(table, seat, "won", "won") + reason.manner()
    })
}

/// A name that gives a person no credit for their stand-in.
pub fn player_name(player: &Player) -> String {
    if player.stand_in {
        format!("{} (stand-in)", player.name)
    } else {
        player.name.clone()
    }
}

pub fn mistake_heading(mistake: &Mistake, is_deciding: bool) -> String {
    let number = mistake.ply + 1;
    match (
        is_deciding,
        mistake.changes_result(),
        mistake.before.winner(),
    ) {
        (true, ..) => format!("Line {number} decided the game"),
        (_, true, Some(_)) => format!("Line {number} threw away a win"),
        (_, true, None) => format!("Line {number} threw away a tie"),
        (_, false, _) => format!(
            "Line {number} cost {}",
            counted(mistake.cost(), "box", "boxes")
        ),
    }
}

/// `is_best` must be proven.
pub fn next_line(table: &Table, ply: &Ply, is_best: bool) -> String {
    let praise = if is_best { " No line was better." } else { "" };
    format!(
        "{} the dashed line.{praise}",
        does(table, ply.seat, "drew", "drew")
    )
}

/// For those who cannot see the board.
pub fn marked_lines(grid: Grid, drawn: Line, better: Option<Line>) -> String {
    let better = better.map(|line| format!(" The starred line is the {}.", line_name(grid, line)));
    format!(
        " The line drawn was the {}.{}",
        line_name(grid, drawn),
        better.unwrap_or_default()
    )
}

pub fn margin(verdict: Verdict, seat: Seat) -> String {
    let margin = verdict.margin(seat);
    let sign = ["−", "", "+"][(margin.signum() + 1) as usize];
    format!(
        "{}{sign}{}",
        if verdict.proven { "" } else { "~" },
        margin.abs()
    )
}

pub fn margin_aloud(verdict: Verdict, seat: Seat) -> String {
    format!(
        ", {} {}",
        margin(verdict, seat),
        if verdict.proven { proven() } else { estimate() }
    )
}

pub fn control(voice: &Voice, analysis: &Analysis) -> String {
    match analysis.control {
        Some(seat) => format!("With best play {} control", voice.does(seat, "have", "has")),
        None if analysis.best_play.turn().is_none() => {
            "No double-cross comes up in best play".into()
        }
        None => "Control is not known yet".into(),
    }
}

pub fn variation(grid: Grid, ply: usize, line: Line) -> String {
    format!("{}. {}", ply + 1, grid.coordinate(line))
}

pub fn too_many_variations(most: usize) -> String {
    format!("A board holds {most} variations. Delete one to start another.")
}

pub fn bad_record(cause: &BadTranscript) -> String {
    format!("This cannot be read: {cause}.")
}

pub fn size_assumed(grid: Grid) -> String {
    format!(
        "The record gives no board size, so it is read as {}.",
        size(grid)
    )
}

pub fn hint(grid: Grid, line: Line, proven: bool) -> String {
    format!(
        "{}: {}",
        if proven { "Best" } else { "Best guess" },
        line_name(grid, line)
    )
}

pub fn retry_title(ply: usize, opponent: &str) -> String {
    format!("From line {}, against {opponent}", ply + 1)
}

pub fn slipped(fault: &str, verdict: &str) -> String {
    format!("{fault} {verdict}.")
}

pub fn graph_position(ply: usize, of: usize, verdict: &str) -> String {
    format!("{}, {verdict}", super::browse::progress(ply, of))
}

pub fn explanation(voice: &Voice, review: &dots_ai::study::Review, mistake: &Mistake) -> String {
    voice.explanation(review, mistake, starred_line())
}
