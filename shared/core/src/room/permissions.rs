//! Who may do what. Each check is written once, for both [`Room::decide`] and [`Room::allowed`].
//!
//! No check changes the room or allocates.

use dots_protocol::{Allowed, Awaited, Countdown, Phase};
use dots_rules::{Seat, Seats};

use super::policy::OnAbsence;
use super::{Denial, Occupant, OfferKind, Room, Situation};
use crate::player::PlayerId;

impl Room {
    /// What this reader may do now. `reader` is none for a watcher.
    ///
    /// The answer depends on the room and on who is online or looking, but not on the time.
    pub fn allowed(&self, reader: Option<PlayerId>, situation: &Situation) -> Allowed {
        let Some(id) = reader else {
            return Allowed {
                join: self.check_join().is_ok(),
                ..Allowed::default()
            };
        };
        let seats = self.game.seats().iter();
        let may_free = |&seat: &Seat| self.check_free_seat(id, seat, situation).is_ok();
        let may_stand_in = |&seat: &Seat| {
            !self.has_stand_in(seat) && self.check_stand_in(id, None, seat, situation).is_ok()
        };
        let is_playing = self.check_playing(id, None).is_ok();
        Allowed {
            join: self.would_seat(id),
            configure: self.check_configure(id).is_ok(),
            start: self.check_start(id).is_ok(),
            start_with_computer: self.check_start_with_computer(id).is_ok(),
            leave: self.check_leave(id).is_ok(),
            free_seat: seats.clone().filter(may_free).collect(),
            play: is_playing,
            resign: is_playing,
            abort: self.check_abort(id, None).is_ok(),
            claim: self.check_claim(id, None, situation).is_ok(),
            stand_in: seats.filter(may_stand_in).collect(),
            rematch: self.check_offer(id, None, OfferKind::Rematch).is_ok(),
            react: self.check_seated(id).is_ok(),
        }
    }

    /// Whether joining would give this player a seat that they do not hold yet.
    pub fn would_seat(&self, id: PlayerId) -> bool {
        self.seat_of(id).is_none() && self.check_join().is_ok()
    }

    /// Returns the seat that a newcomer would get.
    pub(super) fn check_join(&self) -> Result<Seat, Denial> {
        let mut seats = self.game.seats().iter();
        seats
            .find(|&seat| self.is_vacant(seat))
            .ok_or(Denial::RoomFull)
    }

    pub(super) fn check_configure(&self, id: PlayerId) -> Result<(), Denial> {
        self.check_host(id)?;
        let is_alone = self.people().all(|(_, player)| player.id == id);
        require(self.is_new() && is_alone, Denial::AlreadyJoined)
    }

    pub(super) fn check_start_with_computer(&self, id: PlayerId) -> Result<(), Denial> {
        self.check_host(id)?;
        self.check_phase(Phase::Waiting)?;
        require(self.people().next().is_some(), Denial::NobodyJoined)
    }

    /// Returns the seats that would remain.
    pub(super) fn check_start(&self, id: PlayerId) -> Result<Seats, Denial> {
        self.check_start_with_computer(id)?;
        let taken = self.seats.iter().flatten().count();
        Seats::of(taken).ok_or(Denial::TooFewPlayers)
    }

    /// Returns the player's seat.
    pub(super) fn check_leave(&self, id: PlayerId) -> Result<Seat, Denial> {
        let seat = self.check_seated(id)?;
        let strands_nobody = self.policy().has_stand_ins || self.phase() == Phase::Waiting;
        require(strands_nobody, Denial::MustResign)?;
        Ok(seat)
    }

    pub(super) fn check_free_seat(
        &self,
        id: PlayerId,
        seat: Seat,
        situation: &Situation,
    ) -> Result<(), Denial> {
        self.check_host(id)?;
        let is_someone_else = self.person_in(seat).is_some_and(|player| player.id != id);
        let is_fair = self.is_new() || situation.is_absent(seat);
        require(is_someone_else && is_fair, Denial::CannotFreeSeat)
    }

    /// Whether the player is in a round, and playing for themselves. Returns their seat.
    pub(super) fn check_playing(&self, id: PlayerId, round: Option<u32>) -> Result<Seat, Denial> {
        let seat = self.check_seated(id)?;
        require(!self.has_stand_in(seat), Denial::HasStandIn)?;
        self.check_round(round)?;
        self.check_phase(Phase::Playing)?;
        Ok(seat)
    }

    /// Returns the player's seat. An abort that crosses the opponent's first line is refused,
    /// where a resignation would become a loss.
    pub(super) fn check_abort(&self, id: PlayerId, round: Option<u32>) -> Result<Seat, Denial> {
        let seat = self.check_playing(id, round)?;
        require(self.is_abortable(), Denial::CannotAbort)?;
        Ok(seat)
    }

    /// Returns the opponent's countdown, which must also have reached zero for a claim to succeed.
    pub(super) fn check_claim(
        &self,
        id: PlayerId,
        round: Option<u32>,
        situation: &Situation,
    ) -> Result<Countdown, Denial> {
        let seat = self.check_seated(id)?;
        self.check_round(round)?;
        self.check_phase(Phase::Playing)?;

        let has_claims = self.policy().on_absence == OnAbsence::OpponentMayClaim;
        require(has_claims, Denial::TooSoonToClaim)?;
        self.countdown(&situation.timeouts, situation.now)
            .filter(|countdown| countdown.awaited == Awaited::Return)
            .filter(|countdown| countdown.seat != seat && situation.is_absent(countdown.seat))
            .ok_or(Denial::TooSoonToClaim)
    }

    /// Passes also for a seat that already has a stand-in, since several may ask at once.
    pub(super) fn check_stand_in(
        &self,
        id: PlayerId,
        round: Option<u32>,
        seat: Seat,
        situation: &Situation,
    ) -> Result<(), Denial> {
        self.check_seated(id)?;
        self.check_round(round)?;
        require(self.phase() != Phase::Waiting, Denial::NotStarted)?;
        if self.has_stand_in(seat) {
            return Ok(());
        }
        require(self.policy().has_stand_ins, Denial::CannotStandIn)?;
        require(self.person_in(seat).is_some(), Denial::CannotStandIn)?;
        let has_not_come = self.has_not_seen_round(seat) && !situation.is_looking(seat);
        require(
            situation.is_absent(seat) || has_not_come,
            Denial::CannotStandIn,
        )
    }

    /// Returns the player's seat.
    pub(super) fn check_offer(
        &self,
        id: PlayerId,
        round: Option<u32>,
        kind: OfferKind,
    ) -> Result<Seat, Denial> {
        let seat = self.check_seated(id)?;
        self.check_round(round)?;
        self.check_phase(kind.phase())?;
        require(
            self.policy().offers.contains(&kind),
            Denial::NoSuchOffer(kind),
        )?;
        let can_all_answer = !self.seats.contains(&Some(Occupant::Erased));
        require(can_all_answer, Denial::OpponentErased)?;
        Ok(seat)
    }

    pub(super) fn check_seated(&self, id: PlayerId) -> Result<Seat, Denial> {
        self.seat_of(id).ok_or(Denial::NotSeated)
    }

    fn check_host(&self, id: PlayerId) -> Result<(), Denial> {
        require(self.is_host(id), Denial::NotHost)
    }

    /// A request that names no round is for the present one.
    pub(super) fn check_round(&self, round: Option<u32>) -> Result<(), Denial> {
        match round {
            Some(named) if named != self.round => Err(Denial::WrongRound {
                actual: self.round,
                named,
            }),
            _ => Ok(()),
        }
    }

    fn check_phase(&self, wanted: Phase) -> Result<(), Denial> {
        match self.phase() {
            phase if phase == wanted => Ok(()),
            Phase::Waiting => Err(Denial::NotStarted),
            Phase::Playing => Err(Denial::StillPlaying),
            Phase::Ended => Err(Denial::RoundOver),
        }
    }

    /// Whether the room still waits for its first players.
    fn is_new(&self) -> bool {
        self.phase() == Phase::Waiting && self.round == 1 && self.game.ply() == 0
    }
}

fn require(condition: bool, otherwise: Denial) -> Result<(), Denial> {
    if condition { Ok(()) } else { Err(otherwise) }
}
