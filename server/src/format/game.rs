//! A finished round, as the `games` table keeps it.

use dots_protocol::{EndReason, TimeControl};
use dots_rules::{Level, Record, Seat};
use serde::{Deserialize, Serialize};

use super::Unreadable;

#[derive(Serialize, Deserialize)]
pub struct GameRecord {
    pub ended_at: u32,
    pub game: Record,
    /// By seat.
    pub computers: Vec<Option<Level>>,
    pub clock: Option<TimeControl>,
    pub winner: Option<Seat>,
    pub reason: EndReason,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stored<G> {
    V1(G),
}

impl GameRecord {
    pub fn encode(&self) -> Vec<u8> {
        dots_protocol::pack(&Stored::V1(self))
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, Unreadable> {
        let Stored::V1(record) = rmp_serde::from_slice(bytes)?;
        Ok(record)
    }
}
