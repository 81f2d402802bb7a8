//! Why the server said no.

use dots_rules::{BadGrid, IllegalMove};
use serde::{Deserialize, Serialize};

use crate::RoomCode;

/// The answer to a message that changed nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    /// The kind of refusal, for a program to act on.
    pub code: Reason,
    /// Why, in English.
    pub message: String,
    /// Why, for a client to word in its own language.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    /// The game that the sender must finish first, if that is the cause.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub room: Option<RoomCode>,
}

/// A message of `locales/en/refusal.ftl`, and its arguments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    /// The message's id, without `refusal-` in front.
    pub id: String,
    /// In the order in which the message's comment lists them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
}

/// A cause and its English text, as each function of `dots_text::refusal` gives them.
pub struct Explanation {
    /// Becomes the refusal's `message`.
    pub english: String,
    /// Becomes the refusal's `cause`.
    pub cause: Option<Cause>,
}

impl<T: std::fmt::Display> From<T> for Explanation {
    fn from(english: T) -> Self {
        Self {
            english: english.to_string(),
            cause: None,
        }
    }
}

/// A refusal's code. `docs/protocol.md` says when each is sent.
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
    /// A refusal with this code.
    pub fn because(self, why: impl Into<Explanation>) -> Refusal {
        let Explanation { english, cause } = why.into();
        Refusal {
            code: self,
            message: english,
            cause,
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
