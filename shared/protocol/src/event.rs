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
    /// What to call it.
    pub title: Option<String>,
    /// The board's width, in boxes.
    pub cols: i64,
    /// The board's height, in boxes.
    pub rows: i64,
    /// The clock of each game; none for untimed games.
    pub clock: Option<TimeControl>,
    /// For how long games are started.
    pub length_ms: i64,
    /// The level that plays an entrant who is left over.
    pub computer: Option<Level>,
    /// A `create_event` that is sent again with the same number makes no second event.
    pub request_id: Option<u32>,
}

/// What everyone at an event is told.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EventView {
    /// The code that others enter by.
    pub code: EventCode,
    /// What its organiser called it.
    pub title: Option<String>,
    /// The board's width, in boxes.
    pub cols: u8,
    /// The board's height, in boxes.
    pub rows: u8,
    /// The clock of each game; none for untimed games.
    pub clock: Option<TimeControl>,
    /// The level that plays an entrant who is left over.
    pub computer: Level,
    /// For how long games are started, in all.
    pub length_ms: u32,
    /// How much of that was left when this was sent. It runs down only while the event runs.
    pub left_ms: u32,
    /// How far the event has got.
    pub phase: EventPhase,
    /// How many have entered, less any who were removed.
    pub entrants: usize,
    /// How many games are being played.
    pub playing: usize,
    /// How many games count in the standings.
    pub played: u32,
    /// The top rows of the standings.
    pub leaders: Vec<EntrantView>,
}

/// How far an event has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EventPhase {
    /// The organiser has not started it.
    Waiting,
    /// Entrants are being paired.
    Running,
    /// Nobody is paired, and every clock and countdown stands still. Lines may still be drawn.
    Paused,
    /// Time is up, and the last games are being played out. They count.
    Finishing,
    /// The standings are final, unless the organiser voids a result.
    Ended,
}

/// The reader's part in an event.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Role {
    /// Whether they made it.
    pub organiser: bool,
    /// Their row of the standings, if they have entered.
    pub entrant: Option<EntrantView>,
    /// Whether the organiser has removed them. Then there is no `entrant`.
    pub removed: bool,
}

/// A row of an event's standings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EntrantView {
    /// Names this entrant in the organiser's messages, and never changes.
    pub number: u32,
    /// The name that they go by in this event.
    pub name: String,
    /// By points and then boxes. Equals share a place.
    pub place: u32,
    /// Two for a win, and one for a tie.
    pub points: u32,
    /// Games won.
    pub wins: u32,
    /// Games tied.
    pub ties: u32,
    /// Games lost.
    pub losses: u32,
    /// Boxes won in all their games, which break a tie on points.
    pub boxes: u32,
    /// The game under way, to `visit` or `watch`.
    pub room: Option<RoomCode>,
    /// Sitting out, and so not paired.
    pub resting: bool,
    /// Whether they are following the event.
    pub online: bool,
}

/// A game that an event has counted, as one of its entrants played it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EntrantResult {
    /// Names the game in `void_result`.
    pub room: RoomCode,
    /// The opponent's name; none for someone who has since been removed.
    pub opponent: Option<String>,
    /// The opponent's level, if it was the event's computer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub computer: Option<Level>,
    /// What the game earned this entrant.
    pub points: u32,
    /// How it ended.
    pub reason: EndReason,
    /// Whether the organiser has taken it out of the standings.
    pub void: bool,
}

/// An event in a player's own list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EventListing {
    /// The event's code.
    pub code: EventCode,
    /// What its organiser called it.
    pub title: Option<String>,
    /// Whether the reader made it.
    pub organiser: bool,
    /// Whether it has ended.
    pub over: bool,
}
