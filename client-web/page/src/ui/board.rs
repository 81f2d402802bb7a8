//! The board, for play, watching and diagrams alike. It only draws; `input` makes one playable.
//!
//! A tap must be cheap on 9x9. So each element follows a signal of its own, no state is inherited
//! through CSS, and no line or box has a transform.

use dots_rules::{Cell, Grid, Line, Seat};
use sycamore::web::tags::{self, SvgG, SvgPath, SvgRect, SvgSvg};

use super::widgets::{each, fan_out, keyed, live_attr};
use crate::model::Table;
use crate::platform::prelude::*;
use crate::text;

/// A box's side, in the picture's units.
pub const UNIT: i32 = 100;

const SEAT_CLASSES: [&str; 4] = ["seat-0", "seat-1", "seat-2", "seat-3"];
/// A ring, a diamond, a triangle and a cross, so that no owner is told by colour alone.
const STAMPS: [&str; 4] = [
    "m0-17a17 17 0 1 0 .01 0z",
    "m0-20 20 20-20 20-20-20z",
    "m0-18 19 33h-38z",
    "m-15-15 30 30m0-30-30 30",
];

/// What a board shows.
#[derive(Clone, Copy)]
pub struct Picture {
    pub table: ReadSignal<Table>,
    /// How many lines have been revealed. The rest are drawn, but wait for their beat.
    pub shown: ReadSignal<usize>,
    pub preview: ReadSignal<Option<Line>>,
}

#[derive(Clone, Copy, PartialEq)]
enum LineState {
    Open,
    Preview(Seat),
    Warning,
    Unrevealed,
    Unconfirmed,
    Drawn,
}

/// Whose a box is, and how that is drawn.
#[derive(Clone, Copy, PartialEq)]
pub struct Ownership {
    pub owner: Seat,
    revealed: bool,
    classic: bool,
}

/// What a page's main board adds to its elements. Only such a board has the `data-` hooks.
pub trait Decorator {
    fn line(&self, element: SvgG, _: Line) -> SvgG {
        element
    }

    fn cell(&self, element: SvgG, _: Cell, _: ReadSignal<Option<Ownership>>) -> SvgG {
        element
    }

    /// More for a line's spoken name.
    fn aloud(&self, _: Line) -> String {
        String::new()
    }
}

impl Decorator for () {}

/// The sheet's margin round the dots. It grows with the board, so that it looks alike on screen.
pub fn margin(grid: Grid) -> i32 {
    16 + 5 * i32::from(grid.cols().max(grid.rows()))
}

/// The class that gives an element a seat's colour.
pub fn seat_class(seat: Seat) -> &'static str {
    SEAT_CLASSES[seat.index()]
}

/// A seat's mark, centred on a point.
pub fn stamp(seat: Seat, classic: bool, (x, y): (i32, i32)) -> View {
    match text::classic_stamp(seat).filter(|_| classic) {
        Some(letter) => {
            let mark = tags::text().class("stamp-letter").attr("translate", "no");
            mark.x(x.to_string())
                .y((y + 18).to_string())
                .children(letter)
                .into()
        }
        None => tags::path()
            .class("stamp")
            .d(format!("M{x} {y}{}", STAMPS[seat.index()]))
            .into(),
    }
}

/// The mark on its seat's colour, to stand beside a name.
pub fn badge(seat: Seat, classic: bool) -> SvgSvg {
    tags::svg()
        .class("badge")
        .viewBox("-30 -30 60 60")
        .attr("aria-hidden", "true")
        .children(stamp(seat, classic, (0, 0)))
}

impl Picture {
    /// With every line revealed, and none previewed.
    pub fn still(table: ReadSignal<Table>) -> Self {
        Self {
            table,
            shown: *create_signal(usize::MAX),
            preview: *create_signal(None),
        }
    }

    /// How many boxes the previewed line would give away.
    pub fn gives_away(self) -> u8 {
        let (preview, board) = (
            self.preview.get(),
            self.table.with(|table| *table.game.board()),
        );
        preview
            .filter(|&line| !board.is_drawn(line))
            .map_or(0, |line| board.gives_away(line))
    }

    fn line_states(self) -> Vec<LineState> {
        let (shown, preview, warns) = (self.shown.get(), self.preview.get(), self.gives_away() > 0);
        let mut line_states = vec![LineState::Open; Grid::MAX_LINES];
        self.table.with(|table| {
            if let Some((line, seat)) = preview.zip(table.game.turn()) {
                line_states[line.index()] = if warns {
                    LineState::Warning
                } else {
                    LineState::Preview(seat)
                };
            }
            for (index, ply) in table.game.plies().iter().enumerate() {
                let certain = if index < table.confirmed {
                    LineState::Drawn
                } else {
                    LineState::Unconfirmed
                };
                line_states[ply.line.index()] = if index < shown {
                    certain
                } else {
                    LineState::Unrevealed
                };
            }
        });
        line_states
    }

    fn ownerships(self) -> Vec<Option<Ownership>> {
        let (shown, mut ownerships) = (self.shown.get(), vec![None; Grid::MAX_CELLS]);
        self.table.with(|table| {
            for (index, ply) in table.game.plies().iter().enumerate() {
                let ownership = Ownership {
                    owner: ply.seat,
                    revealed: index < shown,
                    classic: table.classic,
                };
                for cell in ply.closed() {
                    ownerships[cell.index()] = Some(ownership);
                }
            }
        });
        ownerships
    }

    /// Draws the board. A page's main board has a decorator.
    pub fn draw(self, grid: Grid, decorator: Option<&dyn Decorator>) -> SvgSvg {
        let line_states = fan_out(grid.line_count(), move || self.line_states());
        let ownerships = fan_out(grid.cell_count(), move || self.ownerships());
        let (margin, cols, rows) = (margin(grid), i32::from(grid.cols()), i32::from(grid.rows()));
        let (width, height) = (cols * UNIT + 2 * margin, rows * UNIT + 2 * margin);
        let dots = (0..=rows)
            .flat_map(|row| (0..=cols).map(move |col| format!("M{} {}h0", col * UNIT, row * UNIT)));
        tags::svg()
            .class(if cols.max(rows) > 5 {
                "board dense"
            } else {
                "board"
            })
            .viewBox(format!("-{margin} -{margin} {width} {height}"))
            .children((
                rectangle(
                    (cols * UNIT / 2, rows * UNIT / 2),
                    (width, height),
                    margin * 3 / 4,
                )
                .class("paper"),
                each(
                    grid.cells()
                        .zip(ownerships)
                        .map(|(cell, ownership)| draw_cell(grid, cell, ownership, decorator)),
                ),
                each(SEAT_CLASSES.iter().enumerate().map(|(seat, colour)| {
                    self.highlight(Some(seat), UNIT / 2 - 8)
                        .class(format!("halo {colour}"))
                })),
                each(
                    grid.lines()
                        .zip(line_states)
                        .map(|(line, line_state)| draw_line(grid, line, line_state, decorator)),
                ),
                self.highlight(None, UNIT / 4).class("core"),
                tags::path().class("dots").d(dots.collect::<String>()),
                keyed(
                    move || (self.preview.get(), self.gives_away()),
                    move |(line, boxes)| warning(grid, line, boxes),
                ),
            ))
    }

    /// A stroke along each of the latest lines, or those of one seat, this far to either side of
    /// its middle.
    fn highlight(self, seat: Option<usize>, reach: i32) -> SvgPath {
        let outline = move |table: &Table, shown: usize| {
            let latest = table.highlighted();
            let revealed = latest
                .iter()
                .take(shown.saturating_sub(table.game.ply() - latest.len()));
            let own = revealed.filter(|ply| seat.is_none_or(|seat| ply.seat.index() == seat));
            own.map(|ply| stroke(table.game.grid(), ply.line, reach))
                .collect::<String>()
        };
        tags::path().d(live_attr(move || {
            let shown = self.shown.get();
            Some(self.table.with(|table| outline(table, shown)))
        }))
    }
}

fn draw_cell(
    grid: Grid,
    cell: Cell,
    ownership: ReadSignal<Option<Ownership>>,
    decorator: Option<&dyn Decorator>,
) -> SvgG {
    let (x, y) = centre(grid, cell);
    let filling = keyed(
        move || ownership.get().filter(|ownership| ownership.revealed),
        move |ownership| {
            let Some(Ownership { owner, classic, .. }) = ownership else {
                return View::new();
            };
            let filled = tags::g().class(format!("claimed {}", seat_class(owner)));
            filled
                .children((
                    rectangle((x, y), (84, 84), 11),
                    stamp(owner, classic, (x, y)),
                ))
                .into()
        },
    );
    let element = tags::g()
        .class("box")
        .children((rectangle((x, y), (84, 84), 0), filling));
    let Some(decorator) = decorator else {
        return element;
    };
    let owner = live_attr(move || {
        ownership
            .get()
            .map(|ownership| ownership.owner.index().to_string())
    });
    decorator.cell(
        element
            .attr("data-box", cell.index().to_string())
            .attr("data-owner", owner),
        cell,
        ownership,
    )
}

fn draw_line(
    grid: Grid,
    line: Line,
    line_state: ReadSignal<LineState>,
    decorator: Option<&dyn Decorator>,
) -> SvgG {
    let look = move || match line_state.get() {
        LineState::Open | LineState::Unrevealed => "line".into(),
        LineState::Preview(seat) => format!("line preview {}", seat_class(seat)),
        LineState::Warning => "line preview gives-away".into(),
        LineState::Unconfirmed => "line drawn unconfirmed".into(),
        LineState::Drawn => "line drawn".into(),
    };
    let target = rectangle(
        middle(grid, line),
        if grid.span(line).horizontal {
            (72, 32)
        } else {
            (32, 72)
        },
        16,
    );
    let element = tags::g()
        .class(live_attr(move || Some(look())))
        .children((target, tags::path().d(stroke(grid, line, UNIT / 2))));
    let Some(decorator) = decorator else {
        return element;
    };
    // This follows the game at once, whatever is still being revealed.
    let state = move || match line_state.get() {
        LineState::Open => "open",
        LineState::Preview(_) | LineState::Warning => "preview",
        LineState::Unrevealed | LineState::Unconfirmed | LineState::Drawn => "drawn",
    };
    decorator.line(
        element
            .attr("data-line", line.to_string())
            .attr("data-state", live_attr(move || Some(state()))),
        line,
    )
}

/// The centre of a box, in the picture's units.
pub fn centre(grid: Grid, cell: Cell) -> (i32, i32) {
    let (col, row) = grid.place(cell);
    (
        i32::from(col) * UNIT + UNIT / 2,
        i32::from(row) * UNIT + UNIT / 2,
    )
}

/// The middle of a line, in the picture's units.
pub fn middle(grid: Grid, line: Line) -> (i32, i32) {
    let span = grid.span(line);
    let (x, y) = (i32::from(span.col) * UNIT, i32::from(span.row) * UNIT);
    if span.horizontal {
        (x + UNIT / 2, y)
    } else {
        (x, y + UNIT / 2)
    }
}

/// A path along a line, this far to either side of its middle.
pub fn stroke(grid: Grid, line: Line, reach: i32) -> String {
    let ((x, y), length) = (middle(grid, line), 2 * reach);
    if grid.span(line).horizontal {
        format!("M{} {y}h{length}", x - reach)
    } else {
        format!("M{x} {}v{length}", y - reach)
    }
}

/// A rectangle around a centre, with rounded corners.
pub fn rectangle((x, y): (i32, i32), (width, height): (i32, i32), corner: i32) -> SvgRect {
    let measures = [
        ("x", x - width / 2),
        ("y", y - height / 2),
        ("width", width),
        ("height", height),
        ("rx", corner),
    ];
    let mut rectangle = tags::rect();
    for (name, value) in measures {
        rectangle = rectangle.attr(name, value.to_string());
    }
    rectangle
}

/// A badge on the previewed line, with the number of boxes that it gives away.
fn warning(grid: Grid, line: Option<Line>, boxes: u8) -> View {
    let Some(line) = line.filter(|_| boxes > 0) else {
        return View::new();
    };
    let badge = tags::g().children((
        tags::circle().r("16"),
        tags::text().y("7").children(boxes.to_string()),
    ));
    let (x, y) = middle(grid, line);
    tags::g()
        .transform(format!("translate({x} {y})"))
        .children(badge)
        .class("warning")
        .attr("aria-hidden", "true")
        .into()
}
