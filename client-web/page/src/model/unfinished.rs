//! The rooms where this browser has a seat and a round to finish, and the events that it is part
//! of.

use dots_protocol::{EventCode, RoomCode};

use super::Route;
use crate::text;

const REMEMBERED: usize = 8;

/// The latest first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Unfinished(pub(super) Vec<SeatHeld>);

#[derive(Clone, Debug, PartialEq)]
pub struct SeatHeld {
    pub code: RoomCode,
    pub opponent: Option<String>,
    /// Whether the code is an event's, less its E.
    pub(super) event: bool,
}

impl SeatHeld {
    pub fn route(&self) -> Route {
        if self.event {
            Route::Event(EventCode(self.code).to_string())
        } else {
            Route::Room(self.code.to_string())
        }
    }

    pub fn reminder(&self) -> String {
        if self.event {
            text::unfinished_event(EventCode(self.code))
        } else {
            text::unfinished(self.opponent.as_deref())
        }
    }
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
        self.hold(SeatHeld {
            code,
            opponent,
            event: false,
        });
    }

    pub fn remember_event(&mut self, EventCode(code): EventCode, opponent: Option<String>) {
        self.hold(SeatHeld {
            code,
            opponent,
            event: true,
        });
    }

    pub fn between_games(&mut self, EventCode(code): EventCode) {
        self.0
            .iter_mut()
            .filter(|held| held.code == code)
            .for_each(|held| held.opponent = None);
    }

    fn hold(&mut self, held: SeatHeld) {
        self.forget(held.code);
        self.0.insert(0, held);
        self.0.truncate(REMEMBERED);
    }

    pub fn forget(&mut self, code: RoomCode) {
        self.0.retain(|held| held.code != code);
    }
}
