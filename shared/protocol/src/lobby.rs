//! What is public: live games, open invitations and who is waiting for a match.

use dots_rules::{Record, Seat};
use serde::{Deserialize, Serialize};

use crate::{PlayerView, RoomCode, TimeControl};

/// What anyone can watch or join. The lists hold only the first few of each.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lobby {
    /// Listed games being played: the featured one first, then the best rated.
    pub games: Vec<Listing>,
    /// Listed rooms with a free seat.
    pub open: Vec<Listing>,
    /// Players who wait for a quick match.
    pub seeks: Vec<SeekView>,
    /// How many listed games are being played.
    pub playing: usize,
    /// How many rooms are in use.
    pub rooms: usize,
    /// How many sockets are open.
    pub sockets: usize,
}

/// A room, as an entry in a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    /// The code to watch or join it by.
    pub code: RoomCode,
    /// The number of its present round.
    pub round: u32,
    /// The board and its moves so far.
    pub game: Record,
    /// By seat; none while that seat is free.
    pub players: Vec<Option<PlayerView>>,
    /// None in an untimed room.
    pub clock: Option<TimeControl>,
    /// Whether the round has ended.
    pub over: bool,
    /// The reader's seat, in a list of their own games.
    pub seat: Option<Seat>,
}

/// Someone who waits for a quick match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeekView {
    /// Who it is.
    pub player: PlayerView,
    /// The width of the board that they want, in boxes.
    pub cols: u8,
    /// Its height, in boxes.
    pub rows: u8,
    /// The clock that they want.
    pub clock: TimeControl,
}
