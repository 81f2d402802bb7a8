//! The vertices and edges of the solver's [graph](super::graph).
//!
//! A box with three or four open sides is a *joint*. Everything outside the board is the *ground*.
//! Joints and the ground are the vertices. An *edge* is a path of open lines from one vertex to
//! another, through zero or more boxes with two open sides. Drawing any line of an edge counts as
//! the same move, which is called *cutting* the edge.
//!
//! ```text
//! +   +---+---+      A is the only joint. It has three edges, which all lead to the ground.
//!   A   b   c        Its top side and its left side are edges with no boxes.
//! +---+---+---+      The third edge runs through the boxes b and c.
//! ```

use dots_rules::{Board, Cell, Grid, Line};

use super::value::Value;

/// An end of an edge: a joint's box number, [`GROUND`] or [`NO_VERTEX`].
pub(crate) type Vertex = u8;
/// The outside of the board.
pub(crate) const GROUND: Vertex = Grid::MAX_CELLS as Vertex;
/// Used for both ends of a loop, which touches no vertex.
pub(crate) const NO_VERTEX: Vertex = GROUND + 1;
/// The length of an array that is indexed by [`Vertex`].
pub(crate) const VERTEX_COUNT: usize = NO_VERTEX as usize + 1;

/// Whether the vertex is a box on the board.
#[inline(always)]
pub(crate) fn is_joint(vertex: Vertex) -> bool {
    vertex < GROUND
}

/// A path of open lines between two vertices, or a loop.
#[derive(Clone, Copy, Default)]
#[repr(align(4))]
pub(crate) struct Edge {
    pub ends: [Vertex; 2],
    /// The number of boxes along it, not counting the joints at its ends.
    pub boxes: u8,
    /// The number of one of its lines. Move ordering uses it to recognise the edge in other
    /// positions.
    pub line_number: u8,
}

impl Edge {
    /// Finds the edge that contains the line `start`, and marks all of its lines in `visited`.
    pub fn trace(board: &Board, start: Line, visited: &mut [bool]) -> Self {
        visited[start.index()] = true;
        let mut boxes = 0;
        let mut walk_to_end = |mut next: Option<Cell>| {
            let mut line = start;
            while let Some(cell) = next.filter(|&cell| board.sides_drawn(cell) == 2) {
                line = board
                    .open_sides(cell)
                    .find(|&side| side != line)
                    .expect("two sides are open");
                if visited[line.index()] {
                    return NO_VERTEX;
                }
                visited[line.index()] = true;
                boxes += 1;
                next = board.grid().cells_beside(line).find(|&other| other != cell);
            }
            next.map_or(GROUND, |joint| joint.index() as Vertex)
        };
        let mut beside = board.grid().cells_beside(start);
        let ends = [walk_to_end(beside.next()), walk_to_end(beside.next())];
        if ends[0] == NO_VERTEX {
            // The walk around a loop returns before it counts the last box.
            boxes += 1;
        }
        Self {
            ends,
            boxes,
            line_number: start.number(),
        }
    }

    /// How many boxes a double-cross leaves on this edge: four of a loop, or two of a chain.
    pub fn cost_of_declining(self) -> Value {
        if self.ends[0] == NO_VERTEX { 4 } else { 2 }
    }

    /// Whether this is an isolated chain of one or two boxes.
    pub fn is_short_chain(self) -> bool {
        self.ends == [GROUND; 2] && self.boxes <= 2
    }

    /// Given one end of the edge, returns the other.
    pub fn other_end(self, end: Vertex) -> Vertex {
        // XOR cancels `end` out without a branch.
        self.ends[0] ^ self.ends[1] ^ end
    }

    /// The single edge that this one and `other` become when `joint` has no other edges left.
    pub fn merged_with(self, other: Self, joint: Vertex) -> Self {
        Self {
            ends: [self.other_end(joint), other.other_end(joint)],
            boxes: self.boxes + 1 + other.boxes,
            ..self
        }
    }

    /// The loop that this edge becomes when both of its ends are at a joint with no other edges.
    pub fn closed_into_loop(self) -> Self {
        Self {
            ends: [NO_VERTEX; 2],
            boxes: self.boxes + 1,
            ..self
        }
    }
}
