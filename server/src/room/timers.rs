//! Everything in a room that runs out: clocks, the wait for a first line, and the room itself.

use std::time::Duration;

use dots_protocol::{Awaited, ClockView, Countdown, EndReason, LONGEST_TURN_MINUTES, Reason, Refusal, TimeControl};
use dots_rules::{Seat, Seats};
use serde::{Deserialize, Serialize};

use super::{News, Room, Situation};
use crate::clock::{Moment, millis};

/// The most of a socket's round trip that a move is forgiven, however slow the socket claims to be.
const MAX_LAG: Duration = Duration::from_millis(800);
const LONGEST_EVENT_TURN: Duration = Duration::from_mins(LONGEST_TURN_MINUTES);
const MIN_BASE_MS: u32 = 100;
const MAX_BASE_MS: u32 = 7 * 24 * 3_600_000;
const MAX_INCREMENT_MS: u32 = 3_600_000;

/// How long a room waits.
#[derive(Clone, Copy, Debug)]
pub struct Patience {
    pub lifetime: Duration,
    pub first_move: Duration,
    pub absence: Duration,
    pub stand_in: Duration,
    /// For a paired game in which every person is offline.
    pub outage: Duration,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clocks {
    control: TimeControl,
    /// By seat, when the present turn began.
    left_ms: Vec<u32>,
    running: bool,
}

/// How often an event has been paused or resumed. Being a count, it lets a room tell old news from new.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Pauses(u32);

impl Pauses {
    fn is_paused(self) -> bool {
        self.0 % 2 == 1
    }

    pub fn set(&mut self, paused: bool) {
        self.0 += u32::from(paused != self.is_paused());
    }
}

pub fn check_time_control(control: TimeControl) -> Result<TimeControl, Refusal> {
    let fair = (MIN_BASE_MS..=MAX_BASE_MS).contains(&control.base_ms) && control.increment_ms <= MAX_INCREMENT_MS;
    let why = "a clock's base is from 0.1 s to a week, and its increment at most an hour";
    fair.then_some(control).ok_or_else(|| Reason::BadSetup.because(why))
}

impl Clocks {
    pub(super) fn new(control: TimeControl, seats: Seats) -> Self {
        Self { control, left_ms: vec![control.base_ms; seats.count()], running: false }
    }

    pub(super) fn seats(&self) -> usize {
        self.left_ms.len()
    }
}

impl Room {
    pub fn time_control(&self) -> Option<TimeControl> {
        self.clocks.as_ref().map(|clocks| clocks.control)
    }

    /// When a [`Command::Tick`](super::Command::Tick) will next change something.
    pub fn deadline(&self, patience: &Patience) -> Moment {
        let no_show = self.yet_to_move().map(|_| self.turn_began + patience.first_move);
        let flag = self.turn_limit().map(|(_, at)| at + MAX_LAG);
        [no_show, flag, self.desertion(patience).map(|(_, at)| at)]
            .into_iter()
            .flatten()
            .fold(self.expiry(patience), Moment::min)
    }

    pub(super) fn expiry(&self, patience: &Patience) -> Moment {
        self.turn_began + patience.lifetime
    }

    /// Whose clock is running, and when it reaches zero.
    pub fn flag(&self) -> Option<(Seat, Moment)> {
        let clocks = self.clocks.as_ref().filter(|clocks| clocks.running)?;
        // A stand-in may have inherited an empty clock.
        let seat = self.turn().filter(|&seat| !self.is_group() || self.computer_in(seat).is_none())?;
        Some((seat, self.turn_began + Duration::from_millis(clocks.left_ms[seat.index()].into())))
    }

    fn turn_limit(&self) -> Option<(Seat, Moment)> {
        let is_untimed_event = self.event.is_some() && self.clocks.is_none() && !self.pauses.is_paused();
        self.flag().or_else(|| Some((self.turn().filter(|_| is_untimed_event)?, self.turn_began + LONGEST_EVENT_TURN)))
    }

    /// Where the server has paired the players, the seat to move if it has drawn no line yet.
    pub(super) fn yet_to_move(&self) -> Option<Seat> {
        self.turn().filter(|_| self.expects_promptness() && self.game.ply() < self.game.seats().count())
    }

    pub(super) fn expects_promptness(&self) -> bool {
        self.is_paired() && !self.pauses.is_paused()
    }

    /// While its event is paused a game may go on, but nothing in it runs out.
    pub(super) fn heed_pauses(&mut self, pauses: Pauses, now: Moment) -> News {
        if pauses <= self.pauses || self.turn().is_none() {
            return News::empty();
        }
        self.stop_clocks(now);
        self.pauses = pauses;
        News::PAUSES | News::TIMERS
    }

    /// `lag` is that of the mover's own move. Without one, a move may still be on its way.
    pub(super) fn end_if_overdue(&mut self, lag: Option<Duration>, situation: &Situation) -> Option<News> {
        if self.yet_to_move().is_some() && situation.now >= self.turn_began + situation.patience.first_move {
            return Some(self.end(None, EndReason::Aborted, situation));
        }
        if let Some(seat) = self.deserter(situation) {
            return Some(self.defeat(seat, EndReason::Abandoned, situation));
        }
        let (seat, at) = self.turn_limit()?;
        (situation.now >= at + lag.unwrap_or(MAX_LAG).min(MAX_LAG))
            .then(|| self.defeat(seat, EndReason::Timeout, situation))
    }

    /// Friends' clocks start once all are here; strangers' once both have moved. Returns whether they did now.
    pub(super) fn start_clocks(&mut self, situation: &Situation) -> bool {
        if self.clocks.as_ref().is_none_or(|clocks| clocks.running) || self.turn().is_none() {
            return false;
        }
        let ready = if self.is_paired() {
            self.expects_promptness() && self.yet_to_move().is_none()
        } else {
            self.active_seats().all(|seat| situation.online[seat.index()])
        };
        if let Some(clocks) = self.clocks.as_mut().filter(|_| ready) {
            clocks.running = true;
            self.turn_began = situation.now;
        }
        ready
    }

    /// Charges a seat for the line that it has just drawn.
    pub(super) fn punch_clock(&mut self, seat: Seat, lag: Duration, now: Moment) {
        let spent = now.since(std::mem::replace(&mut self.turn_began, now)).saturating_sub(lag.min(MAX_LAG));
        if let Some(Clocks { control, left_ms, running: true }) = &mut self.clocks {
            left_ms[seat.index()] = left_ms[seat.index()].saturating_sub(millis(spent)) + control.increment_ms;
        }
    }

    /// Charges the turn so far, and counts the rest of it from now.
    pub(super) fn settle_clock(&mut self, now: Moment) {
        if let (Some(view), Some(clocks)) = (self.clock_view(now), &mut self.clocks) {
            clocks.left_ms = view.left_ms;
        }
        self.turn_began = now;
    }

    /// For someone who takes over a seat whose clock may have been run down.
    pub(super) fn lend_time(&mut self, seat: Seat) {
        if let Some(Clocks { control, left_ms, .. }) = &mut self.clocks {
            left_ms[seat.index()] = left_ms[seat.index()].max(control.base_ms / 4);
        }
    }

    pub(super) fn stop_clocks(&mut self, now: Moment) {
        self.settle_clock(now);
        self.clocks.iter_mut().for_each(|clocks| clocks.running = false);
    }

    pub fn clock_view(&self, now: Moment) -> Option<ClockView> {
        let Clocks { control, left_ms, .. } = self.clocks.as_ref()?;
        let mut left_ms = left_ms.clone();
        let running = self.flag().map(|(seat, _)| seat);
        running.inspect(|seat| {
            left_ms[seat.index()] = left_ms[seat.index()].saturating_sub(millis(now.since(self.turn_began)));
        });
        Some(ClockView { base_ms: control.base_ms, increment_ms: control.increment_ms, left_ms, running })
    }

    pub fn countdown(&self, patience: &Patience, now: Moment) -> Option<Countdown> {
        let (awaited, (seat, until)) = match self.yet_to_move() {
            Some(seat) => (Awaited::FirstMove, (seat, self.turn_began + patience.first_move)),
            None => (Awaited::Return, self.awaited_return(patience)?),
        };
        Some(Countdown { seat, awaited, left_ms: millis(until.since(now)) })
    }
}
