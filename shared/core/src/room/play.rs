//! What players do during a round, and the step to the next one.

use std::time::Duration;

use dots_protocol::{
    AbortCause, Awaited, Claim, EndReason, GameId, Move, Moved, Phase, Rating, Reason, Refusal,
};
use dots_rules::{Game, Seat};

use super::clocks::Clocks;
use super::stand_in::STAND_IN;
use super::{Changes, Occupant, Room, Situation};
use crate::player::Player;

impl Room {
    pub(super) fn draw(
        &mut self,
        seat: Seat,
        request: Move,
        lag: Duration,
        situation: &Situation,
    ) -> Result<Changes, Refusal> {
        let Move { round, ply, line } = request;
        self.expect(Some(round), Phase::Playing)?;
        if ply != self.game.ply() {
            return Err(
                Reason::Stale.because(format!("the next ply is {}, not {ply}", self.game.ply()))
            );
        }
        if self.game.turn() != Some(seat) {
            return Err(Reason::NotYourTurn.because("it is not your turn"));
        }
        let next = self.game.play_number(line)?.next;
        self.punch_clock(seat, lag, situation.now);
        Ok(match next {
            Some(_) => Changes::MOVED,
            None => Changes::MOVED | self.end(self.game.leader(), EndReason::Complete, situation),
        })
    }

    pub(super) fn already_made(&self, seat: Seat, retry: &Move) -> Option<Moved> {
        let made = self
            .game
            .plies()
            .get(retry.ply)
            .filter(|_| retry.round == self.round)?;
        (made.seat == seat && i64::from(made.line.number()) == retry.line)
            .then(|| self.moved(retry.ply))
    }

    pub(super) fn moved(&self, ply: usize) -> Moved {
        let made = self.game.plies()[ply];
        Moved {
            round: self.round,
            ply,
            line: made.line.number(),
            seat: made.seat,
            next: made.next,
        }
    }

    pub(super) fn resign(
        &mut self,
        seat: Seat,
        round: Option<u32>,
        situation: &Situation,
    ) -> Result<Changes, Refusal> {
        self.expect(round, Phase::Playing)?;
        Ok(self.give_up(seat, situation))
    }

    /// Nobody loses a paired game that one of its players has not begun.
    pub(super) fn give_up(&mut self, seat: Seat, situation: &Situation) -> Changes {
        if self.is_abortable() {
            self.abort(AbortCause::Requested, Some(seat), situation)
        } else {
            self.defeat(seat, EndReason::Resigned, situation)
        }
    }

    /// Unlike a resignation, this can never turn into a loss by crossing the opponent's first line.
    pub(super) fn request_abort(
        &mut self,
        seat: Seat,
        round: Option<u32>,
        situation: &Situation,
    ) -> Result<Changes, Refusal> {
        self.expect(round, Phase::Playing)?;
        if !self.is_abortable() {
            let why = "only a quick match or an event's game can be aborted, and only until both have drawn a line";
            return Err(Reason::NotAllowed.because(why));
        }
        Ok(self.give_up(seat, situation))
    }

    pub(super) fn claim(
        &mut self,
        seat: Seat,
        round: Option<u32>,
        choice: Claim,
        situation: &Situation,
    ) -> Result<Changes, Refusal> {
        self.expect(round, Phase::Playing)?;
        let absent = self
            .countdown(&situation.timeouts, situation.now)
            .filter(|countdown| {
                let gone = countdown.seat != seat && situation.is_absent(countdown.seat);
                self.rated && gone && countdown.awaited == Awaited::Return && countdown.left_ms == 0
            });
        let absent = absent
            .ok_or_else(|| {
                Reason::NotAllowed.because("your opponent has not been away for long enough")
            })?
            .seat;
        Ok(match choice {
            Claim::Win => self.defeat(absent, EndReason::Abandoned, situation),
            Claim::Computer => {
                self.seats[absent.index()] = Some(Occupant::Computer(STAND_IN));
                (self.rated, self.clocks) = (false, None);
                self.set_ratings(|_, _| None);
                Changes::SEATS
            }
        })
    }

    /// The finished round whose ratings have been counted, but are not yet shown here.
    pub fn awaited_ratings(&self) -> Option<GameId> {
        let unmoved = |(_, player): (Seat, &Player)| {
            player.rating.is_none_or(|rating| rating.change.is_none())
        };
        self.result
            .as_ref()?
            .game
            .filter(|_| self.rated && self.people().any(unmoved))
    }

    pub(super) fn show_ratings(&mut self, game: GameId, ratings: &[Option<Rating>]) -> Changes {
        if self.awaited_ratings() != Some(game) || ratings.iter().all(Option::is_none) {
            return Changes::empty();
        }
        self.set_ratings(|seat, old| ratings[seat.index()].or(old));
        Changes::PLAYERS
    }

    fn set_ratings(&mut self, rating: impl Fn(Seat, Option<Rating>) -> Option<Rating>) {
        for (seat, occupant) in self.game.seats().iter().zip(&mut self.seats) {
            if let Some(Occupant::Person(player)) = occupant {
                player.rating = rating(seat, player.rating);
            }
        }
    }

    pub(super) fn offer_rematch(
        &mut self,
        seat: Seat,
        round: Option<u32>,
    ) -> Result<Changes, Refusal> {
        self.expect(round, Phase::Ended)?;
        if self.event.is_some() {
            return Err(Reason::NotAllowed.because("the event chooses your next opponent"));
        }
        if self.seats.contains(&Some(Occupant::Erased)) {
            return Err(Reason::NotAllowed.because("your opponent has left for good"));
        }
        if self.has_offered_rematch(seat) {
            return Ok(Changes::empty());
        }
        self.rematch.push(seat);
        Ok(Changes::OFFERS)
    }

    pub fn has_offered_rematch(&self, seat: Seat) -> bool {
        self.rematch.contains(&seat)
    }

    /// An offer can outlive its sender's socket through a crash, so everyone must also be here.
    pub(super) fn start_agreed_rematch(&mut self, situation: &Situation) -> Changes {
        let agrees = |seat: Seat| self.has_offered_rematch(seat) && situation.online[seat.index()];
        if !self.rematch.iter().any(|&seat| agrees(seat))
            || !self
                .people()
                .all(|(seat, _)| agrees(seat) || !self.has_a_say(seat, situation))
        {
            return Changes::empty();
        }
        // The room no longer names whoever has left since the last result.
        let news = if self.is_group() {
            Changes::SEATS
        } else {
            Changes::SNAPSHOT
        };
        self.begin_next_round(situation);
        news
    }

    pub(super) fn begin_next_round(&mut self, situation: &Situation) {
        let seats = self.game.seats();
        self.round += u32::from(
            self.result
                .take()
                .is_some_and(|result| result.reason != EndReason::Aborted),
        );
        self.game = Game::new(self.game.grid(), seats, seats.opener(self.round));
        self.clocks = self
            .time_control()
            .map(|control| Clocks::new(control, seats));
        self.turn_began = situation.now;
        self.rematch.clear();
        self.played_by.clear();
        self.renew_stand_ins(situation);
        self.set_ratings(|_, rating| {
            rating.map(|rating| Rating {
                change: None,
                ..rating
            })
        });
    }

    pub(super) fn withdraw_offer(&mut self, seat: Seat) -> Changes {
        Changes::OFFERS.when(
            self.rematch
                .extract_if(.., |offered| *offered == seat)
                .count()
                > 0,
        )
    }

    pub(super) fn expect(&self, round: Option<u32>, phase: Phase) -> Result<(), Refusal> {
        if let Some(round) = round.filter(|&round| round != self.round) {
            return Err(Reason::Stale.because(format!("this is round {}, not {round}", self.round)));
        }
        match self.phase() {
            actual if actual == phase => Ok(()),
            Phase::Waiting => {
                Err(Reason::NotStarted.because("the game starts when every seat is taken"))
            }
            Phase::Playing => Err(Reason::Stale.because("this round is still being played")),
            Phase::Ended => Err(Reason::Stale.because("this round is over")),
        }
    }
}
