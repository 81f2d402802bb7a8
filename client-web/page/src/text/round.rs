//! What is said during a round, on screen and aloud.

use dots_protocol::EndReason;
use dots_rules::{Board, Cell, Game, Grid, Level, Line, Ply, Seat};

use super::{counted, size};
use crate::model::{Mode, Outcome, Table, Tally, Viewer};

pub fn rule() -> &'static str {
    "Close a box to score and go again."
}
pub fn safe_lines() -> &'static str {
    "Safe lines left"
}
pub fn box_ready() -> &'static str {
    "box ready"
}
pub fn longest_chain() -> &'static str {
    "Longest chain"
}
pub fn scores() -> &'static str {
    "Scores"
}
pub fn to_move() -> &'static str {
    "to move"
}
pub fn keys() -> &'static str {
    "Arrow keys choose a line, and Enter draws it."
}
/// The letter that marks a seat's boxes in the Classic preset.
pub fn classic_stamp(seat: Seat) -> Option<&'static str> {
    ["Y", "A"].get(seat.index()).copied()
}
pub fn taken_back() -> &'static str {
    "Taken back."
}

pub fn colour(seat: Seat) -> &'static str {
    COLOURS[seat.index()]
}

const COLOURS: [&str; 4] = ["Blue", "Red", "Green", "Purple"];

pub fn local_name(mode: Mode, seat: Seat) -> &'static str {
    match mode {
        _ if mode.lone_person() == Some(seat) => "You",
        Mode::Classic => "AI",
        Mode::Computer(level) => level.name(),
        Mode::TwoPlayers | Mode::Group(_) => COLOURS[seat.index()],
    }
}

/// A group may have several computers of one level, so they go by their colours.
pub fn local_tag(mode: Mode, seat: Seat) -> &'static str {
    mode.computer_in(seat)
        .filter(|_| mode.seats().is_group())
        .map_or("", Level::name)
}

/// Whose turn it is, or the result.
pub fn status(table: &Table) -> String {
    if let Some(pause) = &table.pause {
        return pause.clone();
    }
    match (table.outcome, table.turn()) {
        (
            Some(Outcome {
                reason: EndReason::Aborted,
                ..
            }),
            _,
        ) => "Game aborted".into(),
        (Some(Outcome { winner: None, .. }), _) => tie(table),
        (
            Some(Outcome {
                winner: Some(seat), ..
            }),
            _,
        ) if table.player(seat).stand_in => {
            format!("The stand-in for {} wins", object(table, seat))
        }
        (
            Some(Outcome {
                winner: Some(seat), ..
            }),
            _,
        ) => does(table, seat, "win", "wins"),
        (None, None) => "Finishing…".into(),
        (None, Some(seat)) if table.player(seat).stand_in => {
            format!("Computer plays for {}", object(table, seat))
        }
        (None, Some(seat)) if table.is_me(seat) => "Your turn".into(),
        (None, Some(_)) if table.classic => "AI thinking".into(),
        (None, Some(seat)) if table.player(seat).computer.is_some() => {
            format!("{} is thinking…", name(table, seat))
        }
        (None, Some(seat)) => format!("{}'s turn", name(table, seat)),
    }
}

fn tie(table: &Table) -> String {
    let leaders: Vec<_> = table
        .game
        .seats()
        .iter()
        .filter(|&seat| table.place(seat) == Some(1))
        .collect();
    if (1..table.players.len()).contains(&leaders.len()) {
        format!("Tie: {}", names(table, &leaders))
    } else {
        "It's a tie".into()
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
    let loser = outcome
        .winner
        .map_or(Seat::FIRST, |winner| table.game.seats().after(winner));
    match outcome.reason {
        EndReason::Resigned => does(table, loser, "resigned", "resigned"),
        EndReason::Timeout => does(table, loser, "ran out of time", "ran out of time"),
        EndReason::Abandoned => does(table, loser, "left the game", "left the game"),
        EndReason::Aborted => "It counts for nothing".into(),
        EndReason::Complete => match table.viewer {
            Viewer::Seat(seat) if table.place(seat).is_some() => {
                format!("You came {}", placing(&table.game, seat))
            }
            _ => {
                let scores =
                    ranked(&table.game).map(|seat| table.game.scores()[seat.index()].to_string());
                format!("Score {}", scores.collect::<Vec<_>>().join("–"))
            }
        },
    }
}

/// The winner first.
fn ranked(game: &Game) -> impl Iterator<Item = Seat> {
    (1..=game.seats().count()).flat_map(move |place| {
        game.seats()
            .iter()
            .filter(move |&seat| game.place(seat) == place)
    })
}

pub fn ordinal(place: u32) -> String {
    let ending = match (place % 10, place / 10 % 10) {
        (_, 1) | (0 | 4.., _) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
    };
    format!("{place}{ending}")
}

/// Such as "joint 2nd of 4".
pub fn placing(game: &Game, seat: Seat) -> String {
    let is_shared = game
        .seats()
        .iter()
        .any(|other| other != seat && game.place(other) == game.place(seat));
    format!(
        "{}{} of {}",
        if is_shared { "joint " } else { "" },
        ordinal(game.place(seat) as u32),
        game.seats().count()
    )
}

pub fn places(table: &Table) -> String {
    let places = ranked(&table.game).map(|seat| {
        format!(
            "{} {}",
            ordinal(table.game.place(seat) as u32),
            name(table, seat)
        )
    });
    places.collect::<Vec<_>>().join(", ") + "."
}

pub fn opener(table: &Table) -> String {
    format!(
        "Round {} · {}",
        table.round,
        does(table, table.game.first(), "open", "opens")
    )
}

pub fn gives_away(table: &Table, boxes: u8) -> String {
    let (gift, seats) = (
        format!("Gives away {}", counted(boxes, "box", "boxes")),
        table.game.seats(),
    );
    match table.turn().filter(|_| seats.is_group()) {
        Some(mover) => format!("{gift} to {}", name(table, seats.after(mover))),
        None => gift,
    }
}

pub fn step_up(grid: Grid) -> String {
    format!("Try {}", size(grid))
}

pub fn tally(Tally { mode, wins, ties }: Tally) -> String {
    let mut parts = Vec::new();
    if let Some(person) = mode.lone_person() {
        let won = wins[person.index()];
        parts.extend([
            counted(won, "win", "wins"),
            counted(wins.iter().sum::<u32>() - won, "loss", "losses"),
        ]);
    } else {
        // Four names would not fit on a phone's one line.
        let shown = COLOURS
            .iter()
            .zip(wins)
            .filter(|&(_, won)| won > 0 || !mode.seats().is_group());
        parts.extend(shown.map(|(name, won)| format!("{name} {won}")));
    }
    if parts.is_empty() {
        parts.push("0 wins".into());
    }
    parts.push(counted(ties, "tie", "ties"));
    parts.join(" · ")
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
    let cell = grid
        .cells_beside(line)
        .last()
        .expect("every line borders a box");
    let side = grid
        .sides(cell)
        .iter()
        .position(|&side| side == line)
        .unwrap_or(0);
    format!(
        "{} of {}",
        ["top", "bottom", "left", "right"][side],
        place(grid, cell)
    )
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
    format!(
        "Box at {}: {}",
        place(table.game.grid(), cell),
        name(table, owner)
    )
}

pub fn drew(table: &Table, ply: &Ply) -> String {
    let line =
        does(table, ply.seat, "drew", "drew") + " the " + &line_name(table.game.grid(), ply.line);
    match ply.closed().count() as u8 {
        0 => format!("{line}."),
        boxes => format!("{line} and closed {}.", counted(boxes, "box", "boxes")),
    }
}

pub fn score(table: &Table) -> String {
    let scores = table.game.seats().iter().map(|seat| {
        format!(
            "{} {}",
            name(table, seat),
            table.game.scores()[seat.index()]
        )
    });
    scores.collect::<Vec<_>>().join(", ") + "."
}

fn name(table: &Table, seat: Seat) -> String {
    if table.is_me(seat) {
        "You".into()
    } else {
        super::isolated(&table.player(seat).name)
    }
}

/// A name in the middle of a sentence.
fn object(table: &Table, seat: Seat) -> String {
    if table.is_me(seat) {
        "you".into()
    } else {
        name(table, seat)
    }
}

pub(super) fn names(table: &Table, seats: &[Seat]) -> String {
    let name = |&seat: &Seat| (!table.is_me(seat)).then(|| table.player(seat).name.as_str());
    list(&Vec::from_iter(seats.iter().map(name)))
}

/// Such as "you, Ann and Bob". The reader, who is given as none, comes first, since the end may be
/// cut off.
pub(super) fn list(names: &[Option<&str>]) -> String {
    let reader = names.contains(&None).then(|| "you".to_owned());
    let names: Vec<_> = reader
        .into_iter()
        .chain(names.iter().flatten().map(|name| super::isolated(name)))
        .collect();
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

pub(super) fn does(table: &Table, seat: Seat, you: &str, other: &str) -> String {
    format!(
        "{} {}",
        name(table, seat),
        if table.is_me(seat) { you } else { other }
    )
}
