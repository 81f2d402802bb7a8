//! A finished round, as the `games` table keeps it. It is written once, and never changed.

use dots_protocol::{EndReason, TimeControl};
use dots_rules::{Game, Level, Record, Seat};
use serde::{Deserialize, Serialize};

use super::values::{StoredControl, StoredLevel, StoredReason, StoredRecord};
use super::{Unreadable, check_seat_count, damaged, read_seat, seat_number};

/// A finished round, without its people.
#[derive(Debug, PartialEq)]
pub struct GameRecord {
    /// Unix time, in seconds.
    pub ended_at: u32,
    /// The board and its moves.
    pub game: Record,
    /// By seat, the level that played it; none for a person.
    pub computers: Vec<Option<Level>>,
    /// None for an untimed round.
    pub clock: Option<TimeControl>,
    /// None if first place was shared.
    pub winner: Option<Seat>,
    /// How it ended.
    pub reason: EndReason,
}

#[derive(Serialize, Deserialize)]
struct StoredGame {
    ended_at: u32,
    game: StoredRecord,
    computers: Vec<Option<StoredLevel>>,
    clock: Option<StoredControl>,
    winner: Option<u8>,
    reason: StoredReason,
}

impl GameRecord {
    /// Its stored form.
    pub fn encode(&self) -> Vec<u8> {
        // With no `..`, a new field does not compile until it is stored too.
        let Self {
            ended_at,
            ref game,
            ref computers,
            clock,
            winner,
            reason,
        } = *self;
        super::encode(&StoredGame {
            ended_at,
            game: game.clone().into(),
            computers: computers
                .iter()
                .map(|level| level.map(Into::into))
                .collect(),
            clock: clock.map(Into::into),
            winner: winner.map(seat_number),
            reason: reason.into(),
        })
    }

    /// Reads what [`GameRecord::encode`] wrote, in this release or an earlier one.
    pub fn decode(bytes: &[u8]) -> Result<Self, Unreadable> {
        let stored: StoredGame = super::decode(bytes)?;
        let game = Record::try_from(stored.game)?;
        Game::try_from(game.clone()).map_err(damaged)?;
        check_seat_count(stored.computers.len(), game.seats)?;
        Ok(Self {
            ended_at: stored.ended_at,
            computers: stored
                .computers
                .into_iter()
                .map(|level| level.map(Into::into))
                .collect(),
            clock: stored.clock.map(Into::into),
            winner: stored
                .winner
                .map(|winner| read_seat(winner, game.seats))
                .transpose()?,
            reason: stored.reason.into(),
            game,
        })
    }
}

#[cfg(test)]
mod tests {
    use dots_rules::{Grid, Seats};

    use super::*;

    #[test]
    fn a_game_stored_in_format_1_opens_whole() {
        let fixture: serde_json::Value = serde_json::from_str(include_str!("game-1.json")).unwrap();
        let record = GameRecord {
            ended_at: 1_798_903_800,
            game: Record {
                grid: Grid::new(2, 1).unwrap(),
                seats: Seats::TWO,
                first: Seat::SECOND,
                moves: vec![0, 2],
            },
            computers: vec![None, Some(Level::Steady)],
            clock: Some(TimeControl {
                base_ms: 60_000,
                increment_ms: 1000,
            }),
            winner: Some(Seat::SECOND),
            reason: EndReason::Timeout,
        };
        assert_eq!(
            GameRecord::decode(&dots_protocol::pack(&fixture)).unwrap(),
            record
        );
        super::super::assert_keeps(&rmp_serde::from_slice(&record.encode()).unwrap(), &fixture);
    }
}
