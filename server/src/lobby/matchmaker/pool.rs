//! Those who wait for the same kind of game. They are paired by rating, within a range that widens
//! as they wait.

use std::collections::BTreeMap;
use std::time::Duration;

use tokio::time::Instant;

const FIRST_RANGE: u32 = 100;
const WIDENING_PER_SECOND: f32 = 50.0;

/// A rating, and then a ticket that tells equal ratings apart.
pub type PoolKey = (i32, u64);

/// When each seeker began to wait, in order of rating.
#[derive(Default)]
pub struct Pool(BTreeMap<PoolKey, Instant>);

fn rating_gap(one: PoolKey, other: PoolKey) -> u32 {
    one.0.abs_diff(other.0)
}

/// The largest gap in rating that is accepted after this long a wait.
fn range_after(wait: Duration) -> u32 {
    FIRST_RANGE + (wait.as_secs_f32() * WIDENING_PER_SECOND) as u32
}

impl Pool {
    /// Whether nobody waits.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes a seeker out.
    pub fn remove(&mut self, key: PoolKey) {
        self.0.remove(&key);
    }

    /// Takes out and returns the nearest seeker whose range covers the newcomer. If there is none,
    /// the newcomer waits.
    pub fn pair_or_add(&mut self, newcomer: PoolKey, now: Instant) -> Option<PoolKey> {
        let below = self.0.range(..newcomer).next_back();
        let above = self.0.range(newcomer..).next();
        let partner = [below, above]
            .into_iter()
            .flatten()
            .filter(|&(&other, &since)| rating_gap(other, newcomer) <= range_after(now - since))
            .map(|(&other, _)| other)
            .min_by_key(|&other| rating_gap(other, newcomer));
        match partner {
            Some(partner) => self.0.remove(&partner),
            None => self.0.insert(newcomer, now),
        };
        partner
    }

    /// Takes out the neighbours of whom one now has the other in range.
    pub fn widen(&mut self, now: Instant) -> Vec<[PoolKey; 2]> {
        let mut pairs = Vec::new();
        let mut unpaired: Option<(PoolKey, Instant)> = None;
        for (&key, &since) in &self.0 {
            if let Some((below, below_since)) = unpaired.take()
                && rating_gap(below, key) <= range_after(now - since.min(below_since))
            {
                pairs.push([below, key]);
            } else {
                unpaired = Some((key, since));
            }
        }
        for &key in pairs.iter().flatten() {
            self.remove(key);
        }
        pairs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_newcomer_gets_the_nearest_rating_in_reach() {
        let (mut pool, now) = (Pool::default(), Instant::now());
        for key in [(1400, 0), (1560, 1), (2000, 2)] {
            assert_eq!(pool.pair_or_add(key, now), None);
        }
        assert_eq!(pool.pair_or_add((1500, 3), now), Some((1560, 1)));
        assert_eq!(pool.pair_or_add((1500, 4), now), Some((1400, 0)));
        assert_eq!(pool.pair_or_add((1500, 5), now), None);
    }

    #[test]
    fn the_range_widens_with_the_wait() {
        let (mut pool, start) = (Pool::default(), Instant::now());
        pool.pair_or_add((1200, 0), start);
        pool.pair_or_add((1800, 1), start + Duration::from_secs(8));
        assert!(pool.widen(start + Duration::from_secs(9)).is_empty());
        assert_eq!(
            pool.widen(start + Duration::from_secs(10)),
            [[(1200, 0), (1800, 1)]]
        );
        assert!(pool.is_empty());
    }
}
