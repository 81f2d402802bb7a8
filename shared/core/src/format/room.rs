//! A room, as two values. Its progress is all that a move changes, and is kept apart so that a move
//! writes little. Seats are numbers from 0, players are their ids, and moments are milliseconds of
//! service time.

use std::borrow::Cow;

use dots_protocol::AbortCause;
use serde::{Deserialize, Serialize};

use super::UnknownFields;
use super::values::{StoredControl, StoredLevel, StoredReason, StoredRecord, stored_enum};

/// In [`StoredProgress::moves`], a line that has not been drawn yet.
pub const NOT_DRAWN: u8 = u8::MAX;

/// The `rooms.state` column.
#[derive(Serialize, Deserialize)]
pub struct StoredState {
    // Format 1.
    pub round: u32,
    /// Without its moves.
    pub game: StoredRecord,
    pub seats: Vec<Option<StoredOccupant>>,
    pub host: Option<i64>,
    pub listed: bool,
    pub rated: bool,
    pub event: Option<String>,
    pub pauses: u32,
    pub stand_ins: Vec<StoredStandIn>,
    pub result: Option<StoredResult>,
    pub series: Vec<u32>,
    pub rematch: Vec<u8>,

    // Format 2.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub abort: Option<StoredAbort>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub played_by: Vec<StoredParticipant>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub departures: Vec<StoredDeparture>,

    #[serde(flatten)]
    pub unknown: UnknownFields,
}

/// The `room_progress.progress` column. It has no key of its own: its state's key covers it.
#[derive(Serialize, Deserialize)]
pub struct StoredProgress<'a> {
    // Format 1.
    /// A byte for each line of the board. A row that keeps its size is overwritten in place, which
    /// is far cheaper.
    #[serde(with = "serde_bytes")]
    pub moves: &'a [u8],
    pub turn_began: i64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clocks: Option<StoredClocks<'a>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub absence: Option<StoredAbsence>,

    // Format 2.
    /// By seat, in a timed room of friends.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seen: Option<[bool; 4]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outage_since: Option<i64>,

    #[serde(flatten)]
    pub unknown: UnknownFields,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum StoredOccupant {
    Person {
        id: i64,
        name: String,
        bot: bool,
        rating: Option<StoredRating>,
    },
    Computer(StoredLevel),
    Erased,
    Vacated,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredRating {
    pub value: i32,
    pub provisional: bool,
    pub change: Option<i32>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredStandIn {
    pub seat: u8,
    pub until: StoredUntil,
}

stored_enum!(StoredUntil for crate::room::Until: Return, NextRound);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredResult {
    pub round: u32,
    pub scores: Vec<u8>,
    pub winner: Option<u8>,
    pub reason: StoredReason,
    /// The replay's id, in hexadecimal.
    pub game: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredAbort {
    pub cause: StoredCause,
    pub by: Option<u8>,
}

stored_enum!(StoredCause for AbortCause: NoShow, Requested, Outage, CalledOff);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredParticipant {
    pub occupant: StoredOccupant,
    pub stand_in: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredDeparture {
    pub player: i64,
    pub seat: Option<u8>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredClocks<'a> {
    pub control: StoredControl,
    pub left_ms: Cow<'a, [u32]>,
    pub running: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredAbsence {
    pub seat: u8,
    pub since: i64,
}
