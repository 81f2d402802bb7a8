//! The countdown for someone who is offline while others wait.

use dots_protocol::Phase;
use dots_rules::Seat;
use serde::{Deserialize, Serialize};

use super::{Patience, Room, Situation};
use crate::clock::Moment;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Absence {
    pub(super) seat: Seat,
    since: Moment,
}

impl Room {
    /// Who is away, and when their countdown ends.
    pub(super) fn awaited_return(&self, patience: &Patience) -> Option<(Seat, Moment)> {
        let wait = if self.is_group() { patience.stand_in } else { patience.absence };
        self.absence.map(|absence| (absence.seat, absence.since + wait))
    }

    /// The same, if the room acts on it by itself. In a match that is for the opponent to choose.
    pub(super) fn desertion(&self, patience: &Patience) -> Option<(Seat, Moment)> {
        self.awaited_return(patience).filter(|_| !self.rated)
    }

    /// Whose countdown has run out. A return would have been saved, so this need not wait to hear from other nodes.
    pub(super) fn deserter(&self, situation: &Situation) -> Option<Seat> {
        let (seat, at) = self.desertion(&situation.patience)?;
        (situation.now >= at && !situation.online[seat.index()] && !self.is_deserted(situation)).then_some(seat)
    }

    /// Whether anyone is here to be kept waiting. An event's computer counts, since the event must end.
    fn is_attended(&self, situation: &Situation) -> bool {
        let waits =
            |seat: Seat| situation.online[seat.index()] || self.event.is_some() && self.computer_in(seat).is_some();
        self.game.seats().iter().any(waits)
    }

    /// Whether everyone has gone, as when a classroom's network fails. Whoever was noticed first must not pay for that.
    fn is_deserted(&self, situation: &Situation) -> bool {
        !self.rated && situation.presence_known && !self.is_attended(situation)
    }

    /// Starts a countdown for someone who is gone while others wait, unless those are two friends.
    /// Returns whether anything changed.
    pub(super) fn note_absence(&mut self, situation: &Situation) -> bool {
        let before = self.absence;
        let is_holding_up = match self.phase() {
            Phase::Waiting => false,
            Phase::Playing => self.is_group() || self.expects_promptness() && self.yet_to_move().is_none(),
            Phase::Ended => self.is_group() && !self.rematch.is_empty(),
        };
        let is_moot = !is_holding_up || self.is_deserted(situation);
        self.absence.take_if(|absence| is_moot || situation.online[absence.seat.index()]);
        if self.absence.is_none() && is_holding_up && self.is_attended(situation) {
            let absent = self.active_seats().find(|&seat| situation.is_absent(seat));
            self.absence = absent.map(|seat| Absence { seat, since: situation.now });
        }
        self.absence != before
    }
}
