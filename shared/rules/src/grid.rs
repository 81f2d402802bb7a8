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

/// A line of a [`Grid`]. Lines are numbered from 0: the horizontal ones row by row, then the
/// vertical ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Line(u8);

/// A box of a [`Grid`]. Boxes are numbered from 0, row by row from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell(u8);

/// Where a line lies: its top or left dot, and its direction from there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// The dot's column, counted from 0 at the left.
    pub col: u8,
    /// The dot's row, counted from 0 at the top.
    pub row: u8,
    /// True if the line runs right from the dot, and false if it runs down.
    pub horizontal: bool,
}

/// A board size that is out of range or cannot be parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a board is COLSxROWS in boxes, each from 1 to {}", Grid::MAX_SIDE)]
pub struct BadGrid;

impl Grid {
    /// The most columns or rows that a board can have.
    pub const MAX_SIDE: u8 = 9;
    /// The number of boxes on the largest board.
    pub const MAX_CELLS: usize = 81;
    /// The number of lines on the largest board.
    pub const MAX_LINES: usize = 180;

    /// A grid of `cols` by `rows` boxes. Fails unless both are from 1 to [`Self::MAX_SIDE`].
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

    /// A square grid, for use in constants.
    ///
    /// # Panics
    ///
    /// If `side` is out of range.
    pub const fn square(side: u8) -> Self {
        assert!(side >= 1 && side <= Self::MAX_SIDE);
        Self {
            cols: side,
            rows: side,
        }
    }

    /// The width, in boxes.
    pub fn cols(self) -> u8 {
        self.cols
    }

    /// The height, in boxes.
    pub fn rows(self) -> u8 {
        self.rows
    }

    /// The number of boxes.
    pub fn cell_count(self) -> u8 {
        self.cols * self.rows
    }

    /// The number of lines.
    pub fn line_count(self) -> u8 {
        self.horizontal_count() + (self.cols + 1) * self.rows
    }

    fn horizontal_count(self) -> u8 {
        (self.rows + 1) * self.cols
    }

    /// Converts an untrusted line number to a line. Fails if this grid has no such line.
    pub fn line(self, number: i64) -> Result<Line, IllegalMove> {
        let on_grid = u8::try_from(number)
            .ok()
            .filter(|&number| number < self.line_count());
        on_grid
            .map(Line)
            .ok_or(IllegalMove::OffGrid { number, grid: self })
    }

    /// Every line, in order of their numbers.
    pub fn lines(self) -> impl Iterator<Item = Line> + Clone {
        (0..self.line_count()).map(Line)
    }

    /// Every box, in order of their numbers.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.cell_count()).map(Cell)
    }

    /// Where a line lies.
    pub fn span(self, line: Line) -> Span {
        match line.0.checked_sub(self.horizontal_count()) {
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

    /// The line that lies at `span`, or `None` if that is off the board.
    pub fn line_along(self, span: Span) -> Option<Line> {
        self.lines().find(|&line| self.span(line) == span)
    }

    /// A box's column and row.
    pub fn place(self, cell: Cell) -> (u8, u8) {
        (cell.0 % self.cols, cell.0 / self.cols)
    }

    /// A box's top, bottom, left and right sides.
    pub fn sides(self, cell: Cell) -> [Line; 4] {
        let left = self.horizontal_count() + cell.0 + cell.0 / self.cols;
        [cell.0, cell.0 + self.cols, left, left + 1].map(Line)
    }

    /// The one or two boxes that a line is a side of.
    pub fn cells_beside(self, line: Line) -> impl Iterator<Item = Cell> + Clone {
        let Span {
            col,
            row,
            horizontal,
        } = self.span(line);
        // At the top or left border this wraps around, and the filter below drops it.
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
    /// The line's number, as used in the protocol and in stored games.
    pub fn number(self) -> u8 {
        self.0
    }

    /// The line's number, for indexing arrays.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl Cell {
    /// The box's number, for indexing arrays.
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

/// A [`Grid`] as it is deserialized, before its size is checked.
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
