//! The rooms where this browser has a seat and a round to finish, and the events that it is part
//! of.

use dots_protocol::{EventCode, RoomCode};

use super::Route;

const REMEMBERED: usize = 8;

/// The latest first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Unfinished(pub(super) Vec<SeatHeld>);

/// A room or an event to go back to.
#[derive(Clone, Debug, PartialEq)]
pub struct SeatHeld {
    pub code: RoomCode,
    pub opponent: Option<String>,
    /// Whether the code is an event's, less its E.
    pub(super) event: bool,
}

impl SeatHeld {
    /// The event's code, if this is a part in one.
    pub fn event(&self) -> Option<EventCode> {
        self.event.then_some(EventCode(self.code))
    }

    /// The screen that leads back to it.
    pub fn route(&self) -> Route {
        match self.event() {
            Some(code) => Route::Event(code.to_string()),
            None => Route::Room(self.code.to_string()),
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

    /// Puts a room first. It has an opponent once play has begun.
    pub fn remember(&mut self, code: RoomCode, opponent: Option<String>) {
        self.hold(SeatHeld {
            code,
            opponent,
            event: false,
        });
    }

    /// Puts an event first. It has an opponent during a game.
    pub fn remember_event(&mut self, EventCode(code): EventCode, opponent: Option<String>) {
        self.hold(SeatHeld {
            code,
            opponent,
            event: true,
        });
    }

    /// Notes that the player's game in this event is over.
    pub fn between_games(&mut self, EventCode(code): EventCode) {
        for held in &mut self.0 {
            if held.code == code {
                held.opponent = None;
            }
        }
    }

    fn hold(&mut self, held: SeatHeld) {
        self.forget(held.code);
        self.0.insert(0, held);
        self.0.truncate(REMEMBERED);
    }

    /// Drops a room or an event.
    pub fn forget(&mut self, code: RoomCode) {
        self.0.retain(|held| held.code != code);
    }
}
