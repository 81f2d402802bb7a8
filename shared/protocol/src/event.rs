//! Events: a class or club plays game after game, for a set time.

use dots_rules::Level;
use serde::{Deserialize, Serialize};

use crate::{EndReason, EventCode, RoomCode, TimeControl};

/// Where there is no clock, a longer turn loses the game, so that none holds up the end of its
/// event.
pub const LONGEST_TURN_MINUTES: u64 = 5;

/// What kind of event is wanted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EventSetup {
    pub title: Option<String>,
    pub cols: i64,
    pub rows: i64,
    pub clock: Option<TimeControl>,
    /// For how long games are started.
    pub length_ms: i64,
    /// Who plays the odd one out.
    pub computer: Option<Level>,
    /// A `create_event` that is sent again with the same number makes no second event.
    pub request_id: Option<u32>,
}

/// What everyone at an event is told.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EventView {
    pub code: EventCode,
    pub title: Option<String>,
    pub cols: u8,
    pub rows: u8,
    pub clock: Option<TimeControl>,
    pub computer: Level,
    pub length_ms: u32,
    /// When this was sent. It runs down only while the event is running.
    pub left_ms: u32,
    pub phase: EventPhase,
    pub entrants: usize,
    /// Games under way, and games counted.
    pub playing: usize,
    pub played: u32,
    /// The head of the standings.
    pub leaders: Vec<EntrantView>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EventPhase {
    Waiting,
    Running,
    /// Nobody is paired, and every clock and countdown stands still. Lines may still be drawn.
    Paused,
    /// Time is up, and the last games are being played out. They count.
    Finishing,
    Ended,
}

/// What the reader is at an event.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Role {
    pub organiser: bool,
    pub entrant: Option<EntrantView>,
    /// Whether the organiser has put the reader out. Then there is no `entrant`.
    pub removed: bool,
}

/// A line of the standings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EntrantView {
    /// Names this entrant in the organiser's messages, and never changes.
    pub number: u32,
    pub name: String,
    /// By points and then boxes. Equals share a place.
    pub place: u32,
    /// Two for a win, and one for a tie.
    pub points: u32,
    pub wins: u32,
    pub ties: u32,
    pub losses: u32,
    pub boxes: u32,
    /// The game under way, to `visit` or `watch`.
    pub room: Option<RoomCode>,
    /// Sitting out, and so not paired.
    pub resting: bool,
    pub online: bool,
}

/// A game that an event has counted, as one of its entrants played it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EntrantResult {
    /// Names the game in `void_result`.
    pub room: RoomCode,
    /// None for someone who has since been removed.
    pub opponent: Option<String>,
    pub points: u32,
    pub reason: EndReason,
    /// Whether the organiser has taken it out of the standings.
    pub void: bool,
}

/// An event in a player's own list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EventListing {
    pub code: EventCode,
    pub title: Option<String>,
    pub organiser: bool,
    pub over: bool,
}
