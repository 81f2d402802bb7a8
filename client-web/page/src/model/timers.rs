//! The server's timers, run on from the moment they were heard. Times are on the page's own steady
//! clock.

use dots_protocol::{ClockView, Countdown};
use dots_rules::Seat;

/// A room's clocks and its countdown.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timers {
    pub clock: Option<ClockView>,
    pub countdown: Option<Countdown>,
    /// When they began to run.
    pub since_ms: f64,
}

impl Timers {
    fn left(&self, then_ms: u32, now_ms: f64) -> u32 {
        then_ms.saturating_sub((now_ms - self.since_ms) as u32)
    }

    /// A seat's time left, or none in an untimed room.
    pub fn clock_ms(&self, seat: Seat, now_ms: f64) -> Option<u32> {
        let clock = self.clock.as_ref()?;
        let then_ms = *clock.left_ms.get(seat.index())?;
        Some(if clock.running == Some(seat) {
            self.left(then_ms, now_ms)
        } else {
            then_ms
        })
    }

    /// The countdown as it stands now.
    pub fn countdown(&self, now_ms: f64) -> Option<Countdown> {
        self.countdown.map(|countdown| Countdown {
            left_ms: self.left(countdown.left_ms, now_ms),
            ..countdown
        })
    }

    /// Whether any of them is counting.
    pub fn are_running(&self) -> bool {
        self.countdown.is_some()
            || self
                .clock
                .as_ref()
                .is_some_and(|clock| clock.running.is_some())
    }
}
