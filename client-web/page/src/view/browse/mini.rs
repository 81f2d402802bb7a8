//! A small board with its players' names.

use dots_protocol::PlayerView;
use dots_rules::{Game, Record, Seat};
use sycamore::prelude::*;
use sycamore::web::{GlobalProps, tags};

use crate::model::{Player, Table};
use crate::view::board::{Picture, badge, seat_class};
use crate::view::widgets::{block, each, inline, keyed, live, proper_name};

/// A record as a table with nobody playing. One that breaks the rules shows as an empty board.
pub fn table<'a>(
    record: &Record,
    players: impl Iterator<Item = Option<&'a PlayerView>>,
    own: Option<Seat>,
) -> Table {
    let game = Game::try_from(record.clone())
        .unwrap_or_else(|_| Game::new(record.grid, record.seats, Seat::FIRST));
    let mut table = Table::still(game);
    for ((seat, shown), player) in record.seats.iter().zip(&mut table.players).zip(players) {
        *shown = Player::of(player, own == Some(seat));
    }
    table
}

pub fn board(table: ReadSignal<Table>) -> View {
    let picture = Picture::still(table);
    keyed(
        move || table.with(|table| table.game.grid()),
        move |grid| picture.draw(grid, None).attr("aria-hidden", "true").into(),
    )
}

pub fn scores(table: ReadSignal<Table>) -> View {
    let row = move |seat: Seat| {
        // A row outlives its seat by a moment when the table changes to a smaller one.
        let read = move |read: fn(&Table, Seat) -> String| {
            live(move || {
                table.with(|table| {
                    if seat.index() < table.players.len() {
                        read(table, seat)
                    } else {
                        String::new()
                    }
                })
            })
        };
        tags::span()
            .class(format!("entry {}", seat_class(seat)))
            .children((
                badge(seat, false),
                proper_name(read(|table, seat| table.player(seat).name.clone())).class("name"),
                inline("hint", read(|table, seat| table.player(seat).tag.clone())),
                inline(
                    "score",
                    read(|table, seat| table.game.scores()[seat.index()].to_string()),
                ),
            ))
    };
    block(
        "entries",
        keyed(
            move || table.with(|table| table.game.seats()),
            move |seats| each(seats.iter().map(row)),
        ),
    )
    .into()
}
