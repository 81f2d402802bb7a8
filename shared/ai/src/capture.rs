//! What to do when a box can be taken.
//!
//! Taking a box is always a best move, with one exception. At the last two boxes of a chain, or the
//! last four of a loop, the mover may instead *decline* them, which is known as the double-cross.
//! The opponent gets those boxes, but must then move elsewhere.

use dots_rules::{Board, Cell, Line};

/// The moves worth considering when a box can be taken. No other line can do better.
#[derive(Clone, Copy)]
pub(crate) struct Capture {
    /// The line that takes the box.
    pub line: Line,
    /// The double-cross to consider instead, if taking the box would give up the last chance of
    /// one.
    pub decline: Option<Decline>,
}

/// A double-cross: a line that leaves the last boxes of a chain or loop to the opponent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Decline {
    pub line: Line,
    /// The boxes left to the opponent: two of a chain, or four of a loop.
    pub cost: u8,
}

impl Capture {
    /// The capture to consider next, or `None` if no box can be taken. Free captures come first.
    pub fn find(board: &Board) -> Option<Self> {
        let captures = board
            .grid()
            .cells()
            .filter(|&cell| board.sides_drawn(cell) == 3)
            .map(|cell| Self::of_box(board, cell));
        if let Some(free) = captures.clone().find(Self::is_free) {
            return Some(free);
        }

        // Every capture gives up a double-cross. Only one needs to be kept, so the others are free
        // after all. The best one to keep is sure to cost only two boxes, because what lies beyond
        // its line cannot be taken this turn. So prefer to use up one that is not like that.
        let mut all_taken = *board;
        all_taken.take_all();
        let can_be_taken = |&cell: &Cell| all_taken.sides_drawn(cell) == 4;
        let may_cost_more = |decline: Decline| {
            let beside = board.grid().cells_beside(decline.line);
            beside.filter(can_be_taken).count() == 2
        };
        let next = captures
            .clone()
            .max_by_key(|capture| capture.decline.is_some_and(may_cost_more))?;
        let is_last_chance = captures.clone().all(|other| other.decline == next.decline);
        Some(Self {
            line: next.line,
            decline: if is_last_chance { next.decline } else { None },
        })
    }

    /// Whether there is no reason not to take the box.
    pub fn is_free(&self) -> bool {
        self.decline.is_none()
    }

    /// Makes every free capture. Returns the number of boxes taken, and the double-cross that is
    /// then possible, if any.
    pub fn take_free(board: &mut Board) -> (u8, Option<Decline>) {
        let mut taken = 0;
        while let Some(capture) = Self::find(board) {
            if !capture.is_free() {
                return (taken, capture.decline);
            }
            taken += board.draw(capture.line);
        }
        (taken, None)
    }

    /// The capture of a box with three sides drawn, looking only at that box's own chain.
    fn of_box(board: &Board, cell: Cell) -> Self {
        let line = board.open_sides(cell).next().expect("one side is open");
        let first = Link { cell, exit: line };
        let decline = first.next(board).and_then(|second| {
            let cost = match second.next(board) {
                // Two boxes are left, and the chain is open at this end only.
                None if !second.leads_to_capturable_box(board) => 2,
                // Four boxes are left, and the chain is open at both ends, as an opened loop is.
                Some(third) if third.leads_to_capturable_box(board) => 4,
                _ => return None,
            };
            let line = second.exit;
            Some(Decline { line, cost })
        });
        Self { line, decline }
    }
}

/// One step in a walk along a chain: a box, and the open side by which the walk leaves it.
#[derive(Clone, Copy)]
struct Link {
    cell: Cell,
    exit: Line,
}

impl Link {
    /// The box on the other side of the exit, or `None` at the board's border.
    fn neighbour(self, board: &Board) -> Option<Cell> {
        let mut beside = board.grid().cells_beside(self.exit);
        beside.find(|&other| other != self.cell)
    }

    /// The next step, if the neighbour has exactly two sides drawn.
    fn next(self, board: &Board) -> Option<Self> {
        let cell = self.neighbour(board)?;
        if board.sides_drawn(cell) != 2 {
            return None;
        }
        let exit = board.open_sides(cell).find(|&side| side != self.exit)?;
        Some(Self { cell, exit })
    }

    fn leads_to_capturable_box(self, board: &Board) -> bool {
        self.neighbour(board)
            .is_some_and(|cell| board.sides_drawn(cell) == 3)
    }
}
