//! What goes into [`Room::decide`](super::Room::decide), and what comes out.

use std::time::Duration;

use dots_protocol::{Claim, GameId, Move, Moved, Rating, Setup};
use dots_rules::{Level, Seat, Seats};

use super::{OfferKind, PauseCount, Timeouts};
use crate::player::{Player, PlayerId};
use crate::time::Moment;

/// Anything that can change a room. Only [`Command::Action`] holds a player's own request; the
/// server makes the rest.
#[derive(Clone, Debug)]
pub enum Command {
    /// Gives the player a free seat, unless they already have a seat.
    Join(Player),
    /// Brings a player's name and bot flag up to date.
    UpdatePlayer(Player),
    /// A request from this player.
    Action(PlayerId, Action),
    /// The line that the computer chose for this seat. Ignored if it is no longer to move there.
    ComputerMove(Seat, Move),
    /// The seat's last socket on this node has closed.
    Disconnected(Seat),
    /// The ratings after the round with this id, by seat.
    ShowRatings(GameId, Vec<Option<Rating>>),
    /// Removes all trace of a player.
    Erase(PlayerId),
    /// Aborts a quick match, one of whose players went elsewhere just as they were paired.
    CancelMatch,
    /// The room's event no longer wants this game.
    CallOff,
    /// The room's event has run out of time, and waits only briefly for a game that everyone has
    /// left.
    EventClosed,
    /// The room's event has been paused or resumed.
    SetPauses(PauseCount),
    /// The event's organiser has renamed a player.
    Rename(PlayerId, String),
    /// The operator deletes the room.
    Delete,
    /// Time has passed, or who is online has changed.
    Tick,
}

/// What a player can ask of a room. A request that names a `round` is refused in any other.
#[derive(Clone, Debug)]
pub enum Action {
    /// The host, who is given here, sets the room up afresh.
    Configure(Box<(Setup, Player)>),
    /// The host stops waiting. Free seats go to this computer or, without one, are taken away.
    Start(Option<Level>),
    /// Gives up one's seat.
    Leave,
    /// The host takes this seat from its person.
    FreeSeat(Seat),
    /// Draws a line. The duration is the round trip of the sender's socket, which their clock is
    /// not charged for.
    Move(Move, Duration),
    /// Gives up the round.
    Resign {
        /// The round meant.
        round: Option<u32>,
    },
    /// Ends a round that has hardly begun, with no result.
    Abort {
        /// The round meant.
        round: Option<u32>,
    },
    /// Has a computer play for someone who is away.
    StandIn {
        /// The round meant.
        round: Option<u32>,
        /// The seat of the one who is away.
        seat: Seat,
    },
    /// Makes an offer, or accepts the same one from someone else.
    Offer {
        /// What is offered.
        kind: OfferKind,
        /// The round meant.
        round: Option<u32>,
    },
    /// Ends the wait for an opponent whose countdown has run out.
    Claim {
        /// The round meant.
        round: Option<u32>,
        /// How to end it.
        choice: Claim,
    },
}

/// All that a room needs to know of the world outside it.
#[derive(Clone, Copy, Debug)]
pub struct Situation {
    /// The present moment.
    pub now: Moment,
    /// How long rooms on this server wait.
    pub timeouts: Timeouts,
    /// By seat, whether its person has a socket in the room.
    pub online: [bool; Seats::MAX],
    /// By seat, whether its person is online and has the game on screen.
    pub looking: [bool; Seats::MAX],
    /// By seat, the latest moment at which its person is known to have been online.
    pub last_online: [Moment; Seats::MAX],
    /// False while a seat that seems offline may only be on a node that has not been heard from.
    pub presence_known: bool,
    /// The id that the round gets, should it end now.
    pub game_id: GameId,
}

impl Situation {
    /// A situation in which presence is known, and whoever is online has the game on screen.
    pub fn certain(
        now: Moment,
        timeouts: Timeouts,
        online: [bool; Seats::MAX],
        game_id: GameId,
    ) -> Self {
        Self {
            now,
            timeouts,
            online,
            looking: online,
            last_online: [now; Seats::MAX],
            presence_known: true,
            game_id,
        }
    }

    pub(super) fn is_online(&self, seat: Seat) -> bool {
        self.online[seat.index()]
    }

    pub(super) fn is_looking(&self, seat: Seat) -> bool {
        self.looking[seat.index()]
    }

    /// Whether the seat is known to be offline. While presence is unknown, a seat may be neither
    /// online nor absent.
    pub(super) fn is_absent(&self, seat: Seat) -> bool {
        self.presence_known && !self.is_online(seat)
    }
}

/// What came of a command that was not refused.
#[derive(Debug, PartialEq)]
pub enum Decision {
    /// The room is as it was.
    Nothing,
    /// This move was made before. Only its sender is told of it again.
    Repeat(Moved),
    /// The room has changed. Save it, and only then tell anyone.
    Change(Changes),
    /// Something else had to happen first, such as a loss on time. Save and tell that, then decide
    /// the command again.
    ChangeAndRetry(Changes),
    /// The room is to be deleted.
    Delete,
}

bitflags::bitflags! {
    /// What has changed, and so what must be saved and told.
    ///
    /// The bits are stored, and sent between nodes, so a released one never changes its value.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Changes: u32 {
        /// A line was drawn.
        const MOVED = 1;
        /// The round ended.
        const ENDED = 1 << 1;
        /// A player's name, bot flag or rating.
        const PLAYERS = 1 << 2;
        /// An offer was made or withdrawn.
        const OFFERS = 1 << 3;
        /// The clocks or the countdown.
        const TIMERS = 1 << 4;
        /// So much that everyone needs the whole room again.
        const SNAPSHOT = 1 << 5;
        /// The players whom the room names. That takes a snapshot too.
        const SEATS = 1 << 6 | Self::SNAPSHOT.bits();
        /// The room's event was paused or resumed. Members see only what that does to the timers.
        const PAUSES = 1 << 7;
    }
}

impl Changes {
    /// These changes if the condition holds, and otherwise none.
    pub(super) fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::empty() }
    }
}
