//! What a client sends. Numbers that the rules must judge stay raw, so that each gets its own
//! refusal.

use dots_rules::{Grid, Level, Seat};
use serde::{Deserialize, Serialize};

use crate::{EventSetup, RoomCode, TimeControl};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClientMessage {
    Hello {
        version: u32,
        token: Option<String>,
        name: Option<String>,
        /// Once declared, a player stays a bot.
        bot: Option<bool>,
    },
    /// In place of `hello`, keeps the socket open with no player. It gets `notice` and `pong`, and
    /// may say `hello` at any time.
    Listen {},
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
    /// Ends a quick match or an event's game with no result, until both players have drawn a line.
    Abort {
        round: Option<u32>,
    },
    Rematch {
        round: Option<u32>,
    },
    /// Ends the wait for an opponent whose countdown has run out.
    Claim {
        round: Option<u32>,
        choice: Claim,
    },
    /// In a group, has a computer play for someone who is away, until they return.
    StandIn {
        round: Option<u32>,
        seat: Seat,
    },
    /// Whether this socket's page is out of sight. A socket counts as visible until it says
    /// otherwise.
    Visibility {
        hidden: bool,
    },
    /// The host stops waiting. Free seats go to this computer or, without one, are taken away.
    Start {
        computer: Option<Level>,
    },
    /// Gives up the seat: in a room that is waiting, or in a group, where a computer plays it until
    /// someone joins.
    Leave {},
    /// The host frees someone else's seat, for whoever joins next. Once play has begun they must be
    /// offline.
    FreeSeat {
        seat: Seat,
    },
    React {
        reaction: Reaction,
    },
    Seek(Seek),
    CancelSeek {},
    CreateEvent(Box<EventSetup>),
    /// Enters under this name, or changes it.
    JoinEvent {
        code: String,
        name: String,
    },
    /// Follows an event as its entrant or organiser, if this player is one. It never enters.
    VisitEvent {
        code: String,
    },
    /// Follows an event as a projector does.
    WatchEvent {
        code: String,
    },
    /// Also resumes after a pause.
    StartEvent {},
    PauseEvent {},
    EndEvent {
        /// Calls off the games under way, instead of letting them finish.
        now: Option<bool>,
    },
    /// Sits out, or comes back. The organiser may name any entrant.
    Rest {
        entrant: Option<u32>,
        resting: bool,
    },
    RenameEntrant {
        entrant: u32,
        name: String,
    },
    RemoveEntrant {
        entrant: u32,
    },
    /// Asks for an entrant's latest results.
    EntrantResults {
        entrant: u32,
    },
    /// Takes the game that was played in this room out of the standings.
    VoidResult {
        room: RoomCode,
    },
    /// By any part of the name.
    FindEntrants {
        name: String,
    },
    /// Follows the lobby, in place of a room.
    Lobby {},
    /// Stops following any room, the lobby and any event. The player keeps their seat and any seek.
    Unfollow {},
    Leaderboard {},
    Replay {
        id: String,
    },
    MyGames {
        /// The id of the last game already seen, to get older ones.
        before: Option<String>,
    },
    Rename {
        name: String,
    },
    /// Asks whose token this is, without becoming that player.
    Whois {
        token: String,
    },
    /// Asks for a token that, once used, revokes the present one.
    NewToken {},
    Erase {},
    Ping {},
}

/// What kind of room is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub cols: i64,
    pub rows: i64,
    pub seats: Option<i64>,
    pub computer: Option<Level>,
    /// How many of the last seats that computer takes. One, unless this says otherwise.
    pub computers: Option<i64>,
    pub clock: Option<TimeControl>,
    /// Whether the lobby shows it.
    pub listed: Option<bool>,
    /// False for a host who only watches.
    pub sit: Option<bool>,
    /// A `create` that is sent again with the same number makes no second room.
    pub request_id: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Seek {
    pub cols: i64,
    pub rows: i64,
    pub clock: Option<TimeControl>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Claim {
    Win,
    /// A computer takes the absent player's seat, and the game is no longer rated.
    Computer,
}

/// All that players can say to each other, so that there is nothing to moderate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reaction {
    Hello,
    Nice,
    Wow,
    Oops,
    Thinking,
    GoodGame,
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
        let (cols, rows) = (grid.cols().into(), grid.rows().into());
        Self {
            cols,
            rows,
            seats: None,
            computer: None,
            computers: None,
            clock: None,
            listed: None,
            sit: None,
            request_id: None,
        }
    }
}
