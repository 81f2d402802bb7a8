//! What happens when people are offline: the countdown for one who keeps others waiting, and the
//! wait when all have gone.

use std::time::Duration;

use dots_protocol::{AbortCause, EndReason, Phase};
use dots_rules::Seat;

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
    /// Who is away, and when their countdown ends. None during an outage, when it stands still.
    pub(super) fn awaited_return(&self, timeouts: &Timeouts) -> Option<(Seat, Moment)> {
        let absence = self.absence.filter(|_| self.outage_since.is_none())?;
        let wait = if self.is_group() {
            timeouts.stand_in
        } else {
            timeouts.absence
        };
        Some((absence.seat, absence.since + wait))
    }

    /// The same, if the room acts on it by itself. In a quick match that is for the opponent to
    /// choose.
    pub(super) fn forfeit_due(&self, timeouts: &Timeouts) -> Option<(Seat, Moment)> {
        self.awaited_return(timeouts).filter(|_| !self.rated)
    }

    /// Acts on a countdown or an outage that has run out.
    pub(super) fn end_if_away(&mut self, situation: &Situation) -> Option<Changes> {
        if let Some((seat, at)) = self.forfeit_due(&situation.timeouts)
            && situation.now >= at
            && !situation.online[seat.index()]
            && self.is_anyone_online(situation)
        {
            return Some(self.defeat(seat, EndReason::Abandoned, situation));
        }
        self.end_outage_after(situation.timeouts.outage, situation)
    }

    /// Ends a game in which everyone has been offline for this long. It counts for nothing, unless
    /// the last to leave had already waited out the other's countdown.
    pub(super) fn end_outage_after(
        &mut self,
        wait: Duration,
        situation: &Situation,
    ) -> Option<Changes> {
        let began = self.outage_since?;
        if situation.now < began + wait || self.is_anyone_online(situation) {
            return None;
        }
        let waited_out = self
            .absence
            .filter(|absence| began >= absence.since + situation.timeouts.absence);
        Some(match waited_out {
            Some(absence) => self.defeat(absence.seat, EndReason::Abandoned, situation),
            None => self.abort(AbortCause::Outage, None, situation),
        })
    }

    /// A computer does not count: it is never kept waiting.
    fn is_anyone_online(&self, situation: &Situation) -> bool {
        self.people()
            .any(|(seat, _)| situation.online[seat.index()])
    }

    /// Whether an absence costs anything here and now. Friends with no clock wait for each other
    /// for as long as they like.
    fn counts_absence(&self) -> bool {
        let is_timed_group = self.is_group() && self.clocks.is_some();
        match self.phase() {
            Phase::Waiting => false,
            Phase::Playing => {
                is_timed_group || self.expects_promptness() && self.yet_to_move().is_none()
            }
            Phase::Ended => is_timed_group && !self.rematch.is_empty(),
        }
    }

    /// Whether the player to move is waiting for someone, or nobody is here at all.
    pub(super) fn is_turn_suspended(&self) -> bool {
        self.outage_since.is_some()
            || self
                .absence
                .is_some_and(|absence| Some(absence.seat) != self.turn())
    }

    /// Brings the countdown and the outage up to date with who is online. Returns whether either
    /// changed.
    pub(super) fn note_absence(&mut self, situation: &Situation) -> bool {
        let before = (self.absence, self.outage_since);
        let was_suspended = self.is_turn_suspended();
        if !self.counts_absence() {
            (self.absence, self.outage_since) = (None, None);
        } else if self.is_anyone_online(situation) {
            self.run_countdown(situation);
        } else if situation.presence_known {
            self.begin_outage(situation);
        }
        if was_suspended && !self.is_turn_suspended() && self.clocks.is_none() {
            // An untimed turn in an event has a limit too, which starts again.
            self.turn_began = situation.now;
        }
        (self.absence, self.outage_since) != before
    }

    fn run_countdown(&mut self, situation: &Situation) {
        if let (Some(began), Some(absence)) = (self.outage_since.take(), &mut self.absence) {
            absence.since = absence.since + situation.now.since(began);
        }
        self.absence
            .take_if(|absence| situation.online[absence.seat.index()]);
        if self.absence.is_none() {
            let absent = self
                .active_seats()
                .find(|&seat| situation.is_absent(seat) && !self.awaits_first_sight(seat));
            self.absence = absent.map(|seat| Absence {
                seat,
                since: situation.now,
            });
        }
    }

    /// Everyone has gone, as when a classroom's network fails. Whoever was noticed first must not
    /// pay for that.
    fn begin_outage(&mut self, situation: &Situation) {
        if !self.is_paired() {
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
}
