//! Operating the server: the admin listener, metrics, clean-up, and what happens in an outage.

pub mod admin;
mod gauges;
pub mod outage;
pub mod sweeper;
