//! Wins, losses and ties of local play.

use dots_rules::Seat;
use serde::{Deserialize, Serialize};

use super::{LocalGame, Mode};

/// Far more rounds than a forgotten tab could fall behind without hearing of it.
const REMEMBERED_ROUNDS: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    tallies: Vec<Tally>,
    /// The seeds of the latest rounds counted.
    counted: Vec<u32>,
}

/// From the first seat's side.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub mode: Mode,
    pub wins: u32,
    pub losses: u32,
    pub ties: u32,
}

impl Totals {
    pub fn of(&self, mode: Mode) -> Tally {
        self.tallies.iter().copied().find(|tally| tally.mode == mode).unwrap_or(Tally {
            mode,
            wins: 0,
            losses: 0,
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

        let mut tally = self.of(round.mode);
        match round.game().leader() {
            Some(Seat::FIRST) => tally.wins += 1,
            Some(_) => tally.losses += 1,
            None => tally.ties += 1,
        }
        self.tallies.retain(|other| other.mode != round.mode);
        self.tallies.push(tally);
    }
}
