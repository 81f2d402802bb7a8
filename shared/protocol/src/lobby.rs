//! What is public: live games, open invitations and who is waiting for a match.

use dots_rules::{Record, Seat};
use serde::{Deserialize, Serialize};

use crate::{PlayerView, RoomCode, TimeControl};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lobby {
    /// The featured game first, then the best rated.
    pub games: Vec<Listing>,
    /// Listed rooms with a free seat.
    pub open: Vec<Listing>,
    pub seeks: Vec<SeekView>,
    /// Counts of all there are, of which the lists show only some.
    pub playing: usize,
    pub rooms: usize,
    pub sockets: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub code: RoomCode,
    pub round: u32,
    pub game: Record,
    pub players: Vec<Option<PlayerView>>,
    pub clock: Option<TimeControl>,
    pub over: bool,
    /// The reader's seat, in a list of their own games.
    pub seat: Option<Seat>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeekView {
    pub player: PlayerView,
    pub cols: u8,
    pub rows: u8,
    pub clock: TimeControl,
}
