//! A room's deadlines: the wait for a first line, the end of a turn's time, and the room's own
//! expiry.

use std::time::Duration;

use dots_protocol::{AbortCause, Awaited, Countdown, EndReason};
use dots_rules::Seat;

use super::clocks::MAX_LAG;
use super::{Changes, Room, Situation};
use crate::time::{Moment, millis};

/// If a computer has not moved by then, the node that was thinking for it is taken to have died.
const COMPUTER_TIMEOUT: Duration = Duration::from_secs(5);
/// A room with a live clock is always woken within this time, so that the store can find such
/// rooms without reading others.
pub const LIVE_WAKE_WITHIN: Duration = Duration::from_hours(1);

/// How long rooms wait, from the server's settings.
#[derive(Clone, Copy, Debug)]
pub struct Timeouts {
    /// How long a room is kept after it was last used.
    pub lifetime: Duration,
    /// For each player's first line, in a quick match or an event.
    pub first_move: Duration,
    /// For an opponent who is offline, in a quick match or an event.
    pub absence: Duration,
    /// For someone who is offline in a timed group, before a computer stands in.
    pub stand_in: Duration,
    /// For anyone to return to a quick match or an event's game that everyone has left.
    pub outage: Duration,
}

/// How often an event has been paused or resumed: an odd count means paused. Being a count, it
/// lets a room ignore a message that arrives after a later one.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct PauseCount(pub u32);

impl PauseCount {
    pub(super) fn is_paused(self) -> bool {
        self.0 % 2 == 1
    }

    /// Counts a pause or a resumption, unless that is already the state.
    pub fn set(&mut self, paused: bool) {
        if paused != self.is_paused() {
            self.0 += 1;
        }
    }
}

/// When a seat's time for something runs out.
#[derive(Clone, Copy)]
pub(super) struct SeatDeadline {
    pub seat: Seat,
    pub at: Moment,
}

impl Room {
    /// When a [`Command::Tick`](super::Command::Tick) will next change something.
    pub fn deadline(&self, timeouts: &Timeouts) -> Moment {
        self.next_timer(timeouts)
            .unwrap_or_else(|| self.expiry(timeouts))
    }

    /// When the room must be loaded, even if nobody asks for it.
    pub fn wake_at(&self, timeouts: &Timeouts, now: Moment) -> Moment {
        let mut at = self.deadline(timeouts);
        if self.computer_to_move().is_some() {
            at = at.min(now + COMPUTER_TIMEOUT);
        }
        if self.players_on_live_clock().next().is_some() {
            at = at.min(now + LIVE_WAKE_WITHIN);
        }
        at
    }

    /// The first moment at which the room will end a round, or a player's part in it, unasked.
    fn next_timer(&self, timeouts: &Timeouts) -> Option<Moment> {
        let no_show = self.first_move_deadline(timeouts).map(|due| due.at);
        let timeout = self.turn_deadline().map(|due| due.at + MAX_LAG);
        let forfeit = self.forfeit_deadline(timeouts).map(|due| due.at);
        let outage = self.outage_since.map(|since| since + timeouts.outage);
        [no_show, timeout, forfeit, outage]
            .into_iter()
            .flatten()
            .min()
    }

    /// A room never expires while a timer runs, so that a clock which is longer than the room's
    /// lifetime still gives the round its result.
    pub(super) fn has_expired(&self, situation: &Situation) -> bool {
        let timeouts = &situation.timeouts;
        situation.now >= self.expiry(timeouts) && self.next_timer(timeouts).is_none()
    }

    fn expiry(&self, timeouts: &Timeouts) -> Moment {
        // Someone who waits to claim a win gets a whole lifetime in which to do it.
        let idle_since = match self.return_deadline(timeouts) {
            Some(due) => due.at.max(self.turn_began),
            None => self.turn_began,
        };
        idle_since + timeouts.lifetime
    }

    /// The seat to move, while the limited wait for its first line runs.
    pub(super) fn first_move_awaited(&self) -> Option<Seat> {
        self.turn()
            .filter(|_| self.policy().aborts_on_no_show && self.is_abortable())
    }

    fn first_move_deadline(&self, timeouts: &Timeouts) -> Option<SeatDeadline> {
        Some(SeatDeadline {
            seat: self.first_move_awaited()?,
            at: self.turn_began + timeouts.first_move,
        })
    }

    /// When the player to move runs out of time, by their clock or by the limit on an untimed turn.
    fn turn_deadline(&self) -> Option<SeatDeadline> {
        if self.clocks.is_some() {
            let (seat, at) = self.running_clock()?;
            return Some(SeatDeadline { seat, at });
        }
        let limit = self.policy().untimed_turn_limit?;
        if self.is_turn_suspended() {
            return None;
        }
        Some(SeatDeadline {
            seat: self.turn()?,
            at: self.turn_began + limit,
        })
    }

    /// Takes in a pause or a resumption of the room's event, unless it is old.
    pub(super) fn set_pauses(&mut self, pauses: PauseCount, now: Moment) -> Changes {
        if pauses <= self.pauses || self.turn().is_none() {
            return Changes::empty();
        }
        self.stop_clocks(now);
        self.pauses = pauses;
        Changes::PAUSES | Changes::TIMERS
    }

    /// Acts on one deadline that has passed, if there is any.
    ///
    /// `movers_lag` is given when the command in hand is a move by the player whose turn it is.
    pub(super) fn enforce_deadlines(
        &mut self,
        movers_lag: Option<Duration>,
        situation: &Situation,
    ) -> Option<Changes> {
        self.enforce_first_move(situation)
            .or_else(|| self.enforce_forfeit(situation))
            .or_else(|| self.end_outage_after(situation.timeouts.outage, situation))
            .or_else(|| self.enforce_turn_time(movers_lag, situation))
    }

    fn enforce_first_move(&mut self, situation: &Situation) -> Option<Changes> {
        let SeatDeadline { seat, at } = self.first_move_deadline(&situation.timeouts)?;
        (situation.now >= at).then(|| self.abort(AbortCause::NoShow, Some(seat), situation.now))
    }

    fn enforce_turn_time(
        &mut self,
        movers_lag: Option<Duration>,
        situation: &Situation,
    ) -> Option<Changes> {
        let SeatDeadline { seat, at } = self.turn_deadline()?;
        // With no move in hand, one may still be on its way.
        let grace = movers_lag.unwrap_or(MAX_LAG).min(MAX_LAG);
        if situation.now < at + grace {
            return None;
        }
        // Nobody loses on time to someone who has gone. While that is unknown a timer can wait,
        // but a late move needs its answer now.
        let has_winner = match (self.seat_needed_online(), movers_lag) {
            (None, _) => true,
            (Some(needed), None) => situation.is_online(needed),
            (Some(needed), Some(_)) => !situation.is_absent(needed),
        };
        has_winner.then(|| self.defeat(seat, EndReason::Timeout, situation))
    }

    /// How long the round still waits for a first line, or for someone to return.
    pub fn countdown(&self, timeouts: &Timeouts, now: Moment) -> Option<Countdown> {
        let (awaited, due) = match self.first_move_deadline(timeouts) {
            Some(due) => (Awaited::FirstMove, due),
            None => (Awaited::Return, self.return_deadline(timeouts)?),
        };
        Some(Countdown {
            seat: due.seat,
            awaited,
            left_ms: millis(due.at.since(now)),
        })
    }
}
