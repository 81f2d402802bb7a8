//! The ways a round ends. A result never changes, whoever sits down or leaves afterwards.

use dots_protocol::{AbortCause, EndReason, Ended};
use dots_rules::Seat;

use super::stand_in::Until;
use super::{Changes, Occupant, Room, Situation};
use crate::player::Player;

/// Who held a seat when a round ended.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Participant {
    pub occupant: Occupant,
    /// Whether a computer was playing for that person.
    pub stand_in: bool,
}

impl Participant {
    pub fn player(&self) -> Option<&Player> {
        match &self.occupant {
            Occupant::Person(player) => Some(player),
            _ => None,
        }
    }
}

impl Room {
    /// One on one, the opponent wins. A group plays on, with a stand-in.
    pub(super) fn defeat(
        &mut self,
        loser: Seat,
        reason: EndReason,
        situation: &Situation,
    ) -> Changes {
        if self.is_group() {
            let until = if reason == EndReason::Abandoned {
                Until::Return
            } else {
                Until::NextRound
            };
            return self.stand_in_for(loser, until, situation.now);
        }
        self.end(Some(self.game.seats().after(loser)), reason, situation)
    }

    /// Ends the round with a result that counts.
    pub(super) fn end(
        &mut self,
        winner: Option<Seat>,
        reason: EndReason,
        situation: &Situation,
    ) -> Changes {
        if let Some(winner) = winner.filter(|&winner| !self.has_stand_in(winner)) {
            self.series[winner.index()] += 1;
        }
        let (scores, game) = (self.game.scores().into(), Some(situation.game_id));
        self.close_round(
            Ended {
                round: self.round,
                scores,
                winner,
                reason,
                game,
                cause: None,
                by: None,
            },
            situation,
        )
    }

    /// Ends the round with no winner and no replay.
    pub(super) fn abort(
        &mut self,
        cause: AbortCause,
        by: Option<Seat>,
        situation: &Situation,
    ) -> Changes {
        let (scores, reason, cause) = (self.game.scores().into(), EndReason::Aborted, Some(cause));
        self.close_round(
            Ended {
                round: self.round,
                scores,
                winner: None,
                reason,
                game: None,
                cause,
                by,
            },
            situation,
        )
    }

    fn close_round(&mut self, result: Ended, situation: &Situation) -> Changes {
        self.stop_clocks(situation.now);
        (self.absence, self.outage_since) = (None, None);
        self.departures.clear();
        self.result = Some(result);
        self.record_participants();
        Changes::ENDED
    }

    pub(super) fn record_participants(&mut self) {
        if self.is_group() {
            self.played_by = self
                .game
                .seats()
                .iter()
                .filter_map(|seat| self.participant(seat))
                .collect();
        }
    }

    /// Who holds the seat now. None while it is free.
    pub(super) fn participant(&self, seat: Seat) -> Option<Participant> {
        Some(Participant {
            occupant: self.seats[seat.index()].clone()?,
            stand_in: self.has_stand_in(seat),
        })
    }
}
