//! What happens when people are offline.
//!
//! An *absence* is one person offline while another waits, and has a countdown. An *outage* is
//! every person offline at once, as when a classroom's network fails, and is nobody's fault.

use std::time::Duration;

use dots_protocol::{AbortCause, EndReason, Phase};
use dots_rules::Seat;

use super::policy::OnAbsence;
use super::timers::SeatDeadline;
use super::{Changes, Room, Situation, Timeouts};
use crate::time::Moment;

/// Someone who is offline while another person waits for them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Absence {
    pub seat: Seat,
    /// Moved forward by any outage, since only the time that someone spent waiting counts.
    pub since: Moment,
}

impl Room {
    /// Who is absent, and when their countdown ends. None during an outage, when it stands still.
    pub(super) fn return_deadline(&self, timeouts: &Timeouts) -> Option<SeatDeadline> {
        let Absence { seat, since } = self.absence.filter(|_| self.outage_since.is_none())?;
        let wait = match self.policy().on_absence {
            OnAbsence::Wait => return None,
            OnAbsence::StandIn => timeouts.stand_in,
            OnAbsence::OpponentMayClaim | OnAbsence::Lose => timeouts.absence,
        };
        let at = since + wait;
        Some(SeatDeadline { seat, at })
    }

    /// The same, if the room acts on it without being asked.
    pub(super) fn forfeit_deadline(&self, timeouts: &Timeouts) -> Option<SeatDeadline> {
        match self.policy().on_absence {
            OnAbsence::StandIn | OnAbsence::Lose => self.return_deadline(timeouts),
            OnAbsence::Wait | OnAbsence::OpponentMayClaim => None,
        }
    }

    /// Acts on a countdown that has run out.
    pub(super) fn enforce_forfeit(&mut self, situation: &Situation) -> Option<Changes> {
        let SeatDeadline { seat, at } = self.forfeit_deadline(&situation.timeouts)?;
        if situation.now < at || situation.is_online(seat) || !self.is_anyone_online(situation) {
            return None;
        }
        Some(self.defeat(seat, EndReason::Abandoned, situation))
    }

    /// Ends a round whose outage has lasted this long. The round counts for nothing, unless the
    /// last to leave had already waited out the other's countdown.
    pub(super) fn end_outage_after(
        &mut self,
        wait: Duration,
        situation: &Situation,
    ) -> Option<Changes> {
        let began = self.outage_since?;
        if situation.now < began + wait || self.is_anyone_online(situation) {
            return None;
        }
        Some(match self.absence {
            Some(Absence { seat, since }) if began >= since + situation.timeouts.absence => {
                self.defeat(seat, EndReason::Abandoned, situation)
            }
            _ => self.abort(AbortCause::Outage, None, situation.now),
        })
    }

    /// A computer does not count: it is never kept waiting.
    fn is_anyone_online(&self, situation: &Situation) -> bool {
        self.people().any(|(seat, _)| situation.is_online(seat))
    }

    /// Whether being offline costs anything at this point.
    fn is_absence_counted(&self) -> bool {
        let on_absence = self.policy().on_absence;
        match self.phase() {
            Phase::Waiting => false,
            // The wait for a first line has a limit of its own.
            Phase::Playing => on_absence != OnAbsence::Wait && self.first_move_awaited().is_none(),
            // After a round there is nothing to lose, but an offer may be held up.
            Phase::Ended => on_absence == OnAbsence::StandIn && !self.offers.is_empty(),
        }
    }

    /// Whether the player to move is waiting for someone to return, or nobody is here at all.
    pub(super) fn is_turn_suspended(&self) -> bool {
        let is_other_absent = self
            .absence
            .is_some_and(|absence| Some(absence.seat) != self.turn());
        is_other_absent || self.outage_since.is_some()
    }

    /// Brings the absence and the outage up to date with who is online.
    pub(super) fn update_absence(&mut self, situation: &Situation) -> Changes {
        let before = (self.absence, self.outage_since);
        let was_suspended = self.is_turn_suspended();

        if !self.is_absence_counted() {
            self.absence = None;
            self.outage_since = None;
        } else if self.is_anyone_online(situation) {
            self.end_outage(situation.now);
            self.find_absentee(situation);
        } else if situation.presence_known {
            self.begin_outage(situation);
        }

        if was_suspended && !self.is_turn_suspended() && self.clocks.is_none() {
            // The limit on an untimed turn starts again.
            self.turn_began = situation.now;
        }
        Changes::TIMERS.when((self.absence, self.outage_since) != before)
    }

    /// Cancels the countdown of someone who is back, and starts one for someone who has gone.
    fn find_absentee(&mut self, situation: &Situation) {
        self.absence
            .take_if(|absence| situation.is_online(absence.seat));
        if self.absence.is_none() {
            let since = situation.now;
            let absent = self
                .active_seats()
                .find(|&seat| situation.is_absent(seat) && !self.has_not_seen_round(seat));
            self.absence = absent.map(|seat| Absence { seat, since });
        }
    }

    /// Everyone has gone. Whoever was noticed first must not pay for that.
    fn begin_outage(&mut self, situation: &Situation) {
        if !self.policy().waits_out_outage {
            self.absence = None;
        } else if self.outage_since.is_none() {
            self.outage_since = Some(situation.now);
            if let Some(absence) = &mut self.absence {
                // After a restart, the one who was waiting may have been gone for a while already.
                let waiter = self.game.seats().after(absence.seat);
                let left_at = situation.last_online[waiter.index()].max(absence.since);
                absence.since = absence.since + situation.now.since(left_at);
            }
        }
    }

    /// Lets the countdown go on from where the outage stopped it.
    fn end_outage(&mut self, now: Moment) {
        if let Some(began) = self.outage_since.take()
            && let Some(absence) = &mut self.absence
        {
            absence.since = absence.since + now.since(began);
        }
    }
}
