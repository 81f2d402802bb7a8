//! Timers that end with their scope.

use gloo_timers::callback::Timeout;

use super::PRESENT;
use super::prelude::*;

/// Longer than a slow phone takes to paint. A frame callback would never come in a hidden tab.
const PAINT_MS: u32 = 100;

/// Runs one thing later, unless it is set again, cancelled, or its scope ends first.
#[derive(Clone, Copy)]
pub struct Timer {
    scope: NodeHandle,
    pending: Signal<Option<Timeout>>,
}

impl Timer {
    /// Makes one that belongs to the current scope.
    pub fn new() -> Self {
        Self {
            scope: use_current_scope(),
            pending: create_signal(None),
        }
    }

    /// Schedules an action, in place of any that waits.
    pub fn set(self, delay_ms: u32, action: impl FnOnce() + 'static) {
        self.set_boxed(delay_ms, Box::new(action));
    }

    // Not generic, so that it is compiled once.
    fn set_boxed(self, delay_ms: u32, action: Box<dyn FnOnce()>) {
        if PRESENT {
            self.pending
                .set_silent(Some(Timeout::new(delay_ms, move || {
                    self.scope.run_in(action);
                })));
        }
    }

    /// Schedules an action for when the page has been painted, so as not to hold that up.
    pub fn set_after_paint(self, action: impl FnOnce() + 'static) {
        self.set(PAINT_MS, action);
    }

    /// Drops the action that waits, if there is one.
    pub fn cancel(self) {
        self.pending.set_silent(None);
    }
}
