//! A room as others see it.

use dots_protocol::{Lineup, Listing, Phase, PlayerView, RoomCode, RoomView, ServerMessage};
use dots_rules::Seat;
use smallvec::SmallVec;

use super::{Changes, Occupant, Participant, Room, STAND_IN, Timeouts};
use crate::name;
use crate::player::{self, PlayerId};
use crate::time::Moment;

/// Messages that travel together.
pub type Messages = SmallVec<[ServerMessage; 2]>;

impl Room {
    /// The messages that bring a reader who knows nothing up to date. `reader` is none for a
    /// watcher.
    pub fn snapshot(
        &self,
        code: RoomCode,
        reader: Option<PlayerId>,
        timeouts: &Timeouts,
        now: Moment,
    ) -> Messages {
        let mut messages = Messages::new();
        messages.push(ServerMessage::Room(Box::new(
            self.view(code, reader, timeouts, now),
        )));
        messages.extend(self.updates(
            Changes::OFFERS.when(!self.rematch.is_empty()),
            timeouts,
            now,
        ));
        messages
    }

    /// The messages for any news but a snapshot, which are the same for every reader.
    pub fn updates(&self, news: Changes, timeouts: &Timeouts, now: Moment) -> Messages {
        let mut messages = Messages::new();
        if news.contains(Changes::MOVED) {
            messages.push(ServerMessage::Moved(self.moved(self.game.ply() - 1)));
        }
        if news.contains(Changes::ENDED) {
            messages.extend(self.result.clone().map(ServerMessage::Ended));
        }
        if news.contains(Changes::PLAYERS) {
            messages.push(ServerMessage::Players {
                players: self.players(),
            });
        }
        if news.contains(Changes::OFFERS) {
            messages.push(ServerMessage::Offers {
                rematch: self.rematch.clone(),
            });
        }
        if news.contains(Changes::TIMERS) {
            messages.push(ServerMessage::Timers {
                clock: self.clock_view(now),
                countdown: self.countdown(timeouts, now),
            });
        }
        messages
    }

    fn view(
        &self,
        code: RoomCode,
        reader: Option<PlayerId>,
        timeouts: &Timeouts,
        now: Moment,
    ) -> RoomView {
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
            result: self.result.clone(),
            played_by: self.lineup(reader),
            clock: self.clock_view(now),
            countdown: self.countdown(timeouts, now),
            series: self.series.clone(),
            host: reader.is_some_and(|reader| self.is_host(reader)),
            listed: self.listed,
            rated: self.rated,
            vacancy: self.vacancy().is_some(),
            event: self.event,
        }
    }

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

    pub fn players(&self) -> Vec<Option<PlayerView>> {
        let view = |seat| self.participant(seat).map(|participant| participant.view());
        let mut players: Vec<_> = self.game.seats().iter().map(view).collect();
        number_namesakes(players.iter_mut().flatten());
        players
    }

    fn lineup(&self, reader: Option<PlayerId>) -> Option<Lineup> {
        if self.played_by.is_empty() {
            return None;
        }
        let mut players: Vec<_> = self.played_by.iter().map(Participant::view).collect();
        number_namesakes(players.iter_mut());
        let is_readers = |seat: &Seat| {
            self.played_by[seat.index()]
                .player()
                .is_some_and(|player| Some(player.id) == reader)
        };
        Some(Lineup {
            players,
            seat: self.game.seats().iter().find(is_readers),
        })
    }
}

impl Participant {
    fn view(&self) -> PlayerView {
        match self.occupant {
            Occupant::Person(ref player) => PlayerView {
                computer: self.stand_in.then_some(STAND_IN),
                stand_in: self.stand_in,
                ..player.view()
            },
            Occupant::Computer(level) => level.into(),
            Occupant::Vacated => STAND_IN.into(),
            Occupant::Erased => player::erased(),
        }
    }
}

/// Numbers any name that could be taken for an earlier one at the same table.
pub fn number_namesakes<'a>(players: impl Iterator<Item = &'a mut PlayerView>) {
    let mut seen = Vec::new();
    for player in players {
        let look = name::look(&player.name);
        let namesakes = seen.iter().filter(|&earlier| *earlier == look).count();
        if namesakes > 0 {
            player.name = format!("{} ({})", player.name, namesakes + 1);
        }
        seen.push(look);
    }
}
