//! Which move to try first. The weights were tuned on the work of the benchmark.

use dots_rules::{Grid, Span};

use super::strand::{EDGE, Strand};
use super::web::{Cut, Web};

const PER_STRAND_LEFT: i32 = 480;
const PER_JOINT_LOST: i32 = 640;
const AT_THE_EDGE: i32 = 640;
const PER_BOX_GIVEN: i32 = 320;

/// A move's record lies between this and its negative. Each outcome moves it 1/64 of the way to one
/// of them.
const PERFECT_RECORD: i16 = 1024;
const LEARNING_SHIFT: u32 = 6;

/// Strands of this many boxes or more play alike.
const LONG: u8 = 3;

/// Ranks moves by how much they simplify the position, and by how they have fared so far in this
/// search.
pub(crate) struct Order {
    records: [i16; Grid::MAX_LINES * (LONG as usize + 1) * 2],
}

/// What makes two moves in different positions the same: the strand, its length, and the player.
#[derive(Clone, Copy)]
pub(crate) struct Signature(u16);

impl Signature {
    pub fn new(web: &Web, strand: Strand) -> Self {
        let kind = u16::from(strand.name) * u16::from(LONG + 1) + u16::from(strand.boxes.min(LONG));
        Self(kind * 2 + u16::from(web.odd_turn))
    }
}

impl Order {
    pub fn new() -> Self {
        Self { records: [0; _] }
    }

    /// Lower comes first. Most positions have several good moves, so the aim is the one that is
    /// quickest to prove.
    pub fn rank(&self, web: &Web, strand: Strand, cut: &Cut, signature: Signature) -> i32 {
        if web.keyed_by_shape {
            // A fixed and symmetric order leads more often to the mirror image of a solved
            // position.
            return distance_from_centre(web.grid, strand);
        }
        PER_STRAND_LEFT * cut.rest.strand_count() as i32
            + PER_BOX_GIVEN * i32::from(strand.boxes.min(LONG))
            + AT_THE_EDGE * i32::from(strand.ends.contains(&EDGE))
            - PER_JOINT_LOST * i32::from(cut.joints_lost)
            - i32::from(self.records[usize::from(signature.0)])
    }

    pub fn learn(&mut self, signature: Signature, succeeded: bool) {
        let record = &mut self.records[usize::from(signature.0)];
        let goal = if succeeded {
            PERFECT_RECORD
        } else {
            -PERFECT_RECORD
        };
        *record += (goal - *record) >> LEARNING_SHIFT;
    }
}

/// Squared, and in half boxes.
fn distance_from_centre(grid: Grid, strand: Strand) -> i32 {
    let Span {
        col,
        row,
        horizontal,
    } = grid.span(
        grid.line(strand.name.into())
            .expect("it is named after a line"),
    );
    let across = i32::from(2 * col + u8::from(horizontal)) - i32::from(grid.cols());
    let down = i32::from(2 * row + u8::from(!horizontal)) - i32::from(grid.rows());
    across * across + down * down
}
