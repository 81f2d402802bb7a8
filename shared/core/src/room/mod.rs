//! A room as a pure state machine: a command and the time go in, and what changed comes out.
//!
//! Start at [`Room::decide`]. It asks `permissions` whether a command is allowed, and then one of
//! the other files here carries it out. Whatever differs from one kind of room to another is in
//! `policy`.

mod absence;
mod clocks;
mod command;
mod decide;
mod denial;
mod offers;
mod permissions;
mod play;
mod policy;
mod result;
mod seating;
mod stand_in;
mod stored;
#[cfg(test)]
mod tests;
mod timers;
mod view;

use dots_protocol::{Ended, EventCode, Phase, Refusal, Setup, TimeControl};
use dots_rules::{Game, Grid, Level, Seat, Seats};
use smallvec::SmallVec;

use self::absence::Absence;
use self::clocks::Clocks;
pub use self::clocks::check_time_control;
pub use self::command::{Action, Changes, Command, Decision, Situation};
use self::denial::Denial;
pub use self::denial::not_seated;
use self::offers::Offer;
pub use self::offers::OfferKind;
use self::policy::Kind;
use self::result::RoundResult;
use self::seating::Departure;
pub(crate) use self::stand_in::Until;
use self::stand_in::{STAND_IN_LEVEL, StandIn};
use self::stored::Unknown;
pub use self::timers::{LIVE_WAKE_WITHIN, PauseCount, Timeouts};
pub use self::view::{Messages, number_namesakes};
use crate::player::{Player, PlayerId};
use crate::time::Moment;

/// Two to four seats, and the rounds that are played from them one after another.
#[derive(Clone, Debug, PartialEq)]
pub struct Room {
    kind: Kind,
    /// Who made the room. A room that the server made has no host.
    host: Option<PlayerId>,
    /// Whether the lobby shows the room.
    listed: bool,
    /// By seat; none while that seat is free.
    seats: SmallVec<[Option<Occupant>; 2]>,
    stand_ins: Vec<StandIn>,
    /// Who has left a group during this round.
    departures: Vec<Departure>,
    /// Counted from 1.
    round: u32,
    game: Game,
    /// None until the round has ended.
    result: Option<RoundResult>,
    /// Rounds won, by seat.
    series: Vec<u32>,
    /// The open offers, oldest first.
    offers: Vec<Offer>,
    /// None in an untimed room.
    clocks: Option<Clocks>,
    /// When the present turn began. Outside a round, when the room was last used.
    turn_began: Moment,
    /// The latest that this room has heard of its event's pauses.
    pauses: PauseCount,
    absence: Option<Absence>,
    /// Since when every person has been offline, in a room that waits out an outage.
    outage_since: Option<Moment>,
    unknown: Unknown,
}

/// Who holds a seat.
#[derive(Clone, Debug, PartialEq)]
enum Occupant {
    Person(Player),
    Computer(Level),
    /// Someone who has since erased their data.
    Erased,
    /// In a group, a seat that its person has given up. A computer plays it until someone joins.
    Vacated,
}

impl Occupant {
    fn person(&self) -> Option<&Player> {
        match self {
            Self::Person(player) => Some(player),
            _ => None,
        }
    }

    fn person_mut(&mut self) -> Option<&mut Player> {
        match self {
            Self::Person(player) => Some(player),
            _ => None,
        }
    }
}

/// One side of an event's game.
pub enum Contestant {
    /// Someone who has entered the event.
    Entrant(Player),
    /// The event's computer, which plays whoever is left over.
    Computer(Level),
}

impl Room {
    /// A room that a player has asked for, to invite others to. Refuses a setup that is out of
    /// bounds.
    pub fn create(setup: &Setup, host: &Player, now: Moment) -> Result<Self, Refusal> {
        let grid = Grid::new(setup.cols, setup.rows).map_err(dots_text::bad_board)?;
        let seats = Seats::of(setup.seats.unwrap_or(2)).ok_or(Denial::BadSeatCount)?;
        let computers = count_computers(setup, seats)?;
        let clock = setup.clock.map(check_time_control).transpose()?;

        let mut room = Self::new(Kind::hosted(seats), grid, seats, clock, now);
        room.host = Some(host.id);
        room.listed = setup.listed.unwrap_or(false);
        if setup.sit.unwrap_or(true) {
            room.seats[0] = Some(Occupant::Person(host.clone().unrated()));
        }
        let first_computer = seats.count() - computers;
        room.seats[first_computer..].fill(setup.computer.map(Occupant::Computer));
        Ok(room)
    }

    /// A room for two strangers whom quick match has paired. The first player opens.
    pub fn matched(grid: Grid, clock: TimeControl, players: [Player; 2], now: Moment) -> Self {
        Self {
            seats: players.map(|player| Some(Occupant::Person(player))).into(),
            listed: true,
            ..Self::new(Kind::QuickMatch, grid, Seats::TWO, Some(clock), now)
        }
    }

    /// A room for one game of an event. The first side opens.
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
            pauses,
            ..Self::new(Kind::Event(event), grid, Seats::TWO, clock, now)
        }
    }

    /// A room in which every seat is free.
    fn new(kind: Kind, grid: Grid, seats: Seats, clock: Option<TimeControl>, now: Moment) -> Self {
        Self {
            kind,
            host: None,
            listed: false,
            seats: smallvec::smallvec![None; seats.count()],
            stand_ins: Vec::new(),
            departures: Vec::new(),
            round: 1,
            game: Game::new(grid, seats, seats.opener(1)),
            result: None,
            series: vec![0; seats.count()],
            offers: Vec::new(),
            clocks: clock.map(|control| Clocks::new(control, seats)),
            turn_began: now,
            pauses: PauseCount::default(),
            absence: None,
            outage_since: None,
            unknown: Unknown::default(),
        }
    }

    /// The number of the present round, from 1. An aborted round is played again under its number.
    pub fn round(&self) -> u32 {
        self.round
    }

    /// The board of the present round.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// How the present round ended, if it has.
    pub fn result(&self) -> Option<&Ended> {
        self.result.as_ref().map(RoundResult::ended)
    }

    /// Whether the lobby shows the room.
    pub fn is_listed(&self) -> bool {
        self.listed
    }

    /// Whether a result here changes the players' ratings.
    pub fn is_rated(&self) -> bool {
        self.policy().rated
    }

    /// Whether this player made the room.
    pub fn is_host(&self, id: PlayerId) -> bool {
        self.host == Some(id)
    }

    /// Whether the room waits for players, is in a round, or has finished one.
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

    /// The people who hold seats, in turn order. That includes anyone who has a stand-in.
    pub fn people(&self) -> impl Iterator<Item = (Seat, &Player)> {
        let seats = self.game.seats().iter();
        seats.filter_map(|seat| Some((seat, self.person_in(seat)?)))
    }

    /// None also for a seat that this room does not have.
    fn person_in(&self, seat: Seat) -> Option<&Player> {
        self.seats.get(seat.index())?.as_ref()?.person()
    }

    /// Everyone whom the room names, once each: its players, its host, and whoever played in its
    /// result.
    pub fn player_ids(&self) -> impl Iterator<Item = PlayerId> {
        let seated = self.people().map(|(_, player)| player);
        let in_result = self.result.iter().flat_map(RoundResult::people);
        let players = seated.chain(in_result).map(|player| player.id);

        let mut ids: SmallVec<[_; 2 * Seats::MAX + 1]> = players.chain(self.host).collect();
        ids.sort_by_key(|id| id.0);
        ids.dedup();
        ids.into_iter()
    }

    /// The seat that this player holds, if any.
    pub fn seat_of(&self, id: PlayerId) -> Option<Seat> {
        self.people()
            .find(|(_, player)| player.id == id)
            .map(|(seat, _)| seat)
    }

    /// The computer that plays this seat, whether as its own or as a stand-in.
    pub fn computer_in(&self, seat: Seat) -> Option<Level> {
        match self.seats[seat.index()] {
            Some(Occupant::Computer(level)) => Some(level),
            Some(Occupant::Vacated) => Some(STAND_IN_LEVEL),
            _ => self.has_stand_in(seat).then_some(STAND_IN_LEVEL),
        }
    }

    /// The seat to move and its level, if a computer plays it.
    pub fn computer_to_move(&self) -> Option<(Seat, Level)> {
        let seat = self.turn()?;
        Some((seat, self.computer_in(seat)?))
    }
}

/// How many seats the setup gives to computers.
fn count_computers(setup: &Setup, seats: Seats) -> Result<usize, Denial> {
    let Some(level) = setup.computer else {
        return match setup.computers {
            None | Some(0) => Ok(0),
            Some(_) => Err(Denial::BadComputerCount),
        };
    };
    check_level(level, seats)?;
    match usize::try_from(setup.computers.unwrap_or(1)) {
        Ok(count) if count < seats.count() => Ok(count),
        _ => Err(Denial::BadComputerCount),
    }
}

/// Some levels can play only one on one.
fn check_level(level: Level, seats: Seats) -> Result<(), Denial> {
    if seats.is_group() && !Level::FOR_GROUPS.contains(&level) {
        return Err(Denial::LevelNotForGroups(level));
    }
    Ok(())
}
