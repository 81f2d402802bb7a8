//! What a client sends. Numbers that the rules must judge stay raw, so that each gets its own refusal.

use dots_rules::{Grid, Level};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClientMessage {
    Hello {
        version: u32,
        token: Option<String>,
        name: Option<String>,
    },
    Create(Setup),
    /// The host changes a room that is still waiting.
    Configure(Setup),
    Join {
        code: String,
    },
    Watch {
        code: String,
    },
    /// Returns to the seat that this player holds, else watches. It never takes a seat.
    Visit {
        code: String,
    },
    Move(Move),
    Resign {
        round: Option<u32>,
    },
    Rematch {
        round: Option<u32>,
    },
    Ping {},
}

/// What kind of room is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub cols: i64,
    pub rows: i64,
    pub seats: Option<i64>,
    pub computer: Option<Level>,
}

/// A move names its round and ply, so that a retry can never be taken for a second move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Move {
    pub round: u32,
    pub ply: usize,
    pub line: i64,
}

impl From<Grid> for Setup {
    fn from(grid: Grid) -> Self {
        Self { cols: grid.cols().into(), rows: grid.rows().into(), seats: None, computer: None }
    }
}
