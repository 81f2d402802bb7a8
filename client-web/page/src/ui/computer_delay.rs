//! The computer waits before its turn, as a person would.

use dots_rules::Game;

use crate::platform::{self, Timer};

const PAUSE_MS: u32 = 500;

/// Begun before the computer thinks, so that the thinking counts towards it.
pub struct ComputerDelay {
    due_ms: f64,
    timer: Timer,
}

impl ComputerDelay {
    /// Starts the wait. There is none within a turn.
    pub fn before_next_line(game: &Game) -> Self {
        let goes_again = game
            .plies()
            .last()
            .is_some_and(|ply| ply.next == Some(ply.seat));
        Self {
            due_ms: platform::now_ms() + if goes_again { 0.0 } else { PAUSE_MS.into() },
            timer: Timer::new(),
        }
    }

    /// Draws the line once the wait is over.
    pub fn then(self, draw: impl FnOnce() + 'static) {
        self.timer.set(
            (self.due_ms - platform::now_ms()).clamp(0.0, PAUSE_MS.into()) as u32,
            draw,
        );
    }
}
