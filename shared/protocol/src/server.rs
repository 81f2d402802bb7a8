//! What the server sends.

use dots_rules::{Game, Grid, Level, Record, Seat, Seats};
use serde::{Deserialize, Serialize};

use crate::{
    Allowed, ClockView, Countdown, EntrantResult, EntrantView, EventCode, EventView, GameId,
    Listing, Lobby, MyGames, Reaction, Refusal, Replay, Role, RoomCode, Standing,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ServerMessage {
    Welcome(Welcome),
    Room(Box<RoomView>),
    Moved(Moved),
    Ended(Ended),
    Presence(Presence),
    /// What the reader may do has changed since the last `room` or `allowed`.
    Allowed(Allowed),
    /// The seats that have asked for a rematch. A `room` message empties the list.
    Offers {
        rematch: Vec<Seat>,
    },
    /// Follows any change to the clocks or the countdown.
    Timers {
        clock: Option<ClockView>,
        countdown: Option<Countdown>,
    },
    /// Follows a change of name or rating.
    Players {
        players: Vec<Option<PlayerView>>,
    },
    Reacted {
        seat: Seat,
        reaction: Reaction,
    },
    /// The seek was cancelled, or has given way to another seek or a game.
    SeekEnded {},
    Event(Box<EventView>),
    Role(Box<Role>),
    /// For an event's organiser and watchers, as `boards` is.
    Standings {
        entrants: Vec<EntrantView>,
    },
    /// Some of the games under way. Each keeps its place in the list until a moment after its end.
    Boards {
        games: Vec<Listing>,
    },
    /// Answers `find_entrants`.
    Found {
        entrants: Vec<EntrantView>,
    },
    /// Answers `entrant_results`, with the latest game first.
    Results {
        entrant: u32,
        games: Vec<EntrantResult>,
    },
    Lobby(Box<Lobby>),
    Leaderboard {
        players: Vec<Standing>,
    },
    Replay(Box<Replay>),
    MyGames(Box<MyGames>),
    /// Answers `rename` and `whois`.
    Player(PlayerView),
    Token {
        token: String,
    },
    Erased {},
    /// From the server's operator. An empty text takes the last one down.
    Notice {
        text: String,
    },
    Error(Refusal),
    Pong {},
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    pub token: String,
    pub name: String,
    /// Where invites should point, when that is not the address that the page was opened at.
    pub invite_base: Option<String>,
    /// Differs after a restart.
    pub run: u32,
    /// For how much longer every clock stands still, while players return after a restart.
    pub paused_ms: u32,
}

/// The whole state of a room: all that a client needs after any gap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RoomView {
    pub code: RoomCode,
    pub cols: u8,
    pub rows: u8,
    /// The reader's seat; none for a watcher.
    pub seat: Option<Seat>,
    pub round: u32,
    pub first: Seat,
    pub moves: Vec<u8>,
    /// The seat to move.
    pub next: Option<Seat>,
    pub phase: Phase,
    /// By seat; none while that seat is free.
    pub players: Vec<Option<PlayerView>>,
    pub result: Option<Ended>,
    /// In a group, who finished the round of `result`. The seats may have changed hands since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub played_by: Option<Lineup>,
    pub clock: Option<ClockView>,
    pub countdown: Option<Countdown>,
    /// Rounds won in this room, by seat.
    pub series: Vec<u32>,
    /// Whether the reader made this room.
    pub host: bool,
    pub listed: bool,
    /// Whether its players were paired by quick match.
    pub rated: bool,
    /// Whether `join` would give a newcomer a seat: a free one, or one that someone in a group has
    /// left.
    pub vacancy: bool,
    /// The event that this game belongs to. Such a room has one round.
    pub event: Option<EventCode>,
    /// What the reader may do.
    #[serde(default)]
    pub allowed: Allowed,
}

/// The players of one round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lineup {
    /// By seat.
    pub players: Vec<PlayerView>,
    /// The reader's seat in that round.
    pub seat: Option<Seat>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Waiting,
    Playing,
    Ended,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerView {
    pub name: String,
    pub computer: Option<Level>,
    /// Whether that computer only plays for the person named, who is away, out of time or has
    /// resigned.
    pub stand_in: bool,
    pub bot: bool,
    pub rating: Option<Rating>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rating {
    pub value: i32,
    /// Whether too few games stand behind it.
    pub provisional: bool,
    /// What the round just finished did to it.
    pub change: Option<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moved {
    pub round: u32,
    pub ply: usize,
    pub line: u8,
    pub seat: Seat,
    pub next: Option<Seat>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ended {
    pub round: u32,
    pub scores: Vec<u8>,
    pub winner: Option<Seat>,
    pub reason: EndReason,
    /// Its replay. An aborted round has none.
    pub game: Option<GameId>,
    /// Why it was aborted, if it was.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<AbortCause>,
    /// The seat that aborted it, or that drew no first line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<Seat>,
}

/// Why a round ended with no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AbortCause {
    /// A player drew no first line in time.
    NoShow,
    /// A player asked for it, before both had drawn a line.
    Requested,
    /// Every person in the game was offline for too long.
    Outage,
    /// Its event ended it, or one of its players went elsewhere just as they were paired.
    CalledOff,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EndReason {
    Complete,
    Resigned,
    Timeout,
    /// The loser vanished, and the winner claimed the round.
    Abandoned,
    /// It counts for nothing.
    Aborted,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Presence {
    /// By seat. A computer is always online; a seat with a stand-in is so only while its person is.
    pub online: Vec<bool>,
    pub watchers: usize,
}

impl EndReason {
    /// What follows "won" or "lost", on the page and in link previews.
    pub fn manner(self) -> &'static str {
        match self {
            Self::Resigned => " by resignation",
            Self::Timeout => " on time",
            Self::Abandoned => " by default",
            Self::Complete | Self::Aborted => "",
        }
    }
}

impl From<Level> for PlayerView {
    fn from(level: Level) -> Self {
        Self {
            name: level.name().into(),
            computer: Some(level),
            ..Self::default()
        }
    }
}

impl RoomView {
    /// Replays the round so far, unless the view breaks the rules.
    pub fn game(&self) -> Option<Game> {
        let grid = Grid::new(self.cols.into(), self.rows.into()).ok()?;
        let seats = Seats::of(self.players.len())?;
        Record {
            grid,
            seats,
            first: self.first,
            moves: self.moves.clone(),
        }
        .try_into()
        .ok()
    }
}
