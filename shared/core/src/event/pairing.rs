//! Who plays whom next.
//!
//! The free entrants form a queue. Each in turn picks the cheapest opponent left, where the cost is
//! the gap in points, plus a penalty for a repeat. That leaves over at most one entrant, who in
//! time gets the computer, or two who have just played each other.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::Duration;

use rand::Rng;
use rand::seq::SliceRandom;

use super::{Entrant, Event, Side, Stage};
use crate::player::PlayerId;
use crate::time::Moment;

/// How many of the nearest entrants by points, above and below, are considered as an opponent.
const NEIGHBOURS: usize = 16;
/// In points of difference, the cost of each earlier game between the same two.
const REPEAT_COST: u32 = 8;
/// In points of difference, the cost of a pair who both ought to open, or both ought not to.
const SAME_SEAT_COST: u32 = 1;

/// When each free entrant began to wait. Forgetting it only makes a few wait a little longer, so it
/// is not saved.
#[derive(Default)]
pub struct WaitTimes {
    since: HashMap<u32, Moment>,
}

/// An entrant who waits for a game.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    number: u32,
    entrant: &'a Entrant,
    waited: Duration,
}

type Pair<'a> = [Candidate<'a>; 2];

impl Event {
    /// The players who could be paired now.
    pub fn free_players(&self, online: &HashSet<PlayerId>) -> Vec<PlayerId> {
        self.free_entrants(online)
            .filter_map(|(_, entrant)| entrant.player)
            .collect()
    }

    fn free_entrants(&self, online: &HashSet<PlayerId>) -> impl Iterator<Item = (u32, &Entrant)> {
        let is_running = matches!(self.stage, Stage::Running { .. });
        let playing = self.rooms_by_entrant();
        self.current_entrants().filter(move |(number, entrant)| {
            let is_ready = entrant.is_among(online) && !entrant.resting;
            is_running && is_ready && !playing.contains_key(number)
        })
    }

    /// Chooses the games to start now, each with its opener first. The same `wait_times` must be
    /// passed each time.
    pub fn pair(
        &self,
        online: &HashSet<PlayerId>,
        wait_times: &mut WaitTimes,
        now: Moment,
        rng: &mut impl Rng,
    ) -> Vec<[Side; 2]> {
        let mut queue: Vec<_> = self
            .free_entrants(online)
            .map(|(number, entrant)| {
                let since = wait_times.since.get(&number).copied().unwrap_or(now);
                let waited = now.since(since);
                Candidate {
                    number,
                    entrant,
                    waited,
                }
            })
            .collect();
        // Those at the front are never left over: first whoever has just had the computer, then
        // whoever has waited longest. Chance orders the rest.
        queue.shuffle(rng);
        queue
            .sort_by_key(|candidate| Reverse((candidate.just_played_computer(), candidate.waited)));

        let (mut pairs, left_over) = pair_in_turn(&queue);
        let worth_waiting = wait_for_new_opponent(self.open_games.len());
        let mut against_computer = None;
        match left_over[..] {
            [one, other] if !pairs.is_empty() => swap_opponents(&mut pairs, [one, other]),
            [one, other] if one.waited.min(other.waited) >= worth_waiting => {
                pairs.push([one, other]);
            }
            [one] if one.waited >= one.wait_before_computer(worth_waiting) => {
                against_computer = Some(one);
            }
            _ => {}
        }

        let mut games: Vec<_> = pairs.into_iter().map(seat_pair).collect();
        games.extend(against_computer.map(seat_with_computer));
        wait_times.keep_unpaired(&queue, &games, now);
        games
    }
}

impl WaitTimes {
    /// Keeps the time of those in the queue who got no game, and forgets everyone else's.
    fn keep_unpaired(&mut self, queue: &[Candidate], games: &[[Side; 2]], now: Moment) {
        let since = |number| self.since.get(&number).copied().unwrap_or(now);
        self.since = queue
            .iter()
            .map(|candidate| (candidate.number, since(candidate.number)))
            .collect();
        for number in games.as_flattened().iter().flatten() {
            self.since.remove(number);
        }
    }
}

/// How long it is worth waiting for a game to end, and so free a new opponent. The more games are
/// open, the sooner one should end. With none open there is nothing to wait for.
fn wait_for_new_opponent(open_games: usize) -> Duration {
    if open_games == 0 {
        return Duration::ZERO;
    }
    let wait = Duration::from_secs(400) / open_games as u32;
    wait.clamp(Duration::from_secs(1), Duration::from_secs(20))
}

/// Lets each in the queue pick the cheapest opponent left. Returns the pairs, and those left over.
fn pair_in_turn<'a>(queue: &[Candidate<'a>]) -> (Vec<Pair<'a>>, Vec<Candidate<'a>>) {
    // Those not yet paired are kept in order of points, so that neighbours are quick to find.
    let key = |index: usize| (queue[index].entrant.points(), index);
    let mut unpaired: BTreeSet<_> = (0..queue.len()).map(key).collect();

    let (mut pairs, mut left_over) = (Vec::new(), Vec::new());
    for (index, &picker) in queue.iter().enumerate() {
        let was_picked = !unpaired.remove(&key(index));
        if was_picked {
            continue;
        }
        let above = unpaired.range(key(index)..).take(NEIGHBOURS);
        let below = unpaired.range(..key(index)).rev().take(NEIGHBOURS);
        let cheapest = above
            .chain(below)
            .map(|&(_, other)| other)
            .filter(|&other| !picker.just_played(queue[other]))
            .min_by_key(|&other| (picker.cost(queue[other]), other));
        match cheapest {
            Some(other) => {
                unpaired.remove(&key(other));
                pairs.push([picker, queue[other]]);
            }
            None => left_over.push(picker),
        }
    }
    (pairs, left_over)
}

/// Gives opponents to two who have just played each other, by splitting the pair that suits them
/// best.
fn swap_opponents<'a>(pairs: &mut Vec<Pair<'a>>, [one, other]: Pair<'a>) {
    let cheapest = pairs
        .iter()
        .enumerate()
        .flat_map(|(index, &[a, b])| [(index, a, b), (index, b, a)])
        .min_by_key(|&(_, for_one, for_other)| one.cost(for_one) + other.cost(for_other));
    if let Some((index, for_one, for_other)) = cheapest {
        pairs[index] = [one, for_one];
        pairs.push([other, for_other]);
    }
}

/// Whoever has opened less often opens.
fn seat_pair([one, other]: Pair) -> [Side; 2] {
    if one.entrant.opening_balance <= other.entrant.opening_balance {
        [Some(one.number), Some(other.number)]
    } else {
        [Some(other.number), Some(one.number)]
    }
}

fn seat_with_computer(one: Candidate) -> [Side; 2] {
    if one.entrant.opening_balance <= 0 {
        [Some(one.number), None]
    } else {
        [None, Some(one.number)]
    }
}

impl Candidate<'_> {
    fn last_opponent(self) -> Option<Side> {
        self.entrant.recent_opponents.last().copied()
    }

    fn just_played_computer(self) -> bool {
        self.last_opponent().is_some_and(|side| side.is_none())
    }

    /// Whether each one's last game was against the other.
    fn just_played(self, other: Self) -> bool {
        self.last_opponent() == Some(Some(other.number))
            && other.last_opponent() == Some(Some(self.number))
    }

    /// Someone who has just had the computer waits far longer for a person.
    fn wait_before_computer(self, worth_waiting: Duration) -> Duration {
        if self.just_played_computer() {
            worth_waiting * 3
        } else {
            worth_waiting / 2
        }
    }

    fn cost(self, other: Self) -> u32 {
        let gap = self.entrant.points().abs_diff(other.entrant.points());
        let earlier = self.entrant.recent_opponents.iter();
        let repeats = earlier.filter(|&&side| side == Some(other.number)).count() as u32;
        // Both balances have the same sign.
        let want_same_seat = self.entrant.opening_balance * other.entrant.opening_balance > 0;
        gap + REPEAT_COST * repeats + SAME_SEAT_COST * u32::from(want_same_seat)
    }
}
