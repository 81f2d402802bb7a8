//! The players' clocks: when each runs, and what a turn costs.

use std::time::Duration;

use dots_protocol::{ClockView, Phase, Reason, Refusal, TimeControl};
use dots_rules::{Seat, Seats};

use super::{Room, Situation};
use crate::player::Player;
use crate::time::{Moment, millis};

/// The most of a socket's round trip that a move is forgiven, however slow the socket claims to be.
pub(super) const MAX_LAG: Duration = Duration::from_millis(800);
const MIN_BASE_MS: u32 = 100;
const MAX_BASE_MS: u32 = 7 * 24 * 3_600_000;
const MAX_INCREMENT_MS: u32 = 3_600_000;
/// Friends who have longer than this each need not stay at the board, so their clock is not a live
/// one.
const MAX_LIVE_BASE_MS: u32 = 3_600_000;

/// The clocks of one round.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Clocks {
    pub control: TimeControl,
    /// By seat, when the present turn began.
    pub left_ms: Vec<u32>,
    /// Whether the clock of the seat to move is running.
    pub running: bool,
    /// By seat, whether that player has had this round on screen. Kept only between friends.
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

/// Refuses a clock that is out of bounds.
pub fn check_time_control(control: TimeControl) -> Result<TimeControl, Refusal> {
    let fair = (MIN_BASE_MS..=MAX_BASE_MS).contains(&control.base_ms)
        && control.increment_ms <= MAX_INCREMENT_MS;
    let why = "a clock's base is from 0.1 s to a week, and its increment at most an hour";
    fair.then_some(control)
        .ok_or_else(|| Reason::BadSetup.because(why))
}

impl Room {
    pub fn time_control(&self) -> Option<TimeControl> {
        self.clocks.as_ref().map(|clocks| clocks.control)
    }

    /// Whose clock is running, and when it reaches zero.
    pub fn running_clock(&self) -> Option<(Seat, Moment)> {
        let clocks = self.clocks.as_ref().filter(|clocks| clocks.running)?;
        // A stand-in may have inherited an empty clock.
        let seat = self
            .turn()
            .filter(|&seat| !self.is_group() || self.computer_in(seat).is_none())?;
        Some((
            seat,
            self.turn_began + Duration::from_millis(clocks.left_ms[seat.index()].into()),
        ))
    }

    /// Whether a round here keeps its players at the board.
    pub fn has_live_clock(&self) -> bool {
        self.is_paired()
            || self
                .time_control()
                .is_some_and(|control| control.base_ms <= MAX_LIVE_BASE_MS)
    }

    /// The people who would lose this round by going off to play another. A bot can attend to
    /// several.
    pub fn players_on_live_clock(&self) -> impl Iterator<Item = &Player> {
        let is_running = self.clocks.as_ref().is_some_and(|clocks| clocks.running);
        let is_between_friends = is_running && self.has_live_clock() && self.people().count() > 1;
        let is_live =
            self.phase() == Phase::Playing && (self.expects_promptness() || is_between_friends);
        let is_bound =
            move |seat| is_live && !self.has_stand_in(seat) && !self.awaits_first_sight(seat);
        self.people()
            .filter(move |&(seat, player)| is_bound(seat) && !player.bot)
            .map(|(_, player)| player)
    }

    /// Whether this friend's clock has yet to start, because they have not had the round on screen.
    pub(super) fn awaits_first_sight(&self, seat: Seat) -> bool {
        let is_unseen = self
            .clocks
            .as_ref()
            .is_some_and(|clocks| !clocks.seen[seat.index()]);
        is_unseen
            && !self.is_paired()
            && self.phase() == Phase::Playing
            && self.computer_in(seat).is_none()
    }

    /// In a paired game, time passes only while this person is online: the mover's opponent or,
    /// against the computer, the only person there.
    pub(super) fn seat_needed_online(&self) -> Option<Seat> {
        let mover = self.turn().filter(|_| self.is_paired())?;
        let opponent = self.game.seats().after(mover);
        Some(if self.computer_in(opponent).is_some() {
            mover
        } else {
            opponent
        })
    }

    /// Starts or stops the mover's clock, by who is here. Returns whether anything changed.
    pub(super) fn update_clocks(&mut self, situation: &Situation) -> bool {
        let (Some(mover), Some(clocks)) = (self.turn(), &self.clocks) else {
            return false;
        };
        let before = (clocks.running, clocks.seen);
        match self.seat_needed_online() {
            Some(needed) => self.update_paired_clock(needed, situation),
            None => self.update_friends_clock(mover, situation),
        }
        self.clocks
            .as_ref()
            .is_some_and(|clocks| (clocks.running, clocks.seen) != before)
    }

    fn update_paired_clock(&mut self, needed: Seat, situation: &Situation) {
        if !self.expects_promptness() || self.yet_to_move().is_some() {
            return;
        }
        if situation.online[needed.index()] {
            self.set_running(true, situation.now);
        } else if situation.is_absent(needed) {
            self.set_running(
                false,
                situation.last_online[needed.index()].max(self.turn_began),
            );
        }
    }

    fn update_friends_clock(&mut self, mover: Seat, situation: &Situation) {
        // A glance at a board whose opener is not there is no sight of the game: it may not begin
        // for hours.
        let is_opener_ready = self.computer_in(mover).is_some() || situation.looking[mover.index()];
        let can_begin = is_opener_ready
            && self
                .active_seats()
                .all(|seat| situation.online[seat.index()]);
        let Some(clocks) = &mut self.clocks else {
            return;
        };
        if !(can_begin || clocks.running || self.game.ply() > 0) {
            return;
        }
        for (seen, looking) in clocks
            .seen
            .iter_mut()
            .zip(situation.looking)
            .take(self.seats.len())
        {
            *seen |= looking;
        }
        self.set_running(!self.awaits_first_sight(mover), situation.now);
    }

    fn set_running(&mut self, running: bool, at: Moment) {
        if self
            .clocks
            .as_ref()
            .is_some_and(|clocks| clocks.running != running)
        {
            self.settle_clock(at);
            self.clocks
                .iter_mut()
                .for_each(|clocks| clocks.running = running);
        }
    }

    /// Charges a seat for the line that it has just drawn.
    pub(super) fn punch_clock(&mut self, seat: Seat, lag: Duration, now: Moment) {
        let spent = now
            .since(std::mem::replace(&mut self.turn_began, now))
            .saturating_sub(lag.min(MAX_LAG));
        let (is_own_line, is_paired) = (self.computer_in(seat).is_none(), self.is_paired());
        let Some(clocks) = &mut self.clocks else {
            return;
        };
        clocks.seen[seat.index()] |= is_own_line && !is_paired;
        if clocks.running {
            let left_ms = &mut clocks.left_ms[seat.index()];
            *left_ms = left_ms.saturating_sub(millis(spent)) + clocks.control.increment_ms;
        }
    }

    /// Charges the turn so far, and counts the rest of it from now.
    pub(super) fn settle_clock(&mut self, now: Moment) {
        if let (Some(view), Some(clocks)) = (self.clock_view(now), &mut self.clocks) {
            clocks.left_ms = view.left_ms;
        }
        self.turn_began = now;
    }

    /// For someone who takes over a seat: its clock may have been run down, and they have yet to
    /// see the game.
    pub(super) fn hand_over_clock(&mut self, seat: Seat) {
        if let Some(Clocks {
            control,
            left_ms,
            seen,
            ..
        }) = &mut self.clocks
        {
            seen[seat.index()] = false;
            left_ms[seat.index()] = left_ms[seat.index()].max(control.base_ms / 4);
        }
    }

    /// Between friends, each clock then waits for its player to see the game again.
    pub(super) fn stop_clocks(&mut self, now: Moment) {
        self.settle_clock(now);
        if let Some(clocks) = &mut self.clocks {
            (clocks.running, clocks.seen) = (false, [false; Seats::MAX]);
        }
    }

    pub fn clock_view(&self, now: Moment) -> Option<ClockView> {
        let Clocks {
            control, left_ms, ..
        } = self.clocks.as_ref()?;
        let mut left_ms = left_ms.clone();
        let running = self.running_clock().map(|(seat, _)| seat);
        if let Some(seat) = running {
            left_ms[seat.index()] =
                left_ms[seat.index()].saturating_sub(millis(now.since(self.turn_began)));
        }
        Some(ClockView {
            base_ms: control.base_ms,
            increment_ms: control.increment_ms,
            left_ms,
            running,
        })
    }
}
