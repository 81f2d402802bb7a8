//! A game in plain numbers, as it is stored and sent.

use serde::{Deserialize, Serialize};

use crate::{BadSeats, Game, Grid, IllegalMove, Seat, Seats};

/// What it takes to replay a round. It becomes a [`Game`] only by being replayed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub grid: Grid,
    pub seats: Seats,
    pub first: Seat,
    pub moves: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadRecord {
    #[error("the opener has no seat: {0}")]
    Opener(BadSeats),
    #[error("move {}: {cause}", ply + 1)]
    Move { ply: usize, cause: IllegalMove },
}

impl From<Game> for Record {
    fn from(game: Game) -> Self {
        Self {
            grid: game.grid(),
            seats: game.seats(),
            first: game.first(),
            moves: game.moves(),
        }
    }
}

impl Game {
    /// The numbers of the lines drawn, in order.
    pub fn moves(&self) -> Vec<u8> {
        self.plies().iter().map(|ply| ply.line.number()).collect()
    }
}

impl TryFrom<Record> for Game {
    type Error = BadRecord;

    fn try_from(record: Record) -> Result<Self, BadRecord> {
        if record.first.index() >= record.seats.count() {
            return Err(BadRecord::Opener(BadSeats));
        }
        let mut game = Self::new(record.grid, record.seats, record.first);
        for (ply, number) in record.moves.into_iter().enumerate() {
            game.play_number(number.into())
                .map_err(|cause| BadRecord::Move { ply, cause })?;
        }
        Ok(game)
    }
}
