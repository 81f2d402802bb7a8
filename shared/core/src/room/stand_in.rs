//! In a group, a computer plays for whoever cannot, so that the rest play on.

use dots_rules::{Level, Seat};

use super::{Changes, Room, Situation};
use crate::time::Moment;

/// The level that plays in a person's place.
pub(super) const STAND_IN_LEVEL: Level = Level::Steady;

/// A computer that plays for a person. The seat is still that person's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct StandIn {
    pub seat: Seat,
    pub until: Until,
}

/// For how long a computer stands in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Until {
    /// Until the person has the game on screen again.
    Return,
    /// For the rest of the round, because the person resigned or ran out of time.
    NextRound,
}

impl Room {
    /// Whether a computer is playing for the person in this seat.
    pub fn has_stand_in(&self, seat: Seat) -> bool {
        self.stand_ins.iter().any(|stand_in| stand_in.seat == seat)
    }

    /// The seats of the people who play for themselves.
    pub(super) fn active_seats(&self) -> impl Iterator<Item = Seat> {
        self.people()
            .map(|(seat, _)| seat)
            .filter(|&seat| !self.has_stand_in(seat))
    }

    /// Whether this person has resigned the round, or run out of time in it.
    pub(super) fn is_out_of_round(&self, seat: Seat) -> bool {
        let until = Until::NextRound;
        self.stand_ins.contains(&StandIn { seat, until })
    }

    /// Has a computer play for someone who is away, unless one already does.
    pub(super) fn request_stand_in(&mut self, seat: Seat, now: Moment) -> Changes {
        if self.has_stand_in(seat) {
            return Changes::empty();
        }
        self.add_stand_in(seat, Until::Return, now)
    }

    pub(super) fn add_stand_in(&mut self, seat: Seat, until: Until, now: Moment) -> Changes {
        self.prepare_handover(seat, now);
        self.stand_ins.push(StandIn { seat, until });
        Changes::SNAPSHOT
    }

    /// Charges the running clock, and drops the seat's stand-in and countdown. It is called before
    /// a seat passes between a person and a computer.
    pub(super) fn prepare_handover(&mut self, seat: Seat, now: Moment) {
        self.charge_turn_so_far(now);
        self.stand_ins.retain(|stand_in| stand_in.seat != seat);
        self.absence.take_if(|absence| absence.seat == seat);
    }

    /// Gives back the seats of those who were away, and have the game on screen again.
    pub(super) fn return_seats_from_stand_ins(&mut self, situation: &Situation) -> Changes {
        let mut changes = Changes::empty();
        for seat in self.game.seats().iter() {
            let until = Until::Return;
            if self.stand_ins.contains(&StandIn { seat, until }) && situation.is_looking(seat) {
                self.prepare_handover(seat, situation.now);
                changes = Changes::SNAPSHOT;
            }
        }
        changes
    }

    /// In a new round, only those who were not asked about it keep a stand-in, until they return.
    pub(super) fn renew_stand_ins(&mut self, situation: &Situation) {
        let until = Until::Return;
        self.stand_ins = self
            .stand_ins
            .iter()
            .map(|stand_in| stand_in.seat)
            .filter(|&seat| !self.needs_consent_of(seat, situation))
            .map(|seat| StandIn { seat, until })
            .collect();
    }
}
