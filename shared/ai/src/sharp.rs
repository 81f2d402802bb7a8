//! The level that knows the double-cross, and plays the endgame exactly.

use dots_rules::{Board, Line};

use crate::Effort;
use crate::dice::Dice;
use crate::solver::{Root, Search, Table, Width};

/// Sharp is exact from this many open lines down.
const REACH: usize = 20;
const TABLE_BYTES: usize = 256 << 10;

/// Its exact searches are small by nature, so only a stop cuts them short.
const EXACT: (Width, u64) = (Width::FULL, u64::MAX);
/// Enough to judge whether control is worth its price before the end is in reach.
const ESTIMATE: (Width, u64) = (Width(2), 200_000);

/// How widely Sharp searches here and with how much work, if it does.
pub(crate) fn plan(board: &Board) -> Option<(Width, u64)> {
    let mut rest = *board;
    rest.take_all();
    let only_chains_and_loops = rest.grid().cells().all(|cell| rest.sides_drawn(cell) >= 2);
    if board.open_count() <= REACH || only_chains_and_loops {
        Some(EXACT)
    } else {
        (board.offers_a_box() && rest.safe_lines().next().is_none()).then_some(ESTIMATE)
    }
}

/// Sharp's line, or none where it does not look ahead.
pub(crate) fn choose(board: &Board, dice: &mut Dice, effort: Effort) -> Option<Line> {
    let (width, work) = plan(board)?;
    let mut root = Root::new(board, dice.shuffle(board.open_lines()))?;
    let table = Table::new(TABLE_BYTES);
    let mut search = Search::new(&table, effort.budget(work));
    search.width = width;
    // If it is stopped, the best line so far will do.
    root.maximise(&mut search, 0, |_| {}).ok();
    root.best()
}
