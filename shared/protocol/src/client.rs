//! What a client sends. Numbers that the rules must judge stay raw, so that each gets its own
//! refusal.

use dots_rules::{Grid, Level, Seat};
use serde::{Deserialize, Serialize};

use crate::{EventSetup, RoomCode, TimeControl};

/// A message from a client. One that is refused is answered with `error`, and changes nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClientMessage {
    /// Says who the socket is. The answer is `welcome`.
    Hello {
        /// Must be [`VERSION`](crate::VERSION).
        version: u32,
        /// From an earlier `welcome`. Without a known one, the server makes a new player.
        token: Option<String>,
        /// The name to go by. Without one, a new player is given a name.
        name: Option<String>,
        /// Once declared, a player stays a bot.
        bot: Option<bool>,
    },
    /// In place of `hello`, keeps the socket open with no player. It gets `notice` and `pong`, and
    /// may say `hello` at any time.
    Listen {},
    /// Makes a room, and enters it as its host.
    Create(Setup),
    /// The host changes a room that is still waiting.
    Configure(Setup),
    /// Takes a free seat, or returns to the seat that this player holds.
    Join {
        /// The room's code, as it was typed.
        code: String,
    },
    /// Enters a room as a watcher.
    Watch {
        /// The room's code, as it was typed.
        code: String,
    },
    /// Returns to the seat that this player holds, else watches. It never takes a seat.
    Visit {
        /// The room's code, as it was typed.
        code: String,
    },
    /// Draws a line.
    Move(Move),
    /// Gives up the round. In a group, a computer plays the seat until the next round.
    Resign {
        /// The round meant. If it is given, the message is refused in any other.
        round: Option<u32>,
    },
    /// Ends a quick match or an event's game with no result, until both players have drawn a line.
    Abort {
        /// The round meant. If it is given, the message is refused in any other.
        round: Option<u32>,
    },
    /// Asks for another round, which starts once every person seated has asked.
    Rematch {
        /// The round meant. If it is given, the message is refused in any other.
        round: Option<u32>,
    },
    /// Ends the wait for an opponent whose countdown has run out.
    Claim {
        /// The round meant. If it is given, the message is refused in any other.
        round: Option<u32>,
        /// How to end the wait.
        choice: Claim,
    },
    /// In a group, has a computer play for someone who is away, until they return.
    StandIn {
        /// The round meant. If it is given, the message is refused in any other.
        round: Option<u32>,
        /// The seat of the one who is away.
        seat: Seat,
    },
    /// Whether this socket's page is out of sight. A socket counts as visible until it says
    /// otherwise.
    Visibility {
        /// True while it is out of sight.
        hidden: bool,
    },
    /// The host stops waiting. Free seats go to this computer or, without one, are taken away.
    Start {
        /// The level that takes the free seats.
        computer: Option<Level>,
    },
    /// Gives up the seat: in a room that is waiting, or in a group, where a computer plays it until
    /// someone joins.
    Leave {},
    /// The host frees someone else's seat, for whoever joins next. Once play has begun they must be
    /// offline.
    FreeSeat {
        /// The seat to free.
        seat: Seat,
    },
    /// Sends a reaction to everyone in the room.
    React {
        /// Which one.
        reaction: Reaction,
    },
    /// Asks to be paired with a stranger. The answer is `room`, once that has happened.
    Seek(Seek),
    /// Withdraws the seek.
    CancelSeek {},
    /// Makes an event, and follows it as its organiser.
    CreateEvent(Box<EventSetup>),
    /// Enters an event and follows it. An entrant may send it again to change their name.
    JoinEvent {
        /// The event's code, as it was typed.
        code: String,
        /// The name to go by in this event.
        name: String,
    },
    /// Follows an event as its entrant or organiser, if this player is one. It never enters.
    VisitEvent {
        /// The event's code, as it was typed.
        code: String,
    },
    /// Follows an event as a projector does.
    WatchEvent {
        /// The event's code, as it was typed.
        code: String,
    },
    /// The organiser starts the event, or resumes it after a pause.
    StartEvent {},
    /// The organiser pauses the event.
    PauseEvent {},
    /// The organiser has no more games start.
    EndEvent {
        /// Calls off the games under way, instead of letting them finish.
        now: Option<bool>,
    },
    /// Sits out, or comes back. The organiser may name any entrant.
    Rest {
        /// The entrant's number, or none for oneself.
        entrant: Option<u32>,
        /// True to sit out.
        resting: bool,
    },
    /// The organiser gives an entrant a name, which they cannot change.
    RenameEntrant {
        /// The entrant's number.
        entrant: u32,
        /// Their new name.
        name: String,
    },
    /// The organiser removes an entrant, who cannot enter again.
    RemoveEntrant {
        /// The entrant's number.
        entrant: u32,
    },
    /// The organiser asks for an entrant's latest results.
    EntrantResults {
        /// The entrant's number.
        entrant: u32,
    },
    /// The organiser takes a game out of the standings.
    VoidResult {
        /// The room in which it was played.
        room: RoomCode,
    },
    /// The organiser searches the entrants.
    FindEntrants {
        /// Any part of a name.
        name: String,
    },
    /// Follows the lobby, in place of a room.
    Lobby {},
    /// Stops following any room, the lobby and any event. The player keeps their seat and any seek.
    Unfollow {},
    /// Asks for the best rated players.
    Leaderboard {},
    /// Asks for a finished round.
    Replay {
        /// Its id, as it was typed.
        id: String,
    },
    /// Asks for this player's rooms, events and finished rounds.
    MyGames {
        /// The id of the last game already seen, to get older ones.
        before: Option<String>,
    },
    /// Changes this player's name.
    Rename {
        /// The new name.
        name: String,
    },
    /// Asks whose token this is, without becoming that player.
    Whois {
        /// The token to look up.
        token: String,
    },
    /// Asks for a token that, once used, revokes the present one.
    NewToken {},
    /// Deletes this player's data.
    Erase {},
    /// Checks the connection. The answer is `pong`.
    Ping {},
}

/// What kind of room is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// The board's width, in boxes.
    pub cols: i64,
    /// The board's height, in boxes.
    pub rows: i64,
    /// From 2 to 4. Two, unless this says otherwise.
    pub seats: Option<i64>,
    /// The level of a computer opponent.
    pub computer: Option<Level>,
    /// How many of the last seats that computer takes. One, unless this says otherwise.
    pub computers: Option<i64>,
    /// None for an untimed room.
    pub clock: Option<TimeControl>,
    /// Whether the lobby shows it.
    pub listed: Option<bool>,
    /// False for a host who only watches.
    pub sit: Option<bool>,
    /// A `create` that is sent again with the same number makes no second room.
    pub request_id: Option<u32>,
}

/// What kind of quick match is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Seek {
    /// The board's width, in boxes.
    pub cols: i64,
    /// The board's height, in boxes.
    pub rows: i64,
    /// Without one, that of [`Pace::Normal`](crate::Pace::Normal) on this board.
    pub clock: Option<TimeControl>,
}

/// How to end the wait for an opponent who has gone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Claim {
    /// The round is won by whoever stayed.
    Win,
    /// A computer takes the absent player's seat, and the game is no longer rated.
    Computer,
}

/// All that players can say to each other, so that there is nothing to moderate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reaction {
    /// A greeting.
    Hello,
    /// Praise for a move.
    Nice,
    /// Surprise.
    Wow,
    /// Regret for one's own move.
    Oops,
    /// A request for patience.
    Thinking,
    /// Thanks for the game.
    GoodGame,
}

/// A move names its round and ply, so that a retry can never be taken for a second move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Move {
    /// The round that the move is for.
    pub round: u32,
    /// How many lines have been drawn before it.
    pub ply: usize,
    /// The line's number.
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
