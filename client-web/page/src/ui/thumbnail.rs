//! A small board with its players' names.

use dots_rules::Seat;
use sycamore::web::tags;

use super::board::{Picture, badge, seat_class};
use super::widgets::{block, each, inline, keyed, live, proper_name};
use crate::model::Table;
use crate::platform::prelude::*;

/// The board alone.
pub fn board(table: ReadSignal<Table>) -> View {
    let picture = Picture::still(table);
    keyed(
        move || table.with(|table| table.game.grid()),
        move |grid| picture.draw(grid, None).attr("aria-hidden", "true").into(),
    )
}

/// A line for each player, with their score.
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
