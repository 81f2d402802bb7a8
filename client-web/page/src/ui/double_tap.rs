//! Keeps the second half of a double tap from pressing what the first half has put under the
//! finger.

use std::cell::Cell;
use std::rc::Rc;

use crate::platform;

/// The longest gap between two taps that are meant as one.
pub const DOUBLE_TAP_MS: u32 = 400;
/// How far apart they may land, in pixels along each axis.
const REACH: i32 = 16;

#[derive(Clone, Copy, Default)]
struct Tap {
    at_ms: f64,
    x: i32,
    y: i32,
}

impl Tap {
    fn repeats(self, first: Self) -> bool {
        let is_soon = self.at_ms - first.at_ms < f64::from(DOUBLE_TAP_MS);
        is_soon && (self.x - first.x).abs() < REACH && (self.y - first.y).abs() < REACH
    }
}

/// Watches every click of the page.
pub struct DoubleTapGuard {
    last: Cell<Tap>,
    is_armed: Cell<bool>,
}

impl DoubleTapGuard {
    /// Starts watching. It drops nothing until it is armed.
    pub fn start() -> Rc<Self> {
        let guard = Rc::new(Self {
            last: Cell::default(),
            is_armed: Cell::new(false),
        });
        let watcher = guard.clone();
        platform::filter_clicks(move |click| {
            let tap = Tap {
                at_ms: platform::now_ms(),
                x: click.client_x(),
                y: click.client_y(),
            };
            let is_by_pointer = click.detail() > 0;
            let is_repeat = tap.repeats(watcher.last.replace(tap));
            let was_armed = watcher.is_armed.replace(false);
            !(was_armed && is_by_pointer && is_repeat)
        });
        guard
    }

    /// Drops the next click, if it repeats the last one.
    pub fn arm(&self) {
        self.is_armed.set(true);
    }
}
