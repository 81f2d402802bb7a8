//! The help sheet.

use dots_rules::{Game, Grid, Record, Seat, Seats};
use sycamore::web::tags;

use crate::model::Table;
use crate::platform::prelude::*;
use crate::text::help::{self, Diagram, Part};
use crate::ui::board::Picture;
use crate::ui::widgets::{block, each};

/// The sheet's body.
pub fn view() -> View {
    each(help::sections().iter().map(|section| {
        tags::section().class("prose").children((
            tags::h3().children(section.heading),
            each(section.parts.iter().map(part)),
        ))
    }))
}

fn part(part: &Part) -> View {
    match *part {
        Part::Text(text) => tags::p().children(text).into(),
        Part::Point(lead, rest) => tags::p()
            .children((tags::strong().children(lead), " ", rest))
            .into(),
        Part::Diagrams(ref diagrams) => {
            block("diagrams", each(diagrams.iter().map(diagram))).into()
        }
    }
}

fn diagram(
    &Diagram {
        side,
        moves,
        next,
        caption,
    }: &Diagram,
) -> View {
    let grid = Grid::square(side);
    let game = Game::try_from(Record {
        grid,
        seats: Seats::TWO,
        first: Seat::FIRST,
        moves: moves.into(),
    })
    .expect("legal");
    let picture = Picture {
        shown: *create_signal(game.ply()),
        preview: *create_signal(next.and_then(|line| grid.line(line.into()).ok())),
        table: *create_signal(Table::still(game)),
    };
    let board = picture.draw(grid, None).attr("aria-hidden", "true");
    tags::figure()
        .children((board, tags::figcaption().children(caption)))
        .into()
}
