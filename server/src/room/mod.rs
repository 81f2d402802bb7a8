//! A room as a pure state machine: a command and the time go in, the next room and its news come out.
//! It knows no socket, clock or database.

mod decide;
mod stored;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use decide::{Act, Command, Decision, News, Situation};
use dots_protocol::{Ended, Phase, PlayerView, Reason, Refusal, RoomCode, RoomView, Setup};
use dots_rules::{Game, Grid, Level, Seat, Seats};
use serde::{Deserialize, Serialize};

use crate::clock::Moment;
use crate::player::{Player, PlayerId};

/// If a computer has not moved by then, whoever was thinking for it is taken to have died.
const COMPUTER_PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Room {
    round: u32,
    game: Game,
    seats: Vec<Option<Occupant>>,
    result: Option<Ended>,
    /// The seats that have asked for another round.
    rematch: Vec<Seat>,
    changed_at: Moment,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Occupant {
    Person(Player),
    Computer(Level),
}

impl Room {
    pub fn create(setup: &Setup, host: Player, now: Moment) -> Result<Self, Refusal> {
        let grid = Grid::new(setup.cols, setup.rows)?;
        if setup.seats.is_some_and(|seats| seats != 2) {
            return Err(Reason::BadSetup.because("a room has two seats"));
        }
        Ok(Self {
            round: 1,
            game: Game::new(grid, Seats::TWO, Seats::TWO.opener(1)),
            seats: vec![Some(Occupant::Person(host)), setup.computer.map(Occupant::Computer)],
            result: None,
            rematch: Vec::new(),
            changed_at: now,
        })
    }

    pub fn round(&self) -> u32 {
        self.round
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn rematch_offers(&self) -> &[Seat] {
        &self.rematch
    }

    pub fn phase(&self) -> Phase {
        if self.result.is_some() {
            Phase::Ended
        } else if self.seats.contains(&None) {
            Phase::Waiting
        } else {
            Phase::Playing
        }
    }

    fn people(&self) -> impl Iterator<Item = (Seat, &Player)> {
        self.game.seats().iter().zip(&self.seats).filter_map(|(seat, occupant)| match occupant {
            Some(Occupant::Person(player)) => Some((seat, player)),
            _ => None,
        })
    }

    pub fn seat_of(&self, id: PlayerId) -> Option<Seat> {
        self.people().find(|(_, player)| player.id == id).map(|(seat, _)| seat)
    }

    pub fn computer_in(&self, seat: Seat) -> Option<Level> {
        match self.seats[seat.index()] {
            Some(Occupant::Computer(level)) => Some(level),
            _ => None,
        }
    }

    pub fn computer_to_move(&self) -> Option<(Seat, Level)> {
        let seat = self.game.turn().filter(|_| self.phase() == Phase::Playing)?;
        Some((seat, self.computer_in(seat)?))
    }

    /// When a [`Command::Tick`] will next change something.
    pub fn deadline(&self, lifetime: Duration) -> Moment {
        self.changed_at + lifetime
    }

    /// When the room must be loaded, even if nobody asks for it.
    pub fn wake_at(&self, lifetime: Duration, now: Moment) -> Moment {
        let deadline = self.deadline(lifetime);
        self.computer_to_move().map_or(deadline, |_| deadline.min(now + COMPUTER_PATIENCE))
    }

    pub fn view(&self, code: RoomCode, seat: Option<Seat>) -> RoomView {
        let player = |occupant: &Occupant| match occupant {
            Occupant::Person(player) => PlayerView { name: player.name.clone(), computer: None },
            Occupant::Computer(level) => PlayerView { name: level.name().into(), computer: Some(*level) },
        };
        RoomView {
            code,
            cols: self.game.grid().cols(),
            rows: self.game.grid().rows(),
            seat,
            round: self.round,
            first: self.game.first(),
            moves: self.game.moves(),
            phase: self.phase(),
            players: self.seats.iter().map(|occupant| occupant.as_ref().map(player)).collect(),
            result: self.result.clone(),
        }
    }
}
