//! Finding a stranger to play.

use dots_protocol::Pace;
use dots_rules::Grid;
pub use dots_text::matching::*;
use dots_text::{matching, online, size};

/// The name of a clock's pace. None is no clock.
pub fn pace(pace: Option<Pace>) -> &'static str {
    match pace {
        None => online::untimed(),
        Some(Pace::Fast) => matching::fast(),
        Some(Pace::Normal) => matching::normal(),
        Some(Pace::Relaxed) => matching::relaxed(),
    }
}

/// A kind of quick match, such as "5×5 Fast".
pub fn pool(grid: Grid, speed: Pace) -> String {
    matching::pool_name(&size(grid), pace(Some(speed)))
}
