//! The shape of a board, and the numbering of its lines and boxes.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::IllegalMove;

/// A board's size, in boxes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Size")]
pub struct Grid {
    cols: u8,
    rows: u8,
}

/// A line of one [`Grid`]: horizontals row by row, then verticals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Line(u8);

/// A box of one [`Grid`], counted row by row from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell(u8);

/// Where a line lies: its top or left dot, and its direction from there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub col: u8,
    pub row: u8,
    pub horizontal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a board is COLSxROWS in boxes, each from 1 to {}", Grid::MAX_SIDE)]
pub struct BadGrid;

impl Grid {
    pub const MAX_SIDE: u8 = 9;
    pub const MAX_CELLS: usize = 81;
    pub const MAX_LINES: usize = 180;

    pub fn new(cols: i64, rows: i64) -> Result<Self, BadGrid> {
        let side = |boxes| {
            u8::try_from(boxes)
                .ok()
                .filter(|side| (1..=Self::MAX_SIDE).contains(side))
                .ok_or(BadGrid)
        };
        Ok(Self {
            cols: side(cols)?,
            rows: side(rows)?,
        })
    }

    /// A square board, for constants. Panics if no board has that size.
    pub const fn square(side: u8) -> Self {
        assert!(side >= 1 && side <= Self::MAX_SIDE);
        Self {
            cols: side,
            rows: side,
        }
    }

    pub fn cols(self) -> u8 {
        self.cols
    }

    pub fn rows(self) -> u8 {
        self.rows
    }

    pub fn cell_count(self) -> u8 {
        self.cols * self.rows
    }

    pub fn line_count(self) -> u8 {
        self.horizontals() + (self.cols + 1) * self.rows
    }

    fn horizontals(self) -> u8 {
        (self.rows + 1) * self.cols
    }

    /// Checks a line number that came from outside.
    pub fn line(self, number: i64) -> Result<Line, IllegalMove> {
        let on_grid = u8::try_from(number)
            .ok()
            .filter(|&number| number < self.line_count());
        on_grid
            .map(Line)
            .ok_or(IllegalMove::OffGrid { number, grid: self })
    }

    pub fn lines(self) -> impl Iterator<Item = Line> + Clone {
        (0..self.line_count()).map(Line)
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.cell_count()).map(Cell)
    }

    pub fn span(self, line: Line) -> Span {
        match line.0.checked_sub(self.horizontals()) {
            None => Span {
                col: line.0 % self.cols,
                row: line.0 / self.cols,
                horizontal: true,
            },
            Some(nth) => Span {
                col: nth % (self.cols + 1),
                row: nth / (self.cols + 1),
                horizontal: false,
            },
        }
    }

    /// The line that lies there, if that is on the board.
    pub fn line_along(self, span: Span) -> Option<Line> {
        self.lines().find(|&line| self.span(line) == span)
    }

    /// A box's column and row.
    pub fn place(self, cell: Cell) -> (u8, u8) {
        (cell.0 % self.cols, cell.0 / self.cols)
    }

    /// A box's top, bottom, left and right sides.
    pub fn sides(self, cell: Cell) -> [Line; 4] {
        let left = self.horizontals() + cell.0 + cell.0 / self.cols;
        [cell.0, cell.0 + self.cols, left, left + 1].map(Line)
    }

    /// The one or two boxes that a line is a side of.
    pub fn cells_beside(self, line: Line) -> impl Iterator<Item = Cell> + Clone {
        let Span {
            col,
            row,
            horizontal,
        } = self.span(line);
        let before = if horizontal {
            (col, row.wrapping_sub(1))
        } else {
            (col.wrapping_sub(1), row)
        };
        [before, (col, row)]
            .into_iter()
            .filter(move |&(col, row)| col < self.cols && row < self.rows)
            .map(move |(col, row)| Cell(row * self.cols + col))
    }
}

impl Line {
    pub fn number(self) -> u8 {
        self.0
    }

    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl Cell {
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.cols, self.rows)
    }
}

impl FromStr for Grid {
    type Err = BadGrid;

    fn from_str(text: &str) -> Result<Self, BadGrid> {
        let (cols, rows) = text.split_once(['x', 'X', '×']).ok_or(BadGrid)?;
        let side = |text: &str| text.trim().parse().map_err(|_| BadGrid);
        Self::new(side(cols)?, side(rows)?)
    }
}

#[derive(Deserialize)]
struct Size {
    cols: u8,
    rows: u8,
}

impl TryFrom<Size> for Grid {
    type Error = BadGrid;

    fn try_from(size: Size) -> Result<Self, BadGrid> {
        Self::new(size.cols.into(), size.rows.into())
    }
}
