//! Whether this node can serve, and the clock that runs only while it can.

mod clock;
mod health;

pub use clock::ServiceClock;
pub use health::Health;
