//! Those who wait for the same kind of game, paired by rating in a window that widens with the
//! wait.

use std::collections::BTreeMap;
use std::time::Duration;

use tokio::time::Instant;

const FIRST_WINDOW: u32 = 100;
const WIDENING_PER_SECOND: u32 = 50;

/// A rating, then a number that tells equal ratings apart.
pub type Place = (i32, u64);

/// Holds when each began to wait.
#[derive(Default)]
pub struct Pool(BTreeMap<Place, Instant>);

fn window(waited: Duration) -> u32 {
    FIRST_WINDOW + (waited.as_secs_f32() * WIDENING_PER_SECOND as f32) as u32
}

impl Pool {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn remove(&mut self, place: Place) {
        self.0.remove(&place);
    }

    /// Returns the nearer neighbour that will do, if any; else the newcomer waits.
    pub fn arrive(&mut self, place: Place, now: Instant) -> Option<Place> {
        let neighbours = [
            self.0.range(..place).next_back(),
            self.0.range(place..).next(),
        ]
        .into_iter()
        .flatten();
        let willing =
            neighbours.filter(|&(other, &since)| other.0.abs_diff(place.0) <= window(now - since));
        let partner = willing
            .map(|(&other, _)| other)
            .min_by_key(|other| other.0.abs_diff(place.0));
        match partner {
            Some(partner) => self.0.remove(&partner),
            None => self.0.insert(place, now),
        };
        partner
    }

    /// Takes out the neighbours whom the wait has brought within reach.
    pub fn widen(&mut self, now: Instant) -> Vec<[Place; 2]> {
        let mut pairs = Vec::new();
        let mut unpaired: Option<(Place, Instant)> = None;
        for (&place, &since) in &self.0 {
            match unpaired.take().filter(|&(below, began)| {
                below.0.abs_diff(place.0) <= window(now - since.min(began))
            }) {
                Some((below, _)) => pairs.push([below, place]),
                None => unpaired = Some((place, since)),
            }
        }
        pairs.iter().flatten().for_each(|&place| self.remove(place));
        pairs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_newcomer_gets_the_nearest_rating_in_reach() {
        let (mut pool, now) = (Pool::default(), Instant::now());
        assert_eq!(
            [(1400, 0), (1560, 1), (2000, 2)].map(|place| pool.arrive(place, now)),
            [None; 3]
        );
        assert_eq!(pool.arrive((1500, 3), now), Some((1560, 1)));
        assert_eq!(pool.arrive((1500, 4), now), Some((1400, 0)));
        assert_eq!(pool.arrive((1500, 5), now), None);
    }

    #[test]
    fn the_window_widens_with_the_wait() {
        let (mut pool, start) = (Pool::default(), Instant::now());
        pool.arrive((1200, 0), start);
        pool.arrive((1800, 1), start + Duration::from_secs(8));
        assert!(pool.widen(start + Duration::from_secs(9)).is_empty());
        assert_eq!(
            pool.widen(start + Duration::from_secs(10)),
            [[(1200, 0), (1800, 1)]]
        );
        assert!(pool.is_empty());
    }
}
