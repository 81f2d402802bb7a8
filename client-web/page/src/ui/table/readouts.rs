//! The score cards and the counters.

use std::rc::Rc;

use dots_rules::{Board, Seat};
use sycamore::web::tags;

use crate::model::Table;
use crate::model::Viewer;
use crate::platform::prelude::*;
use crate::text;
use crate::ui::board::{Picture, badge, seat_class};
use crate::ui::widgets::{block, classes, each, inline, keyed, live, proper_name, verbatim, when};

/// At this many safe lines or fewer, the counter warns.
const FEW_SAFE_LINES: usize = 3;

/// A card for each seat. `on_card` adds the screen's own part.
pub fn scores(picture: Picture, on_card: Rc<dyn Fn(Seat) -> View>) -> View {
    let layout = move || {
        picture
            .table
            .with(|table| (table.game.seats(), table.classic))
    };
    let cards = keyed(layout, move |(seats, classic)| {
        each(
            seats
                .iter()
                .map(|seat| card(picture, seat, classic, on_card(seat))),
        )
    });
    let is_group = move || picture.table.with(|table| table.game.seats().is_group());
    tags::section()
        .class(classes(move || [("scores", true), ("group", is_group())]))
        .attr("aria-label", text::scores())
        .children(cards)
        .into()
}

fn card(Picture { table, shown, .. }: Picture, seat: Seat, classic: bool, more: View) -> View {
    let player = create_selector(move || {
        table.with(|table| table.players.get(seat.index()).cloned().unwrap_or_default())
    });
    let to_move = move || table.with(Table::turn) == Some(seat);
    let place = move || table.with(|table| table.place(seat));
    let won = move || {
        place() == Some(1)
            || table.with(|table| {
                table
                    .outcome
                    .is_some_and(|outcome| outcome.winner == Some(seat))
            })
    };
    let offline = move || player.with(|player| player.offline);
    // Counts up as the boxes appear.
    let score = move |table: &Table| {
        let own = table
            .game
            .plies()
            .iter()
            .take(shown.get())
            .filter(|ply| ply.seat == seat);
        own.map(|ply| ply.closed().count())
            .sum::<usize>()
            .to_string()
    };
    let tag = move || {
        if offline() {
            text::offline_tag().into()
        } else {
            player.with(|player| player.tag.clone())
        }
    };
    tags::div()
        .class(classes(move || {
            [
                ("card", true),
                (seat_class(seat), true),
                ("lit", to_move() || won()),
                ("offline", offline()),
                ("free", player.with(|player| player.free)),
            ]
        }))
        .children((
            badge(seat, classic),
            block(
                "who",
                (
                    proper_name(live(move || player.with(|player| player.name.clone())))
                        .class("name"),
                    inline(
                        "tag",
                        (
                            inline(
                                "place",
                                live(move || {
                                    place()
                                        .map(|place| text::ordinal(place as u32))
                                        .unwrap_or_default()
                                }),
                            ),
                            live(tag),
                        ),
                    ),
                ),
            ),
            verbatim("score", live(move || table.with(score))),
            more,
            when(to_move, || inline("unseen", text::to_move())),
        ))
        .into()
}

/// The rule in brief, the safe lines left and the longest chain.
pub fn counters(table: ReadSignal<Table>) -> View {
    let board = create_selector(move || table.with(|table| *table.game.board()));
    let ready = move || board.with(Board::offers_a_box);
    let safe = create_selector(move || {
        if ready() {
            0
        } else {
            board.with(|board| board.safe_lines().count())
        }
    });
    let safe_lines = tags::p()
        .class(classes(move || {
            [
                ("counter safe", true),
                ("low", safe.get() <= FEW_SAFE_LINES),
            ]
        }))
        .children((
            inline("label", text::safe_lines()),
            " ",
            tags::b().children(live(move || safe.get().to_string())),
            when(ready, || inline("ready", text::box_ready())),
        ));
    let chain = tags::b().children(live(move || board.with(Board::longest_chain).to_string()));
    let chain = tags::p().class("counter chain").children((
        inline("label", text::longest_chain()),
        " ",
        chain,
    ));
    // It keeps its row, so that the board does not move when the round ends.
    let is_playing =
        move || table.with(|table| table.viewer != Viewer::Watcher && table.outcome.is_none());
    let rule = tags::p()
        .class(classes(move || {
            [("rule", true), ("invisible", !is_playing())]
        }))
        .children(text::rule());
    block("guide", (rule, safe_lines, chain)).into()
}
