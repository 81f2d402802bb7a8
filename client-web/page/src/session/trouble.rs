//! The reasons for having no fresh state from the server.

use dots_protocol::Refusal;

use crate::text;

/// Why a channel is not up.
#[derive(Clone, PartialEq)]
pub enum Trouble {
    /// Nothing has gone wrong so far.
    Connecting,
    /// The server cannot be reached.
    Offline,
    /// The server answers over HTTP, but no socket opens.
    SocketsBlocked,
    /// The operator has shut this player out.
    Banned,
    /// The server has turned the request away for now.
    Refused(Refusal),
}

impl Trouble {
    /// A few words for a status line.
    pub fn text(&self) -> String {
        match self {
            Self::Connecting => text::connecting().into(),
            Self::Offline => text::link_down().into(),
            Self::SocketsBlocked => text::sockets_blocked().into(),
            Self::Banned => text::banned().into(),
            Self::Refused(refusal) => text::refusal(refusal),
        }
    }

    /// The whole story, where a phone's status line has no room for it.
    pub fn explanation(&self) -> Option<String> {
        match self {
            Self::SocketsBlocked => Some(text::sockets_blocked_in_full().into()),
            Self::Refused(refusal) => Some(text::refusal(refusal)),
            Self::Connecting | Self::Offline | Self::Banned => None,
        }
    }
}
