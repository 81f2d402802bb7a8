//! Exact values, by a search that remembers every position.

use std::collections::HashMap;

use dots_rules::{Board, Cell, Line};

use crate::Effort;
use crate::effort::Budget;
use crate::offer::Offer;

/// A position's value, the mover's net of the unowned boxes, and a line that attains it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution {
    pub value: i8,
    pub line: Line,
}

/// Solves a position for two players. Gives nothing on a full board, or when stopped.
pub fn solve(board: &Board, effort: Effort) -> Option<Solution> {
    solve_within(board, effort.budget(u64::MAX))
}

pub(crate) fn solve_within(board: &Board, budget: Budget) -> Option<Solution> {
    Search { budget, boards: HashMap::new(), endgames: HashMap::new() }.best(board)
}

struct Search<'a> {
    budget: Budget<'a>,
    boards: HashMap<Board, i8>,
    endgames: HashMap<Vec<Region>, i8>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Region {
    boxes: i8,
    is_loop: bool,
}

impl Search<'_> {
    fn best(&mut self, board: &Board) -> Option<Solution> {
        let lines: Vec<_> = match Offer::on(board) {
            Some(offer) => [offer.take].into_iter().chain(offer.decline.map(|decline| decline.line)).collect(),
            None => board.open_lines().collect(),
        };
        let mut best: Option<Solution> = None;
        for line in lines {
            let mut after = *board;
            let taken = after.draw(line) as i8;
            let rest = self.value(&after)?;
            let value = if taken > 0 { taken + rest } else { -rest };
            if best.is_none_or(|best| value > best.value) {
                best = Some(Solution { value, line });
            }
        }
        best
    }

    fn value(&mut self, board: &Board) -> Option<i8> {
        if let Some(&value) = self.boards.get(board) {
            return Some(value);
        }
        self.budget.spend()?;
        let value = match regions(board) {
            Some(regions) => self.endgame(regions),
            None => self.best(board)?.value,
        };
        self.boards.insert(*board, value);
        Some(value)
    }

    fn endgame(&mut self, regions: Vec<Region>) -> i8 {
        if let Some(&value) = self.endgames.get(&regions) {
            return value;
        }
        let open = |nth| {
            let mut rest = regions.clone();
            let Region { boxes, is_loop } = rest.remove(nth);
            let rest = self.endgame(rest);
            let kept = boxes - if is_loop { 8 } else { 4 };
            -if boxes < 3 { boxes + rest } else { (boxes + rest).max(kept - rest) }
        };
        let value = (0..regions.len()).map(open).max().unwrap_or(0);
        self.endgames.insert(regions, value);
        value
    }
}

/// The chains and loops, if nothing else remains.
fn regions(board: &Board) -> Option<Vec<Region>> {
    let cells = || board.grid().cells();
    cells().all(|cell: Cell| matches!(board.sides_drawn(cell), 2 | 4)).then(|| {
        let mut board = *board;
        let mut regions = Vec::new();
        while let Some(line) = cells().find_map(|cell| board.open_sides(cell).next()) {
            let open = board.open_count();
            board.draw(line);
            let boxes = board.take_all();
            regions.push(Region { boxes: boxes as i8, is_loop: open - board.open_count() == boxes.into() });
        }
        regions.sort_unstable();
        regions
    })
}
