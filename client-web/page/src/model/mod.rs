//! What the page knows and decides. Nothing here touches the browser.

pub mod aim;
mod identity;
mod local;
mod online;
mod prefs;
mod route;
mod table;
#[cfg(test)]
mod tests;
mod timers;
mod totals;
mod unfinished;

pub use identity::Identity;
pub use local::{LocalGame, Mode};
pub use online::{Effect, OnlineRoom};
pub use prefs::{Prefs, Theme};
pub use route::Route;
pub use table::{Outcome, Player, Table, Viewer};
pub use timers::Timers;
pub use totals::{Tally, Totals};
pub use unfinished::Unfinished;
