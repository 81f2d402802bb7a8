//! Time controls, and the timers of a round.

use dots_rules::{Grid, Seat};
use serde::{Deserialize, Serialize};

/// Each player starts with the base, and gains the increment with every line they draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TimeControl {
    pub base_ms: u32,
    #[serde(default)]
    pub increment_ms: u32,
}

/// The time controls that the page offers, which grow with the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pace {
    Fast,
    #[default]
    Normal,
    Relaxed,
}

impl Pace {
    pub const ALL: [Self; 3] = [Self::Fast, Self::Normal, Self::Relaxed];

    pub fn on(self, grid: Grid) -> TimeControl {
        let (minutes_per_30_lines, increment_s) = match self {
            Self::Fast => (1, 1),
            Self::Normal => (2, 3),
            Self::Relaxed => (4, 8),
        };
        let minutes = u32::from(grid.line_count().div_ceil(30)) * minutes_per_30_lines;
        TimeControl {
            base_ms: minutes * 60_000,
            increment_ms: increment_s * 1000,
        }
    }
}

/// The clocks, as they stood when this was sent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClockView {
    pub base_ms: u32,
    pub increment_ms: u32,
    /// By seat.
    pub left_ms: Vec<u32>,
    pub running: Option<Seat>,
}

/// How long a game still waits for someone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Countdown {
    pub seat: Seat,
    pub awaited: Awaited,
    pub left_ms: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Awaited {
    /// At zero the round is aborted.
    FirstMove,
    /// At zero a computer stands in, in a timed group, and the game is lost, in an event. In a
    /// match the opponent may `claim`.
    Return,
}
