//! What the server sends.

use dots_rules::{Game, Grid, Level, Record, Seat, Seats};
use serde::{Deserialize, Serialize};

use crate::{Refusal, RoomCode};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ServerMessage {
    Welcome(Welcome),
    Room(Box<RoomView>),
    Moved(Moved),
    Ended(Ended),
    Presence(Presence),
    /// The seats that have asked for a rematch. A `room` message empties the list.
    Offers {
        rematch: Vec<Seat>,
    },
    Error(Refusal),
    Pong {},
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    pub token: String,
    pub name: String,
    /// Where invites should point, when that is not the address that the page was opened at.
    pub invite_base: Option<String>,
}

/// The whole state of a room: all that a client needs after any gap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RoomView {
    pub code: RoomCode,
    pub cols: u8,
    pub rows: u8,
    /// The reader's seat; none for a watcher.
    pub seat: Option<Seat>,
    pub round: u32,
    pub first: Seat,
    pub moves: Vec<u8>,
    pub phase: Phase,
    /// By seat; none while that seat is free.
    pub players: Vec<Option<PlayerView>>,
    pub result: Option<Ended>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Waiting,
    Playing,
    Ended,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerView {
    pub name: String,
    pub computer: Option<Level>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moved {
    pub round: u32,
    pub ply: usize,
    pub line: u8,
    pub seat: Seat,
    pub next: Option<Seat>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ended {
    pub round: u32,
    pub scores: Vec<u8>,
    pub winner: Option<Seat>,
    pub reason: EndReason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EndReason {
    Complete,
    Resigned,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Presence {
    /// By seat. A computer is always online.
    pub online: Vec<bool>,
    pub watchers: usize,
}

impl RoomView {
    /// Replays the round so far, unless the view breaks the rules.
    pub fn game(&self) -> Option<Game> {
        let grid = Grid::new(self.cols.into(), self.rows.into()).ok()?;
        let seats = Seats::try_from(u8::try_from(self.players.len()).ok()?).ok()?;
        Record { grid, seats, first: self.first, moves: self.moves.clone() }.try_into().ok()
    }
}
