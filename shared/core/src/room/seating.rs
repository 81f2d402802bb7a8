//! Who sits where: joining, leaving, renaming, and the host's changes to the seats.

use dots_protocol::{AbortCause, Phase, Refusal, Setup};
use dots_rules::{Level, Seat, Seats};

use super::policy::{Kind, OnErasure};
use super::{Changes, Command, Denial, Occupant, Room, Situation, Until, check_level};
use crate::player::{Player, PlayerId};
use crate::push_bounded;
use crate::time::Moment;

/// More than ever come and go in one round between friends.
const MAX_DEPARTURES: usize = 16;

/// Someone who has left a group in the middle of a round. The room remembers them, so that leaving
/// and joining again gains them no time, and no way back into a round that they have lost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Departure {
    pub player: PlayerId,
    /// The seat that they may go on playing. None if they had resigned or run out of time.
    pub seat: Option<Seat>,
}

impl Room {
    /// Whether a newcomer could take this seat.
    pub(super) fn is_vacant(&self, seat: Seat) -> bool {
        matches!(self.seats[seat.index()], None | Some(Occupant::Vacated))
    }

    /// Seats a player in `vacancy`, or in the seat that they left earlier in this round.
    pub(super) fn join(&mut self, player: &Player, vacancy: Seat, now: Moment) -> Changes {
        let departure = self.take_departure(player.id);
        let former_seat = departure
            .and_then(|departure| departure.seat)
            .filter(|&seat| self.is_vacant(seat));
        let seat = former_seat.unwrap_or(vacancy);

        self.charge_turn_so_far(now);
        self.seats[seat.index()] = Some(Occupant::Person(player.clone().unrated()));
        self.series[seat.index()] = 0;
        if departure.is_none() {
            self.prepare_clock_for_newcomer(seat);
        } else if former_seat.is_none() {
            self.add_stand_in(seat, Until::NextRound, now);
        }
        Changes::SEATS
    }

    fn take_departure(&mut self, id: PlayerId) -> Option<Departure> {
        let index = self.departures.iter().position(|gone| gone.player == id)?;
        Some(self.departures.remove(index))
    }

    /// Copies in the player's bot flag and, where the policy shows it, their own name.
    pub(super) fn update_player(&mut self, latest: &Player) -> Changes {
        let shows_own_names = self.policy().shows_own_names;
        self.edit_player(latest.id, |player| {
            if shows_own_names {
                player.name.clone_from(&latest.name);
            }
            player.bot = latest.bot;
        })
    }

    pub(super) fn rename(&mut self, id: PlayerId, name: &str) -> Changes {
        self.edit_player(id, |player| player.name = name.into())
    }

    /// Edits a player both in their seat and in the result.
    fn edit_player(&mut self, id: PlayerId, edit: impl Fn(&mut Player)) -> Changes {
        let edit_among = |players: &mut dyn Iterator<Item = &mut Player>| {
            let mut is_changed = false;
            for player in players.filter(|player| player.id == id) {
                let before = player.clone();
                edit(player);
                is_changed |= *player != before;
            }
            is_changed
        };
        let seats = self.seats.iter_mut().flatten();
        let is_seat_changed = edit_among(&mut seats.filter_map(Occupant::person_mut));
        let is_result_changed = match &mut self.result {
            Some(result) => edit_among(&mut result.people_mut()),
            None => false,
        };
        // A result's players travel only in a snapshot.
        let is_lineup_changed = is_result_changed && self.separate_lineup().is_some();
        Changes::PLAYERS.when(is_seat_changed) | Changes::SNAPSHOT.when(is_lineup_changed)
    }

    pub(super) fn configure(
        &mut self,
        setup: &Setup,
        host: &Player,
        now: Moment,
    ) -> Result<Changes, Refusal> {
        *self = Self {
            unknown: self.unknown.clone(),
            ..Self::create(setup, host, now)?
        };
        Ok(Changes::SEATS)
    }

    pub(super) fn fill_free_seats(&mut self, level: Level, now: Moment) -> Result<Changes, Denial> {
        check_level(level, self.game.seats())?;
        for seat in &mut self.seats {
            seat.get_or_insert(Occupant::Computer(level));
        }
        self.turn_began = now;
        Ok(Changes::SEATS)
    }

    /// Begins afresh, with only the seats that are taken.
    pub(super) fn remove_free_seats(&mut self, taken: Seats, now: Moment) -> Changes {
        let (grid, clock) = (self.game.grid(), self.time_control());
        *self = Self {
            seats: self.seats.drain(..).filter(Option::is_some).collect(),
            host: self.host,
            listed: self.listed,
            unknown: self.unknown.clone(),
            ..Self::new(Kind::hosted(taken), grid, taken, clock, now)
        };
        Changes::SEATS
    }

    /// Takes a seat from its person. Whoever joins next takes over a round in progress, but
    /// nobody's results. Until then a group plays on, and a game of two pauses where it is.
    pub(super) fn vacate(&mut self, seat: Seat, situation: &Situation) -> Changes {
        self.withdraw_offers(seat);
        if self.policy().has_stand_ins && self.phase() != Phase::Waiting {
            self.record_departure(seat);
            self.prepare_handover(seat, situation.now);
            self.seats[seat.index()] = Some(Occupant::Vacated);
            self.series[seat.index()] = 0;
        } else {
            self.stop_clocks(situation.now);
            self.seats[seat.index()] = None;
            self.series.fill(0);
            if self.result.is_some() {
                self.begin_next_round(situation);
            }
        }
        Changes::SEATS
    }

    fn record_departure(&mut self, seat: Seat) {
        if self.phase() == Phase::Playing
            && let Some(player) = self.person_in(seat)
        {
            let departure = Departure {
                player: player.id,
                seat: (!self.is_out_of_round(seat)).then_some(seat),
            };
            push_bounded(&mut self.departures, departure, MAX_DEPARTURES);
        }
    }

    /// Ends a round that cannot go on without the player whom this command erases. That is saved
    /// on its own, while the result can still be credited to them.
    pub(super) fn end_before_erasure(
        &mut self,
        command: &Command,
        situation: &Situation,
    ) -> Option<Changes> {
        let Command::Erase(id) = *command else {
            return None;
        };
        let seat = self.seat_of(id).filter(|_| self.turn().is_some())?;
        match self.policy().on_erasure {
            OnErasure::Resign => Some(self.resign(seat, situation)),
            OnErasure::CallOff => Some(self.abort(AbortCause::CalledOff, None, situation.now)),
            OnErasure::PlayOn => None,
        }
    }

    /// Removes all trace of a player.
    pub(super) fn erase(&mut self, id: PlayerId, situation: &Situation) -> Changes {
        self.host.take_if(|host| *host == id);
        if let Ok(seat) = self.check_leave(id) {
            self.vacate(seat, situation);
        } else if let Some(seat) = self.seat_of(id) {
            self.seats[seat.index()] = Some(Occupant::Erased);
            self.offers.clear();
        }
        self.take_departure(id);
        if let Some(result) = &mut self.result {
            result.erase(id);
        }
        Changes::SEATS
    }
}
