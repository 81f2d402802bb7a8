//! Who sits where in a room, and what its host can do about it.

use dots_protocol::{Phase, PlayerView, Setup};
use dots_rules::{Level, Seat};

use super::{OnlineRoom, RoomNews};

/// For a host who adds a computer without saying which.
const USUAL_COMPUTER: Level = Level::Steady;

impl OnlineRoom {
    /// Whether it has three or four seats.
    pub fn is_group(&self) -> bool {
        self.game().seats().is_group()
    }

    /// Who sits in a seat, or none if it is free.
    pub fn player(&self, seat: Seat) -> Option<&PlayerView> {
        self.view.players.get(seat.index())?.as_ref()
    }

    /// The seats that are taken.
    pub fn seated(&self) -> impl Iterator<Item = (Seat, &PlayerView)> {
        self.game()
            .seats()
            .iter()
            .filter_map(|seat| Some((seat, self.player(seat)?)))
    }

    /// With those who have a stand-in.
    pub fn people(&self) -> impl Iterator<Item = (Seat, &PlayerView)> {
        self.seated().filter(|(_, player)| is_person(player))
    }

    fn others(&self) -> impl Iterator<Item = (Seat, &PlayerView)> {
        self.people()
            .filter(|&(seat, _)| Some(seat) != self.view.seat)
    }

    /// How many seats are free.
    pub fn free_seats(&self) -> usize {
        self.view.players.len() - self.seated().count()
    }

    /// Whether a computer is playing the reader's own seat.
    pub fn has_stand_in(&self) -> bool {
        self.view
            .seat
            .and_then(|seat| self.player(seat))
            .is_some_and(|player| player.stand_in)
    }

    /// In a group, a person for choice.
    pub fn opponent(&self) -> Option<&PlayerView> {
        let next = self.game().seats().after(
            self.view
                .seat
                .filter(|_| self.view.phase != Phase::Waiting)?,
        );
        self.others()
            .next()
            .map(|(_, player)| player)
            .or(self.player(next))
    }

    /// Someone else who has asked for a rematch and is still here.
    pub fn challenger(&self) -> Option<&PlayerView> {
        self.others()
            .find(|&(seat, _)| self.offers.contains(&seat) && !self.is_offline(seat))
            .map(|(_, player)| player)
    }

    /// Who holds up a rematch that has been asked for. Someone with a stand-in does so only while
    /// here.
    pub fn awaited_for_rematch(&self) -> Vec<Seat> {
        let with_a_say = self
            .people()
            .filter(|&(seat, player)| !(player.stand_in && self.is_offline(seat)));
        with_a_say
            .map(|(seat, _)| seat)
            .filter(|seat| !self.offers.is_empty() && !self.offers.contains(seat))
            .collect()
    }

    /// Someone whose connection is down, and for whom nobody plays.
    pub fn absentee(&self) -> Option<&PlayerView> {
        self.others()
            .find(|&(seat, player)| self.is_offline(seat) && !player.stand_in)
            .map(|(_, player)| player)
    }

    /// Whether someone else's connection is down.
    pub fn is_offline(&self, seat: Seat) -> bool {
        self.presence.online.get(seat.index()) == Some(&false) && Some(seat) != self.view.seat
    }

    /// Someone who holds up the group, and for whom the reader may ask a computer to stand in.
    /// None while a countdown is about to see to that.
    pub fn holdup(&self) -> Option<Seat> {
        if !self.is_group() || self.view.seat.is_none() || self.timers.countdown.is_some() {
            return None;
        }
        let is_away = |seat: &Seat| {
            self.is_offline(*seat) && self.player(*seat).is_some_and(|player| !player.stand_in)
        };
        let is_anyone_away = self.game().seats().iter().any(|seat| is_away(&seat));
        let unseen = self
            .unstarted_clock()
            .filter(|&seat| Some(seat) != self.view.seat && !is_anyone_away);
        match self.view.phase {
            Phase::Waiting => None,
            Phase::Playing => self.game().turn().filter(is_away).or(unseen),
            Phase::Ended => self.awaited_for_rematch().into_iter().find(is_away),
        }
    }

    /// The names of those who hold these seats now, with none for the reader.
    pub fn names(&self, seats: &[Seat]) -> Vec<Option<&str>> {
        let name = |&seat: &Seat| {
            Some(self.player(seat)?.name.as_str()).filter(|_| Some(seat) != self.view.seat)
        };
        seats.iter().map(name).collect()
    }

    /// Whether it still waits for its first players.
    pub fn is_new(&self) -> bool {
        self.view.phase == Phase::Waiting && self.view.round == 1 && self.game().ply() == 0
    }

    pub fn is_configurable(&self) -> bool {
        self.view.host && self.is_new() && self.others().next().is_none()
    }

    /// A host who is alone in a room for two chooses a computer among the options instead.
    pub fn can_start_early(&self) -> bool {
        let is_worth_it =
            self.people().next().is_some() && (self.is_group() || !self.is_configurable());
        self.view.host && self.view.phase == Phase::Waiting && is_worth_it
    }

    /// Whether the reader, who watches, could take over a seat that someone has left.
    pub fn can_step_in(&self) -> bool {
        self.view.vacancy && self.view.seat.is_none() && self.view.phase != Phase::Waiting
    }

    /// The seats that the reader may free.
    pub fn freeable(&self) -> Vec<Seat> {
        let seats = self.others().map(|(seat, _)| seat);
        seats
            .filter(|&seat| self.view.host && (self.is_new() || self.is_offline(seat)))
            .collect()
    }

    /// Whether whoever leaves is asked about their seat. A waiting host keeps theirs, to go and
    /// send the link.
    pub fn can_give_up_seat(&self) -> bool {
        self.view.seat.is_some()
            && if self.view.phase == Phase::Waiting {
                !self.view.host
            } else {
                self.is_group()
            }
    }

    /// The computers that have seats of their own.
    pub fn computers(&self) -> impl Iterator<Item = Level> {
        self.seated()
            .filter(|(_, player)| !is_person(player))
            .filter_map(|(_, player)| player.computer)
    }

    /// What would make this room again.
    pub fn setup(&self) -> Setup {
        Setup {
            seats: Some(self.view.players.len() as i64),
            computer: self.computers().next(),
            computers: Some(self.computers().count() as i64),
            clock: self.time_control(),
            listed: Some(self.view.listed),
            sit: Some(self.view.seat.is_some()),
            ..self.game().grid().into()
        }
    }

    /// The same with other seats. Two are kept for people, so that no game starts while the host is
    /// still choosing.
    pub fn reseated(&self, seats: usize, computers: usize) -> Setup {
        let computers = computers.min(seats - 2);
        let level = self
            .computers()
            .find(|level| Level::FOR_GROUPS.contains(level))
            .unwrap_or(USUAL_COMPUTER);
        let computer = (computers > 0).then_some(level);
        Setup {
            seats: Some(seats as i64),
            computer,
            computers: Some(computers as i64),
            ..self.setup()
        }
    }

    /// News of any seat that has changed hands since an earlier snapshot.
    pub(super) fn changes_since(&self, old: &Self) -> Option<RoomNews> {
        if old.view.seat.is_some() && self.view.seat.is_none() && !self.view.host {
            return Some(RoomNews::SeatLost);
        }
        if !self.is_group() || old.view.phase == Phase::Waiting {
            return None;
        }
        let is_own = |seat| old.view.seat == Some(seat) || self.view.seat == Some(seat);
        self.seated()
            .filter(|&(seat, _)| !is_own(seat))
            .find_map(|(seat, now)| change_of_hands(old.player(seat)?, now))
    }
}

fn is_person(player: &PlayerView) -> bool {
    player.computer.is_none() || player.stand_in
}

fn change_of_hands(before: &PlayerView, now: &PlayerView) -> Option<RoomNews> {
    let name = now.name.clone();
    if is_person(before) && !is_person(now) {
        Some(RoomNews::SeatGivenUp(before.name.clone()))
    } else if !is_person(before) && is_person(now) {
        Some(RoomNews::SeatTaken(name))
    } else if !before.stand_in && now.stand_in {
        Some(RoomNews::StandInBegan(name))
    } else if before.stand_in && !now.stand_in {
        Some(RoomNews::StandInEnded(name))
    } else {
        None
    }
}
