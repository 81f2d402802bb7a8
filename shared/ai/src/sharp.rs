//! The Sharp level, which uses the double-cross and plays the endgame perfectly.

use dots_rules::{Board, Line};

use crate::SearchLimit;
use crate::rng::MoveRng;
use crate::solver::{Root, Search, TranspositionTable, Width};

/// Sharp plays perfectly when this many lines or fewer are open.
const MAX_OPEN_LINES_FOR_EXACT: usize = 20;
const TABLE_BYTES: usize = 256 << 10;

/// The kind of search that Sharp makes in a position.
#[derive(Clone, Copy)]
pub(crate) struct Plan {
    pub width: Width,
    work: u64,
}

/// This is used only on positions that are quick to solve, so it needs no limit on its work.
const EXACT: Plan = Plan {
    width: Width::FULL,
    work: u64::MAX,
};
/// Enough to judge a double-cross in a position that is too large to solve.
const ESTIMATE: Plan = Plan {
    width: Width(2),
    work: 200_000,
};

/// How Sharp searches this position, or `None` if it does not search it.
pub(crate) fn plan(board: &Board) -> Option<Plan> {
    let mut rest = *board;
    rest.take_all();
    let only_chains_and_loops = rest.grid().cells().all(|cell| rest.sides_drawn(cell) >= 2);
    if board.open_count() <= MAX_OPEN_LINES_FOR_EXACT || only_chains_and_loops {
        Some(EXACT)
    } else if board.offers_a_box() && rest.safe_lines().next().is_none() {
        Some(ESTIMATE)
    } else {
        None
    }
}

/// Sharp's line, or `None` if it does not search this position.
pub(crate) fn choose(board: &Board, rng: &mut MoveRng, limit: SearchLimit) -> Option<Line> {
    let plan = plan(board)?;
    let mut root = Root::new(board, rng.shuffle(board.open_lines()))?;
    let table = TranspositionTable::new(TABLE_BYTES);
    let mut search = Search::new(&table, limit.budget(plan.work));
    search.width = plan.width;
    // If the search is stopped, the best line so far is good enough.
    root.maximise(&mut search, 0, |_| {}).ok();
    root.best_line()
}
