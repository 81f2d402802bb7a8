//! A room as its members and the lobby see it.

use dots_protocol::{Lineup, Listing, Phase, PlayerView, RoomCode, RoomView, ServerMessage};
use smallvec::{SmallVec, smallvec};

use super::result::Participant;
use super::{Changes, Occupant, OfferKind, Room, STAND_IN_LEVEL, Situation, Timeouts};
use crate::name;
use crate::player::{self, PlayerId};
use crate::time::Moment;

/// Messages that are sent together.
pub type Messages = SmallVec<[ServerMessage; 2]>;

impl Room {
    /// The messages that bring a reader who knows nothing up to date. `reader` is none for a
    /// watcher.
    pub fn snapshot(
        &self,
        code: RoomCode,
        reader: Option<PlayerId>,
        situation: &Situation,
    ) -> Messages {
        let view = self.view(code, reader, situation);
        let mut messages: Messages = smallvec![ServerMessage::Room(Box::new(view))];
        if !self.offers.is_empty() {
            messages.push(self.offers_message());
        }
        messages
    }

    /// The messages that tell of these changes, which are the same for every reader. Changes that
    /// include [`Changes::SNAPSHOT`] are told by [`Room::snapshot`] instead.
    pub fn updates(&self, changes: Changes, timeouts: &Timeouts, now: Moment) -> Messages {
        let mut messages = Messages::new();
        if changes.contains(Changes::MOVED) {
            messages.push(ServerMessage::Moved(self.moved(self.game.ply() - 1)));
        }
        if changes.contains(Changes::ENDED) {
            messages.extend(self.result().cloned().map(ServerMessage::Ended));
        }
        if changes.contains(Changes::PLAYERS) {
            let players = self.players();
            messages.push(ServerMessage::Players { players });
        }
        if changes.contains(Changes::OFFERS) {
            messages.push(self.offers_message());
        }
        if changes.contains(Changes::TIMERS) {
            messages.push(ServerMessage::Timers {
                clock: self.clock_view(now),
                countdown: self.countdown(timeouts, now),
            });
        }
        messages
    }

    fn offers_message(&self) -> ServerMessage {
        let mut rematch = Vec::new();
        for offer in &self.offers {
            match offer.kind {
                OfferKind::Rematch => rematch.push(offer.seat),
            }
        }
        ServerMessage::Offers { rematch }
    }

    fn view(&self, code: RoomCode, reader: Option<PlayerId>, situation: &Situation) -> RoomView {
        RoomView {
            code,
            cols: self.game.grid().cols(),
            rows: self.game.grid().rows(),
            seat: reader.and_then(|reader| self.seat_of(reader)),
            round: self.round,
            first: self.game.first(),
            moves: self.game.moves(),
            next: self.turn(),
            phase: self.phase(),
            players: self.players(),
            result: self.result().cloned(),
            played_by: self.lineup_view(reader),
            clock: self.clock_view(situation.now),
            countdown: self.countdown(&situation.timeouts, situation.now),
            series: self.series.clone(),
            host: reader.is_some_and(|reader| self.is_host(reader)),
            listed: self.listed,
            rated: self.is_rated(),
            vacancy: self.check_join().is_ok(),
            event: self.kind.event(),
            allowed: self.allowed(reader, situation),
        }
    }

    /// The room as an entry in a list of games. `reader` is given for a list of their own games.
    pub fn listing(&self, code: RoomCode, reader: Option<PlayerId>) -> Listing {
        Listing {
            code,
            round: self.round,
            game: self.game.clone().into(),
            players: self.players(),
            clock: self.time_control(),
            over: self.phase() == Phase::Ended,
            seat: reader.and_then(|reader| self.seat_of(reader)),
        }
    }

    /// Who holds each seat, as others see them; none for a free seat.
    pub fn players(&self) -> Vec<Option<PlayerView>> {
        let view = |seat| self.participant(seat).map(|participant| participant.view());
        let mut players: Vec<_> = self.game.seats().iter().map(view).collect();
        number_namesakes(players.iter_mut().flatten());
        players
    }

    fn lineup_view(&self, reader: Option<PlayerId>) -> Option<Lineup> {
        let lineup = self.separate_lineup()?;
        let mut players: Vec<_> = lineup.iter().map(Participant::view).collect();
        number_namesakes(players.iter_mut());
        let seat = self.game.seats().iter().find(|seat| {
            let person = lineup[seat.index()].occupant.person();
            person.is_some_and(|player| Some(player.id) == reader)
        });
        Some(Lineup { players, seat })
    }
}

impl Participant {
    fn view(&self) -> PlayerView {
        match self.occupant {
            Occupant::Person(ref player) => PlayerView {
                computer: self.stand_in.then_some(STAND_IN_LEVEL),
                stand_in: self.stand_in,
                ..player.view()
            },
            Occupant::Computer(level) => level.into(),
            Occupant::Vacated => STAND_IN_LEVEL.into(),
            Occupant::Erased => player::erased(),
        }
    }
}

/// Adds "(2)", "(3)" and so on to any name that could be mistaken for an earlier one in the list.
pub fn number_namesakes<'a>(players: impl Iterator<Item = &'a mut PlayerView>) {
    let mut earlier = Vec::new();
    for player in players {
        let skeleton = name::skeleton(&player.name);
        let namesakes = earlier.iter().filter(|&other| *other == skeleton).count();
        if namesakes > 0 {
            player.name = format!("{} ({})", player.name, namesakes + 1);
        }
        earlier.push(skeleton);
    }
}
