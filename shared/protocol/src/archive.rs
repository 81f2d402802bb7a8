//! What is kept of finished rounds and of the players who played them.

use std::fmt;
use std::str::FromStr;

use dots_rules::{Record, Seat};
use serde::{Deserialize, Serialize};

use crate::{EndReason, EventListing, Listing, PlayerView, TimeControl};

/// A finished round's permanent id, written in hexadecimal. It is random, so it reveals neither its
/// room nor any other game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct GameId(pub i64);

/// The text is not the id of a finished round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("not the id of a game")]
pub struct NoGame;

/// A finished round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    /// Its permanent id.
    pub id: GameId,
    /// When it ended, in Unix seconds.
    pub ended_at: u32,
    /// The board and its moves.
    pub game: Record,
    /// By seat, with their ratings after this round if it was rated.
    pub players: Vec<PlayerView>,
    /// None if it was untimed.
    pub clock: Option<TimeControl>,
    /// None if first place was shared.
    pub winner: Option<Seat>,
    /// How it ended.
    pub reason: EndReason,
    /// The reader's seat, in their own history.
    pub seat: Option<Seat>,
}

/// A player's own rooms, events and finished rounds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MyGames {
    /// The reader.
    pub player: PlayerView,
    /// Their rooms whose round has not ended.
    pub in_progress: Vec<Listing>,
    /// The events that they organise or have entered, the latest first.
    pub events: Vec<EventListing>,
    /// A page of their finished rounds, the latest first.
    pub history: Vec<Replay>,
    /// Whether there are older rounds than those in `history`.
    pub more: bool,
}

/// A row of the leaderboard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    /// The player's name.
    pub name: String,
    /// Their rating, rounded.
    pub rating: i32,
    /// How many rated games they have finished.
    pub games: u32,
}

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl FromStr for GameId {
    type Err = NoGame;

    fn from_str(text: &str) -> Result<Self, NoGame> {
        u64::from_str_radix(text.trim(), 16)
            .map(|bits| Self(bits.cast_signed()))
            .map_err(|_| NoGame)
    }
}

impl TryFrom<String> for GameId {
    type Error = NoGame;

    fn try_from(text: String) -> Result<Self, NoGame> {
        text.parse()
    }
}

impl From<GameId> for String {
    fn from(id: GameId) -> Self {
        id.to_string()
    }
}
