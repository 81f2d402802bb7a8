//! Finds the exact value of a position for two players. `docs/engine.md` explains the method.
//!
//! The board is reduced to a small [`graph`] of [`edge`]s, in which a whole chain is one move.
//! [`search`] runs alpha-beta on that graph, with move ordering from [`order`] and a transposition
//! [`table`] keyed by [`hash`]. [`root`] translates between the search and real lines.

mod edge;
mod graph;
mod hash;
mod order;
mod root;
mod search;
mod table;
mod value;

use std::ops::RangeInclusive;

use dots_rules::{Board, Line};

pub(crate) use self::root::{Root, RootMove};
pub(crate) use self::search::{Search, Width};
pub(crate) use self::table::TranspositionTable;
pub(crate) use self::value::{Exchange, Value, round_up_to_parity};
use crate::SearchLimit;
use crate::capture::Capture;
use crate::limit::Stopped;

/// A narrower search can handle larger positions, but is more biased towards the player to move.
const ESTIMATE_WIDTH: Width = Width(3);

/// Solves positions. It keeps its results, which speeds up later positions on any board.
///
/// Threads that solve the same position with one `Solver` share the work between them.
///
/// ```
/// use dots_ai::{SearchLimit, Solver};
/// use dots_rules::{Board, Grid};
///
/// let board = Board::new(Grid::square(3));
/// let solution = Solver::new(1 << 20).solve(&board, SearchLimit::default())?;
/// assert_eq!(solution.value, -3, "the second player wins 6-3");
/// # Ok::<(), dots_ai::Unsolved>(())
/// ```
pub struct Solver {
    table: TranspositionTable,
}

/// A position's value, and a best move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution {
    /// Of the boxes not yet taken, how many more the player to move gets than the opponent, if both
    /// play perfectly. It is negative if the opponent gets more.
    pub value: i8,
    /// A line that achieves the value, or `None` if the board is full.
    pub line: Option<Line>,
    /// How much work the search did, in the units of [`SearchLimit::work`].
    pub work: u64,
}

/// Why a position was not solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unsolved {
    /// The position has more distinct moves than the solver can represent.
    #[error(
        "the position is far too large to solve: it has more than {} distinct moves",
        graph::MAX_EDGES
    )]
    TooLarge,
    /// The [`SearchLimit`] ended the search.
    #[error("the search was stopped")]
    Stopped,
}

impl From<Stopped> for Unsolved {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

impl Solver {
    /// A solver whose transposition table takes at most `bytes` of memory.
    pub fn new(bytes: usize) -> Self {
        Self {
            table: TranspositionTable::new(bytes),
        }
    }

    /// Like [`Solver::new`], but with a smaller table if this position needs less. A table that
    /// fits in the processor's cache is faster.
    pub fn sized_for(board: &Board, max_bytes: usize) -> Self {
        Self::new(useful_bytes(board).min(max_bytes))
    }

    /// Finds the exact value of a position, and a best line.
    pub fn solve(&self, board: &Board, limit: SearchLimit) -> Result<Solution, Unsolved> {
        self.solve_reporting(board, limit, |_| {})
    }

    /// Like [`Solver::solve`], but calls `report` with the proven range of the value as it narrows.
    pub fn solve_reporting(
        &self,
        board: &Board,
        limit: SearchLimit,
        report: impl FnMut(RangeInclusive<i8>),
    ) -> Result<Solution, Unsolved> {
        self.search(board, Width::FULL, limit, report)
    }

    /// The value that the player to move gets by drawing this open line, with perfect play after
    /// it.
    pub fn value_of_line(
        &self,
        board: &Board,
        line: Line,
        limit: SearchLimit,
    ) -> Result<i8, Unsolved> {
        let mut after = *board;
        let taken = after.draw(line) as i8;
        let rest = self.solve(&after, limit)?.value;
        Ok(if taken > 0 { taken + rest } else { -rest })
    }

    /// Estimates the value with searches that try every first move, but only a few moves in each
    /// later position.
    ///
    /// Such a search favours the player who moves first in it. So the estimate is the mean of two
    /// searches: one from this position, and one from the start of the opponent's turn.
    pub(crate) fn estimate(&self, board: &Board, limit: SearchLimit) -> Result<Solution, Unsolved> {
        let narrow_search = |board: &Board| self.search(board, ESTIMATE_WIDTH, limit, |_| {});
        let optimistic = narrow_search(board)?;

        // Play out the mover's turn, which ends with the first line that closes no box.
        let mut after_turn = *board;
        let mut taken = 0;
        let mut next_line = optimistic.line;
        while let Some(line) = next_line {
            let closed = after_turn.draw(line);
            if closed == 0 {
                break;
            }
            taken += closed as i8;
            next_line = narrow_search(&after_turn)?.line;
        }
        let pessimistic = taken - narrow_search(&after_turn)?.value;

        // Possible values are two apart, so the mean is taken in steps of two.
        let steps_apart = optimistic.value.div_euclid(2) - pessimistic.div_euclid(2);
        Ok(Solution {
            value: pessimistic + 2 * (steps_apart / 2),
            ..optimistic
        })
    }

    fn search(
        &self,
        board: &Board,
        width: Width,
        limit: SearchLimit,
        mut report: impl FnMut(RangeInclusive<i8>),
    ) -> Result<Solution, Unsolved> {
        let mut rest = *board;
        let (taken, _) = Capture::take_free(&mut rest);
        let with_taken = |value: Value| (value + Value::from(taken)) as i8;

        let mut root = Root::new(&rest, rest.open_lines()).ok_or(Unsolved::TooLarge)?;
        let mut search = Search::new(&self.table, limit.budget(u64::MAX));
        search.width = width;
        let value = root.maximise(&mut search, 0, |known| {
            report(with_taken(known.lower)..=with_taken(known.upper));
        })?;
        let line = if taken > 0 {
            Capture::find(board).map(|capture| capture.line)
        } else {
            root.best_line()
        };
        Ok(Solution {
            value: with_taken(value),
            line,
            work: search.work(),
        })
    }
}

/// The largest transposition table that still speeds up the search of this position. The formula
/// was found by measurement.
pub(crate) fn useful_bytes(board: &Board) -> usize {
    let difficulty = (board.open_count() + board.safe_lines().count()) as u32;
    let log2_bytes = difficulty / 3 + 3;
    1_usize.checked_shl(log2_bytes).unwrap_or(usize::MAX)
}
