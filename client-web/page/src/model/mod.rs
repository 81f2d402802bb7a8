//! What the page knows and decides. Nothing here touches the browser or words anything.

pub mod aim;
pub mod event;
mod exercise;
mod identity;
pub mod lessons;
mod local;
mod mode;
mod online;
mod prefs;
mod progress;
mod replies;
mod route;
mod seating;
pub mod stored;
mod study;
mod table;

mod timers;
mod topic;
mod totals;
mod unfinished;

pub use exercise::{Action, Exercise, Goal, Stage};
pub use identity::{Identity, KnownPlayer, Players, Roster};
pub use local::LocalGame;
pub use mode::{GroupSeats, Mode};
pub use online::{Effect, OnlineRoom, RoomNews};
pub use prefs::{Prefs, Theme};
pub use progress::Progress;
pub use replies::{Replies, SenderId};
pub use route::{Route, StudyMode};
pub use study::Study;
pub use table::{Outcome, Player, Table, Viewer};
pub use timers::Timers;
pub use topic::Topic;
pub use totals::{Tally, Totals};
pub use unfinished::Unfinished;
