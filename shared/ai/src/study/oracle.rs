//! Asks the solver small questions, each of which is answered in a fraction of a second.

use std::sync::OnceLock;

use dots_rules::{Board, Line};

use crate::solver::useful_bytes;
use crate::{SearchLimit, Solver};

const SMALL_TABLE_BYTES: usize = 256 << 10;
const LARGE_TABLE_BYTES: usize = 16 << 20;
/// About a fifth of a second on a laptop.
const PROOF_WORK: u64 = 1_000_000;
const ESTIMATE_WORK: u64 = 300_000;
/// With more safe lines than this, either search would only waste its time.
const MOST_SAFE_LINES: usize = 32;

/// A request for the value of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Question {
    /// The position.
    pub board: Board,
    /// How sure the answer must be.
    pub task: Task,
}

/// The two kinds of search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Find the exact value.
    Prove,
    /// Find a likely value, with less work.
    Estimate,
}

/// A position's value, and how to get it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Answer {
    /// The mover's net of the unowned boxes.
    pub value: i8,
    /// A line that attains the value: none only on a full board.
    pub line: Option<Line>,
}

/// Answers questions. It has a small table beside its large one, since clearing a large table takes
/// longer than solving an ending.
#[derive(Default)]
pub struct Oracle {
    small: OnceLock<Solver>,
    large: OnceLock<Solver>,
}

impl Oracle {
    /// Gives nothing if the work allowed was not enough. A proof that is asked for again goes on
    /// from where it was.
    pub fn answer(&self, Question { board, task }: Question) -> Option<Answer> {
        if board.safe_lines().count() > MOST_SAFE_LINES {
            return None;
        }
        let solver = match useful_bytes(&board) {
            ..=SMALL_TABLE_BYTES => self.small.get_or_init(|| Solver::new(SMALL_TABLE_BYTES)),
            _ => self.large.get_or_init(|| Solver::new(LARGE_TABLE_BYTES)),
        };
        let solution = match task {
            Task::Prove => solver.solve(&board, SearchLimit::default().work(PROOF_WORK)),
            Task::Estimate => solver.estimate(&board, SearchLimit::default().work(ESTIMATE_WORK)),
        };
        solution.ok().map(|solution| Answer {
            value: solution.value,
            line: solution.line,
        })
    }
}
