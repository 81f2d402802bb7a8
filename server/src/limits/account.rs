//! An allowance for what can be counted only once it has been done.

use std::net::IpAddr;
use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use dashmap::DashMap;

use super::{ADDRESSES_PER_SITE, network, site};

const HOUR: Duration = Duration::from_hours(1);

/// Each network may run up an hour's allowance. All that it takes beyond that must be waited off
/// first.
pub struct Accounts {
    price: Duration,
    paid_off_at: DashMap<IpAddr, Instant>,
}

impl Accounts {
    pub fn new(per_hour: NonZeroU32) -> Self {
        Self {
            price: HOUR / per_hour.get(),
            paid_off_at: DashMap::new(),
        }
    }

    pub fn is_overdrawn(&self, address: IpAddr) -> bool {
        let limit = Instant::now() + HOUR;
        let mut keys = site(address).into_iter().chain([network(address)]);
        keys.any(|key| self.paid_off_at.get(&key).is_some_and(|at| *at > limit))
    }

    pub fn charge(&self, address: IpAddr, count: f64) {
        let (now, cost) = (Instant::now(), self.price.mul_f64(count));
        let share_of_site = site(address).map(|site| (site, cost / ADDRESSES_PER_SITE.get()));
        for (key, cost) in share_of_site.into_iter().chain([(network(address), cost)]) {
            let mut at = self.paid_off_at.entry(key).or_insert(now);
            *at = at.max(now) + cost;
        }
    }

    pub fn tidy(&self) {
        self.paid_off_at.retain(|_, at| Instant::now() < *at);
        self.paid_off_at.shrink_to_fit();
    }
}
