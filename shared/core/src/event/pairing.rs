//! Who plays whom next: near scores, few repeats, and the first line to whoever has had it less.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::Duration;

use rand::Rng;
use rand::seq::SliceRandom;

use super::{Entrant, Event, Side, Stage};
use crate::player::PlayerId;
use crate::time::Moment;

/// How many of the nearest scores, above and below, are considered for each player.
const REACH: usize = 16;
/// In points of difference, what it is worth to avoid an earlier opponent, and a pair who both
/// ought to open.
const REPEAT_COST: u32 = 8;
const OPENER_COST: u32 = 1;

/// When each free entrant began to wait. Forgetting it only makes a few wait a little longer, so it
/// is not saved.
#[derive(Default)]
pub struct WaitTimes(HashMap<u32, Moment>);

#[derive(Clone, Copy)]
struct Free<'a> {
    number: u32,
    entrant: &'a Entrant,
    waited: Duration,
}

impl Event {
    /// The players who could be paired now.
    pub fn free_players(&self, online: &HashSet<PlayerId>) -> Vec<PlayerId> {
        self.free_entrants(online)
            .filter_map(|(_, entrant)| entrant.player)
            .collect()
    }

    fn free_entrants(&self, online: &HashSet<PlayerId>) -> impl Iterator<Item = (u32, &Entrant)> {
        let (is_running, playing) = (
            matches!(self.stage, Stage::Running { .. }),
            self.whereabouts(),
        );
        self.field().filter(move |(number, entrant)| {
            let is_online = entrant.player.is_some_and(|id| online.contains(&id));
            is_running && is_online && !entrant.resting && !playing.contains_key(number)
        })
    }

    /// The games to start now, each with its opener first.
    pub fn pair(
        &self,
        online: &HashSet<PlayerId>,
        wait_times: &mut WaitTimes,
        now: Moment,
        rng: &mut impl Rng,
    ) -> Vec<[Side; 2]> {
        let since = std::mem::take(&mut wait_times.0);
        let mut free = Vec::new();
        for (number, entrant) in self.free_entrants(online) {
            let since = *wait_times
                .0
                .entry(number)
                .or_insert(since.get(&number).copied().unwrap_or(now));
            free.push(Free {
                number,
                entrant,
                waited: now.since(since),
            });
        }
        // The first to choose are never the odd one out.
        free.shuffle(rng);
        free.sort_by_key(|free| Reverse((free.had_the_computer(), free.waited)));

        let (mut pairs, unpaired) = by_score(&free);
        let (timeouts, mut odd_one) = (timeouts(self.tables.len()), None);
        match unpaired[..] {
            [one, other] if !pairs.is_empty() => trade_partners(&mut pairs, [one, other]),
            [one, other] if one.waited.min(other.waited) >= timeouts => pairs.push([one, other]),
            [one]
                if one.waited
                    >= if one.had_the_computer() {
                        3 * timeouts
                    } else {
                        timeouts / 2
                    } =>
            {
                odd_one = Some(one);
            }
            _ => {}
        }
        let seated = |[one, other]: [Free; 2]| {
            ordered(
                one.entrant.openings <= other.entrant.openings,
                [Some(one.number), Some(other.number)],
            )
        };
        let with_computer =
            |one: Free| ordered(one.entrant.openings <= 0, [Some(one.number), None]);
        let games: Vec<_> = pairs
            .into_iter()
            .map(seated)
            .chain(odd_one.map(with_computer))
            .collect();
        for number in games.iter().flatten().flatten() {
            wait_times.0.remove(number);
        }
        games
    }
}

/// How long a fresh opponent is worth waiting for. The more games are under way, the sooner one
/// should end.
fn timeouts(under_way: usize) -> Duration {
    let fair = Duration::from_secs(400).checked_div(under_way as u32);
    fair.map_or(Duration::ZERO, |fair| {
        fair.clamp(Duration::from_secs(1), Duration::from_secs(20))
    })
}

fn ordered(as_given: bool, [one, other]: [Side; 2]) -> [Side; 2] {
    if as_given { [one, other] } else { [other, one] }
}

/// Lets each in turn take the best partner left. That leaves over at most one, or two who have just
/// played each other.
fn by_score<'a>(free: &[Free<'a>]) -> (Vec<[Free<'a>; 2]>, Vec<Free<'a>>) {
    let rung = |index: usize| (free[index].entrant.points(), index);
    let mut ladder: BTreeSet<_> = (0..free.len()).map(rung).collect();
    let (mut pairs, mut unpaired) = (Vec::new(), Vec::new());
    for (index, &chooser) in free.iter().enumerate() {
        if !ladder.remove(&rung(index)) {
            continue;
        }
        let near = ladder
            .range(rung(index)..)
            .take(REACH)
            .chain(ladder.range(..rung(index)).rev().take(REACH));
        let willing = near
            .map(|&(_, other)| other)
            .filter(|&other| !chooser.has_just_played(free[other]));
        match willing.min_by_key(|&other| (chooser.cost(free[other]), other)) {
            Some(partner) => {
                ladder.remove(&rung(partner));
                pairs.push([chooser, free[partner]]);
            }
            None => unpaired.push(chooser),
        }
    }
    (pairs, unpaired)
}

/// Splits the pair that gives two leftovers the best opponents.
fn trade_partners<'a>(pairs: &mut Vec<[Free<'a>; 2]>, [one, other]: [Free<'a>; 2]) {
    let trades = pairs
        .iter()
        .enumerate()
        .flat_map(|(index, &[a, b])| [(index, a, b), (index, b, a)]);
    if let Some((index, a, b)) = trades.min_by_key(|&(_, a, b)| one.cost(a) + other.cost(b)) {
        pairs[index] = [one, a];
        pairs.push([other, b]);
    }
}

impl Free<'_> {
    fn had_the_computer(&self) -> bool {
        self.entrant.met.last() == Some(&None)
    }

    fn has_just_played(self, other: Self) -> bool {
        self.entrant.met.last() == Some(&Some(other.number))
            && other.entrant.met.last() == Some(&Some(self.number))
    }

    fn cost(self, other: Self) -> u32 {
        let repeats = self
            .entrant
            .met
            .iter()
            .filter(|&&side| side == Some(other.number))
            .count() as u32;
        let want_the_same_seat = self.entrant.openings * other.entrant.openings > 0;
        self.entrant.points().abs_diff(other.entrant.points())
            + REPEAT_COST * repeats
            + OPENER_COST * u32::from(want_the_same_seat)
    }
}
