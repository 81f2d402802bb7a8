//! Facts about a position that matter for tactics: safe lines, capturable boxes and chains.

use crate::{Board, Cell, Grid, Line};

/// A group of boxes with two or three sides drawn, joined through open lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chain {
    /// How many boxes it has.
    pub boxes: u8,
    /// Whether its boxes form a closed ring.
    pub is_loop: bool,
}

impl Chain {
    /// A chain of this many boxes or more is long. However a long chain is opened, the player who
    /// takes it can choose to leave the last two boxes.
    pub const LONG: u8 = 3;
}

impl Board {
    /// Whether this open line closes nothing and gives no box its third side.
    pub fn is_safe(&self, line: Line) -> bool {
        self.grid()
            .cells_beside(line)
            .all(|cell| self.sides_drawn(cell) < 2)
    }

    /// The open lines that are [safe](Self::is_safe).
    pub fn safe_lines(&self) -> impl Iterator<Item = Line> + Clone {
        self.open_lines().filter(|&line| self.is_safe(line))
    }

    /// Whether the player to move can take a box, because one has three sides drawn.
    pub fn offers_a_box(&self) -> bool {
        self.grid().cells().any(|cell| self.sides_drawn(cell) == 3)
    }

    /// The most boxes that the next player could take in one turn after this open line.
    /// A line that closes a box keeps the turn, so it gives nothing away.
    pub fn gives_away(&self, line: Line) -> u8 {
        let mut board = *self;
        if board.draw(line) > 0 {
            0
        } else {
            board.take_all()
        }
    }

    /// Takes boxes until none has three sides drawn, and returns how many it took.
    pub fn take_all(&mut self) -> u8 {
        let grid = self.grid();
        let mut taken = 0;
        for start in grid.cells() {
            let mut next = Some(start);
            while let Some(cell) = next.filter(|&cell| self.sides_drawn(cell) == 3) {
                let last_side = self.open_sides(cell).next().expect("one side is open");
                taken += self.draw(last_side);
                next = grid.cells_beside(last_side).find(|&other| other != cell);
            }
        }
        taken
    }

    /// The chain that this box is part of, if any.
    pub fn chain_at(&self, cell: Cell) -> Option<Chain> {
        let grid = self.grid();
        let mut members = [false; Grid::MAX_CELLS];
        let boxes = self.count_chain(cell, &mut members);
        let is_member = |cell: &Cell| members[cell.index()];
        let is_link = |&side: &Line| grid.cells_beside(side).filter(is_member).count() == 2;
        // In a loop, every box is linked to two others.
        let is_loop = grid
            .cells()
            .filter(is_member)
            .all(|cell| self.open_sides(cell).filter(is_link).count() == 2);
        (boxes > 0).then_some(Chain { boxes, is_loop })
    }

    /// The number of boxes in the largest [`Chain`], or 0 if there is none.
    pub fn longest_chain(&self) -> u8 {
        let mut counted = [false; Grid::MAX_CELLS];
        self.grid()
            .cells()
            .map(|cell| self.count_chain(cell, &mut counted))
            .max()
            .unwrap_or(0)
    }

    /// Counts the boxes of `cell`'s chain that are not yet marked in `counted`, and marks them.
    fn count_chain(&self, cell: Cell, counted: &mut [bool]) -> u8 {
        if counted[cell.index()] || !matches!(self.sides_drawn(cell), 2 | 3) {
            return 0;
        }
        counted[cell.index()] = true;
        let neighbours = self
            .open_sides(cell)
            .flat_map(|side| self.grid().cells_beside(side));
        1 + neighbours
            .map(|neighbour| self.count_chain(neighbour, counted))
            .sum::<u8>()
    }
}
