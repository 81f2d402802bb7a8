//! Move ordering: which move the search tries first.

use dots_rules::{Chain, Grid};

use super::edge::{Edge, GROUND};
use super::graph::{Cut, Graph};

// These weights were tuned to minimise the work that `benches/solve.rs` reports.
const PENALTY_PER_EDGE_LEFT: i32 = 480;
const PENALTY_PER_BOX_GIVEN: i32 = 320;
const PENALTY_AT_GROUND: i32 = 640;
const BONUS_PER_JOINT_REMOVED: i32 = 640;

/// History scores lie between this and its negative.
const MAX_HISTORY: i16 = 1024;
/// Each success or failure moves a history score 1/64 of the way to the maximum or the minimum.
const HISTORY_SHIFT: u32 = 6;

/// Edges are grouped by length: no boxes, one, two, or a long chain.
const LENGTH_CLASSES: u8 = Chain::LONG + 1;

/// Ranks moves by how much they simplify the position, and by the history heuristic: how often the
/// same move has succeeded elsewhere in this search.
pub(crate) struct MoveOrder {
    history: [i16; Grid::MAX_LINES * LENGTH_CLASSES as usize * 2],
}

/// Identifies "the same move" across positions, by its line, its length class and its player.
#[derive(Clone, Copy)]
pub(crate) struct HistoryIndex(u16);

impl HistoryIndex {
    /// The index for cutting `edge` in `graph`.
    pub fn new(graph: &Graph, edge: Edge) -> Self {
        let line_and_length =
            u16::from(edge.line_number) * u16::from(LENGTH_CLASSES) + u16::from(length_class(edge));
        Self(line_and_length * 2 + u16::from(graph.is_odd_depth))
    }
}

impl MoveOrder {
    /// An order with no history yet.
    pub fn new() -> Self {
        Self { history: [0; _] }
    }

    /// A move's rank. Lower ranks are tried first.
    ///
    /// Most positions have several good moves, so this favours the ones that are quickest to prove.
    pub fn rank(&self, graph: &Graph, edge: Edge, cut: &Cut, index: HistoryIndex) -> i32 {
        if graph.uses_structural_hash {
            // A fixed, symmetric order more often reaches the mirror image of a solved position.
            return distance_from_centre(graph.grid, edge);
        }
        PENALTY_PER_EDGE_LEFT * cut.rest.edge_count() as i32
            + PENALTY_PER_BOX_GIVEN * i32::from(length_class(edge))
            + PENALTY_AT_GROUND * i32::from(edge.ends.contains(&GROUND))
            - BONUS_PER_JOINT_REMOVED * i32::from(cut.joints_removed)
            - i32::from(self.history[usize::from(index.0)])
    }

    /// Records whether a move reached the search's target.
    pub fn record(&mut self, index: HistoryIndex, succeeded: bool) {
        let score = &mut self.history[usize::from(index.0)];
        let goal = if succeeded { MAX_HISTORY } else { -MAX_HISTORY };
        *score += (goal - *score) >> HISTORY_SHIFT;
    }
}

fn length_class(edge: Edge) -> u8 {
    edge.boxes.min(Chain::LONG)
}

/// The squared distance from the centre of the board to the edge's line, measured in half boxes.
fn distance_from_centre(grid: Grid, edge: Edge) -> i32 {
    let line = grid.line(edge.line_number.into());
    let span = grid.span(line.expect("an edge's line is on its board"));
    let across = i32::from(2 * span.col + u8::from(span.horizontal)) - i32::from(grid.cols());
    let down = i32::from(2 * span.row + u8::from(!span.horizontal)) - i32::from(grid.rows());
    across * across + down * down
}
