//! The server's decisions, as pure values: rooms, events, ratings and names.
//!
//! Nothing here reads a clock, a socket or a database. The caller passes in the time and who is
//! online, and saves what comes out. So every rule can be tested with plain function calls.

pub mod event;
pub mod format;
pub mod name;
pub mod player;
pub mod rating;
pub mod room;
pub mod time;
