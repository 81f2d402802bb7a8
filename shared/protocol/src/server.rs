//! What the server sends.

use dots_rules::{Game, Grid, Level, Record, Seat, Seats};
use serde::{Deserialize, Serialize};

use crate::{
    Allowed, ClockView, Countdown, EntrantResult, EntrantView, EventCode, EventView, GameId,
    Listing, Lobby, MyGames, Reaction, Refusal, Replay, Role, RoomCode, Standing,
};

/// A message from the server. A client ignores any that it does not know.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ServerMessage {
    /// Answers `hello`.
    Welcome(Welcome),
    /// The whole room. It replaces all that the client knew of it.
    Room(Box<RoomView>),
    /// A line was drawn.
    Moved(Moved),
    /// The round is over.
    Ended(Ended),
    /// Who is in the room has changed.
    Presence(Presence),
    /// What the reader may do has changed since the last `room` or `allowed`.
    Allowed(Allowed),
    /// The open offers have changed. A `room` message empties them.
    Offers {
        /// The seats that have asked for another round.
        rematch: Vec<Seat>,
    },
    /// The clocks or the countdown have changed.
    Timers {
        /// None in an untimed room.
        clock: Option<ClockView>,
        /// None while the round waits for nobody.
        countdown: Option<Countdown>,
    },
    /// A player's name or rating has changed.
    Players {
        /// By seat; none while that seat is free.
        players: Vec<Option<PlayerView>>,
    },
    /// A player sent a reaction.
    Reacted {
        /// Who sent it.
        seat: Seat,
        /// Which one.
        reaction: Reaction,
    },
    /// The seek was cancelled, or has given way to another seek or a game.
    SeekEnded {},
    /// The state of the event that the socket follows.
    Event(Box<EventView>),
    /// The reader's own part in that event.
    Role(Box<Role>),
    /// The top of an event's standings, for its organiser and watchers.
    Standings {
        /// Best first.
        entrants: Vec<EntrantView>,
    },
    /// Some of an event's games, for its organiser and watchers.
    Boards {
        /// Each keeps its place in the list until a moment after its end.
        games: Vec<Listing>,
    },
    /// Answers `find_entrants`.
    Found {
        /// Those whose names match, best first.
        entrants: Vec<EntrantView>,
    },
    /// Answers `entrant_results`.
    Results {
        /// The number that was asked for.
        entrant: u32,
        /// The latest first.
        games: Vec<EntrantResult>,
    },
    /// The lobby, for a socket that follows it.
    Lobby(Box<Lobby>),
    /// Answers `leaderboard`.
    Leaderboard {
        /// Best first.
        players: Vec<Standing>,
    },
    /// Answers `replay`.
    Replay(Box<Replay>),
    /// Answers `my_games`.
    MyGames(Box<MyGames>),
    /// Answers `rename` and `whois`.
    Player(PlayerView),
    /// Answers `new_token`.
    Token {
        /// Using it revokes the present token.
        token: String,
    },
    /// Answers `erase`, once the player's data is gone.
    Erased {},
    /// Something for every player to read, from the operator or about an outage.
    Notice {
        /// An empty text takes the last notice down.
        text: String,
        /// Whether it says that play is paused, which a client may then put in its own words.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        paused: bool,
    },
    /// The client's message was refused.
    Error(Refusal),
    /// Answers `ping`.
    Pong {},
}

/// Who the socket now is, and what it should know of the server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    /// The player's secret. Sent in a later `hello`, it resumes this identity.
    pub token: String,
    /// The player's name.
    pub name: String,
    /// Where invites should point, when that is not the address that the page was opened at.
    pub invite_base: Option<String>,
    /// A number that changes when the server restarts.
    pub run: u32,
    /// For how much longer every clock stands still, while players return after a restart.
    pub paused_ms: u32,
}

/// The whole state of a room: all that a client needs after any gap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RoomView {
    /// The code that others join by.
    pub code: RoomCode,
    /// The board's width, in boxes.
    pub cols: u8,
    /// The board's height, in boxes.
    pub rows: u8,
    /// The reader's seat; none for a watcher.
    pub seat: Option<Seat>,
    /// The number of the present round, from 1.
    pub round: u32,
    /// The seat that opens this round.
    pub first: Seat,
    /// The lines drawn so far in this round, in order.
    pub moves: Vec<u8>,
    /// The seat to move; none unless a round is being played.
    pub next: Option<Seat>,
    /// Whether the room waits, plays or has finished a round.
    pub phase: Phase,
    /// By seat; none while that seat is free.
    pub players: Vec<Option<PlayerView>>,
    /// How the round ended, if it has.
    pub result: Option<Ended>,
    /// In a group, who finished the round of `result`. The seats may have changed hands since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub played_by: Option<Lineup>,
    /// None in an untimed room.
    pub clock: Option<ClockView>,
    /// None while the round waits for nobody.
    pub countdown: Option<Countdown>,
    /// Rounds won in this room, by seat.
    pub series: Vec<u32>,
    /// Whether the reader made this room.
    pub host: bool,
    /// Whether the lobby shows the room.
    pub listed: bool,
    /// Whether a result here changes ratings, as it does in a quick match.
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

/// What a room is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// A seat is free.
    Waiting,
    /// A round is being played.
    Playing,
    /// The round is over, and the next has not begun.
    Ended,
}

/// A person, a bot or a computer, as others see them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerView {
    /// Fit to show, but not escaped for HTML.
    pub name: String,
    /// The level, if the server's computer plays this seat.
    pub computer: Option<Level>,
    /// Whether that computer only plays for the person named, who is away, out of time or has
    /// resigned.
    pub stand_in: bool,
    /// Whether the player has declared itself a program.
    pub bot: bool,
    /// None where ratings are not shown.
    pub rating: Option<Rating>,
    /// Whether the person has erased their data, so that `name` only says so in English.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub erased: bool,
}

/// A player's Glicko-2 rating.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rating {
    /// Rounded to a whole number.
    pub value: i32,
    /// Whether it rests on too few games to be trusted.
    pub provisional: bool,
    /// How the round just finished changed it.
    pub change: Option<i32>,
}

/// A line that the server has accepted and saved.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moved {
    /// The round in which it was drawn.
    pub round: u32,
    /// How many lines had been drawn before it.
    pub ply: usize,
    /// The line's number.
    pub line: u8,
    /// Who drew it.
    pub seat: Seat,
    /// Who moves next; none after the last line.
    pub next: Option<Seat>,
}

/// The result of a round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ended {
    /// Which round.
    pub round: u32,
    /// Boxes owned, by seat.
    pub scores: Vec<u8>,
    /// None if first place is shared, or the round was aborted.
    pub winner: Option<Seat>,
    /// How it ended.
    pub reason: EndReason,
    /// The id of its replay. An aborted round has none.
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

/// How a round ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EndReason {
    /// Every line was drawn.
    Complete,
    /// The loser gave up.
    Resigned,
    /// The loser ran out of time.
    Timeout,
    /// The loser stayed offline for too long.
    Abandoned,
    /// It counts for nothing.
    Aborted,
}

/// Who is in a room.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Presence {
    /// By seat. A computer is always online; a seat with a stand-in is so only while its person is.
    pub online: Vec<bool>,
    /// How many are watching.
    pub watchers: usize,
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
    /// The board after the moves so far. None if the view breaks the rules.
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
