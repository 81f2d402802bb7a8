//! Who is in a room. This follows from its sockets, and is never saved.

use std::time::Duration;

use dots_core::room::Room;
use dots_protocol::Presence;
use dots_rules::Seats;
use serde::{Deserialize, Serialize};

use crate::cluster::Shared;

/// However fast people come and go, a room's members are told at most this often.
pub const PRESENCE_INTERVAL: Duration = Duration::from_millis(250);

/// Who is in a room, on one node or on several.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct RoomPresence {
    /// By seat.
    pub online: [bool; Seats::MAX],
    /// By seat: online, but only on pages that are out of sight. The first release does not say.
    #[serde(default)]
    pub hidden: [bool; Seats::MAX],
    /// How many sockets have no seat.
    pub watchers: usize,
    /// Whether a player or the host is online.
    pub attended: bool,
}

impl RoomPresence {
    /// Whether that seat has the room on screen.
    pub fn is_looking(&self, seat: usize) -> bool {
        self.online[seat] && !self.hidden[seat]
    }

    /// Everyone who is in either.
    pub fn merge(self, other: Self) -> Self {
        let mut both = Self {
            watchers: self.watchers + other.watchers,
            attended: self.attended || other.attended,
            ..Self::default()
        };
        for seat in 0..Seats::MAX {
            let is_looking = self.is_looking(seat) || other.is_looking(seat);
            both.online[seat] = self.online[seat] || other.online[seat];
            both.hidden[seat] = both.online[seat] && !is_looking;
        }
        both
    }

    /// As clients are told it. A computer's own seat is always online.
    pub fn view(&self, room: &Room) -> Presence {
        let is_computer = |seat| room.computer_in(seat).is_some() && !room.has_stand_in(seat);
        let seats = room.game().seats().iter();
        Presence {
            online: seats
                .map(|seat| self.online[seat.index()] || is_computer(seat))
                .collect(),
            watchers: self.watchers,
        }
    }
}

impl Shared for RoomPresence {
    const REPLY_TIME: Duration = Duration::from_millis(300);
    const REPEAT_EVERY: Duration = Duration::from_secs(3);
    const LIFETIME: Duration = Duration::from_secs(10);

    /// A change in the number of watchers can wait, unless the last one has left.
    fn delay_after(&self, previous: &Self) -> Duration {
        let only_watchers_changed = Self {
            watchers: self.watchers,
            ..*previous
        } == *self;
        if only_watchers_changed && self.watchers > 0 {
            PRESENCE_INTERVAL
        } else {
            Duration::ZERO
        }
    }
}
