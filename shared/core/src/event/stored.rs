//! Turns an event into its stored form, and back.

use dots_rules::Seats;

use super::{CountedGame, Entrant, Event, Stage, Table};
use crate::format::event::{
    StoredCountedGame, StoredEntrant, StoredEvent, StoredStage, StoredTable,
};
use crate::format::{self, Unreadable, damaged};
use crate::player::PlayerId;
use crate::room::PauseCount;
use crate::time::Moment;

impl Event {
    pub fn encode(&self) -> Vec<u8> {
        let table = |table: &Table| StoredTable {
            room: table.room.into(),
            sides: table.sides,
        };
        let result = |game: &CountedGame| {
            let winner = game.winner.map(|seat| seat.index() as u8);
            StoredCountedGame(
                game.room.into(),
                game.sides,
                winner,
                game.boxes,
                game.reason.into(),
                game.void,
            )
        };
        format::encode(&StoredEvent {
            title: self.title.clone(),
            grid: self.grid.into(),
            clock: self.clock.map(Into::into),
            computer: self.computer.into(),
            length_ms: self.length_ms,
            organiser: self.organiser.map(|organiser| organiser.0),
            stage: self.stage.into(),
            pauses: self.pauses.0,
            entrants: self.entrants.iter().map(Into::into).collect(),
            tables: self.tables.iter().map(table).collect(),
            played: self.played,
            results: self.results.iter().map(result).collect(),
            unknown: self.later_fields.clone(),
        })
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, Unreadable> {
        let stored: StoredEvent = format::decode(bytes)?;
        let table = |table: StoredTable| {
            Ok(Table {
                room: table.room.parse().map_err(damaged)?,
                sides: table.sides,
            })
        };
        let result = |StoredCountedGame(room, sides, winner, boxes, reason, void)| {
            let winner = winner
                .map(|seat| format::read_seat(seat, Seats::TWO))
                .transpose()?;
            Ok(CountedGame {
                room: room.parse().map_err(damaged)?,
                sides,
                winner,
                boxes,
                reason: reason.into(),
                void,
            })
        };
        let event = Self {
            title: stored.title,
            grid: stored.grid.try_into()?,
            clock: stored.clock.map(Into::into),
            computer: stored.computer.into(),
            length_ms: stored.length_ms,
            organiser: stored.organiser.map(PlayerId),
            stage: stored.stage.into(),
            pauses: PauseCount(stored.pauses),
            entrants: stored.entrants.into_iter().map(Into::into).collect(),
            tables: stored
                .tables
                .into_iter()
                .map(table)
                .collect::<Result<_, Unreadable>>()?,
            played: stored.played,
            results: stored
                .results
                .into_iter()
                .map(result)
                .collect::<Result<_, Unreadable>>()?,
            later_fields: stored.unknown,
        };
        let sides = event
            .tables
            .iter()
            .map(|table| table.sides)
            .chain(event.results.iter().map(|game| game.sides));
        if sides
            .flatten()
            .flatten()
            .any(|number| number as usize >= event.size())
        {
            return Err(damaged("a game names an entrant who is not there"));
        }
        Ok(event)
    }
}

impl From<Stage> for StoredStage {
    fn from(stage: Stage) -> Self {
        match stage {
            Stage::Waiting => Self::Waiting,
            Stage::Running { until } => Self::Running { until: until.0 },
            Stage::Paused { left_ms } => Self::Paused { left_ms },
            Stage::Closed { called_off } => Self::Closed { called_off },
        }
    }
}

impl From<StoredStage> for Stage {
    fn from(stored: StoredStage) -> Self {
        match stored {
            StoredStage::Waiting => Self::Waiting,
            StoredStage::Running { until } => Self::Running {
                until: Moment(until),
            },
            StoredStage::Paused { left_ms } => Self::Paused { left_ms },
            StoredStage::Closed { called_off } => Self::Closed { called_off },
        }
    }
}

impl<'a> From<&'a Entrant> for StoredEntrant<'a> {
    fn from(entrant: &'a Entrant) -> Self {
        Self {
            player: entrant.player.map(|player| player.0),
            bot: entrant.bot,
            name: entrant.name.as_str().into(),
            look: entrant.look.as_str().into(),
            name_locked: entrant.name_locked,
            resting: entrant.resting,
            removed: entrant.removed,
            wins: entrant.wins,
            ties: entrant.ties,
            losses: entrant.losses,
            boxes: entrant.boxes,
            openings: entrant.openings,
            met: entrant.met.as_slice().into(),
        }
    }
}

impl From<StoredEntrant<'_>> for Entrant {
    fn from(stored: StoredEntrant) -> Self {
        Self {
            player: stored.player.map(PlayerId),
            bot: stored.bot,
            name: stored.name.into_owned(),
            look: stored.look.into_owned(),
            name_locked: stored.name_locked,
            resting: stored.resting,
            removed: stored.removed,
            wins: stored.wins,
            ties: stored.ties,
            losses: stored.losses,
            boxes: stored.boxes,
            openings: stored.openings,
            met: stored.met.into_owned(),
        }
    }
}
