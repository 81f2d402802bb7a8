//! Clocks, ratings and other figures that are written the same way in every language.

use dots_protocol::Rating;

/// A player's time left. It is rounded down, so that it never shows time that is gone.
pub fn clock(left_ms: u32) -> String {
    match left_ms / 1000 {
        seconds @ ..10 => format!("{seconds}.{}", left_ms / 100 % 10),
        seconds => whole_seconds(seconds),
    }
}

/// Such as "2:05" or "1:02:05".
pub(super) fn whole_seconds(seconds: u32) -> String {
    let (hours, minutes, seconds) = (seconds / 3600, seconds / 60 % 60, seconds % 60);
    if hours == 0 {
        format!("{minutes}:{seconds:02}")
    } else {
        format!("{hours}:{minutes:02}:{seconds:02}")
    }
}

/// Such as "1500?" while it is provisional, or "1512 +12" just after a game.
pub fn rating(rating: Rating) -> String {
    let doubt = if rating.provisional { "?" } else { "" };
    let mut shown = format!("{}{doubt}", rating.value);
    if let Some(change) = rating.change {
        let sign = if change < 0 { "−" } else { "+" };
        shown += &format!(" {sign}{}", change.unsigned_abs());
    }
    shown
}
