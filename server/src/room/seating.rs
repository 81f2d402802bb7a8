//! Who sits where, and what the host may change.

use dots_protocol::{Phase, Reason, Refusal, Setup};
use dots_rules::Seat;

use super::{News, Occupant, Room, Situation};
use crate::player::{Player, PlayerId};

impl Room {
    pub(super) fn join(&mut self, player: &Player, situation: &Situation) -> Result<News, Refusal> {
        if self.seat_of(player.id).is_some() {
            return Ok(self.greet(player));
        }
        let free = self.seats.iter_mut().find(|seat| seat.is_none());
        *free.ok_or_else(|| Reason::RoomFull.because("every seat is taken, but you can watch"))? =
            Some(Occupant::Person(player.clone().unrated()));
        self.turn_began = situation.now;
        Ok(News::SEATS)
    }

    pub(super) fn greet(&mut self, player: &Player) -> News {
        match self.seat_of(player.id).and_then(|seat| self.seats[seat.index()].as_mut()) {
            Some(Occupant::Person(seated)) if (&seated.name, seated.bot) != (&player.name, player.bot) => {
                (seated.name, seated.bot) = (player.name.clone(), player.bot);
                News::PLAYERS
            }
            _ => News::empty(),
        }
    }

    pub(super) fn configure(&mut self, setup: &Setup, host: &Player, situation: &Situation) -> Result<News, Refusal> {
        self.expect_host(host.id)?;
        let untouched =
            self.phase() == Phase::Waiting && self.round == 1 && self.game.ply() == 0 && self.result.is_none();
        if !untouched || self.stakeholders().any(|id| id != host.id) {
            return Err(Reason::Stale.because("someone has already joined"));
        }
        *self = Self::create(setup, host, situation.now)?;
        Ok(News::SEATS)
    }

    /// The game pauses where it is, and whoever joins next carries on.
    pub(super) fn free_seat(&mut self, asker: PlayerId, seat: Seat, situation: &Situation) -> Result<News, Refusal> {
        self.expect_host(asker)?;
        if !self.people().any(|(held, player)| held == seat && player.id != asker && situation.is_absent(seat)) {
            return Err(Reason::NotAllowed.because("only the seat of someone else who is offline can be freed"));
        }
        self.stop_clocks(situation.now);
        self.seats[seat.index()] = None;
        // A newcomer takes over a round in progress, but nobody's results.
        self.series.fill(0);
        if self.result.is_some() {
            self.begin_next_round(situation);
        }
        Ok(News::SEATS)
    }

    /// Removes all trace of a player.
    pub(super) fn erase(&mut self, id: PlayerId) -> News {
        self.host.take_if(|host| *host == id);
        if let Some(seat) = self.seat_of(id) {
            self.seats[seat.index()] = (self.phase() != Phase::Waiting).then_some(Occupant::Erased);
            self.rematch.clear();
        }
        News::SEATS
    }

    fn expect_host(&self, id: PlayerId) -> Result<(), Refusal> {
        self.is_host(id).then_some(()).ok_or_else(|| Reason::NotAllowed.because("only the room's host may do that"))
    }
}
