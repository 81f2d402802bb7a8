//! Filling a room's seats.

use dots_rules::Seat;
use dots_text::seats;
pub use dots_text::seats::*;

use super::round::{list, names};
use crate::model::Table;

/// The heading over a room's link.
pub fn invite_title(is_group: bool) -> &'static str {
    if is_group {
        seats::invite_several()
    } else {
        seats::invite_one()
    }
}

/// Who has a seat so far, unless that is the reader alone, and how many are free.
pub fn roster(table: &Table, here: &[Seat], free: usize) -> String {
    if here.iter().all(|&seat| table.is_me(seat)) {
        seats::free(free)
    } else {
        seats::here_and_free(&names(table, here), free)
    }
}

/// Who has not yet agreed to a rematch. No name is the reader.
pub fn rematch_awaits(names: &[Option<&str>]) -> String {
    seats::rematch_waits_for(&list(names))
}
