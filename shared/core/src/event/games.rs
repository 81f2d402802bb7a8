//! An event's games. Each is played in an ordinary room, whose result the event reads afterwards.

use std::collections::{HashMap, HashSet};

use dots_protocol::{EndReason, Ended, EventCode, RoomCode};
use dots_rules::Seats;

use super::{Event, OpenGame, Side, Stage};
use crate::player::{Player, PlayerId};
use crate::push_bounded;
use crate::room::{self, Contestant, Room};
use crate::time::Moment;

/// More games than anyone plays in a lesson.
const MAX_RECENT_OPPONENTS: usize = 32;

impl Event {
    /// The rooms of the games that have not been counted yet.
    pub fn open_rooms(&self) -> impl Iterator<Item = RoomCode> {
        self.open_games.iter().map(|game| game.room)
    }

    /// Where each entrant is playing, by their number.
    pub(super) fn rooms_by_entrant(&self) -> HashMap<u32, RoomCode> {
        self.open_games
            .iter()
            .flat_map(|game| game.entrants().map(|number| (number, game.room)))
            .collect()
    }

    /// Starts a game that [`Event::pair`] chose. Returns its room, to be saved with the event.
    pub fn start_game(
        &mut self,
        code: EventCode,
        room: RoomCode,
        sides: [Side; 2],
        now: Moment,
    ) -> Room {
        self.open_games.push(OpenGame { room, sides });
        let sides = sides.map(|side| match self.player(side) {
            Some(player) => Contestant::Entrant(player),
            None => Contestant::Computer(self.computer),
        });
        Room::in_event(code, self.pauses, self.grid, self.clock, sides, now)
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

    /// Counts the games that have ended.
    ///
    /// `rooms` has a key for each of [`Event::open_rooms`] that still exists. Its value is the room
    /// if the game has ended, and none if it goes on. A game whose room is gone counts for nothing.
    pub fn count_ended_games(&mut self, rooms: &HashMap<RoomCode, Option<Room>>) {
        for game in std::mem::take(&mut self.open_games) {
            match rooms.get(&game.room) {
                Some(Some(ended)) => self.count_game(game, ended),
                Some(None) => self.open_games.push(game),
                None => {}
            }
        }
    }

    fn count_game(&mut self, game: OpenGame, room: &Room) {
        let Some(result) = room.result() else { return };
        if result.reason == EndReason::Aborted {
            // They are not paired again until they say that they are back.
            if let Some(number) = self.no_show(game, room, result) {
                self.entrant_mut(number).resting = true;
            }
            return;
        }
        self.add_result(game, result);
        for seat in Seats::TWO.iter() {
            let Some(number) = game.sides[seat.index()] else {
                continue;
            };
            let opponent = game.sides[Seats::TWO.after(seat).index()];
            let entrant = self.entrant_mut(number);
            entrant.opening_balance += if seat == room.game().first() { 1 } else { -1 };
            push_bounded(
                &mut entrant.recent_opponents,
                opponent,
                MAX_RECENT_OPPONENTS,
            );
        }
    }

    /// The entrant who aborted this game by missing or declining their own first line.
    fn no_show(&self, game: OpenGame, room: &Room, result: &Ended) -> Option<u32> {
        let seat = result.by?;
        if room.game().turn() != Some(seat) || self.is_called_off(&game) {
            return None;
        }
        game.sides[seat.index()]
    }

    fn is_called_off(&self, game: &OpenGame) -> bool {
        let is_anyone_removed = game.entrants().any(|number| self.entrant(number).removed);
        is_anyone_removed || self.stage == Stage::Closed { called_off: true }
    }

    /// The rooms that must be sent [`room::Command::CallOff`]. Each stays in this list until it has
    /// ended, and a game that finishes first still counts.
    pub fn rooms_to_call_off(&self) -> impl Iterator<Item = RoomCode> {
        self.open_games
            .iter()
            .filter(|game| self.is_called_off(game))
            .map(|game| game.room)
    }

    /// The rooms that must be sent [`room::Command::EventClosed`]: the event's time is up, and none
    /// of their entrants is online.
    pub fn deserted_rooms(&self, online: &HashSet<PlayerId>) -> impl Iterator<Item = RoomCode> {
        let is_finishing = self.stage == Stage::Closed { called_off: false };
        let is_online = |number| self.entrant(number).is_among(online);
        self.open_games
            .iter()
            .filter(move |game| is_finishing && !game.entrants().any(is_online))
            .map(|game| game.room)
    }

    /// The commands that tell rooms of names that have changed since an earlier state of the event.
    pub fn renames_since(&self, earlier: &Self) -> Vec<(RoomCode, room::Command)> {
        let mut renames = Vec::new();
        for (number, code) in self.rooms_by_entrant() {
            let entrant = self.entrant(number);
            if let Some(before) = earlier.entrants.get(number as usize)
                && before.name != entrant.name
                && !entrant.removed
                && let Some(player) = entrant.player
            {
                renames.push((code, room::Command::Rename(player, entrant.name.clone())));
            }
        }
        renames
    }
}
