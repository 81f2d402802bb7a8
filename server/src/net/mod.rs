//! HTTP and WebSockets.

pub mod http;
pub mod socket;
