//! Time controls, and the timers of a round.

use dots_rules::{Grid, Seat};
use serde::{Deserialize, Serialize};

/// How much time each player gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TimeControl {
    /// What each starts with.
    pub base_ms: u32,
    /// What a player gains with every line that they draw.
    #[serde(default)]
    pub increment_ms: u32,
}

/// The speeds of play that the page offers. Each gives more time on a larger board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pace {
    /// A minute for every 30 lines of the board, and a second for each line drawn.
    Fast,
    /// Two minutes, and three seconds.
    #[default]
    Normal,
    /// Four minutes, and eight seconds.
    Relaxed,
}

impl Pace {
    /// Fastest first.
    pub const ALL: [Self; 3] = [Self::Fast, Self::Normal, Self::Relaxed];

    /// The time control for this pace on this board.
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
    /// What each player started with.
    pub base_ms: u32,
    /// What a player gains with every line that they draw.
    pub increment_ms: u32,
    /// The time left, by seat.
    pub left_ms: Vec<u32>,
    /// The seat whose clock is running, if any is.
    pub running: Option<Seat>,
}

/// How long a game still waits for someone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Countdown {
    /// Who is awaited.
    pub seat: Seat,
    /// What they must do.
    pub awaited: Awaited,
    /// The time left when this was sent.
    pub left_ms: u32,
}

/// What a countdown waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Awaited {
    /// The player's first line. At zero the round is aborted.
    FirstMove,
    /// A player who is offline. At zero they get a stand-in in a group, and lose in an event. In a
    /// quick match their opponent may then `claim`.
    Return,
}
