//! The page's words. They are all in `locales/`, and `dots_text` has a function for each message.
//! This folder passes those on, and adds functions that turn the page's own values into a message's
//! arguments. It holds no words, and builds no sentence from pieces.
//!
//! The words of `browse`, `event`, `help`, `learn` and `study` are not in the first download.

pub mod browse;
pub mod event;
pub mod help;
pub mod learn;
mod matching;
mod notation;
mod online;
mod round;
mod seats;
mod settings;
pub mod study;

pub use dots_text::common::*;
pub use dots_text::connection::*;
pub use dots_text::identity::*;
pub use dots_text::{Voice, level, name_of, size, verdict};
pub use matching::*;
pub use notation::*;
pub use online::*;
pub use round::*;
pub use seats::*;
pub use settings::*;

/// Separate facts on one line, such as "5×5 · Steady".
fn facts(facts: &[&str]) -> String {
    facts.join(" · ")
}
