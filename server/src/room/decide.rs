//! The commands that a room takes, and what can come of them.

use std::time::Duration;

use dots_protocol::{Claim, EndReason, Ended, GameId, Move, Moved, Rating, Reason, Refusal, Setup};
use dots_rules::{Seat, Seats};

use super::{Patience, Room};
use crate::clock::Moment;
use crate::player::{Player, PlayerId};

#[derive(Clone, Debug)]
pub enum Command {
    Join(Player),
    /// Someone came, who may have a new name.
    Greet(Player),
    Act(PlayerId, Act),
    ComputerMove(Seat, Move),
    /// A seat's last socket went.
    Left(Seat),
    /// The ratings after the round with this id, by seat.
    Rated(GameId, Vec<Option<Rating>>),
    Erase(PlayerId),
    /// One of a matched pair went elsewhere just as they were paired.
    Abort,
    /// Time has passed, or who is online has changed.
    Tick,
}

/// What a player can ask of a room.
#[derive(Clone, Debug)]
pub enum Act {
    Configure(Box<(Setup, Player)>),
    FreeSeat(Seat),
    /// With the round trip of the socket that it came by.
    Move(Move, Duration),
    Resign {
        round: Option<u32>,
    },
    Rematch {
        round: Option<u32>,
    },
    Claim {
        round: Option<u32>,
        choice: Claim,
    },
}

/// What a room is told of the world around it.
#[derive(Clone, Copy, Debug)]
pub struct Situation {
    pub now: Moment,
    pub patience: Patience,
    pub online: [bool; Seats::MAX],
    /// For the round, should it end now.
    pub game_id: GameId,
}

#[derive(Debug, PartialEq)]
pub enum Decision {
    Nothing,
    /// This move was made before; its sender alone is told again.
    Repeat(Moved),
    /// To be saved, and only then told.
    Change(Box<Room>, Vec<News>),
    /// A deadline came first. Save and tell this, then decide the command again.
    Overdue(Box<Room>, Vec<News>),
    Expire,
}

/// What everyone in the room is told.
#[derive(Debug, PartialEq)]
pub enum News {
    Moved(Moved),
    Ended(Ended),
    Offers,
    Players,
    Timers,
    Snapshot,
}

impl Room {
    pub fn decide(&self, command: &Command, situation: &Situation) -> Result<Decision, Refusal> {
        if situation.now >= self.expiry(&situation.patience) {
            return Ok(Decision::Expire);
        }
        let seated = |id| self.seat_of(id).ok_or_else(|| Reason::NotSeated.because("you have no seat in this room"));
        let mover = match *command {
            Command::Act(id, Act::Move(line, lag)) => Some((seated(id)?, line, lag)),
            Command::ComputerMove(seat, line) => Some((seat, line, Duration::ZERO)),
            _ => None,
        };
        if let Some(moved) = mover.and_then(|(seat, retry, _)| self.already_made(seat, &retry)) {
            return Ok(Decision::Repeat(moved));
        }

        let mut next = Box::new(self.clone());
        // Checked first, so that a late timer cannot rescue a late move.
        let lag = mover.filter(|&(seat, ..)| self.turn() == Some(seat)).map(|(.., lag)| lag);
        if let Some(news) = next.end_if_overdue(lag, situation) {
            return Ok(Decision::Overdue(next, vec![news, News::Timers]));
        }
        let mut news = match *command {
            Command::Join(ref player) => next.join(player, situation)?,
            Command::Greet(ref player) => next.greet(player),
            Command::Act(id, Act::Move(line, lag)) => next.draw(seated(id)?, line, lag, situation)?,
            Command::ComputerMove(seat, line) => next.draw(seat, line, Duration::ZERO, situation)?,
            Command::Act(id, Act::Resign { round }) => next.resign(seated(id)?, round, situation)?,
            Command::Act(id, Act::Rematch { round }) => next.offer_rematch(seated(id)?, round)?,
            Command::Act(id, Act::Claim { round, choice }) => next.claim(seated(id)?, round, choice, situation)?,
            Command::Act(_, Act::Configure(ref wish)) => next.configure(&wish.0, &wish.1, situation)?,
            Command::Act(id, Act::FreeSeat(seat)) => next.free_seat(id, seat, situation)?,
            Command::Left(seat) => next.withdraw_offer(seat),
            Command::Rated(game, ref ratings) => next.show_ratings(game, ratings),
            Command::Erase(id) if self.stakeholders().all(|other| other == id) && self.stakeholders().count() > 0 => {
                return Ok(Decision::Expire);
            }
            Command::Erase(id) => next.erase(id, situation),
            Command::Abort => Vec::from_iter(next.yet_to_move().map(|_| next.end(None, EndReason::Aborted, situation))),
            Command::Tick => Vec::new(),
        };

        // What follows from who is here, whatever the command was.
        if next.start_agreed_rematch(situation) {
            news = vec![News::Snapshot];
        }
        next.start_clocks(situation);
        next.note_absence(situation);
        if (&next.clocks, next.absence) != (&self.clocks, self.absence) || next.clocks.is_some() && !news.is_empty() {
            news.extend((!news.contains(&News::Snapshot)).then_some(News::Timers));
        }
        Ok(if news.is_empty() { Decision::Nothing } else { Decision::Change(next, news) })
    }
}
