//! The rooms where this browser has a seat and a round to finish.

use dots_protocol::RoomCode;
use serde::{Deserialize, Serialize};

const REMEMBERED: usize = 8;

/// The latest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Unfinished(Vec<SeatHeld>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeatHeld {
    pub code: RoomCode,
    pub opponent: Option<String>,
}

impl Unfinished {
    /// A game under way comes before an invite that may never have been sent.
    pub fn latest(&self) -> Option<&SeatHeld> {
        self.0.iter().min_by_key(|held| held.opponent.is_none())
    }

    /// While there is one, the solver gives no help.
    pub fn under_way(&self) -> Option<&SeatHeld> {
        self.latest().filter(|held| held.opponent.is_some())
    }

    pub fn remember(&mut self, code: RoomCode, opponent: Option<String>) {
        self.forget(code);
        self.0.insert(0, SeatHeld { code, opponent });
        self.0.truncate(REMEMBERED);
    }

    pub fn forget(&mut self, code: RoomCode) {
        self.0.retain(|held| held.code != code);
    }
}
