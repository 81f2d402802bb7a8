//! The tab's one connection to the server, and what it knows of the player. All of it outlives
//! any one screen.

mod channel;
mod connection;
mod identity;
mod notice;
mod seek;
mod socket;
mod trouble;

pub use channel::Channel;
pub use connection::Connection;
pub use identity::Identities;
pub use notice::Notice;
pub use seek::{Found, Seeking};
pub use trouble::Trouble;
