//! Why the server said no.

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
    pub cause: Cause,
}

/// A refusal's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// The message is unreadable, unknown or out of place.
    BadMessage,
    /// The `hello` names a version that the server does not speak.
    BadVersion,
    /// The board's size is out of range.
    BadBoard,
    /// Another choice for a room or an event is not allowed.
    BadSetup,
    /// The name is blank, or too much like another entrant's.
    BadName,
    /// No room has this code.
    NoRoom,
    /// No event has this code.
    NoEvent,
    /// No finished game has this id.
    NoGame,
    /// No player has this token.
    NoPlayer,
    /// Every seat is taken, or the event is full.
    RoomFull,
    /// The sender is only watching, or is in no room or event.
    NotSeated,
    /// The sender may not do this, or not yet.
    NotAllowed,
    /// The room is still waiting for players.
    NotStarted,
    /// The message names the wrong round or ply, or does not fit the phase.
    Stale,
    /// It is another seat's turn.
    NotYourTurn,
    /// The board has no such line.
    BadLine,
    /// The line is already drawn.
    LineTaken,
    /// The operator has banned this player.
    Banned,
    /// The sender or their network has reached a limit.
    RateLimited,
    /// The whole server has reached a limit.
    ServerFull,
    /// The server cannot save at the moment.
    Unavailable,
    /// A code from a later release.
    #[serde(other)]
    Unknown,
}

impl Reason {
    /// A refusal that a player may be shown.
    pub fn because(self, why: Explanation) -> Refusal {
        Refusal {
            cause: Some(why.cause),
            ..self.untranslated(why.english)
        }
    }

    /// A refusal that only an operator or a faulty client can get, and so is only in English.
    pub fn untranslated(self, message: impl ToString) -> Refusal {
        Refusal {
            code: self,
            message: message.to_string(),
            cause: None,
            room: None,
        }
    }
}
