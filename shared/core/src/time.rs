//! Service time: a clock that stands still while the server is down or cannot save.

use std::ops::Add;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A point in service time, in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Moment(pub i64);

impl Moment {
    /// The time from `earlier` until this moment.
    ///
    /// It is zero if `earlier` is later, as it can be after a crash has set the clock back to its
    /// last save.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_millis(self.0.saturating_sub(earlier.0).max(0) as u64)
    }
}

impl Add<Duration> for Moment {
    type Output = Self;

    fn add(self, span: Duration) -> Self {
        let span_ms = span.as_millis().try_into().unwrap_or(i64::MAX);
        Self(self.0.saturating_add(span_ms))
    }
}

/// A duration in whole milliseconds, capped at the most that fits (about 49 days).
pub fn millis(span: Duration) -> u32 {
    span.as_millis().try_into().unwrap_or(u32::MAX)
}
