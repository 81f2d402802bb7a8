//! What the page knows and decides. Nothing here touches the browser.

pub mod aim;
mod local;
mod online;
mod prefs;
mod route;
mod table;
mod timers;
mod totals;
mod unfinished;

pub use local::{LocalGame, Mode};
pub use online::{Effect, OnlineRoom};
pub use prefs::{Prefs, Theme};
pub use route::Route;
pub use table::{Outcome, Player, Table, Viewer};
pub use timers::Timers;
pub use totals::{Tally, Totals};
pub use unfinished::Unfinished;
