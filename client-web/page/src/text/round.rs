//! What is said during a round, on screen and aloud.

use dots_protocol::EndReason;
use dots_rules::{Board, Cell, Game, Grid, Line, Ply, Seat};
pub use dots_text::round::*;
use dots_text::{Person, Side, common, level, round, size};

use super::facts;
use crate::model::{Mode, Outcome, Table, Tally, Viewer};

/// The name of a seat's colour.
pub fn colour(seat: Seat) -> &'static str {
    [round::blue(), round::red(), round::green(), round::purple()][seat.index()]
}

/// The letter that marks a seat's boxes in the Classic preset.
pub fn classic_stamp(seat: Seat) -> Option<&'static str> {
    let stamps = [round::you_stamp(), round::ai_stamp()];
    stamps.get(seat.index()).copied()
}

/// A player's name in a game on this device.
pub fn local_name(mode: Mode, seat: Seat) -> &'static str {
    match mode {
        _ if mode.lone_person() == Some(seat) => round::you(),
        Mode::Classic => round::ai(),
        Mode::Computer(computer) => level(computer),
        Mode::TwoPlayers | Mode::Group(_) => colour(seat),
    }
}

/// What stands under that name. A group's computers go by their colours, so it is their level.
pub fn local_tag(mode: Mode, seat: Seat) -> &'static str {
    match mode.computer_in(seat) {
        Some(computer) if mode.seats().is_group() => level(computer),
        _ => "",
    }
}

/// Whose turn it is, or the result.
pub fn status(table: &Table) -> String {
    if let Some(pause) = &table.pause {
        return pause.clone();
    }
    match (table.outcome, table.turn()) {
        (Some(outcome), _) => result(table, outcome),
        (None, Some(seat)) => whose_turn(table, seat),
        (None, None) => round::finishing().into(),
    }
}

fn whose_turn(table: &Table, seat: Seat) -> String {
    let player = table.player(seat);
    if player.stand_in {
        round::stand_in_turn(who(table, seat))
    } else if player.computer.is_none() {
        round::turn(who(table, seat))
    } else if table.classic {
        round::ai_thinking().into()
    } else {
        round::thinking(&player.name)
    }
}

fn result(table: &Table, outcome: Outcome) -> String {
    match outcome.winner {
        _ if outcome.reason == EndReason::Aborted => round::was_aborted().into(),
        Some(seat) if table.player(seat).stand_in => round::stand_in_wins(who(table, seat)),
        Some(seat) => round::wins(who(table, seat)),
        None => tie(table),
    }
}

fn tie(table: &Table) -> String {
    let seats = table.game.seats().iter();
    let leaders: Vec<_> = seats.filter(|&seat| table.place(seat) == Some(1)).collect();
    if (1..table.players.len()).contains(&leaders.len()) {
        round::leaders_tied(&names(table, &leaders))
    } else {
        round::all_tied().into()
    }
}

/// The line under the status: how the round ended, or what the last line shown earned.
pub fn remark(table: &Table, shown: usize) -> String {
    if let Some(outcome) = table.outcome {
        return ending(table, outcome);
    }
    let last = table.game.plies().iter().take(shown).next_back();
    let game_goes_on = last.filter(|ply| ply.next.is_some());
    match game_goes_on.map_or(0, |ply| ply.closed().count()) {
        0 => String::new(),
        1 => round::closed_one().into(),
        _ => round::closed_two().into(),
    }
}

fn ending(table: &Table, outcome: Outcome) -> String {
    let game = &table.game;
    let loser = outcome.winner.map(|winner| game.seats().after(winner));
    let loser = who(table, loser.unwrap_or(Seat::FIRST));
    match (outcome.reason, table.viewer) {
        (EndReason::Resigned, _) => round::resigned(loser),
        (EndReason::Timeout, _) => round::out_of_time(loser),
        (EndReason::Abandoned, _) => round::abandoned(loser),
        (EndReason::Aborted, _) => round::void().into(),
        (EndReason::Complete, Viewer::Seat(seat)) if table.place(seat).is_some() => {
            round::own_place(
                game.place(seat),
                shares_place(game, seat),
                game.seats().count(),
            )
        }
        (EndReason::Complete, _) => {
            let scores = ranked(game).map(|seat| game.scores()[seat.index()]);
            round::final_score(&dots_text::score(scores))
        }
    }
}

/// The seats, with the winner first.
fn ranked(game: &Game) -> impl Iterator<Item = Seat> {
    let seats = game.seats();
    let in_place = move |place| seats.iter().filter(move |&seat| game.place(seat) == place);
    (1..=seats.count()).flat_map(in_place)
}

pub(super) fn shares_place(game: &Game, seat: Seat) -> bool {
    let mut others = game.seats().iter().filter(|&other| other != seat);
    others.any(|other| game.place(other) == game.place(seat))
}

/// Which round this is, and who opens it.
pub fn opener(table: &Table) -> String {
    round::opens(table.round, who(table, table.game.first()))
}

/// A warning that the line about to be drawn gives away boxes.
pub fn gives_away(table: &Table, boxes: u8) -> String {
    let seats = table.game.seats();
    match table.turn().filter(|_| seats.is_group()) {
        Some(mover) => round::gift_to(boxes, who(table, seats.after(mover))),
        None => round::gift(boxes),
    }
}

/// The button that offers a larger board.
pub fn step_up(grid: Grid) -> String {
    round::try_size(&size(grid))
}

/// The rounds won, lost and tied in one kind of game.
pub fn tally(Tally { mode, wins, ties }: Tally) -> String {
    let all_wins: u32 = wins.iter().sum();
    let mut parts = Vec::new();
    if let Some(person) = mode.lone_person() {
        let won = wins[person.index()];
        parts.push(round::tally_wins(won));
        parts.push(round::tally_losses(all_wins - won));
    } else {
        for (seat, won) in mode.seats().iter().zip(wins) {
            // Four names would not fit on a phone's one line.
            if won > 0 || !mode.seats().is_group() {
                parts.push(round::tally_of(colour(seat), won));
            }
        }
    }
    if parts.is_empty() {
        parts.push(round::tally_wins(0));
    }
    parts.push(round::tally_ties(ties));
    facts(&Vec::from_iter(parts.iter().map(String::as_str)))
}

/// The line under the status once a round on this device is over.
pub fn result_and_tally(result: &str, tally: &str) -> String {
    facts(&[result, tally])
}

/// What a screen reader calls the board.
pub fn board(grid: Grid) -> String {
    round::board_size(grid.cols(), grid.rows())
}

/// What a sighted player reads from a line and its neighbours.
pub fn line_state(board: &Board, line: Line) -> &'static str {
    if board.is_drawn(line) {
        round::line_drawn()
    } else if board.closes_a_box(line) {
        round::line_closes()
    } else if board.is_safe(line) {
        round::line_safe()
    } else {
        round::line_third_side()
    }
}

/// What a screen reader calls a line.
pub fn line(grid: Grid, line: Line, state: &str) -> String {
    let (side, row, column) = line_place(grid, line);
    round::line_with_state(side, row, column, state)
}

/// What a screen reader calls a box.
pub fn owned_box(table: &Table, cell: Cell, owner: Seat) -> String {
    let (column, row) = table.game.grid().place(cell);
    round::box_with_owner(row + 1, column + 1, who(table, owner))
}

/// A move, to be read aloud.
pub fn drew(table: &Table, ply: &Ply) -> String {
    let (side, row, column) = line_place(table.game.grid(), ply.line);
    round::drew_line(
        who(table, ply.seat),
        side,
        row,
        column,
        ply.closed().count(),
    )
}

/// Everyone's score, to be read aloud.
pub fn score(table: &Table) -> String {
    let scores = table.game.seats().iter().zip(table.game.scores());
    read_out(&mut scores.map(|(seat, &boxes)| round::score_of(who(table, seat), boxes)))
}

/// Everyone's final place, to be read aloud.
pub fn places(table: &Table) -> String {
    let place = |seat| round::place_of(who(table, seat), table.game.place(seat));
    read_out(&mut ranked(&table.game).map(place))
}

fn read_out(items: &mut dyn Iterator<Item = String>) -> String {
    let joined = items.reduce(|earlier, next| common::two_items(&earlier, &next));
    common::sentence(&joined.unwrap_or_default())
}

/// A line as a side of a box, and that box's row and column, counted from 1.
pub(super) fn line_place(grid: Grid, line: Line) -> (Side, u8, u8) {
    let cell = grid.cells_beside(line).last();
    let cell = cell.expect("every line borders a box");
    let side = match grid.sides(cell) {
        [top, ..] if top == line => Side::Top,
        [_, bottom, ..] if bottom == line => Side::Bottom,
        [.., left, _] if left == line => Side::Left,
        _ => Side::Right,
    };
    let (column, row) = grid.place(cell);
    (side, row + 1, column + 1)
}

pub(super) fn who(table: &Table, seat: Seat) -> Person<'_> {
    if table.is_me(seat) {
        Person::Reader
    } else {
        Person::Named(&table.player(seat).name)
    }
}

pub(super) fn names(table: &Table, seats: &[Seat]) -> String {
    let name = |&seat: &Seat| (!table.is_me(seat)).then(|| table.player(seat).name.as_str());
    list(&Vec::from_iter(seats.iter().map(name)))
}

/// Such as "you, Ann and Bob". The reader, who is given as none, comes first, since the end may be
/// cut off.
pub(super) fn list(names: &[Option<&str>]) -> String {
    let mut in_order = Vec::new();
    for name in names {
        match *name {
            Some(name) => in_order.push(name),
            None => in_order.insert(0, round::you_in_list()),
        }
    }
    dots_text::list(&in_order)
}
