//! An event as others see it.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use dots_protocol::{EntrantResult, EntrantView, EventCode, EventView, Role};
use dots_rules::{Level, Seats};

use super::{CountedGame, Entrant, Event};
use crate::player::PlayerId;
use crate::time::Moment;

const LEADERS: usize = 10;

pub struct Standings {
    /// The best first, and of equals first those who have played.
    pub lines: Vec<EntrantView>,
    /// Where each player's line is. Someone who was removed has none.
    index: HashMap<PlayerId, Option<usize>>,
    organiser: Option<PlayerId>,
    results: Vec<CountedGame>,
    computer: Level,
}

impl Standings {
    pub fn role(&self, player: Option<PlayerId>) -> Role {
        let line = player.and_then(|player| self.index.get(&player)).copied();
        Role {
            organiser: player.is_some() && player == self.organiser,
            entrant: line.flatten().map(|line| self.lines[line].clone()),
            removed: line == Some(None),
        }
    }

    /// An entrant's games, the latest first.
    pub fn results_of(&self, entrant: u32) -> impl Iterator<Item = EntrantResult> {
        self.results.iter().rev().filter_map(move |game| {
            let (seat, _) = game.entrants().find(|&(_, number)| number == entrant)?;
            let opponent = match game.sides[Seats::TWO.after(seat).index()] {
                Some(number) => self
                    .lines
                    .iter()
                    .find(|line| line.number == number)
                    .map(|line| line.name.clone()),
                None => Some(self.computer.name().into()),
            };
            Some(EntrantResult {
                room: game.room,
                opponent,
                points: game.points(seat),
                reason: game.reason,
                void: game.void,
            })
        })
    }

    /// Those with this in their name, in any case.
    pub fn named(&self, part: &str) -> impl Iterator<Item = &EntrantView> {
        let part = part.trim().to_lowercase();
        self.lines
            .iter()
            .filter(move |line| line.name.to_lowercase().contains(&part))
    }
}

impl Event {
    pub fn standings(&self, online: &HashSet<PlayerId>) -> Standings {
        let (mut ranked, rooms) = (Vec::from_iter(self.field()), self.whereabouts());
        let score = |entrant: &Entrant| (entrant.points(), entrant.boxes);
        ranked.sort_by_key(|(_, entrant)| {
            (
                Reverse(score(entrant)),
                entrant.wins + entrant.ties + entrant.losses == 0,
            )
        });

        let mut index: HashMap<_, _> = self
            .entrants
            .iter()
            .filter_map(|entrant| Some((entrant.player?, None)))
            .collect();
        let mut lines = Vec::with_capacity(ranked.len());
        for equals in ranked.chunk_by(|(_, one), (_, other)| score(one) == score(other)) {
            let place = lines.len() as u32 + 1;
            for &(
                number,
                entrant @ &Entrant {
                    player,
                    wins,
                    ties,
                    losses,
                    boxes,
                    resting,
                    ..
                },
            ) in equals
            {
                index.extend(player.map(|player| (player, Some(lines.len()))));
                lines.push(EntrantView {
                    number,
                    name: entrant.name.clone(),
                    place,
                    points: entrant.points(),
                    wins,
                    ties,
                    losses,
                    boxes,
                    room: rooms.get(&number).copied(),
                    resting,
                    online: player.is_some_and(|player| online.contains(&player)),
                });
            }
        }
        Standings {
            lines,
            index,
            organiser: self.organiser,
            results: self.results.clone(),
            computer: self.computer,
        }
    }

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
            entrants: standings.lines.len(),
            playing: self.tables.len(),
            played: self.played,
            leaders: standings.lines.iter().take(LEADERS).cloned().collect(),
        }
    }
}
