//! Operating the server.

pub mod admin;
pub mod sweeper;
