//! Seats: the positions in the turn order.

use serde::{Deserialize, Serialize};

/// A position in the turn order, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct Seat(u8);

/// The number of seats in a game: 2 to 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct Seats(u8);

/// A seat, or a number of seats, that is out of range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a game has 2 to {} seats, counted from 0", Seats::MAX)]
pub struct BadSeats;

impl Seat {
    /// Seat 0.
    pub const FIRST: Self = Self(0);
    /// Seat 1.
    pub const SECOND: Self = Self(1);

    /// The seat's number, for indexing arrays.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl Seats {
    /// The most seats that a game can have.
    pub const MAX: usize = 4;
    /// A game for two.
    pub const TWO: Self = Self(2);

    /// Converts a count of any integer type. Returns `None` unless it is from 2 to 4.
    pub fn of(count: impl TryInto<u8>) -> Option<Self> {
        count.try_into().ok()?.try_into().ok()
    }

    /// The number of seats.
    pub fn count(self) -> usize {
        self.0.into()
    }

    /// Whether there are more than two seats.
    pub fn is_group(self) -> bool {
        self != Self::TWO
    }

    /// Every seat, in turn order.
    pub fn iter(self) -> impl Iterator<Item = Seat> + Clone {
        (0..self.0).map(Seat)
    }

    /// The seat whose turn follows that of `seat`.
    pub fn after(self, seat: Seat) -> Seat {
        Seat((seat.0 + 1) % self.0)
    }

    /// The seat that moves first in a round. Rounds count from 1, and the seats take turns to open.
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
