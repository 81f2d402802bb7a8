//! A room as a pure state machine: a command and the time go in, and news of what changed comes
//! out. It knows no socket, clock or database.

mod absence;
mod clocks;
mod decide;
mod play;
mod result;
mod seating;
mod stand_in;
mod stored;
#[cfg(test)]
mod tests;
mod timers;
mod view;

use absence::Absence;
use clocks::Clocks;
pub use clocks::check_time_control;
pub use decide::{Action, Changes, Command, Decision, Situation, not_seated};
use dots_protocol::{Ended, EventCode, Phase, Reason, Refusal, Setup, TimeControl};
use dots_rules::{Game, Grid, Level, Seat, Seats};
use result::Participant;
use seating::Departure;
use smallvec::SmallVec;
pub use stand_in::Until;
use stand_in::{STAND_IN, StandIn};
use stored::LaterFields;
pub use timers::{LIVE_WAKE_WITHIN, PauseCount, Timeouts};
pub use view::{Messages, number_namesakes};

use crate::player::{Player, PlayerId};
use crate::time::Moment;

#[derive(Clone, Debug, PartialEq)]
pub struct Room {
    round: u32,
    game: Game,
    seats: SmallVec<[Option<Occupant>; 2]>,
    /// Who made it. A matched room has no host.
    host: Option<PlayerId>,
    listed: bool,
    /// Whether strangers were paired here, and are both still seated.
    rated: bool,
    event: Option<EventCode>,
    pauses: PauseCount,
    stand_ins: Vec<StandIn>,
    /// Who has left a group during this round.
    departures: Vec<Departure>,
    result: Option<Ended>,
    /// By seat, who finished the round of `result`. Kept for groups, whose seats can change hands
    /// afterwards.
    played_by: Vec<Participant>,
    /// Rounds won, by seat.
    series: Vec<u32>,
    /// The seats that have asked for another round.
    rematch: Vec<Seat>,
    clocks: Option<Clocks>,
    absence: Option<Absence>,
    /// Since when every person in a paired game has been offline.
    outage_since: Option<Moment>,
    /// When the turn now being played began; or, outside a round, when the room was last used.
    turn_began: Moment,
    later_fields: LaterFields,
}

#[derive(Clone, Debug, PartialEq)]
enum Occupant {
    Person(Player),
    Computer(Level),
    /// Someone who has since erased their data.
    Erased,
    /// In a group, a seat that its person has given up. A computer plays it until someone joins.
    Vacated,
}

/// One side of an event's game.
pub enum Contestant {
    Entrant(Player),
    Computer(Level),
}

impl Room {
    pub fn create(setup: &Setup, host: &Player, now: Moment) -> Result<Self, Refusal> {
        let grid = Grid::new(setup.cols, setup.rows)?;
        let seats = Seats::of(setup.seats.unwrap_or(2));
        let seats = seats.ok_or_else(|| Reason::BadSetup.because("a room has 2, 3 or 4 seats"))?;
        let computer = setup
            .computer
            .map(|level| check_level(level, seats))
            .transpose()?;
        let computers = usize::try_from(setup.computers.unwrap_or(computer.is_some().into())).ok();
        let computers =
            computers.filter(|&count| count < seats.count() && (count == 0 || computer.is_some()));
        let computers = computers.ok_or_else(|| {
            Reason::BadSetup.because("computers need a level, and must leave a seat for a person")
        })?;
        let clock = setup.clock.map(check_time_control).transpose()?;

        let mut room = Self::new(grid, seats, clock, now);
        room.seats[0] =
            (setup.sit != Some(false)).then(|| Occupant::Person(host.clone().unrated()));
        room.seats[seats.count() - computers..].fill(computer.map(Occupant::Computer));
        Ok(Self {
            host: Some(host.id),
            listed: setup.listed == Some(true),
            ..room
        })
    }

    pub fn matched(grid: Grid, clock: TimeControl, players: [Player; 2], now: Moment) -> Self {
        let seats = players.map(|player| Some(Occupant::Person(player))).into();
        Self {
            seats,
            listed: true,
            rated: true,
            ..Self::new(grid, Seats::TWO, Some(clock), now)
        }
    }

    /// The first side opens.
    pub fn in_event(
        event: EventCode,
        pauses: PauseCount,
        grid: Grid,
        clock: Option<TimeControl>,
        sides: [Contestant; 2],
        now: Moment,
    ) -> Self {
        let seats = sides.map(|side| match side {
            Contestant::Entrant(player) => Some(Occupant::Person(player)),
            Contestant::Computer(level) => Some(Occupant::Computer(level)),
        });
        Self {
            seats: seats.into(),
            event: Some(event),
            pauses,
            ..Self::new(grid, Seats::TWO, clock, now)
        }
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
            pauses: PauseCount::default(),
            stand_ins: Vec::new(),
            clocks: clock.map(|control| Clocks::new(control, seats)),
            absence: None,
            outage_since: None,
            departures: Vec::new(),
            result: None,
            played_by: Vec::new(),
            series: vec![0; seats.count()],
            rematch: Vec::new(),
            turn_began: now,
            later_fields: LaterFields::default(),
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
        self.game
            .seats()
            .iter()
            .zip(&self.seats)
            .filter_map(|(seat, occupant)| match occupant {
                Some(Occupant::Person(player)) => Some((seat, player)),
                _ => None,
            })
    }

    /// Everyone whom this room names, once each: its players, its host, and whoever has left since
    /// its result.
    pub fn player_ids(&self) -> impl Iterator<Item = PlayerId> {
        let seated = self.people().map(|(_, player)| player.id);
        let in_result = self
            .played_by
            .iter()
            .filter_map(Participant::player)
            .map(|player| player.id);
        let mut ids: SmallVec<[_; 4]> = seated.chain(self.host).chain(in_result).collect();
        ids.sort_by_key(|id| id.0);
        ids.dedup();
        ids.into_iter()
    }

    pub fn seat_of(&self, id: PlayerId) -> Option<Seat> {
        self.people()
            .find(|(_, player)| player.id == id)
            .map(|(seat, _)| seat)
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
}

fn check_level(level: Level, seats: Seats) -> Result<Level, Refusal> {
    let suits = !seats.is_group() || Level::FOR_GROUPS.contains(&level);
    suits
        .then_some(level)
        .ok_or_else(|| Reason::BadSetup.because(format!("{} plays only one on one", level.name())))
}
