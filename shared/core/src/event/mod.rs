//! An event as a plain value: who has entered, who plays whom, and the scores. Like a room, it is
//! given the time, and knows no socket or database. `hosting` runs it.

mod games;
mod orders;
mod pairing;
mod results;
mod standings;
mod stored;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;
use std::time::Duration;

use dots_protocol::{EventPhase, EventSetup, Reason, Refusal, RoomCode, TimeControl};
use dots_rules::{Grid, Level};
pub use orders::Command;
pub use pairing::WaitTimes;
use results::CountedGame;
pub use standings::Standings;

use crate::format::UnknownFields;
use crate::name;
use crate::player::PlayerId;
use crate::room::{PauseCount, check_time_control};
use crate::time::{Moment, millis};

const LENGTHS_MS: RangeInclusive<u32> = 60_000..=6 * 3_600_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    title: Option<String>,
    grid: Grid,
    clock: Option<TimeControl>,
    computer: Level,
    length_ms: u32,
    /// None once they have erased their data.
    organiser: Option<PlayerId>,
    stage: Stage,
    pauses: PauseCount,
    /// By number, so nobody is ever taken out.
    entrants: Vec<Entrant>,
    /// The games that have not been counted yet.
    tables: Vec<Table>,
    played: u32,
    /// The latest games that were counted, the oldest first.
    results: Vec<CountedGame>,
    /// What a later release has stored with this event. It is written back as it was read.
    later_fields: UnknownFields,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    Waiting,
    Running {
        until: Moment,
    },
    Paused {
        left_ms: u32,
    },
    /// It has ended once no table is left.
    Closed {
        called_off: bool,
    },
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Entrant {
    /// None once they have erased their data.
    player: Option<PlayerId>,
    bot: bool,
    name: String,
    /// Kept, so that each newcomer's name is quickly compared with all the others.
    look: String,
    /// Whether the organiser chose the name.
    name_locked: bool,
    resting: bool,
    removed: bool,
    wins: u32,
    ties: u32,
    losses: u32,
    boxes: u32,
    /// Games opened, less games in which the opponent opened.
    openings: i32,
    /// Their recent opponents, the latest last.
    met: Vec<Side>,
}

/// An entrant's number, or none for the computer.
type Side = Option<u32>;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Table {
    room: RoomCode,
    /// By seat, so the first opens.
    sides: [Side; 2],
}

impl Entrant {
    fn points(&self) -> u32 {
        2 * self.wins + self.ties
    }
}

impl Event {
    pub fn create(setup: &EventSetup, organiser: PlayerId) -> Result<Self, Refusal> {
        let length_ms = u32::try_from(setup.length_ms)
            .ok()
            .filter(|length| LENGTHS_MS.contains(length));
        // The others think for so long that a few events could keep the server's computers busy.
        let computer = Some(setup.computer.unwrap_or(Level::Classic))
            .filter(|level| Level::FOR_GROUPS.contains(level));
        Ok(Self {
            title: setup.title.as_deref().and_then(name::clean_title),
            grid: Grid::new(setup.cols, setup.rows)?,
            clock: setup.clock.map(check_time_control).transpose()?,
            computer: computer.ok_or_else(|| {
                Reason::BadSetup.because("an event's computer is Rookie, Classic or Steady")
            })?,
            length_ms: length_ms.ok_or_else(|| {
                Reason::BadSetup.because("an event lasts from a minute to six hours")
            })?,
            organiser: Some(organiser),
            stage: Stage::Waiting,
            pauses: PauseCount::default(),
            entrants: Vec::new(),
            tables: Vec::new(),
            played: 0,
            results: Vec::new(),
            later_fields: UnknownFields::new(),
        })
    }

    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    pub fn organiser(&self) -> Option<PlayerId> {
        self.organiser
    }

    pub fn pauses(&self) -> PauseCount {
        self.pauses
    }

    /// Counts those who were removed too.
    fn size(&self) -> usize {
        self.entrants.len()
    }

    /// Those who have entered since an earlier state of this event.
    pub fn newcomers(&self, earlier: &Self) -> impl Iterator<Item = PlayerId> {
        self.entrants[earlier.size()..]
            .iter()
            .filter_map(|entrant| entrant.player)
    }

    pub fn phase(&self) -> EventPhase {
        match self.stage {
            Stage::Waiting => EventPhase::Waiting,
            Stage::Running { .. } => EventPhase::Running,
            Stage::Paused { .. } => EventPhase::Paused,
            Stage::Closed { .. } if self.tables.is_empty() => EventPhase::Ended,
            Stage::Closed { .. } => EventPhase::Finishing,
        }
    }

    fn left_ms(&self, now: Moment) -> u32 {
        match self.stage {
            Stage::Waiting => self.length_ms,
            Stage::Running { until } => millis(until.since(now)),
            Stage::Paused { left_ms } => left_ms,
            Stage::Closed { .. } => 0,
        }
    }

    fn run_from(&mut self, now: Moment) {
        self.stage = Stage::Running {
            until: now + Duration::from_millis(self.left_ms(now).into()),
        };
    }

    /// When the event must take a turn, even if nobody follows it. That time stays due until the
    /// event has ended.
    pub fn wake_at(&self) -> Option<Moment> {
        match self.stage {
            Stage::Running { until } => Some(until),
            Stage::Closed { .. } if !self.tables.is_empty() => Some(Moment(0)),
            Stage::Waiting | Stage::Paused { .. } | Stage::Closed { .. } => None,
        }
    }

    pub fn advance_time(&mut self, now: Moment) {
        if matches!(self.stage, Stage::Running { until } if now >= until) {
            self.stage = Stage::Closed { called_off: false };
        }
    }

    fn entrant(&self, number: u32) -> &Entrant {
        &self.entrants[number as usize]
    }

    /// Those who have not been removed, with their numbers.
    fn field(&self) -> impl Iterator<Item = (u32, &Entrant)> {
        (0..)
            .zip(&self.entrants)
            .filter(|(_, entrant)| !entrant.removed)
    }
}
