//! Every word of the interface. A translation replaces this folder, and the review's sentences in
//! `dots_ai::study`, which the command line shares.

pub mod browse;
mod connection;
pub mod event;
pub mod help;
mod identity;
pub mod learn;
mod matching;
mod online;
mod round;
mod seats;
mod settings;
pub mod study;

pub use connection::*;
pub use dots_ai::study::Voice;
pub use identity::*;
pub use matching::*;
pub use online::*;
pub use round::*;
pub use seats::*;
pub use settings::*;

pub fn product() -> &'static str {
    "Dots and Boxes"
}
pub fn brand() -> &'static str {
    "Dots & Boxes"
}
pub fn home() -> &'static str {
    "Dots & Boxes home"
}
pub fn close() -> &'static str {
    "Close"
}
pub fn cancel() -> &'static str {
    "Cancel"
}
pub fn confirm() -> &'static str {
    "Confirm"
}
pub fn take_back() -> &'static str {
    "Take back"
}
pub fn new_game() -> &'static str {
    "New game"
}
pub fn rematch() -> &'static str {
    "Rematch"
}
pub fn review() -> &'static str {
    "Review"
}
pub fn learn() -> &'static str {
    "Learn"
}
pub fn tools() -> &'static str {
    "Game actions"
}

pub fn title(status: &str) -> String {
    format!("{status} · {}", product())
}

pub fn size(grid: dots_rules::Grid) -> String {
    format!("{}×{}", grid.cols(), grid.rows())
}

pub fn take_backs_left(count: u8) -> String {
    format!("{count} left")
}

fn counted(count: impl Into<u32>, one: &str, many: &str) -> String {
    let count = count.into();
    format!("{count} {}", if count == 1 { one } else { many })
}

pub fn level(level: dots_rules::Level) -> &'static str {
    level.name()
}

/// A phrase as a sentence of its own, to be read aloud among others.
pub fn sentence(phrase: &str) -> String {
    format!("{phrase}.")
}
