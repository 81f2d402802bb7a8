//! Exact values for two players. `docs/engine.md` explains the method.

mod key;
mod order;
mod root;
mod search;
mod strand;
mod table;
mod value;
mod web;

use std::ops::RangeInclusive;

use dots_rules::{Board, Line};

pub(crate) use self::root::{Choice, Root};
pub(crate) use self::search::{Search, Width};
pub(crate) use self::table::Table;
pub(crate) use self::value::{Deal, Value, round_up};
use crate::Effort;
use crate::effort::Stopped;
use crate::offer::Offer;

/// Narrower searches reach further, but their values swing with whoever is to move.
const ESTIMATE_WIDTH: Width = Width(3);

/// Solves positions, and remembers what it learns for the next, on any board.
///
/// Threads that solve the same position with one `Solver` share the work between them.
///
/// ```
/// use dots_ai::{Effort, Solver};
/// use dots_rules::{Board, Grid};
///
/// let board = Board::new(Grid::square(3));
/// let solution = Solver::new(1 << 20).solve(&board, Effort::default())?;
/// assert_eq!(solution.value, -3, "the second player wins 6-3");
/// # Ok::<(), dots_ai::Unsolved>(())
/// ```
pub struct Solver {
    table: Table,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution {
    /// The mover's net of the unowned boxes under perfect play.
    pub value: i8,
    /// A line that attains the value: none only on a full board.
    pub line: Option<Line>,
    /// What the search took, in the units of [`Effort::work`].
    pub work: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unsolved {
    #[error(
        "the position is far too large to solve: it has more than {} distinct moves",
        web::MAX_STRANDS
    )]
    TooLarge,
    #[error("the search was stopped")]
    Stopped,
}

impl From<Stopped> for Unsolved {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

impl Solver {
    /// A solver whose table takes at most `bytes`.
    pub fn new(bytes: usize) -> Self {
        Self {
            table: Table::new(bytes),
        }
    }

    /// As [`Solver::new`], but smaller if this position needs less: a table that fits the cache is
    /// faster.
    pub fn sized_for(board: &Board, most_bytes: usize) -> Self {
        Self::new(useful_bytes(board).min(most_bytes))
    }

    pub fn solve(&self, board: &Board, effort: Effort) -> Result<Solution, Unsolved> {
        self.solve_reporting(board, effort, |_| {})
    }

    /// As [`Solver::solve`], and tells `report` the proven range of the value whenever it narrows.
    pub fn solve_reporting(
        &self,
        board: &Board,
        effort: Effort,
        report: impl FnMut(RangeInclusive<i8>),
    ) -> Result<Solution, Unsolved> {
        self.search(board, Width::FULL, effort, report)
    }

    /// A guess, from searches that try every move at the top but only a few in each later position.
    ///
    /// That flatters whoever is at the top, so this is the mean of the mover's search and the next
    /// player's.
    pub(crate) fn estimate(&self, board: &Board, effort: Effort) -> Result<Solution, Unsolved> {
        let narrow = |board: &Board| self.search(board, ESTIMATE_WIDTH, effort, |_| {});
        let hopeful = narrow(board)?;
        let (mut after, mut line, mut taken) = (*board, hopeful.line, 0);
        while let Some(closed @ 1..) = line.map(|line| after.draw(line)) {
            taken += closed as i8;
            line = narrow(&after)?.line;
        }
        let wary = taken - narrow(&after)?.value;
        // Values step by two.
        Ok(Solution {
            value: wary + 2 * ((hopeful.value.div_euclid(2) - wary.div_euclid(2)) / 2),
            ..hopeful
        })
    }

    fn search(
        &self,
        board: &Board,
        width: Width,
        effort: Effort,
        mut report: impl FnMut(RangeInclusive<i8>),
    ) -> Result<Solution, Unsolved> {
        let mut rest = *board;
        let (taken, _) = Offer::take_free(&mut rest);
        let with_taken = |value: Value| (value + Value::from(taken)) as i8;

        let mut root = Root::new(&rest, rest.open_lines()).ok_or(Unsolved::TooLarge)?;
        let mut search = Search::new(&self.table, effort.budget(u64::MAX));
        search.width = width;
        let value = root.maximise(&mut search, 0, |known| {
            report(with_taken(known.lower)..=with_taken(known.upper))
        })?;
        let line = if taken > 0 {
            Offer::on(board).map(|offer| offer.take)
        } else {
            root.best()
        };
        Ok(Solution {
            value: with_taken(value),
            line,
            work: search.work(),
        })
    }

    /// The mover's net of the unowned boxes after drawing this open line, under perfect play from
    /// there.
    pub fn value_of_line(&self, board: &Board, line: Line, effort: Effort) -> Result<i8, Unsolved> {
        let mut after = *board;
        let taken = after.draw(line) as i8;
        let rest = self.solve(&after, effort)?.value;
        Ok(if taken > 0 { taken + rest } else { -rest })
    }
}

/// The size beyond which a table stops paying for itself, found by measurement.
pub(crate) fn useful_bytes(board: &Board) -> usize {
    let difficulty = (board.open_count() + board.safe_lines().count()) as u32;
    1_usize
        .checked_shl(difficulty / 3 + 3)
        .unwrap_or(usize::MAX)
}
