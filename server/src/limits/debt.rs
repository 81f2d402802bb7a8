//! A rate limit for things whose cost is known only afterwards, such as a wrong code.

use std::net::IpAddr;
use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use dashmap::DashMap;

use super::network::{NETWORKS_PER_SITE, keys, network, site};

const HOUR: Duration = Duration::from_hours(1);

/// Each use puts a network in debt for some time, and waiting pays the debt off. A network that
/// owes more than an hour is over its limit.
pub(super) struct Debts {
    cost_per_use: Duration,
    paid_off_at: DashMap<IpAddr, Instant>,
}

impl Debts {
    pub fn new(uses_per_hour: NonZeroU32) -> Self {
        Self {
            cost_per_use: HOUR / uses_per_hour.get(),
            paid_off_at: DashMap::new(),
        }
    }

    pub fn is_over_limit(&self, address: IpAddr) -> bool {
        let limit = Instant::now() + HOUR;
        keys(address).any(|key| self.paid_off_at.get(&key).is_some_and(|at| *at > limit))
    }

    pub fn charge(&self, address: IpAddr, uses: f64) {
        let cost = self.cost_per_use.mul_f64(uses);
        self.add(network(address), cost);
        if let Some(site) = site(address) {
            self.add(site, cost / NETWORKS_PER_SITE.get());
        }
    }

    fn add(&self, key: IpAddr, cost: Duration) {
        let now = Instant::now();
        let mut paid_off_at = self.paid_off_at.entry(key).or_insert(now);
        *paid_off_at = now.max(*paid_off_at) + cost;
    }

    pub fn forget_paid(&self) {
        self.paid_off_at.retain(|_, at| Instant::now() < *at);
        self.paid_off_at.shrink_to_fit();
    }
}
