//! Marks on a board: chains and loops tinted, a line's value, a mistake and the better line.

use dots_ai::study::Verdict;
use dots_rules::{Board, Cell, Chain, Grid, Line, Seat};
use sycamore::web::tags::{self, SvgG};

use crate::platform::prelude::*;
use crate::text::study;
use crate::ui::board::{Decorator, Ownership, UNIT, centre, middle, rectangle, stroke};
use crate::ui::widgets::{fan_out, keyed};

const STAR: &str = "m0-12 3.5 8 8.5.8-6.4 5.7 1.9 8.4L0 6.5l-7.5 4.4 1.9-8.4L-12-3.2l8.5-.8z";
const CROSS: &str = "m-6-6 12 12m0-12-12 12";

/// A mark on a line.
#[derive(Clone, Copy, PartialEq)]
pub enum Note {
    Better,
    Mistake,
    Value {
        verdict: Verdict,
        mover: Seat,
        is_best: bool,
    },
}

/// All the marks of one board.
pub struct Notes {
    grid: Grid,
    lines: Vec<ReadSignal<Option<Note>>>,
    chains: Vec<ReadSignal<Option<Chain>>>,
}

impl Notes {
    /// `tinted` gives the board whose chains are to be shown, if any are.
    pub fn new(
        grid: Grid,
        notes: impl Fn() -> Vec<(Line, Note)> + 'static,
        tinted: impl Fn() -> Option<Board> + 'static,
    ) -> Self {
        let lines = fan_out(grid.line_count(), move || {
            let mut by_line = vec![None; Grid::MAX_LINES];
            for (line, note) in notes() {
                by_line[line.index()] = Some(note);
            }
            by_line
        });
        let chains = fan_out(grid.cell_count(), move || {
            let board = tinted();
            grid.cells().map(|cell| board?.chain_at(cell)).collect()
        });
        Self {
            grid,
            lines,
            chains,
        }
    }
}

impl Decorator for Notes {
    fn line(&self, element: SvgG, line: Line) -> SvgG {
        let (grid, note) = (self.grid, self.lines[line.index()]);
        let mark = keyed(
            move || note.get(),
            move |note| note.map(|note| draw_note(grid, line, note)).into(),
        );
        element.children(mark)
    }

    fn aloud(&self, line: Line) -> String {
        match self.lines[line.index()].get() {
            Some(Note::Value { verdict, mover, .. }) => study::margin_aloud(verdict, mover),
            _ => String::new(),
        }
    }

    fn cell(&self, element: SvgG, cell: Cell, _: ReadSignal<Option<Ownership>>) -> SvgG {
        let (place, chain) = (centre(self.grid, cell), self.chains[cell.index()]);
        element.children(keyed(
            move || chain.get(),
            move |chain| chain.map(|chain| draw_tint(place, chain)).into(),
        ))
    }
}

fn draw_note(grid: Grid, line: Line, note: Note) -> View {
    let sign = |outline| {
        (
            View::from(tags::path().d(stroke(grid, line, UNIT / 2 - 12))),
            tags::path().d(outline).into(),
        )
    };
    let (class, (underline, content)): (_, (View, View)) = match note {
        Note::Better => ("note better", sign(STAR)),
        Note::Mistake => ("note mistake", sign(CROSS)),
        Note::Value {
            verdict,
            mover,
            is_best,
        } => {
            let class = match (is_best, verdict.winner() == Some(mover)) {
                _ if !verdict.proven => "note value estimate",
                (true, true) => "note value best wins",
                (true, false) => "note value best",
                (false, true) => "note value wins",
                (false, false) => "note value",
            };
            (
                class,
                (
                    View::new(),
                    tags::text()
                        .y("7")
                        .children(study::margin(verdict, mover))
                        .into(),
                ),
            )
        }
    };
    let (x, y) = middle(grid, line);
    let disc = tags::g()
        .class("disc")
        .children((tags::circle().r("21"), content));
    let placed = tags::g()
        .transform(format!("translate({x} {y})"))
        .children(disc);
    tags::g()
        .class(class)
        .attr("aria-hidden", "true")
        .children((underline, placed))
        .into()
}

/// A loop's boxes are round, so that it is not told by colour alone.
fn draw_tint((x, y): (i32, i32), Chain { boxes, is_loop }: Chain) -> View {
    let (class, corner) = match boxes {
        _ if is_loop => ("tint loop", 40),
        Chain::LONG.. => ("tint long", 11),
        _ => ("tint", 11),
    };
    let size = tags::text()
        .x(x.to_string())
        .y((y + 9).to_string())
        .children(boxes.to_string());
    tags::g()
        .class(class)
        .attr("aria-hidden", "true")
        .children((rectangle((x, y), (80, 80), corner), size))
        .into()
}
