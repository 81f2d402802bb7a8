//! Places in the turn order.

use serde::{Deserialize, Serialize};

/// A place in the turn order, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct Seat(u8);

/// How many play: 2 to 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct Seats(u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a game has 2 to {} seats, counted from 0", Seats::MAX)]
pub struct BadSeats;

impl Seat {
    pub const FIRST: Self = Self(0);
    pub const SECOND: Self = Self(1);

    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl Seats {
    pub const MAX: usize = 4;
    pub const TWO: Self = Self(2);

    /// For a count of any type, such as a list's length.
    pub fn of(count: impl TryInto<u8>) -> Option<Self> {
        count.try_into().ok()?.try_into().ok()
    }

    pub fn count(self) -> usize {
        self.0.into()
    }

    pub fn is_group(self) -> bool {
        self != Self::TWO
    }

    pub fn iter(self) -> impl Iterator<Item = Seat> + Clone {
        (0..self.0).map(Seat)
    }

    pub fn after(self, seat: Seat) -> Seat {
        Seat((seat.0 + 1) % self.0)
    }

    /// Who opens a round. Rounds count from 1, and the seats take it in turn.
    pub fn opener(self, round: u32) -> Seat {
        Seat((round.saturating_sub(1) % u32::from(self.0)) as u8)
    }
}

impl TryFrom<u8> for Seat {
    type Error = BadSeats;

    fn try_from(index: u8) -> Result<Self, BadSeats> {
        (usize::from(index) < Seats::MAX)
            .then_some(Self(index))
            .ok_or(BadSeats)
    }
}

impl TryFrom<u8> for Seats {
    type Error = BadSeats;

    fn try_from(count: u8) -> Result<Self, BadSeats> {
        (2..=Self::MAX)
            .contains(&count.into())
            .then_some(Self(count))
            .ok_or(BadSeats)
    }
}
