//! A position: which lines are drawn, whoever drew them.

use crate::{Cell, Grid, IllegalMove, Line};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    grid: Grid,
    drawn: [u64; Grid::MAX_LINES.div_ceil(64)],
}

impl Board {
    pub fn new(grid: Grid) -> Self {
        Self {
            grid,
            drawn: Default::default(),
        }
    }

    pub fn grid(&self) -> Grid {
        self.grid
    }

    pub fn is_drawn(&self, line: Line) -> bool {
        self.drawn[line.index() / 64] >> (line.index() % 64) & 1 == 1
    }

    pub fn open_lines(&self) -> impl Iterator<Item = Line> + Clone {
        self.grid.lines().filter(|&line| !self.is_drawn(line))
    }

    pub fn open_count(&self) -> usize {
        usize::from(self.grid.line_count())
            - self
                .drawn
                .iter()
                .map(|word| word.count_ones() as usize)
                .sum::<usize>()
    }

    pub fn is_full(&self) -> bool {
        self.open_count() == 0
    }

    pub fn open_sides(&self, cell: Cell) -> impl Iterator<Item = Line> + Clone {
        self.grid
            .sides(cell)
            .into_iter()
            .filter(|&side| !self.is_drawn(side))
    }

    pub fn sides_drawn(&self, cell: Cell) -> usize {
        4 - self.open_sides(cell).count()
    }

    /// The boxes that drawing this open line would close.
    pub fn closed_by(&self, line: Line) -> impl Iterator<Item = Cell> + Clone {
        self.grid
            .cells_beside(line)
            .filter(|&cell| self.sides_drawn(cell) == 3)
    }

    pub fn closes_a_box(&self, line: Line) -> bool {
        self.closed_by(line).next().is_some()
    }

    /// Checks that a line number from outside names an open line.
    pub fn open_line(&self, number: i64) -> Result<Line, IllegalMove> {
        let line = self.grid.line(number)?;
        if self.is_drawn(line) {
            Err(IllegalMove::Taken(line))
        } else {
            Ok(line)
        }
    }

    /// Draws a line known to be open, and returns how many boxes it closed.
    pub fn draw(&mut self, line: Line) -> u8 {
        debug_assert!(!self.is_drawn(line));
        let closed = self.closed_by(line).count() as u8;
        self.drawn[line.index() / 64] |= 1 << (line.index() % 64);
        closed
    }
}
