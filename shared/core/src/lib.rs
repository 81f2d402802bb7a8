//! The server's decisions, as pure values: rooms, events, ratings and names.
//!
//! Nothing here reads a clock, a socket or a database. The caller passes in the time, who is
//! online and any randomness, and saves what comes out. So every rule can be tested with plain
//! function calls.

#![warn(missing_docs)]

pub mod event;
pub mod format;
pub mod name;
pub mod player;
pub mod rating;
pub mod room;
pub mod time;

/// Adds an item to a list that keeps only the latest `max`.
fn push_bounded<T>(list: &mut Vec<T>, item: T, max: usize) {
    list.push(item);
    list.drain(..list.len().saturating_sub(max));
}
