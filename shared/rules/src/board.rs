//! A position: which lines are drawn.

use crate::{Cell, Grid, IllegalMove, Line};

/// The set of drawn lines on a grid. It does not record who drew them, or whose turn it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    grid: Grid,
    /// One bit for each line, by line number.
    drawn: [u64; Grid::MAX_LINES.div_ceil(64)],
}

impl Board {
    /// A board with no lines drawn.
    pub fn new(grid: Grid) -> Self {
        Self {
            grid,
            drawn: Default::default(),
        }
    }

    /// The board's size.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// Whether the line has been drawn.
    pub fn is_drawn(&self, line: Line) -> bool {
        let word = self.drawn[line.index() / 64];
        (word >> (line.index() % 64)) & 1 == 1
    }

    /// The lines that are not drawn yet, in order of their numbers.
    pub fn open_lines(&self) -> impl Iterator<Item = Line> + Clone {
        self.grid.lines().filter(|&line| !self.is_drawn(line))
    }

    /// How many lines are not drawn yet.
    pub fn open_count(&self) -> usize {
        let drawn: u32 = self.drawn.iter().map(|word| word.count_ones()).sum();
        usize::from(self.grid.line_count()) - drawn as usize
    }

    /// Whether every line is drawn.
    pub fn is_full(&self) -> bool {
        self.open_count() == 0
    }

    /// The sides of a box that are not drawn yet.
    pub fn open_sides(&self, cell: Cell) -> impl Iterator<Item = Line> + Clone {
        self.grid
            .sides(cell)
            .into_iter()
            .filter(|&side| !self.is_drawn(side))
    }

    /// How many of a box's four sides are drawn.
    pub fn sides_drawn(&self, cell: Cell) -> usize {
        4 - self.open_sides(cell).count()
    }

    /// The boxes that drawing this open line would close.
    pub fn closed_by(&self, line: Line) -> impl Iterator<Item = Cell> + Clone {
        self.grid
            .cells_beside(line)
            .filter(|&cell| self.sides_drawn(cell) == 3)
    }

    /// Whether drawing this open line would close at least one box.
    pub fn closes_a_box(&self, line: Line) -> bool {
        self.closed_by(line).next().is_some()
    }

    /// Converts an untrusted line number to a line. Fails if the line is off the board or drawn.
    pub fn open_line(&self, number: i64) -> Result<Line, IllegalMove> {
        let line = self.grid.line(number)?;
        if self.is_drawn(line) {
            Err(IllegalMove::Taken(line))
        } else {
            Ok(line)
        }
    }

    /// Draws a line, and returns how many boxes it closed. The line must be open.
    pub fn draw(&mut self, line: Line) -> u8 {
        debug_assert!(!self.is_drawn(line));
        let closed = self.closed_by(line).count() as u8;
        self.drawn[line.index() / 64] |= 1 << (line.index() % 64);
        closed
    }
}
