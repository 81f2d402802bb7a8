//! Timers that end with their scope.

use gloo_timers::callback::Timeout;

use super::PRESENT;
use super::prelude::*;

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
                    self.scope.run_in(action)
                })));
        }
    }

    /// Drops the action that waits, if there is one.
    pub fn cancel(self) {
        self.pending.set_silent(None);
    }
}
