//! The ways in which a round ends, and the result that it leaves.

use dots_protocol::{AbortCause, EndReason, Ended};
use dots_rules::Seat;

use super::{Changes, Occupant, Room, Situation, Until};
use crate::player::{Player, PlayerId};
use crate::time::Moment;

/// How a round ended, and who played it.
///
/// It never changes, whoever sits down or leaves afterwards. The one exception is a player's own
/// data: the result follows a change of name, and forgets someone who is erased.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct RoundResult {
    ended: Ended,
    /// By seat.
    lineup: Vec<Participant>,
}

/// Who holds or held a seat.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Participant {
    pub occupant: Occupant,
    /// Whether a computer plays for that person.
    pub stand_in: bool,
}

impl RoundResult {
    /// Leaves out the players' ratings, which are counted after the round has ended.
    pub fn new(ended: Ended, mut lineup: Vec<Participant>) -> Self {
        for participant in &mut lineup {
            if let Some(player) = participant.occupant.person_mut() {
                player.rating = None;
            }
        }
        Self { ended, lineup }
    }

    pub fn ended(&self) -> &Ended {
        &self.ended
    }

    pub fn lineup(&self) -> &[Participant] {
        &self.lineup
    }

    pub fn people(&self) -> impl Iterator<Item = &Player> {
        self.lineup.iter().filter_map(|each| each.occupant.person())
    }

    pub fn people_mut(&mut self) -> impl Iterator<Item = &mut Player> {
        let lineup = self.lineup.iter_mut();
        lineup.filter_map(|each| each.occupant.person_mut())
    }

    pub fn erase(&mut self, id: PlayerId) {
        for Participant { occupant, .. } in &mut self.lineup {
            if occupant.person().is_some_and(|player| player.id == id) {
                *occupant = Occupant::Erased;
            }
        }
    }
}

impl Room {
    /// Takes a player out of the round. Either the opponent wins, or the rest play on with a
    /// stand-in.
    pub(super) fn defeat(
        &mut self,
        loser: Seat,
        reason: EndReason,
        situation: &Situation,
    ) -> Changes {
        if !self.policy().has_stand_ins {
            let winner = self.game.seats().after(loser);
            return self.end(Some(winner), reason, situation);
        }
        let until = match reason {
            EndReason::Abandoned => Until::Return,
            _ => Until::NextRound,
        };
        self.add_stand_in(loser, until, situation.now)
    }

    /// Ends the round with a result that counts.
    pub(super) fn end(
        &mut self,
        winner: Option<Seat>,
        reason: EndReason,
        situation: &Situation,
    ) -> Changes {
        // A stand-in's win is not its person's.
        if let Some(winner) = winner.filter(|&winner| !self.has_stand_in(winner)) {
            self.series[winner.index()] += 1;
        }
        let ended = Ended {
            round: self.round,
            scores: self.game.scores().into(),
            winner,
            reason,
            game: Some(situation.game_id),
            cause: None,
            by: None,
        };
        self.close_round(ended, situation.now)
    }

    /// Ends the round with no winner and no replay.
    pub(super) fn abort(&mut self, cause: AbortCause, by: Option<Seat>, now: Moment) -> Changes {
        let ended = Ended {
            round: self.round,
            scores: self.game.scores().into(),
            winner: None,
            reason: EndReason::Aborted,
            game: None,
            cause: Some(cause),
            by,
        };
        self.close_round(ended, now)
    }

    fn close_round(&mut self, ended: Ended, now: Moment) -> Changes {
        self.stop_clocks(now);
        self.absence = None;
        self.outage_since = None;
        self.departures.clear();
        self.result = Some(RoundResult::new(ended, self.participants()));
        Changes::ENDED
    }

    /// Who played the finished round, in a room whose seats can change hands while its result
    /// stands. In any other room the seats say the same, so this is neither stored nor sent.
    pub(super) fn separate_lineup(&self) -> Option<&[Participant]> {
        let result = self.result.as_ref()?;
        self.policy().has_stand_ins.then(|| result.lineup())
    }

    /// Who holds each seat that is taken.
    pub(super) fn participants(&self) -> Vec<Participant> {
        let seats = self.game.seats().iter();
        seats.filter_map(|seat| self.participant(seat)).collect()
    }

    /// Who holds the seat now. None while it is free.
    pub(super) fn participant(&self, seat: Seat) -> Option<Participant> {
        Some(Participant {
            occupant: self.seats.get(seat.index())?.clone()?,
            stand_in: self.has_stand_in(seat),
        })
    }
}
