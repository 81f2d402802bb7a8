//! Bounds on what a stranger can grow. `docs/settings.md` lists them.

mod admission;
mod arrivals;
mod pace;

use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;
use std::time::Instant;

pub use admission::Admission;
use admission::Sockets;
pub use arrivals::Arrival;
use arrivals::Arrivals;
use dashmap::DashMap;
use dots_protocol::{Reason, Refusal};
use governor::clock::Clock;
use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota, RateLimiter};
use metrics::counter;
pub use pace::Pace;

use crate::logs::seldom;
use crate::settings::LimitSettings;

/// What is counted per address.
#[derive(Clone, Copy)]
pub enum Costly {
    NewPlayer,
    NewRoom,
    /// Every finished round is kept for good.
    Rematch,
    /// Asking for a room, a game or a list.
    Lookup,
    Request,
}

struct Rate {
    setting: &'static str,
    what: &'static str,
    per_address: DefaultKeyedRateLimiter<IpAddr>,
    overall: Option<(&'static str, DefaultDirectRateLimiter)>,
}

pub struct Limits {
    settings: LimitSettings,
    pub sockets: Sockets,
    arrivals: Arrivals,
    /// Indexed by [`Costly`].
    rates: [Rate; 5],
    wrong_codes: DefaultKeyedRateLimiter<IpAddr>,
    /// Until when each of these may try no code at all. If right ones still worked, guessing could go on.
    guessers: DashMap<IpAddr, Instant>,
    messages: DefaultKeyedRateLimiter<IpAddr>,
}

impl Limits {
    /// `files` is how many the process may have open.
    pub fn new(settings: &LimitSettings, files: usize) -> Self {
        let (hourly, minutely) = (Quota::per_hour, Quota::per_minute);
        let rate = |setting, what, quota| Rate { setting, what, per_address: RateLimiter::keyed(quota), overall: None };
        let overall = |setting, count: NonZeroU32| Some((setting, RateLimiter::direct(hourly(count))));
        let rates = [
            Rate {
                overall: overall("players_per_hour_overall", settings.players_per_hour_overall),
                ..rate("players_per_hour", "new players", hourly(settings.players_per_hour))
            },
            Rate {
                overall: overall("rooms_per_hour_overall", settings.rooms_per_hour_overall),
                ..rate("rooms_per_hour", "new rooms", hourly(settings.rooms_per_hour))
            },
            rate("rematches_per_hour", "rematches", hourly(settings.rematches_per_hour)),
            rate("lookups_per_minute", "rooms and games asked for", minutely(settings.lookups_per_minute)),
            rate("requests_per_minute", "requests", minutely(settings.requests_per_minute)),
        ];
        Self {
            settings: settings.clone(),
            sockets: Sockets::new(settings.connections, files),
            arrivals: Arrivals::default(),
            rates,
            wrong_codes: RateLimiter::keyed(hourly(settings.wrong_codes_per_hour)),
            guessers: DashMap::new(),
            messages: RateLimiter::keyed(pace::PER_ADDRESS),
        }
    }

    pub fn spend(&self, what: Costly, address: IpAddr) -> Result<(), Refusal> {
        let Rate { setting, what, per_address, overall } = &self.rates[what as usize];
        if !self.settings.enabled {
            Ok(())
        } else if per_address.check_key(&network(address)).is_err() {
            Err(too_many(setting, what, address))
        } else if let Some((setting, _)) = overall.as_ref().filter(|(_, rate)| rate.check().is_err()) {
            Err(full(setting, "this server is too busy for more; try again in a minute", address))
        } else {
            Ok(())
        }
    }

    /// Comes before a room is looked for by its code, and [`Limits::note_miss`] after.
    pub fn try_code(&self, address: IpAddr) -> Result<(), Refusal> {
        if self.guessers.get(&network(address)).is_some_and(|until| Instant::now() < *until) {
            return Err(too_many("wrong_codes_per_hour", "wrong room codes", address));
        }
        self.spend(Costly::Lookup, address)
    }

    pub fn note_miss(&self, refusal: &Refusal, address: IpAddr) {
        if self.settings.enabled
            && refusal.code == Reason::NoRoom
            && let Err(spent) = self.wrong_codes.check_key(&network(address))
        {
            // Twice the wait, since this guess has had its answer without being paid for.
            let wait = 2 * spent.wait_time_from(self.wrong_codes.clock().now());
            self.guessers.insert(network(address), Instant::now() + wait);
        }
    }

    /// `busy` is how many computer seats are thinking, or waiting to.
    pub fn spare_computer(&self, busy: usize, address: IpAddr) -> Result<(), Refusal> {
        if busy < self.settings.computers {
            return Ok(());
        }
        Err(full("computers", "the server's computer players are all busy; the one on your device is free", address))
    }

    /// Forgets the addresses whose allowance is whole again.
    pub fn tidy(&self) {
        for rate in self.rates.iter().map(|rate| &rate.per_address).chain([&self.wrong_codes, &self.messages]) {
            rate.retain_recent();
            rate.shrink_to_fit();
        }
        self.guessers.retain(|_, until| Instant::now() < *until);
    }
}

fn too_many(limit: &'static str, what: &str, address: IpAddr) -> Refusal {
    note(limit, address);
    Reason::RateLimited.because(format!("too many {what} from your network; try again in a minute"))
}

fn full(limit: &'static str, why: &str, address: IpAddr) -> Refusal {
    note(limit, address);
    Reason::ServerFull.because(why)
}

fn note(limit: &'static str, address: IpAddr) {
    counter!("dots_limited_total", "limit" => limit).increment(1);
    if seldom(limit) {
        tracing::warn!(limit, %address, "a limit was reached");
    }
}

/// One IPv6 customer holds a whole /64, so that counts as one address.
fn network(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
        ip => ip,
    }
}

/// How many of something each network holds.
#[derive(Default)]
struct Tally(DashMap<IpAddr, usize>);

impl Tally {
    /// Returns the new count.
    fn add(&self, address: IpAddr) -> usize {
        *self.0.entry(network(address)).and_modify(|count| *count += 1).or_insert(1)
    }

    fn remove(&self, address: IpAddr) {
        self.0.remove_if_mut(&network(address), |_, count| {
            *count -= 1;
            *count == 0
        });
    }
}
