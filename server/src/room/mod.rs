//! A room as a pure state machine: a command and the time go in, and news of what changed comes out.
//! It knows no socket, clock or database.

mod absence;
mod decide;
mod play;
mod seating;
mod stand_in;
mod stored;
#[cfg(test)]
mod tests;
mod timers;
mod view;

use std::time::Duration;

use absence::Absence;
pub use decide::{Act, Command, Decision, News, Situation, not_seated};
use dots_protocol::{Ended, EventCode, Phase, Reason, Refusal, Setup, TimeControl};
use dots_rules::{Game, Grid, Level, Seat, Seats};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use stand_in::{STAND_IN, StandIn};
use timers::Clocks;
pub use timers::{Patience, Pauses, check_time_control};
pub use view::{Messages, distinguished};

use crate::clock::Moment;
use crate::player::{Player, PlayerId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Room {
    round: u32,
    #[serde(serialize_with = "stored::without_moves")]
    game: Game,
    seats: SmallVec<[Option<Occupant>; 2]>,
    /// Who made it. A matched room has no host.
    host: Option<PlayerId>,
    listed: bool,
    /// Whether strangers were paired here, and are both still seated.
    rated: bool,
    event: Option<EventCode>,
    pauses: Pauses,
    stand_ins: Vec<StandIn>,
    result: Option<Ended>,
    /// Rounds won, by seat.
    series: Vec<u32>,
    /// The seats that have asked for another round.
    rematch: Vec<Seat>,
    // These are stored with the moves, as the room's progress.
    #[serde(skip)]
    clocks: Option<Clocks>,
    #[serde(skip)]
    absence: Option<Absence>,
    /// When the turn now being played began; or, outside a round, when the room was last used.
    #[serde(skip)]
    turn_began: Moment,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Occupant {
    Person(Player),
    Computer(Level),
    /// Someone who has since erased their data.
    Erased,
    /// In a group, a seat that its person has given up. A computer plays it until someone joins.
    Vacated,
}

/// One side of an event's game.
pub enum Contender {
    Entrant(Player),
    Computer(Level),
}

impl Room {
    pub fn create(setup: &Setup, host: &Player, now: Moment) -> Result<Self, Refusal> {
        let grid = Grid::new(setup.cols, setup.rows)?;
        let seats = Seats::of(setup.seats.unwrap_or(2));
        let seats = seats.ok_or_else(|| Reason::BadSetup.because("a room has 2, 3 or 4 seats"))?;
        let computer = setup.computer.map(|level| check_level(level, seats)).transpose()?;
        let computers = usize::try_from(setup.computers.unwrap_or(computer.is_some().into())).ok();
        let computers = computers.filter(|&count| count < seats.count() && (count == 0 || computer.is_some()));
        let computers = computers
            .ok_or_else(|| Reason::BadSetup.because("computers need a level, and must leave a seat for a person"))?;
        let clock = setup.clock.map(check_time_control).transpose()?;

        let mut room = Self::new(grid, seats, clock, now);
        room.seats[0] = (setup.sit != Some(false)).then(|| Occupant::Person(host.clone().unrated()));
        room.seats[seats.count() - computers..].fill(computer.map(Occupant::Computer));
        Ok(Self { host: Some(host.id), listed: setup.listed == Some(true), ..room })
    }

    pub fn matched(grid: Grid, clock: TimeControl, players: [Player; 2], now: Moment) -> Self {
        let seats = players.map(|player| Some(Occupant::Person(player))).into();
        Self { seats, listed: true, rated: true, ..Self::new(grid, Seats::TWO, Some(clock), now) }
    }

    /// The first side opens.
    pub fn in_event(
        event: EventCode,
        pauses: Pauses,
        grid: Grid,
        clock: Option<TimeControl>,
        sides: [Contender; 2],
        now: Moment,
    ) -> Self {
        let seats = sides.map(|side| match side {
            Contender::Entrant(player) => Some(Occupant::Person(player)),
            Contender::Computer(level) => Some(Occupant::Computer(level)),
        });
        Self { seats: seats.into(), event: Some(event), pauses, ..Self::new(grid, Seats::TWO, clock, now) }
    }

    fn new(grid: Grid, seats: Seats, clock: Option<TimeControl>, now: Moment) -> Self {
        Self {
            round: 1,
            game: Game::new(grid, seats, seats.opener(1)),
            seats: seats.iter().map(|_| None).collect(),
            host: None,
            listed: false,
            rated: false,
            event: None,
            pauses: Pauses::default(),
            stand_ins: Vec::new(),
            clocks: clock.map(|control| Clocks::new(control, seats)),
            absence: None,
            result: None,
            series: vec![0; seats.count()],
            rematch: Vec::new(),
            turn_began: now,
        }
    }

    pub fn round(&self) -> u32 {
        self.round
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn result(&self) -> Option<&Ended> {
        self.result.as_ref()
    }

    pub fn is_listed(&self) -> bool {
        self.listed
    }

    pub fn is_rated(&self) -> bool {
        self.rated
    }

    /// Whether the server chose who plays here, so that neither has agreed to wait for the other.
    fn is_paired(&self) -> bool {
        self.rated || self.event.is_some()
    }

    fn is_group(&self) -> bool {
        self.game.seats().is_group()
    }

    pub fn is_host(&self, id: PlayerId) -> bool {
        self.host == Some(id)
    }

    pub fn phase(&self) -> Phase {
        if self.seats.iter().any(Option::is_none) {
            Phase::Waiting
        } else if self.result.is_some() {
            Phase::Ended
        } else {
            Phase::Playing
        }
    }

    /// Who is to move, while a round is being played.
    fn turn(&self) -> Option<Seat> {
        self.game.turn().filter(|_| self.phase() == Phase::Playing)
    }

    pub fn people(&self) -> impl Iterator<Item = (Seat, &Player)> {
        self.game.seats().iter().zip(&self.seats).filter_map(|(seat, occupant)| match occupant {
            Some(Occupant::Person(player)) => Some((seat, player)),
            _ => None,
        })
    }

    /// Everyone whose list of games this room belongs in.
    pub fn stakeholders(&self) -> impl Iterator<Item = PlayerId> {
        let watching_host = self.host.filter(|&host| self.seat_of(host).is_none());
        self.people().map(|(_, player)| player.id).chain(watching_host)
    }

    pub fn seat_of(&self, id: PlayerId) -> Option<Seat> {
        self.people().find(|(_, player)| player.id == id).map(|(seat, _)| seat)
    }

    pub fn computer_in(&self, seat: Seat) -> Option<Level> {
        match self.seats[seat.index()] {
            Some(Occupant::Computer(level)) => Some(level),
            Some(Occupant::Vacated) => Some(STAND_IN),
            _ => self.has_stand_in(seat).then_some(STAND_IN),
        }
    }

    pub fn computer_to_move(&self) -> Option<(Seat, Level)> {
        let seat = self.turn()?;
        Some((seat, self.computer_in(seat)?))
    }

    /// When the room must be loaded, even if nobody asks for it.
    pub fn wake_at(&self, patience: &Patience, now: Moment) -> Moment {
        // If a computer has not moved by then, whoever was thinking for it is taken to have died.
        const COMPUTER_PATIENCE: Duration = Duration::from_secs(5);
        let deadline = self.deadline(patience);
        self.computer_to_move().map_or(deadline, |_| deadline.min(now + COMPUTER_PATIENCE))
    }
}

fn check_level(level: Level, seats: Seats) -> Result<Level, Refusal> {
    let suits = !seats.is_group() || Level::FOR_GROUPS.contains(&level);
    suits.then_some(level).ok_or_else(|| Reason::BadSetup.because(format!("{} plays only one on one", level.name())))
}
