//! A game looked at again, from its end backwards.

use dots_rules::{Board, Game, Line, Seat};

use super::{Attempts, Findings, Question, Reason, Verdict};

/// A game, with the verdict on each of its positions as far as that is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Review {
    game: Game,
    verdicts: Vec<Option<Verdict>>,
}

/// A line that is proven to lose boxes against best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// How many lines were drawn before it.
    pub ply: usize,
    /// Who drew it.
    pub seat: Seat,
    /// A best line in its place.
    pub better: Line,
    /// The verdict before it.
    pub before: Verdict,
    /// The verdict after it.
    pub after: Verdict,
}

impl Mistake {
    /// Whether it turned a win into less, or a tie into a loss.
    pub fn changes_result(&self) -> bool {
        self.before.winner() != self.after.winner()
    }

    /// How many fewer boxes its player ends with.
    pub fn cost(&self) -> u8 {
        self.before.scores[self.seat.index()] - self.after.scores[self.seat.index()]
    }
}

impl Review {
    /// Gathers what the findings say about each position of `game`.
    pub fn new(game: &Game, findings: &Findings) -> Self {
        Self {
            game: game.clone(),
            verdicts: each_position(game, |position| findings.verdict(position)),
        }
    }

    /// What to ask the oracle next, or nothing once all is known that can be.
    ///
    /// Quick proofs come first, then estimates of the rest, then the slow proofs. Each position is
    /// harder than the one after it, so each kind ends at the first that fails.
    pub fn next_question(game: &Game, findings: &Findings) -> Option<Question> {
        let boards: Vec<Board> = each_position(game, |position| *position.board());
        let mut unproven = boards
            .into_iter()
            .rev()
            .filter(|board| !findings.is_proven(board));
        let latest = unproven.clone().next()?;
        findings
            .to_prove(latest, Attempts::Few)
            .or_else(|| findings.to_estimate(unproven.find(|board| !findings.is_known(board))?))
            .or_else(|| findings.to_prove(latest, Attempts::Many))
    }

    /// The game under review.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// False for a game that stopped early, as by resignation. Its verdicts say nothing of who won
    /// it.
    pub fn is_played_out(&self) -> bool {
        self.game.turn().is_none()
    }

    /// The verdicts, by the number of lines drawn, from none to all.
    pub fn verdicts(&self) -> &[Option<Verdict>] {
        &self.verdicts
    }

    /// The number of lines drawn from which every verdict is proven.
    pub fn proven_from(&self) -> Option<usize> {
        (0..self.verdicts.len())
            .rev()
            .take_while(|&ply| self.proven(ply).is_some())
            .last()
    }

    /// The mistake made when `ply` lines were drawn.
    pub fn mistake(&self, ply: usize) -> Option<Mistake> {
        let (before, after) = (self.proven(ply)?, self.proven(ply + 1)?);
        let (seat, better) = (self.game.plies()[ply].seat, before.best?);
        (after.margin(seat) < before.margin(seat)).then_some(Mistake {
            ply,
            seat,
            better,
            before,
            after,
        })
    }

    /// Every proven mistake, in the order of play.
    pub fn mistakes(&self) -> impl DoubleEndedIterator<Item = Mistake> {
        (0..self.game.ply()).filter_map(|ply| self.mistake(ply))
    }

    /// The last mistake to change the result.
    pub fn deciding(&self) -> Option<Mistake> {
        let from = self.proven_from()?;
        self.mistakes()
            .rfind(|mistake| mistake.ply >= from && mistake.changes_result())
    }

    /// The mistake with most to teach: the deciding one, or else the costliest of whoever was
    /// losing.
    pub fn chief_mistake(&self) -> Option<Mistake> {
        let by_the_loser = self
            .mistakes()
            .filter(|mistake| mistake.after.margin(mistake.seat) <= 0);
        self.deciding()
            .or_else(|| by_the_loser.max_by_key(Mistake::cost))
    }

    /// What kind of mistake it was.
    pub fn reason(&self, mistake: &Mistake) -> Reason {
        Reason::of(&self.game, mistake.ply, mistake.better)
    }

    fn proven(&self, ply: usize) -> Option<Verdict> {
        self.verdicts.get(ply)?.filter(|verdict| verdict.proven)
    }
}

/// Reads the game as it stood before its first line, and after each.
fn each_position<T>(game: &Game, read: impl Fn(&Game) -> T) -> Vec<T> {
    let mut position = game.rewound(0);
    let mut readings = vec![read(&position)];
    for ply in game.plies() {
        position
            .play(ply.line)
            .expect("it was legal the first time");
        readings.push(read(&position));
    }
    readings
}
