//! An event, as the `events.state` column keeps it. Entrants are numbered by their place in its
//! list.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::UnknownFields;
use super::values::{StoredControl, StoredGrid, StoredLevel, StoredReason};

/// By seat: an entrant's number, or none for the computer.
pub type StoredSides = [Option<u32>; 2];

#[derive(Serialize, Deserialize)]
pub struct StoredEvent<'a> {
    // Format 1.
    pub title: Option<String>,
    pub grid: StoredGrid,
    pub clock: Option<StoredControl>,
    pub computer: StoredLevel,
    pub length_ms: u32,
    pub organiser: Option<i64>,
    pub stage: StoredStage,
    pub pauses: u32,
    pub entrants: Vec<StoredEntrant<'a>>,
    /// The games that have not been counted yet.
    pub tables: Vec<StoredOpenGame>,
    pub played: u32,

    // Format 2.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub results: Vec<StoredCountedGame>,

    #[serde(flatten)]
    pub unknown: UnknownFields,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum StoredStage {
    Waiting,
    Running { until: i64 },
    Paused { left_ms: u32 },
    Closed { called_off: bool },
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredEntrant<'a> {
    pub player: Option<i64>,
    pub bot: bool,
    pub name: Cow<'a, str>,
    /// The name's skeleton.
    pub look: Cow<'a, str>,
    pub name_locked: bool,
    pub resting: bool,
    pub removed: bool,
    pub wins: u32,
    pub ties: u32,
    pub losses: u32,
    pub boxes: u32,
    /// Games opened, less games that the opponent opened.
    pub openings: i32,
    /// Recent opponents, oldest first.
    pub met: Cow<'a, [Option<u32>]>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredOpenGame {
    pub room: String,
    pub sides: StoredSides,
}

/// The room's code, the sides, the winning seat, the boxes by seat, the ending, and whether it is
/// void. It has no field names, since an event keeps thousands.
#[derive(Serialize, Deserialize)]
pub struct StoredCountedGame(
    pub String,
    pub StoredSides,
    pub Option<u8>,
    pub [u8; 2],
    pub StoredReason,
    pub bool,
);
