//! What the oracle has said so far.

use std::collections::HashMap;

use dots_rules::{Board, Game};

use super::{Answer, Question, Task, Verdict};

/// Enough for hours of analysis. Beyond this, everything is forgotten and asked again when needed.
const MOST_POSITIONS: usize = 100_000;

/// The best answer so far for each position that has been asked about.
#[derive(Default)]
pub struct Findings(HashMap<Board, Finding>);

#[derive(Clone, Copy, Default)]
struct Finding {
    known: Option<(Task, Answer)>,
    failed_proofs: u8,
    estimated: bool,
}

/// How many times the proof of one position is asked for.
#[derive(Clone, Copy)]
pub enum Attempts {
    /// For a first pass, which shows something quickly.
    Few = 2,
    /// Once nothing quicker is left to ask.
    Many = 16,
}

impl Findings {
    /// Keeps an answer, or notes that there was none. Nothing replaces a proof.
    pub fn record(&mut self, Question { board, task }: Question, answer: Option<Answer>) {
        if self.0.len() >= MOST_POSITIONS {
            self.0.clear();
        }
        let is_proven = self.is_proven(&board);
        let finding = self.0.entry(board).or_default();
        finding.estimated |= task == Task::Estimate;
        match answer {
            Some(answer) if !is_proven => finding.known = Some((task, answer)),
            None if task == Task::Prove => {
                finding.failed_proofs = finding.failed_proofs.saturating_add(1);
            }
            _ => {}
        }
    }

    /// How the game ends from its present position, if that is known.
    pub fn verdict(&self, game: &Game) -> Option<Verdict> {
        self.of(game.board())
            .known
            .map(|(task, answer)| Verdict::new(game, task, answer))
    }

    /// Whether there is a proof or an estimate.
    pub fn is_known(&self, board: &Board) -> bool {
        self.of(board).known.is_some()
    }

    /// Whether there is a proof.
    pub fn is_proven(&self, board: &Board) -> bool {
        matches!(self.of(board).known, Some((Task::Prove, _)))
    }

    /// Asks for a proof, unless there is one or it has failed that often.
    pub fn to_prove(&self, board: Board, attempts: Attempts) -> Option<Question> {
        let wanted = !self.is_proven(&board) && self.of(&board).failed_proofs < attempts as u8;
        wanted.then_some(Question {
            board,
            task: Task::Prove,
        })
    }

    /// Asks for an estimate, unless there is a proof or it has been asked for.
    pub fn to_estimate(&self, board: Board) -> Option<Question> {
        let wanted = !self.is_proven(&board) && !self.of(&board).estimated;
        wanted.then_some(Question {
            board,
            task: Task::Estimate,
        })
    }

    fn of(&self, board: &Board) -> Finding {
        self.0.get(board).copied().unwrap_or_default()
    }
}
