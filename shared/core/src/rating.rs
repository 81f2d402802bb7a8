//! Glicko-2, with each game as a rating period of its own.

use dots_protocol::Rating;
use dots_rules::Seat;
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, decay_deviation, glicko2};

/// From this many rated games on, a player is established, and may stand on the leaderboard.
pub const ESTABLISHED: u32 = 10;
/// A rating grows less certain for each such period without a game.
const IDLE_PERIOD_S: i64 = 7 * 24 * 60 * 60;

/// All that the rating system knows of a player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Skill {
    /// The best estimate of their strength.
    pub rating: f64,
    /// How uncertain that estimate is.
    pub deviation: f64,
    /// How erratic their results have been.
    pub volatility: f64,
    /// How many rated games they have finished.
    pub rated_games: i64,
    /// When the last of those ended, in Unix seconds.
    pub rated_at: i64,
}

impl Skill {
    /// The rating that players see.
    pub fn shown(self) -> Rating {
        Rating {
            value: self.rating.round() as i32,
            provisional: self.rated_games < ESTABLISHED.into(),
            change: None,
        }
    }

    /// The estimate at this Unix time, less certain for each idle period since the last game.
    fn at(self, now: i64) -> Glicko2Rating {
        let known = Glicko2Rating {
            rating: self.rating,
            deviation: self.deviation,
            volatility: self.volatility,
        };
        let idle_periods = if self.rated_games == 0 {
            0
        } else {
            (now - self.rated_at) / IDLE_PERIOD_S
        };
        (0..idle_periods).fold(known, |rating, _| decay_deviation(&rating))
    }

    fn updated(self, new: Glicko2Rating, now: i64) -> Self {
        Self {
            // Glicko-2 can diverge when two players trade wins for long enough.
            rating: new.rating.clamp(100.0, 4000.0),
            deviation: new.deviation.min(350.0),
            volatility: new.volatility.min(0.1),
            rated_games: self.rated_games + 1,
            rated_at: now,
        }
    }
}

/// Both players' skills by seat, after a game that ended at this Unix time. No winner means a
/// tie.
pub fn after_game([first, second]: [Skill; 2], winner: Option<Seat>, now: i64) -> [Skill; 2] {
    let outcome = match winner {
        Some(Seat::FIRST) => Outcomes::WIN,
        Some(_) => Outcomes::LOSS,
        None => Outcomes::DRAW,
    };
    let rated = glicko2(
        &first.at(now),
        &second.at(now),
        &outcome,
        &Glicko2Config::new(),
    );
    [first.updated(rated.0, now), second.updated(rated.1, now)]
}

#[cfg(test)]
mod tests {
    use super::*;

    const SETTLED: Skill = Skill {
        rating: 1500.0,
        deviation: 60.0,
        volatility: 0.06,
        rated_games: 50,
        rated_at: 0,
    };

    #[test]
    fn a_rating_moves_further_after_a_long_break() {
        let gain = |now| {
            let opponent = Skill {
                rated_at: now,
                ..SETTLED
            };
            let [winner, _] = after_game([SETTLED, opponent], Some(Seat::FIRST), now);
            winner.shown().value - 1500
        };
        assert_eq!(gain(0), 10);
        assert!(gain(52 * IDLE_PERIOD_S) > 20);
    }

    #[test]
    fn trading_wins_for_ever_stays_near_the_start() {
        let skills = (0..300_000).fold([SETTLED; 2], |skills, game| {
            after_game(skills, Some([Seat::FIRST, Seat::SECOND][game % 2]), 0)
        });
        assert!(
            skills
                .iter()
                .all(|skill| (skill.rating - 1500.0).abs() < 50.0),
            "{skills:?}"
        );
    }

    #[test]
    fn a_tie_draws_ratings_together() {
        let stronger = Skill {
            rating: 1700.0,
            ..SETTLED
        };
        let [high, low] = after_game([stronger, SETTLED], None, 0);
        assert!(high.rating < 1700.0 && low.rating > 1500.0);
    }
}
