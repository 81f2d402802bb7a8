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
pub use identity::*;
pub use matching::*;
pub use online::*;
pub use round::*;
pub use seats::*;
pub use settings::*;

pub const PRODUCT: &str = "Dots and Boxes";
pub const BRAND: &str = "Dots & Boxes";
pub const HOME: &str = "Dots & Boxes home";
pub const CLOSE: &str = "Close";
pub const CANCEL: &str = "Cancel";
pub const CONFIRM: &str = "Confirm";
pub const TAKE_BACK: &str = "Take back";
pub const NEW_GAME: &str = "New game";
pub const REMATCH: &str = "Rematch";
pub const REVIEW: &str = "Review";
pub const LEARN: &str = "Learn";
pub const TOOLS: &str = "Game actions";

pub fn title(status: &str) -> String {
    format!("{status} · {PRODUCT}")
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
