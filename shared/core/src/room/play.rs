//! What players do during a round, and the step to the next round.

use std::time::Duration;

use dots_protocol::{AbortCause, Claim, EndReason, GameId, Move, Moved, Rating, Refusal};
use dots_rules::{Game, Seat};

use super::{Changes, Clocks, Denial, Kind, Occupant, Room, STAND_IN_LEVEL, Situation};
use crate::player::Player;

impl Room {
    /// Draws a line in the round that is being played.
    pub(super) fn draw(
        &mut self,
        seat: Seat,
        request: Move,
        lag: Duration,
        situation: &Situation,
    ) -> Result<Changes, Refusal> {
        if request.ply != self.game.ply() {
            let (actual, named) = (self.game.ply(), request.ply);
            return Err(Denial::WrongPly { actual, named }.into());
        }
        if self.game.turn() != Some(seat) {
            return Err(Denial::NotYourTurn.into());
        }
        let played = self.game.play_number(request.line);
        let next = played.map_err(dots_text::illegal_move)?.next;
        self.charge_move(seat, lag, situation.now);

        let mut changes = Changes::MOVED;
        if next.is_none() {
            changes |= self.end(self.game.leader(), EndReason::Complete, situation);
        }
        Ok(changes)
    }

    /// The move that this request repeats, if it repeats one.
    pub(super) fn already_made(&self, seat: Seat, request: Move) -> Option<Moved> {
        let made = self.game.plies().get(request.ply)?;
        let is_same = request.round == self.round
            && made.seat == seat
            && i64::from(made.line.number()) == request.line;
        is_same.then(|| self.moved(request.ply))
    }

    /// The message for a ply of this round.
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

    /// Nobody loses a round that can still be aborted.
    pub(super) fn resign(&mut self, seat: Seat, situation: &Situation) -> Changes {
        if self.is_abortable() {
            self.abort(AbortCause::Requested, Some(seat), situation.now)
        } else {
            self.defeat(seat, EndReason::Resigned, situation)
        }
    }

    /// Whether the policy has aborts, and someone has drawn no line yet.
    pub(super) fn is_abortable(&self) -> bool {
        self.policy().abortable
            && self.turn().is_some()
            && self.game.ply() < self.game.seats().count()
    }

    /// Ends the wait for an absent opponent.
    pub(super) fn claim(&mut self, absent: Seat, choice: Claim, situation: &Situation) -> Changes {
        match choice {
            Claim::Win => self.defeat(absent, EndReason::Abandoned, situation),
            Claim::Computer => {
                // From here on it is an ordinary untimed game against the computer.
                self.kind = Kind::Friends;
                self.clocks = None;
                self.seats[absent.index()] = Some(Occupant::Computer(STAND_IN_LEVEL));
                for (_, player) in self.people_mut() {
                    player.rating = None;
                }
                Changes::SEATS
            }
        }
    }

    /// The id of a finished, rated round whose new ratings the room does not show yet. The store
    /// has them, and [`Command::ShowRatings`](super::Command::ShowRatings) brings them in.
    pub fn awaited_ratings(&self) -> Option<GameId> {
        let game = self.result()?.game?;
        let shows_change = |(_, player): (Seat, &Player)| {
            player.rating.is_some_and(|rating| rating.change.is_some())
        };
        (self.is_rated() && !self.people().all(shows_change)).then_some(game)
    }

    pub(super) fn show_ratings(&mut self, game: GameId, ratings: &[Option<Rating>]) -> Changes {
        if self.awaited_ratings() != Some(game) || ratings.iter().all(Option::is_none) {
            return Changes::empty();
        }
        for (seat, player) in self.people_mut() {
            player.rating = ratings[seat.index()].or(player.rating);
        }
        Changes::PLAYERS
    }

    fn people_mut(&mut self) -> impl Iterator<Item = (Seat, &mut Player)> {
        let seats = self.game.seats().iter().zip(&mut self.seats);
        seats.filter_map(|(seat, occupant)| Some((seat, occupant.as_mut()?.person_mut()?)))
    }

    pub(super) fn start_rematch(&mut self, situation: &Situation) -> Changes {
        // The old result may be all that still names someone who has left.
        let changes = match self.separate_lineup() {
            Some(_) => Changes::SEATS,
            None => Changes::SNAPSHOT,
        };
        self.begin_next_round(situation);
        changes
    }

    pub(super) fn begin_next_round(&mut self, situation: &Situation) {
        if let Some(result) = self.result.take()
            && result.ended().reason != EndReason::Aborted
        {
            self.round += 1;
        }
        let seats = self.game.seats();
        self.game = Game::new(self.game.grid(), seats, seats.opener(self.round));
        if let Some(clocks) = &mut self.clocks {
            *clocks = Clocks::new(clocks.control, seats);
        }
        self.turn_began = situation.now;
        self.offers.clear();
        self.renew_stand_ins(situation);
        for (_, player) in self.people_mut() {
            if let Some(rating) = &mut player.rating {
                rating.change = None;
            }
        }
    }
}
