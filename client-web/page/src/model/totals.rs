//! Wins, losses and ties of local play.

use super::{LocalGame, Mode};

/// Far more rounds than a forgotten tab could fall behind without hearing of it.
const REMEMBERED_ROUNDS: usize = 32;

/// A tally for each set of opponents.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Totals {
    pub(super) tallies: Vec<Tally>,
    /// The seeds of the latest rounds counted.
    pub(super) counted: Vec<u32>,
}

/// The results against one set of opponents.
#[derive(Clone, Debug, PartialEq)]
pub struct Tally {
    pub mode: Mode,
    /// By seat.
    pub wins: Vec<u32>,
    pub ties: u32,
}

impl Totals {
    /// The tally of a mode, which is all zeros until it has been played.
    pub fn of(&self, mode: Mode) -> Tally {
        let seats = mode.seats().count();
        let kept = self
            .tallies
            .iter()
            .find(|tally| tally.mode == mode && tally.wins.len() == seats);
        kept.cloned().unwrap_or_else(|| Tally {
            mode,
            wins: vec![0; seats],
            ties: 0,
        })
    }

    /// Counts a finished round, once.
    pub fn count(&mut self, round: &LocalGame) {
        if !round.is_over() || self.counted.contains(&round.seed) {
            return;
        }
        self.counted.insert(0, round.seed);
        self.counted.truncate(REMEMBERED_ROUNDS);

        let (game, mut tally) = (round.game(), self.of(round.mode));
        // To finish behind two computers that tie is still to lose.
        let is_beaten = round
            .mode
            .lone_person()
            .is_some_and(|person| game.place(person) > 1);
        let first_placed = game.seats().iter().find(|&seat| game.place(seat) == 1);
        let winner = if is_beaten {
            first_placed
        } else {
            game.leader()
        };
        match winner {
            Some(seat) => tally.wins[seat.index()] += 1,
            None => tally.ties += 1,
        }
        self.tallies.retain(|other| other.mode != round.mode);
        self.tallies.push(tally);
    }
}
