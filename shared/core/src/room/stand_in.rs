//! In a group, a computer plays for whoever cannot, so that the rest play on.

use dots_protocol::{Phase, Reason, Refusal};
use dots_rules::{Level, Seat};

use super::{Changes, Room, Situation};
use crate::time::Moment;

pub(super) const STAND_IN: Level = Level::Steady;

/// The seat is still its person's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct StandIn {
    pub seat: Seat,
    pub until: Until,
}

/// For how long a computer stands in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Until {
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
        self.people()
            .map(|(seat, _)| seat)
            .filter(|&seat| !self.has_stand_in(seat))
    }

    /// Whether a rematch waits for this person.
    pub(super) fn has_a_say(&self, seat: Seat, situation: &Situation) -> bool {
        !self.has_stand_in(seat) || self.is_out_of_round(seat) && situation.online[seat.index()]
    }

    /// Whether this person has resigned the round, or run out of time in it.
    pub(super) fn is_out_of_round(&self, seat: Seat) -> bool {
        self.stand_ins.contains(&StandIn {
            seat,
            until: Until::NextRound,
        })
    }

    /// Those who are here ask for a computer to play for someone who is not.
    pub(super) fn request_stand_in(
        &mut self,
        seat: Seat,
        round: Option<u32>,
        situation: &Situation,
    ) -> Result<Changes, Refusal> {
        self.expect(
            round,
            if self.result.is_some() {
                Phase::Ended
            } else {
                Phase::Playing
            },
        )?;
        if self.has_stand_in(seat) {
            return Ok(Changes::empty());
        }
        let has_not_come = || self.awaits_first_sight(seat) && !situation.looking[seat.index()];
        let is_away = self.active_seats().any(|active| active == seat)
            && (situation.is_absent(seat) || has_not_come());
        if !self.is_group() || !is_away {
            return Err(Reason::NotAllowed
                .because("a computer stands in only in a group, for someone who is away"));
        }
        Ok(self.stand_in_for(seat, Until::Return, situation.now))
    }

    pub(super) fn stand_in_for(&mut self, seat: Seat, until: Until, now: Moment) -> Changes {
        self.clear_seat_of_its_past(seat, now);
        self.stand_ins.push(StandIn { seat, until });
        Changes::SNAPSHOT
    }

    /// Before a seat passes between a person and a computer, or to another person.
    pub(super) fn clear_seat_of_its_past(&mut self, seat: Seat, now: Moment) {
        self.settle_clock(now);
        self.stand_ins.retain(|stand_in| stand_in.seat != seat);
        self.absence.take_if(|absence| absence.seat == seat);
    }

    /// Gives back the seats of those who have the game on screen again.
    pub(super) fn welcome_back(&mut self, situation: &Situation) -> Changes {
        let is_back = |stand_in: &&StandIn| {
            stand_in.until == Until::Return && situation.looking[stand_in.seat.index()]
        };
        let mut news = Changes::empty();
        while let Some(&StandIn { seat, .. }) = self.stand_ins.iter().find(is_back) {
            self.clear_seat_of_its_past(seat, situation.now);
            news = Changes::SNAPSHOT;
        }
        news
    }

    /// For a new round, in which only those who are away need one.
    pub(super) fn renew_stand_ins(&mut self, situation: &Situation) {
        let away = self
            .stand_ins
            .iter()
            .filter(|stand_in| !self.has_a_say(stand_in.seat, situation));
        self.stand_ins = away
            .map(|stand_in| StandIn {
                seat: stand_in.seat,
                until: Until::Return,
            })
            .collect();
    }
}
