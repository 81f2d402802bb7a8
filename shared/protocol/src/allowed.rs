//! What the reader may do in a room, so that no client has to work out the room's rules.

use dots_rules::{Seat, Seats};
use serde::{Deserialize, Serialize};

/// The messages that the room would accept from the reader now.
///
/// It comes with every `room`, and again as `allowed` whenever it changes. A message can still be
/// refused for its arguments, for a rate limit, or because the room changed while it was on its
/// way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Allowed {
    /// `join` would give the reader a seat. False for a reader who already has one.
    pub join: bool,
    /// `configure`: the reader is the host, and nobody else has joined.
    pub configure: bool,
    /// `start` with no computer, which takes the free seats away.
    pub start: bool,
    /// `start` with a computer, which takes the free seats.
    pub start_with_computer: bool,
    /// `leave`.
    pub leave: bool,
    /// The seats that `free_seat` may name.
    pub free_seat: SeatSet,
    /// `move`, whenever it is the reader's turn. It does not change from turn to turn.
    pub play: bool,
    /// `resign`. While `abort` is allowed too, resigning aborts the round.
    pub resign: bool,
    /// `abort`.
    pub abort: bool,
    /// `claim`, once the countdown for the opponent's return has reached zero.
    pub claim: bool,
    /// The seats that `stand_in` may name. A seat that already has a stand-in is not among them.
    pub stand_in: SeatSet,
    /// `rematch`. It stays true after the reader has asked for one.
    pub rematch: bool,
    /// `react`.
    pub react: bool,
}

/// Some of a room's seats. It travels as a list, such as `[0,2]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Seat>", into = "Vec<Seat>")]
pub struct SeatSet {
    /// Bit `n` stands for seat `n`.
    bits: u8,
}

impl SeatSet {
    /// Whether the seat is in the set.
    pub fn contains(self, seat: Seat) -> bool {
        self.bits & bit(seat) != 0
    }

    /// Whether the set has no seats.
    pub fn is_empty(self) -> bool {
        self.bits == 0
    }

    /// The seats, in turn order.
    pub fn iter(self) -> impl Iterator<Item = Seat> {
        (0..Seats::MAX as u8)
            .filter_map(|number| Seat::try_from(number).ok())
            .filter(move |&seat| self.contains(seat))
    }
}

fn bit(seat: Seat) -> u8 {
    1 << seat.index()
}

impl FromIterator<Seat> for SeatSet {
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> Self {
        let bits = seats.into_iter().fold(0, |bits, seat| bits | bit(seat));
        Self { bits }
    }
}

impl From<Vec<Seat>> for SeatSet {
    fn from(seats: Vec<Seat>) -> Self {
        seats.into_iter().collect()
    }
}

impl From<SeatSet> for Vec<Seat> {
    fn from(seats: SeatSet) -> Self {
        seats.iter().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{pack, unpack};

    #[test]
    fn a_set_of_seats_travels_as_a_list_in_turn_order() {
        let seats: SeatSet = unpack(&pack(&[3, 0, 3])).unwrap();
        assert!(seats.contains(Seat::FIRST) && !seats.contains(Seat::SECOND));
        assert_eq!(pack(&seats), pack(&[0, 3]));
        assert!(unpack::<SeatSet>(&pack(&[4])).is_err());
    }
}
