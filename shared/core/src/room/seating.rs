//! Who sits where, and what the host may change.

use dots_protocol::{Phase, Reason, Refusal, Setup};
use dots_rules::{Level, Seat, Seats};
use smallvec::SmallVec;

use super::stand_in::Until;
use super::{Changes, Occupant, Room, Situation, check_level};
use crate::player::{Player, PlayerId};

/// More than ever come and go in one round between friends.
const DEPARTURES_KEPT: usize = 16;

/// Someone who has left a group's round under way. Coming back to it must gain them nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Departure {
    pub player: PlayerId,
    /// The seat that they may go on playing. None if they had resigned or run out of time.
    pub seat: Option<Seat>,
}

impl Room {
    fn is_vacant(&self, seat: Seat) -> bool {
        matches!(self.seats[seat.index()], None | Some(Occupant::Vacated))
    }

    pub(super) fn vacancy(&self) -> Option<Seat> {
        self.game.seats().iter().find(|&seat| self.is_vacant(seat))
    }

    /// Whether [`Command::Join`](super::Command::Join) would give this player a seat that they do
    /// not hold yet.
    pub fn would_seat(&self, id: PlayerId) -> bool {
        self.seat_of(id).is_none() && self.vacancy().is_some()
    }

    pub(super) fn join(
        &mut self,
        player: &Player,
        situation: &Situation,
    ) -> Result<Changes, Refusal> {
        if self.seat_of(player.id).is_some() {
            return Ok(self.greet(player));
        }
        let vacancy = self
            .vacancy()
            .ok_or_else(|| Reason::RoomFull.because("every seat is taken, but you can watch"))?;
        let departure = self
            .departures
            .extract_if(.., |departure| departure.player == player.id)
            .next();
        let own_seat = departure
            .and_then(|departure| departure.seat)
            .filter(|&seat| self.is_vacant(seat));
        let seat = own_seat.unwrap_or(vacancy);

        self.settle_clock(situation.now);
        (self.seats[seat.index()], self.series[seat.index()]) =
            (Some(Occupant::Person(player.clone().unrated())), 0);
        if departure.is_none() {
            self.hand_over_clock(seat);
        } else if own_seat.is_none() {
            self.stand_in_for(seat, Until::NextRound, situation.now);
        }
        Ok(Changes::SEATS)
    }

    /// In an event, players go by the names that they entered under.
    pub(super) fn greet(&mut self, player: &Player) -> Changes {
        let is_own_name = self.event.is_none();
        self.amend(player.id, |seated| {
            if is_own_name {
                seated.name.clone_from(&player.name);
            }
            seated.bot = player.bot;
        })
    }

    pub(super) fn relabel(&mut self, id: PlayerId, name: &str) -> Changes {
        self.amend(id, |seated| seated.name = name.into())
    }

    fn amend(&mut self, id: PlayerId, change: impl Fn(&mut Player)) -> Changes {
        let amend = |occupant: &mut Occupant| match occupant {
            Occupant::Person(player) if player.id == id => {
                let before = player.clone();
                change(player);
                *player != before
            }
            _ => false,
        };
        let is_seat_changed = self.seats.iter_mut().flatten().any(amend);
        let is_result_changed = self
            .played_by
            .iter_mut()
            .any(|participant| amend(&mut participant.occupant));
        Changes::PLAYERS.when(is_seat_changed) | Changes::SNAPSHOT.when(is_result_changed)
    }

    /// Whether it still waits for its first players.
    fn is_new(&self) -> bool {
        self.phase() == Phase::Waiting
            && self.round == 1
            && self.game.ply() == 0
            && self.result.is_none()
    }

    pub(super) fn configure(
        &mut self,
        setup: &Setup,
        host: &Player,
        situation: &Situation,
    ) -> Result<Changes, Refusal> {
        self.expect_host(host.id)?;
        if !self.is_new() || self.player_ids().any(|id| id != host.id) {
            return Err(Reason::Stale.because("someone has already joined"));
        }
        *self = Self {
            later_fields: self.later_fields.clone(),
            ..Self::create(setup, host, situation.now)?
        };
        Ok(Changes::SEATS)
    }

    pub(super) fn start_early(
        &mut self,
        asker: PlayerId,
        computer: Option<Level>,
        situation: &Situation,
    ) -> Result<Changes, Refusal> {
        self.expect_host(asker)?;
        self.expect(None, Phase::Waiting)?;
        if self.people().next().is_none() {
            return Err(Reason::NotAllowed.because("nobody has joined yet"));
        }
        if let Some(level) = computer {
            let computer = Occupant::Computer(check_level(level, self.game.seats())?);
            self.seats
                .iter_mut()
                .filter(|seat| seat.is_none())
                .for_each(|seat| *seat = Some(computer.clone()));
            self.turn_began = situation.now;
            return Ok(Changes::SEATS);
        }
        let taken: SmallVec<_> = self
            .seats
            .iter()
            .filter(|seat| seat.is_some())
            .cloned()
            .collect();
        let seats = Seats::of(taken.len());
        let seats = seats.ok_or_else(|| {
            Reason::NotAllowed.because("a game needs two players; add a computer")
        })?;
        let smaller = Self::new(self.game.grid(), seats, self.time_control(), situation.now);
        *self = Self {
            seats: taken,
            host: self.host,
            listed: self.listed,
            later_fields: self.later_fields.clone(),
            ..smaller
        };
        Ok(Changes::SEATS)
    }

    pub(super) fn leave(&mut self, seat: Seat, situation: &Situation) -> Result<Changes, Refusal> {
        if !self.is_group() && self.phase() != Phase::Waiting {
            return Err(Reason::NotAllowed.because("one on one, the way to give up is to resign"));
        }
        Ok(self.vacate(seat, situation))
    }

    pub(super) fn free_seat(
        &mut self,
        asker: PlayerId,
        seat: Seat,
        situation: &Situation,
    ) -> Result<Changes, Refusal> {
        self.expect_host(asker)?;
        let is_fair = || self.is_new() || situation.is_absent(seat);
        if !self
            .people()
            .any(|(held, player)| held == seat && player.id != asker && is_fair())
        {
            return Err(Reason::NotAllowed
                .because("only the seat of someone else who is offline can be freed"));
        }
        Ok(self.vacate(seat, situation))
    }

    /// Whoever joins next takes over a round in progress, but nobody's results.
    /// Until then a group plays on, and a game of two pauses where it is.
    fn vacate(&mut self, seat: Seat, situation: &Situation) -> Changes {
        self.withdraw_offer(seat);
        if self.is_group() && self.phase() != Phase::Waiting {
            self.note_departure(seat);
            self.clear_seat_of_its_past(seat, situation.now);
            (self.seats[seat.index()], self.series[seat.index()]) = (Some(Occupant::Vacated), 0);
            return Changes::SEATS;
        }
        self.stop_clocks(situation.now);
        self.seats[seat.index()] = None;
        self.series.fill(0);
        if self.result.is_some() {
            self.begin_next_round(situation);
        }
        Changes::SEATS
    }

    fn note_departure(&mut self, seat: Seat) {
        let Some(Occupant::Person(player)) = &self.seats[seat.index()] else {
            return;
        };
        if self.phase() == Phase::Playing {
            self.departures.push(Departure {
                player: player.id,
                seat: (!self.is_out_of_round(seat)).then_some(seat),
            });
            self.departures
                .drain(..self.departures.len().saturating_sub(DEPARTURES_KEPT));
        }
    }

    /// Removes all trace of a player.
    pub(super) fn erase(&mut self, id: PlayerId, situation: &Situation) -> Changes {
        self.host.take_if(|host| *host == id);
        if let Some(seat) = self.seat_of(id)
            && self.leave(seat, situation).is_err()
        {
            self.seats[seat.index()] = Some(Occupant::Erased);
            self.rematch.clear();
        }
        self.departures.retain(|departure| departure.player != id);
        for participant in &mut self.played_by {
            if participant.player().is_some_and(|player| player.id == id) {
                participant.occupant = Occupant::Erased;
            }
        }
        Changes::SEATS
    }

    fn expect_host(&self, id: PlayerId) -> Result<(), Refusal> {
        self.is_host(id)
            .then_some(())
            .ok_or_else(|| Reason::NotAllowed.because("only the room's host may do that"))
    }
}
