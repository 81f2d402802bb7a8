//! In a group, a computer plays for whoever cannot, so that the rest play on.

use dots_rules::{Level, Seat};
use serde::{Deserialize, Serialize};

use super::{News, Room, Situation};
use crate::clock::Moment;

pub(super) const STAND_IN: Level = Level::Steady;

/// The seat is still its person's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct StandIn {
    pub seat: Seat,
    pub until: Until,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Until {
    Return,
    /// They resigned, or ran out of time.
    NextRound,
}

impl Room {
    pub fn has_stand_in(&self, seat: Seat) -> bool {
        self.stand_ins.iter().any(|stand_in| stand_in.seat == seat)
    }

    /// The people who play for themselves.
    pub(super) fn active_seats(&self) -> impl Iterator<Item = Seat> {
        self.people().map(|(seat, _)| seat).filter(|&seat| !self.has_stand_in(seat))
    }

    /// Whether a rematch waits for this person.
    pub(super) fn has_a_say(&self, seat: Seat, situation: &Situation) -> bool {
        !self.has_stand_in(seat) || situation.online[seat.index()]
    }

    pub(super) fn stand_in_for(&mut self, seat: Seat, until: Until, now: Moment) -> News {
        self.clear_seat_of_its_past(seat, now);
        self.stand_ins.push(StandIn { seat, until });
        News::SNAPSHOT
    }

    /// Before a seat passes between a person and a computer, or to another person.
    pub(super) fn clear_seat_of_its_past(&mut self, seat: Seat, now: Moment) {
        self.settle_clock(now);
        self.stand_ins.retain(|stand_in| stand_in.seat != seat);
        self.absence.take_if(|absence| absence.seat == seat);
    }

    pub(super) fn welcome_back(&mut self, situation: &Situation) -> News {
        let is_back = |stand_in: &&StandIn| stand_in.until == Until::Return && situation.online[stand_in.seat.index()];
        let mut news = News::empty();
        while let Some(&StandIn { seat, .. }) = self.stand_ins.iter().find(is_back) {
            self.clear_seat_of_its_past(seat, situation.now);
            news = News::SNAPSHOT;
        }
        news
    }

    /// For a new round, in which only those who are away need one.
    pub(super) fn renew_stand_ins(&mut self, situation: &Situation) {
        self.stand_ins.retain(|stand_in| !situation.online[stand_in.seat.index()]);
        self.stand_ins.iter_mut().for_each(|stand_in| stand_in.until = Until::Return);
    }
}
