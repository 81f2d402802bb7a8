//! An event as a pure value: who has entered, who plays whom, and the scores.
//!
//! The server runs an event in steps. Each step counts the games that have ended
//! ([`Event::count_ended_games`]), lets time pass ([`Event::advance_time`]), carries out commands
//! ([`Event::apply`]) and starts new games ([`Event::pair`], then [`Event::start_game`]). The event
//! and its new rooms are then saved together, so no game counts twice and nobody is in two games.

mod command;
mod games;
mod pairing;
mod results;
mod standings;
mod stored;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::time::Duration;

use dots_protocol::{EventPhase, EventSetup, Reason, Refusal, RoomCode, TimeControl};
use dots_rules::{Grid, Level};
use dots_text::refusal;

pub use self::command::Command;
pub use self::pairing::WaitTimes;
use self::results::{CountedGame, TIE_POINTS, WIN_POINTS};
pub use self::standings::Standings;
use crate::format::UnknownFields;
use crate::name;
use crate::player::PlayerId;
use crate::room::{PauseCount, check_time_control};
use crate::time::{Moment, millis};

const LENGTHS_MS: RangeInclusive<u32> = 60_000..=6 * 3_600_000;

/// A class or club that plays game after game, for a set time.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    title: Option<String>,
    grid: Grid,
    clock: Option<TimeControl>,
    /// Who plays an entrant who is left over.
    computer: Level,
    length_ms: u32,
    /// None once they have erased their data.
    organiser: Option<PlayerId>,
    stage: Stage,
    pauses: PauseCount,
    /// An entrant's number is their index, so nobody is ever taken out of this list.
    entrants: Vec<Entrant>,
    open_games: Vec<OpenGame>,
    /// How many games count towards the standings.
    played: u32,
    /// The latest games that were counted, oldest first.
    results: Vec<CountedGame>,
    /// The fields that a later release has stored. They are written back as they were read.
    unknown: UnknownFields,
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
    /// No more games start. The event has ended once none is open.
    Closed {
        /// Whether the open games are to be stopped, and not played out.
        called_off: bool,
    },
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Entrant {
    /// None once they have erased their data.
    player: Option<PlayerId>,
    bot: bool,
    name: String,
    /// Of the name. It is kept so that a newcomer's name is quickly compared with all the others.
    skeleton: String,
    /// Whether the organiser chose the name.
    name_locked: bool,
    /// Whether they are sitting out.
    resting: bool,
    removed: bool,
    wins: u32,
    ties: u32,
    losses: u32,
    boxes: u32,
    /// Games that they opened, less games that their opponent opened.
    opening_balance: i32,
    /// Oldest first.
    recent_opponents: Vec<Side>,
}

/// Who plays one seat of an event's game: an entrant's number, or none for the computer.
pub type Side = Option<u32>;

/// A game that has been started, and not yet counted.
#[derive(Clone, Copy, Debug, PartialEq)]
struct OpenGame {
    room: RoomCode,
    /// By seat, so the first opens.
    sides: [Side; 2],
}

impl OpenGame {
    /// The numbers of the one or two entrants who play it.
    fn entrants(&self) -> impl Iterator<Item = u32> {
        self.sides.into_iter().flatten()
    }
}

impl Entrant {
    fn points(&self) -> u32 {
        WIN_POINTS * self.wins + TIE_POINTS * self.ties
    }

    fn is_among(&self, players: &HashSet<PlayerId>) -> bool {
        self.player.is_some_and(|id| players.contains(&id))
    }
}

impl Event {
    /// An event that waits for entrants. Refuses a setup that is out of bounds.
    pub fn create(setup: &EventSetup, organiser: PlayerId) -> Result<Self, Refusal> {
        let grid = Grid::new(setup.cols, setup.rows).map_err(dots_text::bad_board)?;
        let clock = setup.clock.map(check_time_control).transpose()?;
        let computer = setup.computer.unwrap_or(Level::Classic);
        // The others think for so long that a few events could keep the server's computers busy.
        if !Level::FOR_GROUPS.contains(&computer) {
            return Err(Reason::BadSetup.because(refusal::bad_event_computer()));
        }
        let length_ms = match u32::try_from(setup.length_ms) {
            Ok(length_ms) if LENGTHS_MS.contains(&length_ms) => length_ms,
            _ => return Err(Reason::BadSetup.because(refusal::bad_event_length())),
        };
        Ok(Self {
            title: setup.title.as_deref().and_then(name::clean_title),
            grid,
            clock,
            computer,
            length_ms,
            organiser: Some(organiser),
            stage: Stage::Waiting,
            pauses: PauseCount::default(),
            entrants: Vec::new(),
            open_games: Vec::new(),
            played: 0,
            results: Vec::new(),
            unknown: UnknownFields::new(),
        })
    }

    /// What its organiser called it, if anything.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// Who made it. None once they have erased their data.
    pub fn organiser(&self) -> Option<PlayerId> {
        self.organiser
    }

    /// What its rooms must be told, to know whether it is paused.
    pub fn pauses(&self) -> PauseCount {
        self.pauses
    }

    /// Those who have entered since an earlier state of this event.
    pub fn newcomers(&self, earlier: &Self) -> impl Iterator<Item = PlayerId> {
        self.entrants[earlier.entrants.len()..]
            .iter()
            .filter_map(|entrant| entrant.player)
    }

    /// How far it has got.
    pub fn phase(&self) -> EventPhase {
        match self.stage {
            Stage::Waiting => EventPhase::Waiting,
            Stage::Running { .. } => EventPhase::Running,
            Stage::Paused { .. } => EventPhase::Paused,
            Stage::Closed { .. } if self.open_games.is_empty() => EventPhase::Ended,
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

    /// Starts or resumes the event.
    fn run_from(&mut self, now: Moment) {
        let until = now + Duration::from_millis(self.left_ms(now).into());
        self.stage = Stage::Running { until };
    }

    /// When the server must run a step, even if nobody follows the event. While the last games are
    /// played out, that is always a moment in the past.
    pub fn wake_at(&self) -> Option<Moment> {
        match self.stage {
            Stage::Running { until } => Some(until),
            Stage::Closed { .. } if !self.open_games.is_empty() => Some(Moment(0)),
            Stage::Waiting | Stage::Paused { .. } | Stage::Closed { .. } => None,
        }
    }

    /// Closes the event if its time is up.
    pub fn advance_time(&mut self, now: Moment) {
        if matches!(self.stage, Stage::Running { until } if now >= until) {
            self.stage = Stage::Closed { called_off: false };
        }
    }

    fn entrant(&self, number: u32) -> &Entrant {
        &self.entrants[number as usize]
    }

    fn entrant_mut(&mut self, number: u32) -> &mut Entrant {
        &mut self.entrants[number as usize]
    }

    /// Those who have not been removed, with their numbers.
    fn current_entrants(&self) -> impl Iterator<Item = (u32, &Entrant)> {
        (0..)
            .zip(&self.entrants)
            .filter(|(_, entrant)| !entrant.removed)
    }
}
