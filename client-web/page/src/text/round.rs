//! What is said during a round, on screen and aloud.

use dots_protocol::EndReason;
use dots_rules::{Board, Cell, Grid, Line, Ply, Seat};

use super::{counted, size};
use crate::model::{Mode, Outcome, Table, Tally};

pub const RULE: &str = "Close a box to score and go again.";
pub const SAFE_LINES: &str = "Safe lines left";
pub const BOX_READY: &str = "box ready";
pub const LONGEST_CHAIN: &str = "Longest chain";
pub const SCORES: &str = "Scores";
pub const TO_MOVE: &str = "to move";
pub const KEYS: &str = "Arrow keys choose a line, and Enter draws it.";
pub const CLASSIC_STAMPS: [&str; 2] = ["Y", "A"];
pub const TAKEN_BACK: &str = "Taken back.";

pub fn local_name(mode: Mode, seat: Seat) -> &'static str {
    match (mode, seat) {
        (Mode::TwoPlayers, Seat::FIRST) => "Blue",
        (Mode::TwoPlayers, _) => "Red",
        (_, Seat::FIRST) => "You",
        (Mode::Classic, _) => "AI",
        (Mode::Computer(level), _) => level.name(),
    }
}

/// Whose turn it is, or the result.
pub fn status(table: &Table) -> String {
    if let Some(pause) = &table.pause {
        return pause.clone();
    }
    match (table.outcome, table.turn()) {
        (Some(Outcome { reason: EndReason::Aborted, .. }), _) => "Game aborted".into(),
        (Some(Outcome { winner: None, .. }), _) => "It's a tie".into(),
        (Some(Outcome { winner: Some(seat), .. }), _) => does(table, seat, "win", "wins"),
        (None, None) => "Finishing…".into(),
        (None, Some(seat)) if table.is_me(seat) => "Your turn".into(),
        (None, Some(_)) if table.classic => "AI thinking".into(),
        (None, Some(seat)) if table.player(seat).computer => format!("{} is thinking…", name(table, seat)),
        (None, Some(seat)) => format!("{}'s turn", name(table, seat)),
    }
}

/// The line under the status: how the round ended, or what the last line shown earned.
pub fn remark(table: &Table, shown: usize) -> String {
    if let Some(outcome) = table.outcome {
        return ending(table, outcome);
    }
    match table
        .game
        .plies()
        .iter()
        .take(shown)
        .next_back()
        .filter(|ply| ply.next.is_some())
        .map_or(0, |ply| ply.closed().count())
    {
        0 => String::new(),
        1 => "A box, so one extra move".into(),
        _ => "Two boxes, one extra move".into(),
    }
}

fn ending(table: &Table, outcome: Outcome) -> String {
    let loser = outcome.winner.map_or(Seat::FIRST, |winner| table.game.seats().after(winner));
    match outcome.reason {
        EndReason::Resigned => does(table, loser, "resigned", "resigned"),
        EndReason::Timeout => does(table, loser, "ran out of time", "ran out of time"),
        EndReason::Abandoned => does(table, loser, "left the game", "left the game"),
        EndReason::Aborted => "No first line came. It counts for nothing".into(),
        EndReason::Complete => {
            let score = |seat: Seat| table.game.scores()[seat.index()];
            format!("Score {}–{}", score(table.game.seats().after(loser)), score(loser))
        }
    }
}

pub fn opener(table: &Table) -> String {
    format!("Round {} · {}", table.round, does(table, table.game.first(), "open", "opens"))
}

pub fn gives_away(boxes: u8) -> String {
    format!("Gives away {}", counted(boxes, "box", "boxes"))
}

pub fn step_up(grid: Grid) -> String {
    format!("Try {}", size(grid))
}

pub fn tally(tally: Tally) -> String {
    let Tally { mode, wins, losses, ties } = tally;
    let ties = counted(ties, "tie", "ties");
    match mode {
        Mode::TwoPlayers => {
            format!("{} {wins} · {} {losses} · {ties}", local_name(mode, Seat::FIRST), local_name(mode, Seat::SECOND))
        }
        _ => format!("{} · {} · {ties}", counted(wins, "win", "wins"), counted(losses, "loss", "losses")),
    }
}

pub fn result_and_tally(result: &str, tally: &str) -> String {
    format!("{result} · {tally}")
}

pub fn record(tally: &str) -> String {
    format!("So far: {tally}")
}

pub fn board(grid: Grid) -> String {
    format!("Board, {} by {} boxes", grid.cols(), grid.rows())
}

fn place(grid: Grid, cell: Cell) -> String {
    let (col, row) = grid.place(cell);
    format!("row {}, column {}", row + 1, col + 1)
}

pub(super) fn line_name(grid: Grid, line: Line) -> String {
    let cell = grid.cells_beside(line).last().expect("every line borders a box");
    let side = grid.sides(cell).iter().position(|&side| side == line).unwrap_or(0);
    format!("{} of {}", ["top", "bottom", "left", "right"][side], place(grid, cell))
}

/// What a sighted player reads from a line and its neighbours.
pub fn line_state(board: &Board, line: Line) -> &'static str {
    if board.is_drawn(line) {
        "drawn"
    } else if board.closes_a_box(line) {
        "closes a box"
    } else if board.is_safe(line) {
        "safe"
    } else {
        "third side"
    }
}

pub fn line(grid: Grid, line: Line, state: &str) -> String {
    format!("{}: {state}", line_name(grid, line))
}

pub fn owned_box(table: &Table, cell: Cell, owner: Seat) -> String {
    format!("Box at {}: {}", place(table.game.grid(), cell), name(table, owner))
}

pub fn drew(table: &Table, ply: &Ply) -> String {
    let line = does(table, ply.seat, "drew", "drew") + " the " + &line_name(table.game.grid(), ply.line);
    match ply.closed().count() as u8 {
        0 => format!("{line}."),
        boxes => format!("{line} and closed {}.", counted(boxes, "box", "boxes")),
    }
}

pub fn score(table: &Table) -> String {
    let scores =
        table.game.seats().iter().map(|seat| format!("{} {}", name(table, seat), table.game.scores()[seat.index()]));
    scores.collect::<Vec<_>>().join(", ") + "."
}

fn name(table: &Table, seat: Seat) -> String {
    if table.is_me(seat) { "You".into() } else { super::isolated(&table.player(seat).name) }
}

pub(super) fn does(table: &Table, seat: Seat, you: &str, other: &str) -> String {
    format!("{} {}", name(table, seat), if table.is_me(seat) { you } else { other })
}
