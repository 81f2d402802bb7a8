//! Which of the server's messages a module can read. The code that reads one is much of its
//! download.

use dots_protocol::{
    ClockView, Countdown, Ended, Lobby, Moved, PlayerView, Presence, Reaction, Refusal, RoomView,
    ServerMessage, Welcome,
};
use dots_rules::Seat;
use serde::Deserialize;

use super::json;

/// One for the whole page, which every link finds in its context.
#[derive(Clone, Copy)]
pub struct Hearing(pub(super) fn(&str) -> Option<ServerMessage>);

impl Hearing {
    pub const ALL: Self = Self(json::read);
    pub const ROOMS: Self = Self(|text| json::read(text).map(|ForRooms(message)| message));
    pub const NOTHING: Self = Self(|_| None);
}

#[derive(Deserialize)]
struct ForRooms(#[serde(with = "RoomMessage")] ServerMessage);

/// What rooms and quick match need. The compiler checks each against its original.
#[derive(Deserialize)]
#[serde(remote = "ServerMessage", rename_all = "snake_case")]
enum RoomMessage {
    Welcome(Welcome),
    Room(Box<RoomView>),
    Moved(Moved),
    Ended(Ended),
    Presence(Presence),
    Offers {
        rematch: Vec<Seat>,
    },
    Timers {
        clock: Option<ClockView>,
        countdown: Option<Countdown>,
    },
    Players {
        players: Vec<Option<PlayerView>>,
    },
    Reacted {
        seat: Seat,
        reaction: Reaction,
    },
    SeekEnded {},
    Lobby(Box<Lobby>),
    Player(PlayerView),
    Notice {
        text: String,
    },
    Error(Refusal),
    Pong {},
}
