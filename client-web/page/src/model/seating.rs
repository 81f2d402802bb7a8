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

    /// Someone whom the group is waiting for, and for whom the reader may ask a computer to stand
    /// in. None while a countdown is about to see to that.
    pub fn holdup(&self) -> Option<Seat> {
        if self.timers.countdown.is_some() {
            return None;
        }
        let awaited = match self.view.phase {
            Phase::Waiting => Vec::new(),
            Phase::Playing => Vec::from_iter(self.game().turn()),
            Phase::Ended => self.awaited_for_rematch(),
        };
        let may_stand_in = self.view.allowed.stand_in;
        awaited
            .into_iter()
            .find(|&seat| may_stand_in.contains(seat) && Some(seat) != self.view.seat)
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

    /// Whether the reader may change the room's terms.
    pub fn is_configurable(&self) -> bool {
        self.view.allowed.configure
    }

    /// A host who is alone in a room for two chooses a computer among the options instead.
    pub fn can_start_early(&self) -> bool {
        self.view.allowed.start_with_computer && (self.is_group() || !self.is_configurable())
    }

    /// Whether the reader, who watches, could take over a seat that someone has left.
    pub fn can_step_in(&self) -> bool {
        self.view.allowed.join && self.view.phase != Phase::Waiting
    }

    /// Whether whoever leaves is asked about their seat. A waiting host keeps theirs, to go and
    /// send the link.
    pub fn can_give_up_seat(&self) -> bool {
        let is_waiting_host = self.view.host && self.view.phase == Phase::Waiting;
        self.view.allowed.leave && !is_waiting_host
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
