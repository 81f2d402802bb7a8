//! A room's deadlines: the wait for a first line, the end of a turn's time, and the room's own
//! expiry.

use std::time::Duration;

use dots_protocol::{AbortCause, Awaited, Countdown, EndReason, LONGEST_TURN_MINUTES};
use dots_rules::Seat;

use super::clocks::MAX_LAG;
use super::{Changes, Room, Situation};
use crate::time::{Moment, millis};

const LONGEST_EVENT_TURN: Duration = Duration::from_mins(LONGEST_TURN_MINUTES);
/// If a computer has not moved by then, whoever was thinking for it is taken to have died.
const COMPUTER_PATIENCE: Duration = Duration::from_secs(5);
/// A room with a live clock is always woken within this time, so the store can find such rooms
/// without reading others.
pub const LIVE_WAKE_WITHIN: Duration = Duration::from_hours(1);

/// How long a room waits.
#[derive(Clone, Copy, Debug)]
pub struct Timeouts {
    pub lifetime: Duration,
    pub first_move: Duration,
    pub absence: Duration,
    pub stand_in: Duration,
    /// For a paired game in which every person is offline.
    pub outage: Duration,
}

/// How often an event has been paused or resumed. Being a count, it lets a room tell old news from
/// new.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct PauseCount(pub u32);

impl PauseCount {
    fn is_paused(self) -> bool {
        self.0 % 2 == 1
    }

    pub fn set(&mut self, paused: bool) {
        self.0 += u32::from(paused != self.is_paused());
    }
}

impl Room {
    /// When a [`Command::Tick`](super::Command::Tick) will next change something.
    pub fn deadline(&self, timeouts: &Timeouts) -> Moment {
        let no_show = self
            .yet_to_move()
            .map(|_| self.turn_began + timeouts.first_move);
        let timeout = self.turn_limit().map(|(_, at)| at + MAX_LAG);
        let forfeit = self.forfeit_due(timeouts).map(|(_, at)| at);
        let outage = self.outage_since.map(|since| since + timeouts.outage);
        [no_show, timeout, forfeit, outage]
            .into_iter()
            .flatten()
            .fold(self.expiry(timeouts), Moment::min)
    }

    /// When the room must be loaded, even if nobody asks for it.
    pub fn wake_at(&self, timeouts: &Timeouts, now: Moment) -> Moment {
        let computer = self.computer_to_move().map(|_| now + COMPUTER_PATIENCE);
        let live = self
            .players_on_live_clock()
            .next()
            .map(|_| now + LIVE_WAKE_WITHIN);
        [computer, live]
            .into_iter()
            .flatten()
            .fold(self.deadline(timeouts), Moment::min)
    }

    pub(super) fn expiry(&self, timeouts: &Timeouts) -> Moment {
        self.turn_began + timeouts.lifetime
    }

    fn turn_limit(&self) -> Option<(Seat, Moment)> {
        if self.clocks.is_some() {
            return self.running_clock();
        }
        let is_limited = self.expects_promptness() && !self.is_turn_suspended();
        Some((
            self.turn().filter(|_| is_limited)?,
            self.turn_began + LONGEST_EVENT_TURN,
        ))
    }

    /// Whether the server paired the players, and one of them has drawn no line yet.
    pub(super) fn is_abortable(&self) -> bool {
        self.is_paired() && self.turn().is_some() && self.game.ply() < self.game.seats().count()
    }

    /// The seat to move, while the wait for its first line runs.
    pub(super) fn yet_to_move(&self) -> Option<Seat> {
        self.turn()
            .filter(|_| self.expects_promptness() && self.is_abortable())
    }

    pub(super) fn expects_promptness(&self) -> bool {
        self.is_paired() && !self.pauses.is_paused()
    }

    /// While its event is paused a game may go on, but nothing in it runs out.
    pub(super) fn heed_pauses(&mut self, pauses: PauseCount, now: Moment) -> Changes {
        if pauses <= self.pauses || self.turn().is_none() {
            return Changes::empty();
        }
        self.stop_clocks(now);
        self.pauses = pauses;
        Changes::PAUSES | Changes::TIMERS
    }

    /// `lag` is that of the mover's own move. Without one, a move may still be on its way.
    pub(super) fn end_if_overdue(
        &mut self,
        lag: Option<Duration>,
        situation: &Situation,
    ) -> Option<Changes> {
        if let Some(seat) = self.yet_to_move()
            && situation.now >= self.turn_began + situation.timeouts.first_move
        {
            return Some(self.abort(AbortCause::NoShow, Some(seat), situation));
        }
        if let Some(news) = self.end_if_away(situation) {
            return Some(news);
        }
        let (seat, at) = self.turn_limit()?;
        let is_overdue = situation.now >= at + lag.unwrap_or(MAX_LAG).min(MAX_LAG);
        // Nobody loses on time to someone who has gone. While that is unknown a timer waits, but a
        // late move cannot.
        let has_winner = self.seat_needed_online().is_none_or(|needed| match lag {
            Some(_) => !situation.is_absent(needed),
            None => situation.online[needed.index()],
        });
        (is_overdue && has_winner).then(|| self.defeat(seat, EndReason::Timeout, situation))
    }

    pub fn countdown(&self, timeouts: &Timeouts, now: Moment) -> Option<Countdown> {
        let (awaited, (seat, until)) = match self.yet_to_move() {
            Some(seat) => (
                Awaited::FirstMove,
                (seat, self.turn_began + timeouts.first_move),
            ),
            None => (Awaited::Return, self.awaited_return(timeouts)?),
        };
        Some(Countdown {
            seat,
            awaited,
            left_ms: millis(until.since(now)),
        })
    }
}
