//! What is kept of finished rounds and of the players who played them.

use std::fmt;
use std::str::FromStr;

use dots_rules::{Record, Seat};
use serde::{Deserialize, Serialize};

use crate::{EndReason, EventListing, Listing, PlayerView, TimeControl};

/// A finished round's permanent name. It is random, so it reveals neither its room nor any other
/// game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct GameId(pub i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no finished game with this id")]
pub struct NoGame;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    pub id: GameId,
    /// Unix time, in seconds.
    pub ended_at: u32,
    pub game: Record,
    /// With their ratings after this game, if it was rated.
    pub players: Vec<PlayerView>,
    pub clock: Option<TimeControl>,
    pub winner: Option<Seat>,
    pub reason: EndReason,
    /// The reader's seat, in their own history.
    pub seat: Option<Seat>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MyGames {
    pub player: PlayerView,
    pub in_progress: Vec<Listing>,
    /// The latest first, as `history` is.
    pub events: Vec<EventListing>,
    pub history: Vec<Replay>,
    /// Whether older games follow.
    pub more: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub name: String,
    pub rating: i32,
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
