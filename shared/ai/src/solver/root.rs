//! The root of the search, where moves are lines on a real board and not edges of a graph.

use dots_rules::{Board, Line};

use super::graph::Graph;
use super::search::Search;
use super::value::{Bounds, Exchange, Value, boxes_left, round_up_to_parity};
use crate::capture::Capture;
use crate::limit::Stopped;

/// A line that can be drawn at the root, and what it leads to.
pub(crate) struct RootMove {
    pub line: Line,
    /// Who gets the boxes that the line takes or makes capturable.
    pub exchange: Exchange,
    /// The position once those boxes are gone.
    pub rest: Graph,
}

impl RootMove {
    /// Returns `None` if the position after the line is too large to search.
    fn new(board: &Board, line: Line) -> Option<Self> {
        let mut board = *board;
        let closed = board.draw(line);
        let (taken_freely, decline) = Capture::take_free(&mut board);
        let boxes = Value::from(closed + taken_freely + board.take_all());
        let exchange = if closed > 0 {
            Exchange::Take { boxes }
        } else if let Some(decline) = decline {
            let cost = decline.cost.into();
            Exchange::Open { boxes, cost }
        } else {
            Exchange::Give { boxes }
        };
        Some(Self {
            line,
            exchange,
            rest: Graph::new(&board)?,
        })
    }

    fn is_equivalent_to(&self, other: &Self) -> bool {
        self.exchange == other.exchange && self.rest.summary().key() == other.rest.summary().key()
    }

    /// Moves that give away less come first. Among those, moves that leave less to search do.
    fn rank(&self) -> (Exchange, u32) {
        (self.exchange, self.rest.summary().edge_count())
    }
}

/// The position being solved: its distinct moves, and what is known about its value.
pub(crate) struct Root {
    /// The best move so far is first.
    moves: Vec<RootMove>,
    /// How many moves at the front of the list have failed to reach the current target.
    refuted: usize,
    /// The number of boxes not yet taken.
    boxes: Value,
    bounds: Bounds,
}

impl Root {
    /// Lists the distinct moves among the open `lines`. Among equal moves, earlier lines are
    /// preferred. Returns `None` if the position is too large to search.
    ///
    /// The board must have no [free capture](Capture::is_free).
    pub fn new(board: &Board, lines: impl IntoIterator<Item = Line>) -> Option<Self> {
        // When a box can be taken, the only moves worth trying are to take it or to decline it.
        let take_or_decline =
            Capture::find(board).and_then(|capture| Some([capture.line, capture.decline?.line]));
        let mut moves: Vec<RootMove> = Vec::new();
        for line in lines {
            if take_or_decline.is_some_and(|pair| !pair.contains(&line)) {
                continue;
            }
            let new = RootMove::new(board, line)?;
            if !moves.iter().any(|other| other.is_equivalent_to(&new)) {
                let index = moves.partition_point(|other| other.rank() <= new.rank());
                moves.insert(index, new);
            }
        }
        let boxes = boxes_left(board);
        Some(Self {
            moves,
            refuted: 0,
            boxes,
            bounds: Bounds::widest(boxes),
        })
    }

    /// The distinct moves, with the best so far first.
    pub fn moves(&self) -> &[RootMove] {
        &self.moves
    }

    /// The best line so far, which is the one that most recently reached a target.
    pub fn best_line(&self) -> Option<Line> {
        self.moves.first().map(|best| best.line)
    }

    /// Prepares for a search of another width. The order of the moves is kept.
    pub fn forget_bounds(&mut self) {
        self.bounds = Bounds::widest(self.boxes);
    }

    /// Keeps only the moves whose index in [`Root::moves`] passes the test.
    pub fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        let mut index = 0;
        self.moves.retain(|_| {
            let is_kept = keep(index);
            index += 1;
            is_kept
        });
        // The move that proved the lower bound may be gone.
        self.bounds.lower = -self.boxes;
    }

    /// Drops the moves that had already failed when [`Root::reaches`] was stopped.
    pub fn drop_refuted(&mut self) {
        let refuted = self.refuted;
        self.retain(|index| index >= refuted);
    }

    /// Finds the value, and moves a line that achieves it to the front.
    ///
    /// It first tests whether the value reaches `guess`, and then moves the target up or down until
    /// the bounds meet. It calls `report` with the bounds after each test.
    pub fn maximise(
        &mut self,
        search: &mut Search,
        guess: Value,
        mut report: impl FnMut(Bounds),
    ) -> Result<Value, Stopped> {
        while self.bounds.lower < self.bounds.upper {
            let goal = guess.min(self.bounds.upper).max(self.bounds.lower + 1);
            self.reaches(search, goal)?;
            report(self.bounds);
        }
        Ok(self.bounds.lower)
    }

    /// Whether the value is at least `goal`. If so, a line that achieves that moves to the front.
    pub fn reaches(&mut self, search: &mut Search, goal: Value) -> Result<bool, Stopped> {
        let target = round_up_to_parity(goal, self.boxes);
        if self.bounds.cutoff(target).is_none() {
            let mut best = -self.boxes;
            for (index, candidate) in self.moves.iter().enumerate() {
                self.refuted = index;
                best = best.max(search.test_move(candidate.exchange, &candidate.rest, target)?);
                if best >= target {
                    let successful = self.moves.remove(index);
                    self.moves.insert(0, successful);
                    break;
                }
            }
            self.bounds = self.bounds.tightened(target, best);
        }
        Ok(self.bounds.lower >= target)
    }
}
