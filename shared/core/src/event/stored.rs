//! Turns an event into its stored form, and back.
//!
//! Every value is taken apart field by field, with no `..`, so that a new field does not compile
//! until it is stored too.

use dots_rules::Seats;

use super::{CountedGame, Entrant, Event, OpenGame, Stage};
use crate::format::event::{
    StoredCountedGame, StoredEntrant, StoredEvent, StoredOpenGame, StoredStage,
};
use crate::format::{self, Unreadable, damaged, read_seat, seat_number};
use crate::player::PlayerId;
use crate::room::PauseCount;
use crate::time::Moment;

impl Event {
    /// The stored form of the whole event.
    pub fn encode(&self) -> Vec<u8> {
        let Self {
            title,
            grid,
            clock,
            computer,
            length_ms,
            organiser,
            stage,
            pauses,
            entrants,
            open_games,
            played,
            results,
            unknown,
        } = self;
        format::encode(&StoredEvent {
            title: title.clone(),
            grid: (*grid).into(),
            clock: clock.map(Into::into),
            computer: (*computer).into(),
            length_ms: *length_ms,
            organiser: organiser.map(|organiser| organiser.0),
            stage: (*stage).into(),
            pauses: pauses.0,
            entrants: entrants.iter().map(Into::into).collect(),
            tables: open_games.iter().map(Into::into).collect(),
            played: *played,
            results: results.iter().map(Into::into).collect(),
            unknown: unknown.clone(),
        })
    }

    /// Reads what [`Event::encode`] wrote, in this release or an earlier one.
    pub fn decode(bytes: &[u8]) -> Result<Self, Unreadable> {
        let stored: StoredEvent = format::decode(bytes)?;
        let open_games = stored.tables.into_iter().map(OpenGame::try_from);
        let results = stored.results.into_iter().map(CountedGame::try_from);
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
            open_games: open_games.collect::<Result<_, _>>()?,
            played: stored.played,
            results: results.collect::<Result<_, _>>()?,
            unknown: stored.unknown,
        };
        event.check_entrant_numbers()?;
        Ok(event)
    }

    fn check_entrant_numbers(&self) -> Result<(), Unreadable> {
        let in_open_games = self.open_games.iter().flat_map(|game| game.sides);
        let in_results = self.results.iter().flat_map(|game| game.sides);
        let mut numbers = in_open_games.chain(in_results).flatten();
        if numbers.any(|number| number as usize >= self.entrants.len()) {
            return Err(damaged("a game names an entrant who is not there"));
        }
        Ok(())
    }
}

impl From<&OpenGame> for StoredOpenGame {
    fn from(&OpenGame { room, sides }: &OpenGame) -> Self {
        let room = room.into();
        Self { room, sides }
    }
}

impl TryFrom<StoredOpenGame> for OpenGame {
    type Error = Unreadable;

    fn try_from(StoredOpenGame { room, sides }: StoredOpenGame) -> Result<Self, Unreadable> {
        let room = room.parse().map_err(damaged)?;
        Ok(Self { room, sides })
    }
}

impl From<&CountedGame> for StoredCountedGame {
    fn from(game: &CountedGame) -> Self {
        let CountedGame {
            room,
            sides,
            winner,
            boxes,
            reason,
            void,
        } = *game;
        let winner = winner.map(seat_number);
        Self(room.into(), sides, winner, boxes, reason.into(), void)
    }
}

impl TryFrom<StoredCountedGame> for CountedGame {
    type Error = Unreadable;

    fn try_from(stored: StoredCountedGame) -> Result<Self, Unreadable> {
        let StoredCountedGame(room, sides, winner, boxes, reason, void) = stored;
        let winner = winner.map(|number| read_seat(number, Seats::TWO));
        Ok(Self {
            room: room.parse().map_err(damaged)?,
            sides,
            winner: winner.transpose()?,
            boxes,
            reason: reason.into(),
            void,
        })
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
        let Entrant {
            player,
            bot,
            ref name,
            ref skeleton,
            name_locked,
            resting,
            removed,
            wins,
            ties,
            losses,
            boxes,
            opening_balance,
            ref recent_opponents,
        } = *entrant;
        Self {
            player: player.map(|player| player.0),
            bot,
            name: name.into(),
            look: skeleton.into(),
            name_locked,
            resting,
            removed,
            wins,
            ties,
            losses,
            boxes,
            openings: opening_balance,
            met: recent_opponents.into(),
        }
    }
}

impl From<StoredEntrant<'_>> for Entrant {
    fn from(stored: StoredEntrant) -> Self {
        Self {
            player: stored.player.map(PlayerId),
            bot: stored.bot,
            name: stored.name.into_owned(),
            skeleton: stored.look.into_owned(),
            name_locked: stored.name_locked,
            resting: stored.resting,
            removed: stored.removed,
            wins: stored.wins,
            ties: stored.ties,
            losses: stored.losses,
            boxes: stored.boxes,
            opening_balance: stored.openings,
            recent_opponents: stored.met.into_owned(),
        }
    }
}
