//! The board, for play, watching and diagrams alike. It only draws; `input` makes one playable.

use dots_rules::{Cell, Grid, Line, Seat};
use sycamore::prelude::*;
use sycamore::web::GlobalProps;
use sycamore::web::tags::{self, SvgG, SvgSvg};

use super::widgets::{classes, each, keyed, live_attr};
use crate::model::Table;
use crate::text;

/// A box's side, in the picture's units.
pub const UNIT: u32 = 100;

const SEAT_CLASSES: [&str; 4] = ["seat-0", "seat-1", "seat-2", "seat-3"];
/// A ring, a diamond, a triangle and a cross, so that no owner is told by colour alone.
const STAMPS: [&str; 4] =
    ["M0-17a17 17 0 1 0 .01 0z", "M0-20L20 0 0 20-20 0z", "M0-18L19 15H-19z", "M-15-15L15 15M15-15L-15 15"];

#[derive(Clone, Copy)]
pub struct Picture {
    pub table: ReadSignal<Table>,
    /// How many lines have been revealed. The rest are drawn, but wait for their beat.
    pub shown: ReadSignal<usize>,
    pub preview: ReadSignal<Option<Line>>,
}

/// Lets the caller add to the elements of lines and boxes.
pub trait Decorate {
    fn line(&self, element: SvgG, _: Line) -> SvgG {
        element
    }

    fn cell(&self, element: SvgG, _: Cell) -> SvgG {
        element
    }
}

impl Decorate for () {}

/// The hooks of a page's main board. They follow the game at once, whatever is still being revealed.
impl Decorate for Picture {
    fn line(&self, element: SvgG, line: Line) -> SvgG {
        let Self { table, preview, .. } = *self;
        let state = move || match table.with(|table| table.game.board().is_drawn(line)) {
            true => "drawn",
            false if preview.get() == Some(line) => "preview",
            false => "open",
        };
        element.attr("data-line", line.to_string()).attr("data-state", live_attr(move || Some(state())))
    }

    fn cell(&self, element: SvgG, cell: Cell) -> SvgG {
        let picture = *self;
        let owner = move || picture.claim(cell).map(|(_, seat)| seat.index().to_string());
        element.attr("data-box", cell.index().to_string()).attr("data-owner", live_attr(owner))
    }
}

/// The sheet's margin round the dots. It grows with the board, so that it looks alike on screen.
pub fn margin(grid: Grid) -> u32 {
    16 + 5 * u32::from(grid.cols().max(grid.rows()))
}

pub fn seat_class(seat: Seat) -> &'static str {
    SEAT_CLASSES[seat.index()]
}

/// A seat's mark, centred on the origin.
pub fn stamp(seat: Seat, classic: bool) -> View {
    match text::CLASSIC_STAMPS.get(seat.index()).filter(|_| classic) {
        Some(&letter) => tags::text().class("stamp-letter").y("18").children(letter).into(),
        None => tags::path().class("stamp").d(STAMPS[seat.index()]).into(),
    }
}

impl Picture {
    /// The ply that closed this box, and who drew it.
    pub fn claim(self, cell: Cell) -> Option<(usize, Seat)> {
        self.table.with(|table| {
            let plies = table.game.plies();
            let ply = plies.iter().rposition(|ply| ply.closed().any(|closed| closed == cell))?;
            Some((ply, plies[ply].seat))
        })
    }

    /// How many boxes the previewed line would give away.
    pub fn gives_away(self) -> u8 {
        let preview = self.preview.get();
        let open = |table: &Table| preview.filter(|&line| !table.game.board().is_drawn(line));
        self.table.with(|table| open(table).map_or(0, |line| table.game.board().gives_away(line)))
    }

    pub fn draw(self, grid: Grid, decorate: &dyn Decorate) -> SvgSvg {
        let margin = margin(grid);
        let [width, height] =
            [grid.cols(), grid.rows()].map(|boxes| (u32::from(boxes) * UNIT + 2 * margin).to_string());
        let corner = format!("-{margin}");
        let dots = (0..=u32::from(grid.rows()))
            .flat_map(|row| (0..=u32::from(grid.cols())).map(move |col| format!("M{} {}h0", col * UNIT, row * UNIT)));
        let dense = grid.cols().max(grid.rows()) > 5;
        tags::svg()
            .class(classes(move || [("board", true), ("dense", dense), ("gives-away", self.gives_away() > 0)]))
            .viewBox(format!("{corner} {corner} {width} {height}"))
            .children((
                tags::rect()
                    .class("paper")
                    .x(corner.clone())
                    .y(corner)
                    .width(width)
                    .height(height)
                    .rx((margin * 3 / 4).to_string()),
                each(grid.cells().map(|cell| decorate.cell(self.draw_cell(grid, cell), cell))),
                self.highlight("halo", UNIT / 2 - 8),
                each(grid.lines().map(|line| decorate.line(self.draw_line(grid, line), line))),
                self.highlight("core", UNIT / 4),
                tags::path().class("dots").d(dots.collect::<String>()),
                keyed(move || (self.preview.get(), self.gives_away()), move |(line, boxes)| warning(grid, line, boxes)),
            ))
    }

    fn draw_cell(self, grid: Grid, cell: Cell) -> SvgG {
        let (col, row) = grid.place(cell);
        let owner = move || {
            let (_, seat) = self.claim(cell).filter(|&(ply, _)| ply < self.shown.get())?;
            Some((seat, self.table.with(|table| table.classic)))
        };
        let square = || tags::rect().x("-42").y("-42").width("84").height("84").rx("11");
        let claimed = keyed(owner, move |owner| {
            let claimed = |(seat, classic)| {
                tags::g().class(format!("claimed {}", seat_class(seat))).children((square(), stamp(seat, classic)))
            };
            owner.map(|owner| View::from(claimed(owner))).into()
        });
        let (x, y) = (u32::from(col) * UNIT + UNIT / 2, u32::from(row) * UNIT + UNIT / 2);
        tags::g().class("box").transform(format!("translate({x} {y})")).children((square(), claimed))
    }

    fn draw_line(self, grid: Grid, line: Line) -> SvgG {
        let ply = create_selector(move || {
            self.table.with(|table| table.game.plies().iter().position(|ply| ply.line == line))
        });
        let (x, y) = middle(grid, line);
        let turn = if grid.span(line).horizontal { "" } else { " rotate(90)" };
        let look = move || match ply.get() {
            Some(ply) if ply >= self.shown.get() => "line",
            Some(ply) if ply >= self.table.with(|table| table.confirmed) => "line drawn unconfirmed",
            Some(_) => "line drawn",
            None if self.preview.get() == Some(line) => "line preview",
            None => "line",
        };
        tags::g()
            .class(live_attr(move || Some(look())))
            .transform(format!("translate({x} {y}){turn}"))
            .children((tags::rect().x("-36").y("-16").width("72").height("32").rx("16"), tags::path().d("M-50 0H50")))
    }

    /// A stroke along each of the opponent's latest lines, this far to either side of its middle.
    fn highlight(self, class: &'static str, reach: u32) -> View {
        let outline = move |table: &Table, shown: usize| {
            let (grid, latest) = (table.game.grid(), table.highlighted());
            let revealed = shown.saturating_sub(table.game.ply() - latest.len());
            let stroke = |line| match (middle(grid, line), grid.span(line).horizontal) {
                ((x, y), true) => format!("M{} {y}h{}", x - reach, 2 * reach),
                ((x, y), false) => format!("M{x} {}v{}", y - reach, 2 * reach),
            };
            latest.iter().take(revealed).map(|ply| stroke(ply.line)).collect::<String>()
        };
        let colour =
            move || self.table.with(|table| table.highlighted().first().map_or("", |ply| seat_class(ply.seat)));
        let path = tags::path().class(classes(move || [(class, true), (colour(), true)]));
        path.d(live_attr(move || Some(self.shown.get()).map(|shown| self.table.with(|table| outline(table, shown)))))
            .into()
    }
}

fn middle(grid: Grid, line: Line) -> (u32, u32) {
    let span = grid.span(line);
    let (x, y) = (u32::from(span.col) * UNIT, u32::from(span.row) * UNIT);
    if span.horizontal { (x + UNIT / 2, y) } else { (x, y + UNIT / 2) }
}

/// A badge on the previewed line, with the number of boxes that it gives away.
fn warning(grid: Grid, line: Option<Line>, boxes: u8) -> View {
    let Some((x, y)) = line.filter(|_| boxes > 0).map(|line| middle(grid, line)) else { return View::new() };
    let badge = tags::g().children((tags::circle().r("16"), tags::text().y("7").children(boxes.to_string())));
    tags::g()
        .class("warning")
        .attr("aria-hidden", "true")
        .transform(format!("translate({x} {y})"))
        .children(badge)
        .into()
}
