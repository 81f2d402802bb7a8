//! The small stored values that rooms, events and games share.

use dots_protocol::{EndReason, TimeControl};
use dots_rules::{Grid, Level, Record, Seat, Seats};
use serde::{Deserialize, Serialize};

use super::{Unreadable, damaged};

/// Declares a stored enum whose variants are named as a domain enum's are today, with conversions
/// both ways. A variant that is added to the domain is then a compile error here.
macro_rules! stored_enum {
    ($stored:ident for $domain:ty: $($variant:ident),+) => {
        #[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $stored { $($variant),+ }

        impl From<$domain> for $stored {
            fn from(value: $domain) -> Self {
                match value { $(<$domain>::$variant => Self::$variant),+ }
            }
        }

        impl From<$stored> for $domain {
            fn from(value: $stored) -> Self {
                match value { $($stored::$variant => Self::$variant),+ }
            }
        }
    };
}
pub(super) use stored_enum;

stored_enum!(StoredLevel for Level: Rookie, Classic, Steady, Sharp, Master);
stored_enum!(StoredReason for EndReason: Complete, Resigned, Timeout, Abandoned, Aborted);

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredGrid {
    cols: u8,
    rows: u8,
}

impl From<Grid> for StoredGrid {
    fn from(grid: Grid) -> Self {
        Self {
            cols: grid.cols(),
            rows: grid.rows(),
        }
    }
}

impl TryFrom<StoredGrid> for Grid {
    type Error = Unreadable;

    fn try_from(stored: StoredGrid) -> Result<Self, Unreadable> {
        Self::new(stored.cols.into(), stored.rows.into()).map_err(damaged)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredRecord {
    grid: StoredGrid,
    seats: u8,
    first: u8,
    moves: Vec<u8>,
}

impl From<Record> for StoredRecord {
    fn from(record: Record) -> Self {
        let Record {
            grid,
            seats,
            first,
            moves,
        } = record;
        Self {
            grid: grid.into(),
            seats: seats.count() as u8,
            first: seat_number(first),
            moves,
        }
    }
}

impl TryFrom<StoredRecord> for Record {
    type Error = Unreadable;

    fn try_from(stored: StoredRecord) -> Result<Self, Unreadable> {
        Ok(Self {
            grid: stored.grid.try_into()?,
            seats: stored.seats.try_into().map_err(damaged)?,
            first: stored.first.try_into().map_err(damaged)?,
            moves: stored.moves,
        })
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredControl {
    base_ms: u32,
    increment_ms: u32,
}

impl From<TimeControl> for StoredControl {
    fn from(control: TimeControl) -> Self {
        let TimeControl {
            base_ms,
            increment_ms,
        } = control;
        Self {
            base_ms,
            increment_ms,
        }
    }
}

impl From<StoredControl> for TimeControl {
    fn from(stored: StoredControl) -> Self {
        Self {
            base_ms: stored.base_ms,
            increment_ms: stored.increment_ms,
        }
    }
}

/// A seat as it is stored.
pub fn seat_number(seat: Seat) -> u8 {
    seat.index() as u8
}

/// Reads a seat's number, in a game with these seats.
pub fn read_seat(number: u8, seats: Seats) -> Result<Seat, Unreadable> {
    seats
        .iter()
        .nth(number.into())
        .ok_or_else(|| damaged(format!("it names seat {number}, which it does not have")))
}

/// Checks the length of a list that has one item for each seat.
pub fn check_seat_count(count: usize, seats: Seats) -> Result<(), Unreadable> {
    if count != seats.count() {
        return Err(damaged("its parts disagree on the number of seats"));
    }
    Ok(())
}
