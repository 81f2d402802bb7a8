//! The players' clocks: when each runs, and what a turn costs.

use std::time::Duration;

use dots_protocol::{ClockView, Phase, Refusal, TimeControl};
use dots_rules::{Seat, Seats};

use super::policy::ClockRule;
use super::{Changes, Denial, Room, Situation};
use crate::player::Player;
use crate::time::{Moment, millis};

/// The most of a socket's round trip that a move is forgiven, however slow the socket claims to be.
pub(super) const MAX_LAG: Duration = Duration::from_millis(800);
const MIN_BASE_MS: u32 = 100;
const MAX_BASE_MS: u32 = 7 * 24 * 3_600_000;
const MAX_INCREMENT_MS: u32 = 3_600_000;
/// Friends who have longer than this each need not stay at the board.
const MAX_LIVE_BASE_MS: u32 = 3_600_000;

/// The clocks of one round.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Clocks {
    pub control: TimeControl,
    /// By seat, the time that was left when the present turn began.
    pub left_ms: Vec<u32>,
    /// Whether the clock of the seat to move is running.
    pub running: bool,
    /// By seat, whether that player has had this round on screen. Only [`ClockRule::OnceSeen`]
    /// keeps track of it.
    pub seen: [bool; Seats::MAX],
}

impl Clocks {
    pub fn new(control: TimeControl, seats: Seats) -> Self {
        Self {
            control,
            left_ms: vec![control.base_ms; seats.count()],
            running: false,
            seen: [false; Seats::MAX],
        }
    }
}

/// Refuses a time control that is out of bounds.
pub fn check_time_control(control: TimeControl) -> Result<TimeControl, Refusal> {
    let is_base_valid = (MIN_BASE_MS..=MAX_BASE_MS).contains(&control.base_ms);
    if !is_base_valid || control.increment_ms > MAX_INCREMENT_MS {
        return Err(Denial::BadClock.into());
    }
    Ok(control)
}

impl Room {
    /// The time that each player gets. None in an untimed room.
    pub fn time_control(&self) -> Option<TimeControl> {
        self.clocks.as_ref().map(|clocks| clocks.control)
    }

    /// Whose clock is running, and when it reaches zero.
    pub fn running_clock(&self) -> Option<(Seat, Moment)> {
        let clocks = self.clocks.as_ref().filter(|clocks| clocks.running)?;
        let seat = self.turn()?;
        // A stand-in may have inherited an empty clock.
        if self.policy().has_stand_ins && self.computer_in(seat).is_some() {
            return None;
        }
        let left = Duration::from_millis(clocks.left_ms[seat.index()].into());
        Some((seat, self.turn_began + left))
    }

    /// Whether rounds here are *live*: played in one sitting, so that nobody can play two at once.
    pub fn has_live_clock(&self) -> bool {
        match self.policy().clock {
            ClockRule::OnceSeen => self
                .time_control()
                .is_some_and(|control| control.base_ms <= MAX_LIVE_BASE_MS),
            ClockRule::WhileOpponentOnline | ClockRule::Stopped => true,
        }
    }

    /// The people who would lose this round by going off to play another. Bots are left out, since
    /// they can attend to several.
    pub fn players_on_live_clock(&self) -> impl Iterator<Item = &Player> {
        let is_live = self.is_live_round_under_way();
        self.people()
            .filter(move |(_, player)| is_live && !player.bot)
            .filter(|&(seat, _)| !self.has_stand_in(seat) && !self.has_not_seen_round(seat))
            .map(|(_, player)| player)
    }

    fn is_live_round_under_way(&self) -> bool {
        if self.phase() != Phase::Playing {
            return false;
        }
        if self.policy().must_attend {
            return true;
        }
        let is_running = self.clocks.as_ref().is_some_and(|clocks| clocks.running);
        is_running && self.has_live_clock() && self.people().count() > 1
    }

    /// Whether this person's clock has yet to start, because they have not had the round on screen.
    pub(super) fn has_not_seen_round(&self, seat: Seat) -> bool {
        let Some(clocks) = &self.clocks else {
            return false;
        };
        self.policy().clock == ClockRule::OnceSeen
            && self.phase() == Phase::Playing
            && self.computer_in(seat).is_none()
            && !clocks.seen[seat.index()]
    }

    /// Under [`ClockRule::WhileOpponentOnline`], the person who must be online for the mover's time
    /// to pass. Against the computer, that is the only person there.
    pub(super) fn seat_needed_online(&self) -> Option<Seat> {
        if self.policy().clock != ClockRule::WhileOpponentOnline {
            return None;
        }
        let mover = self.turn()?;
        let opponent = self.game.seats().after(mover);
        match self.computer_in(opponent) {
            Some(_) => Some(mover),
            None => Some(opponent),
        }
    }

    /// Starts or stops the mover's clock, according to who is here.
    pub(super) fn update_clocks(&mut self, situation: &Situation) -> Changes {
        let state = |room: &Self| {
            let clocks = room.clocks.as_ref()?;
            Some((clocks.running, clocks.seen))
        };
        let (Some(mover), Some(before)) = (self.turn(), state(self)) else {
            return Changes::empty();
        };
        match self.policy().clock {
            ClockRule::OnceSeen => self.run_clock_once_seen(mover, situation),
            ClockRule::WhileOpponentOnline => self.run_clock_while_opponent_online(situation),
            ClockRule::Stopped => {}
        }
        Changes::TIMERS.when(state(self) != Some(before))
    }

    fn run_clock_while_opponent_online(&mut self, situation: &Situation) {
        let (Some(needed), None) = (self.seat_needed_online(), self.first_move_awaited()) else {
            return;
        };
        if situation.is_online(needed) {
            self.set_running(true, situation.now);
        } else if situation.is_absent(needed) {
            let left_at = situation.last_online[needed.index()].max(self.turn_began);
            self.set_running(false, left_at);
        }
    }

    fn run_clock_once_seen(&mut self, mover: Seat, situation: &Situation) {
        let is_mover_ready = self.computer_in(mover).is_some() || situation.is_looking(mover);
        let is_everyone_online = self.active_seats().all(|seat| situation.is_online(seat));
        let Some(clocks) = &mut self.clocks else {
            return;
        };
        // A look at a round that cannot begin yet does not count, since it may not begin for hours.
        let has_begun = clocks.running || self.game.ply() > 0;
        let can_begin = is_mover_ready && is_everyone_online;
        if !has_begun && !can_begin {
            return;
        }
        for seat in self.game.seats().iter() {
            clocks.seen[seat.index()] |= situation.is_looking(seat);
        }
        self.set_running(!self.has_not_seen_round(mover), situation.now);
    }

    fn set_running(&mut self, running: bool, at: Moment) {
        let is_change = |clocks: &Clocks| clocks.running != running;
        if self.clocks.as_ref().is_some_and(is_change) {
            self.charge_turn_so_far(at);
        }
        if let Some(clocks) = &mut self.clocks {
            clocks.running = running;
        }
    }

    /// Charges a seat for the line that it has just drawn, and begins the next turn.
    pub(super) fn charge_move(&mut self, seat: Seat, lag: Duration, now: Moment) {
        let spent = now.since(self.turn_began).saturating_sub(lag.min(MAX_LAG));
        self.turn_began = now;

        // A person who draws a line has seen the round.
        let counts_as_seen =
            self.policy().clock == ClockRule::OnceSeen && self.computer_in(seat).is_none();
        let Some(clocks) = &mut self.clocks else {
            return;
        };
        clocks.seen[seat.index()] |= counts_as_seen;
        if clocks.running {
            let left_ms = &mut clocks.left_ms[seat.index()];
            *left_ms = left_ms.saturating_sub(millis(spent)) + clocks.control.increment_ms;
        }
    }

    /// Charges the running clock for the turn so far, and counts the rest of the turn from now.
    pub(super) fn charge_turn_so_far(&mut self, now: Moment) {
        if let Some(view) = self.clock_view(now)
            && let Some(clocks) = &mut self.clocks
        {
            clocks.left_ms = view.left_ms;
        }
        self.turn_began = now;
    }

    /// Someone who takes over a seat has yet to see the round, and gets at least a quarter of the
    /// base time.
    pub(super) fn prepare_clock_for_newcomer(&mut self, seat: Seat) {
        if let Some(clocks) = &mut self.clocks {
            clocks.seen[seat.index()] = false;
            let left_ms = &mut clocks.left_ms[seat.index()];
            *left_ms = (*left_ms).max(clocks.control.base_ms / 4);
        }
    }

    /// Under [`ClockRule::OnceSeen`], each clock then waits for its player to see the round again.
    pub(super) fn stop_clocks(&mut self, now: Moment) {
        self.charge_turn_so_far(now);
        if let Some(clocks) = &mut self.clocks {
            clocks.running = false;
            clocks.seen = [false; Seats::MAX];
        }
    }

    /// The clocks as they stand at this moment. None in an untimed room.
    pub fn clock_view(&self, now: Moment) -> Option<ClockView> {
        let clocks = self.clocks.as_ref()?;
        let mut left_ms = clocks.left_ms.clone();
        let running = self.running_clock().map(|(seat, _)| seat);
        if let Some(seat) = running {
            let spent_ms = millis(now.since(self.turn_began));
            left_ms[seat.index()] = left_ms[seat.index()].saturating_sub(spent_ms);
        }
        Some(ClockView {
            base_ms: clocks.control.base_ms,
            increment_ms: clocks.control.increment_ms,
            left_ms,
            running,
        })
    }
}
