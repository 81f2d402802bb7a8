//! Who plays a game on this device.

use dots_rules::{Grid, Level, Seat, Seats};

/// Who sits at the board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Computer(Level),
    TwoPlayers,
    /// The plain pen-and-paper game.
    Classic,
    Group(GroupSeats),
}

/// Three or four seats, with a person in at least one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GroupSeats {
    seats: Seats,
    computers: [Option<Level>; Seats::MAX],
}

impl Mode {
    /// The only board of [`Mode::Classic`].
    pub const CLASSIC_GRID: Grid = Grid::square(4);

    /// How many play.
    pub fn seats(self) -> Seats {
        if let Self::Group(lineup) = self {
            lineup.seats
        } else {
            Seats::TWO
        }
    }

    /// The computer in a seat, or none for a person.
    pub fn computer_in(self, seat: Seat) -> Option<Level> {
        match (self, seat) {
            (Self::Group(lineup), _) => lineup.computers[seat.index()],
            (Self::Computer(level), Seat::SECOND) => Some(level),
            (Self::Classic, Seat::SECOND) => Some(Level::Classic),
            _ => None,
        }
    }

    /// The seat of someone who has only computers to play against.
    pub fn lone_person(self) -> Option<Seat> {
        let mut people = self
            .seats()
            .iter()
            .filter(|&seat| self.computer_in(seat).is_none());
        match (people.next(), people.next()) {
            (Some(only), None) => Some(only),
            _ => None,
        }
    }

    /// Whether lines may be taken back.
    pub fn has_take_backs(self) -> bool {
        self != Self::Classic && self.lone_person().is_some()
    }
}

impl GroupSeats {
    /// From each seat's computer, or none for a person.
    pub fn new(by_seat: &[Option<Level>]) -> Option<Self> {
        let seats = Seats::of(by_seat.len())?;
        let suits = by_seat
            .iter()
            .flatten()
            .all(|level| Level::FOR_GROUPS.contains(level));
        let computers = std::array::from_fn(|index| *by_seat.get(index)?);
        (seats.is_group() && suits && by_seat.contains(&None)).then_some(Self { seats, computers })
    }
}
