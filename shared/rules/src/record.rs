//! A game in plain numbers, as it is stored and sent.

use serde::{Deserialize, Serialize};

use crate::{BadSeats, Game, Grid, IllegalMove, Seat, Seats};

/// A round's setup and moves, not yet checked. Converting it to a [`Game`] replays and checks it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// The board's size.
    pub grid: Grid,
    /// How many seats play.
    pub seats: Seats,
    /// The seat that moves first.
    pub first: Seat,
    /// The numbers of the lines drawn, in order.
    pub moves: Vec<u8>,
}

/// Why a [`Record`] is not a legal game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadRecord {
    /// The seat that moves first is not one of the game's seats.
    #[error("the opener has no seat: {0}")]
    Opener(BadSeats),
    /// One of the moves is illegal.
    #[error("move {}: {cause}", ply + 1)]
    Move {
        /// The move's index, counted from 0.
        ply: usize,
        /// Why it is illegal.
        cause: IllegalMove,
    },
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
