//! An event's games. Each is an ordinary room, whose result the event reads and counts in one save,
//! and so once.

use std::collections::{HashMap, HashSet};

use dots_protocol::{EndReason, EventCode, RoomCode};
use dots_rules::Seats;

use super::{Event, Side, Stage, Table};
use crate::player::{Player, PlayerId};
use crate::room::{Command, Contestant, Room};
use crate::time::Moment;

/// More games than anyone plays in a lesson.
const OPPONENTS_REMEMBERED: usize = 32;

impl Event {
    pub fn rooms(&self) -> impl Iterator<Item = RoomCode> {
        self.tables.iter().map(|table| table.room)
    }

    /// By entrant.
    pub(super) fn whereabouts(&self) -> HashMap<u32, RoomCode> {
        self.tables
            .iter()
            .flat_map(|table| {
                table
                    .sides
                    .into_iter()
                    .flatten()
                    .map(|number| (number, table.room))
            })
            .collect()
    }

    /// Returns the room, to be stored with the event.
    pub fn seat(&mut self, code: EventCode, room: RoomCode, sides: [Side; 2], now: Moment) -> Room {
        self.tables.push(Table { room, sides });
        let contender = |side| {
            self.player(side)
                .map_or(Contestant::Computer(self.computer), Contestant::Entrant)
        };
        Room::in_event(
            code,
            self.pauses,
            self.grid,
            self.clock,
            sides.map(contender),
            now,
        )
    }

    fn player(&self, side: Side) -> Option<Player> {
        let entrant = self.entrant(side?);
        Some(Player {
            id: entrant.player?,
            name: entrant.name.clone(),
            bot: entrant.bot,
            rating: None,
        })
    }

    /// `rooms` has every room of [`Event::rooms`] that still exists, and the state of those that
    /// have ended.
    pub fn count(&mut self, rooms: &HashMap<RoomCode, Option<Room>>) {
        for table in std::mem::take(&mut self.tables) {
            match rooms.get(&table.room) {
                Some(Some(ended)) => self.count_game(table, ended),
                Some(None) => self.tables.push(table),
                None => {}
            }
        }
    }

    fn count_game(&mut self, table: Table, room: &Room) {
        let Some(result) = room.result() else { return };
        if result.reason == EndReason::Aborted {
            // Whoever missed or declined their first line is not paired again until they say that
            // they are back.
            let no_show = result
                .by
                .filter(|&seat| Some(seat) == room.game().turn() && !self.is_called_off(&table));
            if let Some(number) = no_show.and_then(|seat| table.sides[seat.index()]) {
                self.entrants[number as usize].resting = true;
            }
            return;
        }
        self.add_result(table, result);
        for seat in Seats::TWO.iter() {
            let Some(number) = table.sides[seat.index()] else {
                continue;
            };
            let (entrant, opponent) = (&mut self.entrants[number as usize], Seats::TWO.after(seat));
            entrant.openings += if seat == room.game().first() { 1 } else { -1 };
            entrant.met.push(table.sides[opponent.index()]);
            entrant
                .met
                .drain(..entrant.met.len().saturating_sub(OPPONENTS_REMEMBERED));
        }
    }

    fn is_called_off(&self, table: &Table) -> bool {
        self.stage == Stage::Closed { called_off: true }
            || table
                .sides
                .into_iter()
                .flatten()
                .any(|number| self.entrant(number).removed)
    }

    /// The rooms that must be told to stop. They stay listed until they have, and one that finishes
    /// first counts.
    pub fn called_off(&self) -> impl Iterator<Item = RoomCode> {
        self.tables
            .iter()
            .filter(|table| self.is_called_off(table))
            .map(|table| table.room)
    }

    /// Once the time is up, the games that would hold up the end: those with no entrant online.
    pub fn deserted(&self, online: &HashSet<PlayerId>) -> impl Iterator<Item = RoomCode> {
        let is_online = |number| {
            self.entrant(number)
                .player
                .is_some_and(|player| online.contains(&player))
        };
        let is_closed = self.stage == Stage::Closed { called_off: false };
        let is_deserted =
            move |table: &&Table| is_closed && !table.sides.into_iter().flatten().any(is_online);
        self.tables
            .iter()
            .filter(is_deserted)
            .map(|table| table.room)
    }

    /// What rooms must be told of the names that have changed since an earlier state of this event.
    pub fn renames_since(&self, earlier: &Self) -> Vec<(RoomCode, Command)> {
        let relabel = |(number, room): (u32, RoomCode)| {
            let (was, is) = (earlier.entrants.get(number as usize)?, self.entrant(number));
            let player = is.player.filter(|_| was.name != is.name && !is.removed)?;
            Some((room, Command::Rename(player, is.name.clone())))
        };
        self.whereabouts().into_iter().filter_map(relabel).collect()
    }
}
