//! How a game ends under best play.

use std::cmp::Ordering;

use dots_rules::{Game, Line, Seat};

use super::{Answer, Task};

/// A game's result if both players play their best from some position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// The final score, by seat.
    pub scores: [u8; 2],
    /// Whether it is exact. Otherwise it is an estimate.
    pub proven: bool,
    /// A line that leads there.
    pub best: Option<Line>,
}

impl Verdict {
    /// Adds the boxes already owned to the oracle's answer about a game's board.
    pub fn new(game: &Game, task: Task, Answer { value, line }: Answer) -> Self {
        let mut scores = [game.scores()[0], game.scores()[1]];
        let unowned = game.grid().cell_count() - scores[0] - scores[1];
        let (mover, share) = (
            game.turn().map_or(0, Seat::index),
            unowned.saturating_add_signed(value) / 2,
        );
        scores[mover] += share;
        scores[1 - mover] += unowned - share;
        Self {
            scores,
            proven: task == Task::Prove,
            best: line,
        }
    }

    /// By how many boxes this seat wins.
    pub fn margin(self, seat: Seat) -> i8 {
        self.scores[seat.index()] as i8 - self.scores[1 - seat.index()] as i8
    }

    /// The seat that wins, or none for a tie.
    pub fn winner(self) -> Option<Seat> {
        match self.scores[0].cmp(&self.scores[1]) {
            Ordering::Greater => Some(Seat::FIRST),
            Ordering::Less => Some(Seat::SECOND),
            Ordering::Equal => None,
        }
    }
}
