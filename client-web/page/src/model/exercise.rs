//! A position to be won against the computer: a step of a lesson, a puzzle, or a second try at a
//! game.

use dots_ai::study::{Attempts, Findings, Mistake, Question, Reason, Review};
use dots_rules::{Game, Level, Line, Seat};

/// A position, a goal, and the lines drawn since.
#[derive(Clone, Debug, PartialEq)]
pub struct Exercise {
    game: Game,
    start: usize,
    pub you: Seat,
    pub goal: Goal,
}

/// What solves an exercise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// One line that keeps the win.
    KeyLine,
    /// Most of the boxes, against perfect play.
    Win,
    /// A real game, which goes on after a slip.
    Beat(Level),
}

/// How far an exercise has got.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Playing,
    /// The win is gone, and the computer plays both sides to show that.
    Refuting,
    /// The win is safe, and the computer spares the player the rest.
    Finishing,
    Solved,
    Failed,
}

/// What the screen must do next, if the player need not.
#[derive(Debug, PartialEq)]
pub enum Action {
    Ask(Question),
    Draw(Line),
    Think(Level),
}

impl Exercise {
    /// Starts from the game's present position, with the player in seat `you`.
    pub fn new(game: Game, you: Seat, goal: Goal) -> Self {
        Self {
            start: game.ply(),
            game,
            you,
            goal,
        }
    }

    /// The game so far.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Draws a line for whoever is to move. An illegal one changes nothing.
    pub fn draw(&mut self, line: Line) {
        self.game.play(line).ok();
    }

    /// Goes back to a ply, but not beyond the start.
    pub fn rewind(&mut self, ply: usize) {
        self.game = self.game.rewound(ply.max(self.start));
    }

    /// The player's line that worsened the result, unless the opponent has since handed that back.
    pub fn slip(&self, findings: &Findings) -> Option<(Mistake, Reason)> {
        let review = Review::new(&self.game, findings);
        let latest = review.mistakes().rfind(Mistake::changes_result);
        latest
            .filter(|slip| slip.ply >= self.start && slip.seat == self.you)
            .map(|slip| (slip, review.reason(&slip)))
    }

    /// The ply that a take-back returns to: that of the slip, or else of the player's last line.
    pub fn take_back_target(&self, findings: &Findings) -> Option<usize> {
        let last_own = self
            .game
            .plies()
            .iter()
            .rposition(|ply| ply.seat == self.you)
            .filter(|&ply| ply >= self.start);
        let target = self.slip(findings).map(|(slip, _)| slip.ply).or(last_own);
        target.filter(|_| !matches!(self.stage(findings), Stage::Finishing | Stage::Solved))
    }

    /// How far it has got, by what the solver has found.
    pub fn stage(&self, findings: &Findings) -> Stage {
        let has_most = 2 * self.game.scores()[self.you.index()] > self.game.grid().cell_count();
        match self.goal {
            _ if self.game.turn().is_none() && has_most => Stage::Solved,
            _ if self.game.turn().is_none() => Stage::Failed,
            Goal::Beat(_) => Stage::Playing,
            _ if self.slip(findings).is_some() => Stage::Refuting,
            Goal::KeyLine if self.game.ply() > self.start && self.question(findings).is_none() => {
                Stage::Solved
            }
            _ if has_most => Stage::Finishing,
            _ => Stage::Playing,
        }
    }

    /// What the screen must do next, or none if it is the player's turn or the end.
    pub fn action(&self, findings: &Findings) -> Option<Action> {
        self.question(findings).map(Action::Ask).or_else(|| {
            match (self.stage(findings), self.goal) {
                (Stage::Solved | Stage::Failed, _) => None,
                (Stage::Playing, _) if self.game.turn() == Some(self.you) => None,
                (_, Goal::Beat(level)) => Some(Action::Think(level)),
                _ => findings.verdict(&self.game)?.best.map(Action::Draw),
            }
        })
    }

    /// Every position reached is judged before the computer moves.
    fn question(&self, findings: &Findings) -> Option<Question> {
        let patience = if matches!(self.goal, Goal::Beat(_)) {
            Attempts::Few
        } else {
            Attempts::Many
        };
        (self.start..=self.game.ply()).find_map(|ply| {
            let board = *self.game.rewound(ply).board();
            findings
                .to_prove(board, patience)
                .or_else(|| findings.to_estimate(board))
        })
    }
}
