//! What nodes send each other outside any room. A room's own messages are in `rooms/remote.rs`.
//!
//! Nodes of different releases run side by side during an upgrade, so the names on the wire never
//! change. A node passes over a message that it cannot read.

use std::cmp::Reverse;
use std::collections::HashSet;

use dots_core::player::{Player, PlayerId};
use dots_core::time::Moment;
use dots_protocol::{EventCode, Listing, Refusal, RoomCode, SeekView, TimeControl};
use dots_rules::Grid;
use serde::{Deserialize, Serialize};

/// A message to one node, or to all. `app/node_messages.rs` handles each.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NodeMessage {
    /// The sender has just started, and wants a heartbeat from everyone.
    Hello,
    /// The sender is alive. It is `ready` if it can save.
    Heartbeat { ready: bool },
    /// The sender is stopping.
    Farewell,
    /// Closes a player's sockets, after telling them `why`.
    SignOut {
        player: PlayerId,
        why: Option<Refusal>,
    },
    /// About a quick match.
    Seek(SeekMessage),
    /// About an event.
    Event(EventReport),
    /// Wants an `Answer` with the same serial number.
    Ask { serial: u64, question: Question },
    /// Replies to an `Ask`.
    Answer { serial: u64, answer: Answer },
}

/// A request that its sender waits for. Changes are sent this way when they must hold on every
/// node before a client is answered.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    /// Asks for the node's part of the lobby.
    Lobby,
    /// Asks for the rooms that the node has in memory.
    Rooms,
    /// Asks which of these players have a socket open.
    SignedIn(Vec<PlayerId>),
    /// A player has a new name, or has become a bot.
    #[serde(rename = "update")]
    UpdatePlayer(Player),
    /// The operator has changed the notice.
    #[serde(rename = "post")]
    SetNotice(String),
}

/// The reply to the [`Question`] of the same name.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    /// The change has been made.
    Done,
    Lobby(Box<LobbyPart>),
    Rooms(Vec<RoomSummary>),
    SignedIn(Vec<PlayerId>),
}

/// Between a seeker's node and the leader. A seek's number is unique on the seeker's node.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SeekMessage {
    /// To the leader, repeatedly: this player is waiting.
    Seek {
        number: u64,
        player: Player,
        terms: SeekTerms,
    },
    /// From the leader: it has the seek.
    Queued(u64),
    /// To the leader: the seeker no longer waits.
    Withdraw(u64),
    /// To the leader: this player has found a game some other way.
    #[serde(rename = "sat")]
    CancelPlayer(PlayerId),
    /// From the leader: the seek is over, with a room, a failure to make one, or neither.
    Ended {
        number: u64,
        room: Option<Result<RoomCode, Refusal>>,
    },
}

/// What kind of game a seeker wants. Only equal terms are paired, so bots meet only bots.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SeekTerms {
    pub grid: Grid,
    pub clock: TimeControl,
    pub bot: bool,
}

/// What one node knows of an event.
#[derive(Serialize, Deserialize)]
pub struct EventReport {
    pub code: EventCode,
    /// The latest version that the sender has.
    pub version: i64,
    /// The players who follow the event on the sender.
    pub present: HashSet<PlayerId>,
    /// Whether the others should report at once.
    #[serde(rename = "wants_yours")]
    pub wants_reply: bool,
}

/// A room's order in the lobby: by rating, the highest first, and then by id, the oldest first.
pub type Rank = (Reverse<i32>, i64);

/// One node's part of the lobby.
#[derive(Default, Serialize, Deserialize)]
pub struct LobbyPart {
    /// The game that this node features, and since when.
    pub featured: Option<(Moment, Listing)>,
    /// Its best games under way.
    pub games: Vec<(Rank, Listing)>,
    /// Its best rooms with a free seat.
    pub open: Vec<(Rank, Listing)>,
    /// The seeks that have waited longest. Only the leader has any.
    pub seeks: Vec<SeekView>,
    /// How many listed games are under way.
    pub playing: usize,
    /// How many rooms it has in memory.
    pub rooms: usize,
    /// How many sockets it has open.
    pub sockets: usize,
}

/// One line of `admin rooms`. The most watched room sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RoomSummary {
    pub watchers: Reverse<usize>,
    pub code: String,
    pub text: String,
}
