//! Why the server said no.

use dots_rules::{BadGrid, IllegalMove};
use serde::{Deserialize, Serialize};

use crate::RoomCode;

/// The answer to a message that changed nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    pub code: Reason,
    pub message: String,
    /// The game that the sender must finish first, if that is the cause.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub room: Option<RoomCode>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    BadMessage,
    BadVersion,
    BadBoard,
    BadSetup,
    BadName,
    NoRoom,
    NoEvent,
    NoGame,
    NoPlayer,
    RoomFull,
    NotSeated,
    NotAllowed,
    NotStarted,
    Stale,
    NotYourTurn,
    BadLine,
    LineTaken,
    Banned,
    RateLimited,
    ServerFull,
    Unavailable,
    /// A code from a later release.
    #[serde(other)]
    Unknown,
}

impl Reason {
    pub fn because(self, message: impl ToString) -> Refusal {
        Refusal {
            code: self,
            message: message.to_string(),
            room: None,
        }
    }
}

impl From<BadGrid> for Refusal {
    fn from(cause: BadGrid) -> Self {
        Reason::BadBoard.because(cause)
    }
}

impl From<IllegalMove> for Refusal {
    fn from(cause: IllegalMove) -> Self {
        match cause {
            IllegalMove::OffGrid { .. } => Reason::BadLine.because(cause),
            IllegalMove::Taken(_) => Reason::LineTaken.because(cause),
        }
    }
}
