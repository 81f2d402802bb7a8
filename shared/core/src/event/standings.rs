//! An event as its followers see it.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use dots_protocol::{EntrantResult, EntrantView, EventCode, EventView, Role};
use dots_rules::{Level, Seats};

use super::{CountedGame, Entrant, Event, Side};
use crate::player::PlayerId;
use crate::time::Moment;

/// How many rows of the standings everyone at an event is sent.
const LEADERS: usize = 10;

/// An event's ranking at one moment, from which each follower's part is read.
pub struct Standings {
    /// One row for each entrant, best first. Among equals, those who have played come first.
    pub rows: Vec<EntrantView>,
    /// The index of each entrant's row. None for someone who has been removed.
    row_of: HashMap<PlayerId, Option<usize>>,
    organiser: Option<PlayerId>,
    results: Vec<CountedGame>,
    computer: Level,
}

impl Standings {
    /// What this player is at the event. A watcher, who is given as none, has no role.
    pub fn role(&self, player: Option<PlayerId>) -> Role {
        let Some(player) = player else {
            return Role::default();
        };
        let (entrant, removed) = match self.row_of.get(&player) {
            Some(&Some(index)) => (Some(self.rows[index].clone()), false),
            Some(None) => (None, true),
            None => (None, false),
        };
        Role {
            organiser: self.organiser == Some(player),
            entrant,
            removed,
        }
    }

    /// An entrant's games, the latest first.
    pub fn results_of(&self, entrant: u32) -> impl Iterator<Item = EntrantResult> {
        self.results.iter().rev().filter_map(move |game| {
            let (seat, _) = game.entrants().find(|&(_, number)| number == entrant)?;
            Some(EntrantResult {
                room: game.room,
                opponent: self.name_of(game.sides[Seats::TWO.after(seat).index()]),
                computer: game.sides[Seats::TWO.after(seat).index()]
                    .is_none()
                    .then_some(self.computer),
                points: game.points(seat),
                reason: game.reason,
                void: game.void,
            })
        })
    }

    /// None for someone who has been removed.
    fn name_of(&self, side: Side) -> Option<String> {
        let Some(number) = side else {
            return Some(self.computer.name().into());
        };
        let row = self.rows.iter().find(|row| row.number == number)?;
        Some(row.name.clone())
    }

    /// The rows of those who have this text in their name, in upper or lower case.
    pub fn search(&self, part: &str) -> impl Iterator<Item = &EntrantView> {
        let part = part.trim().to_lowercase();
        self.rows
            .iter()
            .filter(move |row| row.name.to_lowercase().contains(&part))
    }
}

impl Entrant {
    /// What the standings are ordered by.
    fn score(&self) -> (u32, u32) {
        (self.points(), self.boxes)
    }

    fn has_played(&self) -> bool {
        self.wins + self.ties + self.losses > 0
    }
}

impl Event {
    /// Ranks the entrants by points, and then by boxes.
    pub fn standings(&self, online: &HashSet<PlayerId>) -> Standings {
        let mut ranked: Vec<_> = self.current_entrants().collect();
        ranked.sort_by_key(|(_, entrant)| Reverse((entrant.score(), entrant.has_played())));

        let rooms = self.rooms_by_entrant();
        let everyone = self.entrants.iter().filter_map(|entrant| entrant.player);
        let mut row_of: HashMap<_, _> = everyone.map(|player| (player, None)).collect();
        let mut rows = Vec::with_capacity(ranked.len());
        for equals in ranked.chunk_by(|(_, one), (_, other)| one.score() == other.score()) {
            let place = rows.len() as u32 + 1;
            for &(number, entrant) in equals {
                if let Some(player) = entrant.player {
                    row_of.insert(player, Some(rows.len()));
                }
                rows.push(EntrantView {
                    number,
                    name: entrant.name.clone(),
                    place,
                    points: entrant.points(),
                    wins: entrant.wins,
                    ties: entrant.ties,
                    losses: entrant.losses,
                    boxes: entrant.boxes,
                    room: rooms.get(&number).copied(),
                    resting: entrant.resting,
                    online: entrant.is_among(online),
                });
            }
        }
        Standings {
            rows,
            row_of,
            organiser: self.organiser,
            results: self.results.clone(),
            computer: self.computer,
        }
    }

    /// What everyone at the event is told.
    pub fn view(&self, code: EventCode, standings: &Standings, now: Moment) -> EventView {
        EventView {
            code,
            title: self.title.clone(),
            cols: self.grid.cols(),
            rows: self.grid.rows(),
            clock: self.clock,
            computer: self.computer,
            length_ms: self.length_ms,
            left_ms: self.left_ms(now),
            phase: self.phase(),
            entrants: standings.rows.len(),
            playing: self.open_games.len(),
            played: self.played,
            leaders: standings.rows.iter().take(LEADERS).cloned().collect(),
        }
    }
}
