//! Joints and strands.
//!
//! A box with three or four open sides is a *joint*. A *strand* is a run of boxes with two open
//! sides, perhaps of none, from one joint or the board's edge to another. All lines of a strand are
//! one move.
//!
//! ```text
//! +   +---+---+
//!   A   b   c        A is the only joint. Its three strands all end at the edge:
//! +---+---+---+      its top and its left side hold no box, and the third holds b and c.
//! ```

use dots_rules::{Board, Cell, Grid, Line};

use super::value::Value;

/// The end of a strand: a joint's box number, or one of the two below.
pub(crate) type End = u8;
pub(crate) const EDGE: End = Grid::MAX_CELLS as End;
/// Both ends of a loop.
pub(crate) const NOWHERE: End = EDGE + 1;
pub(crate) const ENDS: usize = NOWHERE as usize + 1;

#[derive(Clone, Copy, Default)]
#[repr(align(4))]
pub(crate) struct Strand {
    pub ends: [End; 2],
    pub boxes: u8,
    /// One of its line numbers, by which the search knows it in other positions.
    pub name: u8,
}

impl Strand {
    /// Follows a line both ways to the ends of its strand.
    pub fn trace(board: &Board, start: Line, traced: &mut [bool]) -> Self {
        traced[start.index()] = true;
        let mut boxes = 0;
        let mut follow = |mut next: Option<Cell>| {
            let mut line = start;
            while let Some(cell) = next.filter(|&cell| board.sides_drawn(cell) == 2) {
                line = board
                    .open_sides(cell)
                    .find(|&side| side != line)
                    .expect("two sides are open");
                if std::mem::replace(&mut traced[line.index()], true) {
                    return NOWHERE;
                }
                boxes += 1;
                next = board.grid().cells_beside(line).find(|&other| other != cell);
            }
            next.map_or(EDGE, |joint| joint.index() as End)
        };
        let mut beside = board.grid().cells_beside(start);
        let ends = [follow(beside.next()), follow(beside.next())];
        Self {
            ends,
            boxes: boxes + u8::from(ends[0] == NOWHERE),
            name: start.number(),
        }
    }

    /// What keeping control costs the player to whom this is opened, if it is long enough to allow
    /// that.
    pub fn cost_of_declining(self) -> Value {
        if self.ends[0] == NOWHERE { 4 } else { 2 }
    }

    pub fn is_short_chain(self) -> bool {
        self.ends == [EDGE; 2] && self.boxes <= 2
    }

    pub fn far_from(self, end: End) -> End {
        self.ends[0] ^ self.ends[1] ^ end
    }

    pub fn joined(self, other: Self, joint: End) -> Self {
        Self {
            ends: [self.far_from(joint), other.far_from(joint)],
            boxes: self.boxes + 1 + other.boxes,
            ..self
        }
    }

    pub fn looped(self) -> Self {
        Self {
            ends: [NOWHERE; 2],
            boxes: self.boxes + 1,
            ..self
        }
    }
}
