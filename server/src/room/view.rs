//! A room as others see it.

use dots_protocol::{Listing, Phase, PlayerView, RoomCode, RoomView, ServerMessage};

use super::{Occupant, Patience, Room};
use crate::clock::Moment;
use crate::name;
use crate::player::PlayerId;

impl Room {
    /// `reader` is none for a watcher.
    pub fn view(&self, code: RoomCode, reader: Option<PlayerId>, patience: &Patience, now: Moment) -> RoomView {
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
            clock: self.clock_view(now),
            countdown: self.countdown(patience, now),
            series: self.series.clone(),
            host: reader.is_some_and(|reader| self.is_host(reader)),
            listed: self.listed,
            rated: self.rated,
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

    pub fn offers(&self) -> Option<ServerMessage> {
        (!self.rematch.is_empty()).then(|| ServerMessage::Offers { rematch: self.rematch.clone() })
    }

    pub fn players(&self) -> Vec<Option<PlayerView>> {
        let view = |occupant: &Occupant| match occupant {
            Occupant::Person(player) => player.view(),
            Occupant::Computer(level) => (*level).into(),
            Occupant::Erased => PlayerView { name: name::ERASED.into(), ..PlayerView::default() },
        };
        let mut players: Vec<_> = self.seats.iter().map(|occupant| occupant.as_ref().map(view)).collect();
        distinguished(players.iter_mut().flatten());
        players
    }
}

/// Numbers any name that could be taken for an earlier one at the same table.
pub fn distinguished<'a>(players: impl Iterator<Item = &'a mut PlayerView>) {
    let mut seen = Vec::new();
    for player in players {
        let look = name::look(&player.name);
        if seen.contains(&look) {
            player.name = format!("{} ({})", player.name, seen.len() + 1);
        }
        seen.push(look);
    }
}
