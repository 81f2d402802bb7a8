//! One position in depth: the value of each line, the best play from it, and who has control.

use dots_rules::{Game, Line, Seat};

use super::{Attempts, Findings, Question, Verdict};
use crate::capture::Capture;

/// What is known so far about one position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Analysis {
    /// How the game ends from this position.
    pub verdict: Option<Verdict>,
    /// The open lines that have a verdict so far.
    pub lines: Vec<(Line, Verdict)>,
    /// The game, continued by proven best lines for as far as they are known.
    pub best_play: Game,
    /// Who, in that play, is the first to have the choice of a double-cross.
    pub control: Option<Seat>,
}

impl Analysis {
    /// Gathers what the findings say about the position that `game` has reached.
    pub fn new(game: &Game, findings: &Findings) -> Self {
        let (mut best_play, mut control) = (game.clone(), None);
        while let Some(best) = findings
            .verdict(&best_play)
            .filter(|verdict| verdict.proven)
            .and_then(|v| v.best)
        {
            let has_the_choice =
                Capture::find(best_play.board()).is_some_and(|offer| offer.decline.is_some());
            control = control.or(best_play.turn().filter(|_| has_the_choice));
            best_play.play(best).expect("a best line is open");
        }
        let lines = after_each_line(game)
            .filter_map(|(line, after)| Some((line, findings.verdict(&after)?)))
            .collect();
        Self {
            verdict: findings.verdict(game),
            lines,
            best_play,
            control,
        }
    }

    /// What to ask the oracle next, or nothing once all is known that can be. Quick questions come
    /// before slow ones, and lines are proven only once the position itself is.
    pub fn next_question(game: &Game, findings: &Findings) -> Option<Question> {
        let board = *game.board();
        let after_lines = || after_each_line(game).map(|(_, after)| *after.board());
        let estimate_lines = || {
            after_lines()
                .filter(|_| findings.is_known(&board))
                .find_map(|after| findings.to_estimate(after))
        };
        if !findings.is_proven(&board) {
            return findings
                .to_prove(board, Attempts::Few)
                .or_else(|| findings.to_estimate(board))
                .or_else(estimate_lines)
                .or_else(|| findings.to_prove(board, Attempts::Many));
        }
        let prove_lines =
            |attempts| after_lines().find_map(|after| findings.to_prove(after, attempts));
        prove_lines(Attempts::Few)
            .or_else(estimate_lines)
            .or_else(|| {
                findings.to_prove(*Self::new(game, findings).best_play.board(), Attempts::Many)
            })
            .or_else(|| prove_lines(Attempts::Many))
    }
}

/// The game after each of its open lines.
fn after_each_line(game: &Game) -> impl Iterator<Item = (Line, Game)> {
    game.board().open_lines().map(|line| {
        let mut after = game.clone();
        after.play(line).expect("it is open");
        (line, after)
    })
}
