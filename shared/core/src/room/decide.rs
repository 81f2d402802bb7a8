//! The commands that a room takes, and what can come of them.

use std::time::Duration;

use dots_protocol::{AbortCause, Claim, GameId, Move, Moved, Rating, Reason, Refusal, Setup};
use dots_rules::{Level, Seat, Seats};

use super::{PauseCount, Room, Timeouts};
use crate::player::{Player, PlayerId};
use crate::time::Moment;

#[derive(Clone, Debug)]
pub enum Command {
    Join(Player),
    /// Someone came, who may have a new name.
    UpdatePlayer(Player),
    Action(PlayerId, Action),
    ComputerMove(Seat, Move),
    /// A seat's last socket on this node went.
    Left(Seat),
    /// The ratings after the round with this id, by seat.
    Rated(GameId, Vec<Option<Rating>>),
    Erase(PlayerId),
    /// One of a matched pair went elsewhere just as they were paired.
    Abort,
    /// The room's event no longer wants this game.
    CallOff,
    /// The room's event has run out of time, and waits only briefly for a game that everyone has
    /// left.
    EventClosed,
    /// The room's event has been paused or resumed.
    Pause(PauseCount),
    /// The event's organiser has renamed a player.
    Rename(PlayerId, String),
    /// The operator's order.
    Close,
    /// Time has passed, or who is online has changed.
    Tick,
}

/// What a player can ask of a room.
#[derive(Clone, Debug)]
pub enum Action {
    Configure(Box<(Setup, Player)>),
    Start(Option<Level>),
    Leave,
    FreeSeat(Seat),
    /// With the round trip of the socket that it came by.
    Move(Move, Duration),
    Resign {
        round: Option<u32>,
    },
    Abort {
        round: Option<u32>,
    },
    StandIn {
        round: Option<u32>,
        seat: Seat,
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
    pub timeouts: Timeouts,
    pub online: [bool; Seats::MAX],
    /// Online, and with the game on screen.
    pub looking: [bool; Seats::MAX],
    /// The latest moment at which each seat is known to have been online.
    pub last_online: [Moment; Seats::MAX],
    /// False while a seat that seems offline may only be on a node that has not been heard from.
    pub presence_known: bool,
    /// For the round, should it end now.
    pub game_id: GameId,
}

impl Situation {
    /// A world in which nothing is uncertain, and whoever is online is also looking.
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

    pub(super) fn is_absent(&self, seat: Seat) -> bool {
        self.presence_known && !self.online[seat.index()]
    }
}

#[derive(Debug, PartialEq)]
pub enum Decision {
    Nothing,
    /// This move was made before; its sender alone is told again.
    Repeat(Moved),
    /// The room has changed. Save it, and only then tell anyone.
    Change(Changes),
    /// The round had to end first, or a computer to stand in. Save and tell that, then decide the
    /// command again.
    ChangeAndRetry(Changes),
    Delete,
}

bitflags::bitflags! {
    /// What has changed, and so what must be saved and told.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Changes: u32 {
        const MOVED = 1;
        const ENDED = 1 << 1;
        const PLAYERS = 1 << 2;
        const OFFERS = 1 << 3;
        const TIMERS = 1 << 4;
        const SNAPSHOT = 1 << 5;
        /// A seat has changed hands, which takes a snapshot too.
        const SEATS = 1 << 6 | Self::SNAPSHOT.bits();
        /// Saved, but told only by what it does to the timers.
        const PAUSES = 1 << 7;
    }
}

impl Changes {
    pub(super) fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::empty() }
    }
}

impl Room {
    /// Only [`Decision::Change`] and [`Decision::ChangeAndRetry`] leave the room changed.
    pub fn decide(
        &mut self,
        command: &Command,
        situation: &Situation,
    ) -> Result<Decision, Refusal> {
        if situation.now >= self.expiry(&situation.timeouts) || self.is_deleted_by(command) {
            return Ok(Decision::Delete);
        }
        let mover = match *command {
            Command::Action(id, Action::Move(line, lag)) => Some((self.seated(id)?, line, lag)),
            Command::ComputerMove(seat, line) => Some((seat, line, Duration::ZERO)),
            _ => None,
        };
        if let Some(moved) = mover.and_then(|(seat, retry, _)| self.already_made(seat, &retry)) {
            return Ok(Decision::Repeat(moved));
        }

        // Checked first, so that a late timer cannot rescue a late move.
        let lag = mover
            .filter(|&(seat, ..)| self.turn() == Some(seat))
            .map(|(.., lag)| lag);
        if let Some(ended) = self
            .end_if_overdue(lag, situation)
            .or_else(|| self.end_if_erased(command, situation))
        {
            return Ok(Decision::ChangeAndRetry(ended | Changes::TIMERS));
        }
        let mut news = match *command {
            Command::Join(ref player) => self.join(player, situation)?,
            Command::UpdatePlayer(ref player) => self.greet(player),
            Command::Action(id, Action::Move(line, lag)) => {
                self.draw(self.playing(id)?, line, lag, situation)?
            }
            Command::ComputerMove(seat, _)
                if self.computer_to_move().is_none_or(|(due, _)| due != seat) =>
            {
                Changes::empty()
            }
            Command::ComputerMove(seat, line) => {
                self.draw(seat, line, Duration::ZERO, situation)?
            }
            Command::Action(id, Action::Resign { round }) => {
                self.resign(self.playing(id)?, round, situation)?
            }
            Command::Action(id, Action::Abort { round }) => {
                self.request_abort(self.playing(id)?, round, situation)?
            }
            Command::Action(id, Action::StandIn { round, seat }) => {
                self.seated(id)?;
                self.request_stand_in(seat, round, situation)?
            }
            Command::Action(id, Action::Rematch { round }) => {
                self.offer_rematch(self.seated(id)?, round)?
            }
            Command::Action(id, Action::Claim { round, choice }) => {
                self.claim(self.seated(id)?, round, choice, situation)?
            }
            Command::Action(_, Action::Configure(ref wish)) => {
                self.configure(&wish.0, &wish.1, situation)?
            }
            Command::Action(id, Action::Start(computer)) => {
                self.start_early(id, computer, situation)?
            }
            Command::Action(id, Action::Leave) => self.leave(self.seated(id)?, situation)?,
            Command::Action(id, Action::FreeSeat(seat)) => self.free_seat(id, seat, situation)?,
            Command::Left(seat) if situation.online[seat.index()] => Changes::empty(),
            Command::Left(seat) => self.withdraw_offer(seat),
            Command::Rated(game, ref ratings) => self.show_ratings(game, ratings),
            Command::Erase(id) => self.erase(id, situation),
            Command::Pause(pauses) => self.heed_pauses(pauses, situation.now),
            Command::Rename(id, ref name) => self.relabel(id, name),
            Command::Abort if self.is_abortable() => {
                self.abort(AbortCause::CalledOff, None, situation)
            }
            Command::CallOff if self.turn().is_some() => {
                self.abort(AbortCause::CalledOff, None, situation)
            }
            Command::EventClosed => self
                .end_outage_after(situation.timeouts.absence, situation)
                .unwrap_or(Changes::empty()),
            Command::Abort | Command::CallOff | Command::Close | Command::Tick => Changes::empty(),
        };

        // What follows from who is here, whatever the command was.
        news |= self.welcome_back(situation);
        news |= self.start_agreed_rematch(situation);
        news |= Changes::TIMERS.when(self.update_clocks(situation));
        news |= Changes::TIMERS
            .when(self.note_absence(situation) || self.clocks.is_some() && !news.is_empty());
        Ok(if news.is_empty() {
            Decision::Nothing
        } else {
            Decision::Change(news)
        })
    }

    fn is_deleted_by(&self, command: &Command) -> bool {
        match *command {
            Command::Erase(id) => self.player_ids().eq([id]),
            ref other => matches!(other, Command::Close),
        }
    }

    /// One on one, to be erased is to resign. An event calls the game off, as it does for anyone
    /// who is removed.
    fn end_if_erased(&mut self, command: &Command, situation: &Situation) -> Option<Changes> {
        let Command::Erase(id) = *command else {
            return None;
        };
        let seat = self
            .seat_of(id)
            .filter(|_| !self.is_group() && self.turn().is_some())?;
        Some(match self.event {
            Some(_) => self.abort(AbortCause::CalledOff, None, situation),
            None => self.give_up(seat, situation),
        })
    }

    fn seated(&self, id: PlayerId) -> Result<Seat, Refusal> {
        self.seat_of(id).ok_or_else(not_seated)
    }

    fn playing(&self, id: PlayerId) -> Result<Seat, Refusal> {
        let seat = Some(self.seated(id)?).filter(|&seat| !self.has_stand_in(seat));
        seat.ok_or_else(|| {
            Reason::NotAllowed.because("a computer is playing your seat until the next round")
        })
    }
}

pub fn not_seated() -> Refusal {
    Reason::NotSeated.because("you have no seat in this room")
}
