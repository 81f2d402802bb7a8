//! Bounds on what a stranger can grow. `docs/settings.md` lists them.

mod account;
mod admission;
mod arrivals;
mod pace;

use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;

use account::Accounts;
pub use admission::Admission;
use admission::Sockets;
pub use arrivals::Arrival;
use arrivals::Arrivals;
use dashmap::DashMap;
use dots_protocol::{Reason, Refusal};
use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota, RateLimiter};
use metrics::counter;
pub use pace::Pace;

use crate::base::logs::log_allowed;
use crate::base::settings::LimitSettings;

/// One IPv6 customer may hold a whole /48. That gets the allowance of this many addresses, not of
/// 65,536.
const ADDRESSES_PER_SITE: NonZeroU32 = NonZeroU32::new(4).unwrap();

/// What is counted per address.
#[derive(Clone, Copy)]
pub enum Costly {
    NewPlayer,
    NewRoom,
    /// Every finished round is kept for good.
    Rematch,
    /// Asking for a room, a game or a list, or changing a name, a token or a room's setup.
    Lookup,
    Request,
}

struct Rate {
    setting: &'static str,
    what: &'static str,
    per_address: DefaultKeyedRateLimiter<IpAddr>,
    /// For IPv6 alone.
    per_site: DefaultKeyedRateLimiter<IpAddr>,
    overall: Option<(&'static str, DefaultDirectRateLimiter)>,
}

pub struct Limits {
    settings: LimitSettings,
    pub sockets: Sockets,
    arrivals: Arrivals,
    /// Indexed by [`Costly`].
    rates: [Rate; 5],
    /// Whoever is overdrawn may try no code at all. If right ones still worked, guessing could go
    /// on.
    wrong_codes: Accounts,
    event_games: Accounts,
    messages: DefaultKeyedRateLimiter<IpAddr>,
}

impl Limits {
    /// `files` is how many the process may have open.
    pub fn new(settings: &LimitSettings, files: usize) -> Self {
        let (hourly, minutely) = (Quota::per_hour, Quota::per_minute);
        let rate = |setting, what, quota: Quota| {
            let faster = Quota::with_period(quota.replenish_interval() / ADDRESSES_PER_SITE.get())
                .unwrap_or(quota);
            let per_site = RateLimiter::keyed(
                faster.allow_burst(quota.burst_size().saturating_mul(ADDRESSES_PER_SITE)),
            );
            Rate {
                setting,
                what,
                per_address: RateLimiter::keyed(quota),
                per_site,
                overall: None,
            }
        };
        let overall =
            |setting, count: NonZeroU32| Some((setting, RateLimiter::direct(hourly(count))));
        let rates = [
            Rate {
                overall: overall(
                    "players_per_hour_overall",
                    settings.players_per_hour_overall,
                ),
                ..rate(
                    "players_per_hour",
                    "new players",
                    hourly(settings.players_per_hour),
                )
            },
            Rate {
                overall: overall("rooms_per_hour_overall", settings.rooms_per_hour_overall),
                ..rate(
                    "rooms_per_hour",
                    "new rooms",
                    hourly(settings.rooms_per_hour),
                )
            },
            rate(
                "rematches_per_hour",
                "rematches",
                hourly(settings.rematches_per_hour),
            ),
            rate(
                "lookups_per_minute",
                "rooms and games asked for",
                minutely(settings.lookups_per_minute),
            ),
            rate(
                "requests_per_minute",
                "requests",
                minutely(settings.requests_per_minute),
            ),
        ];
        Self {
            settings: settings.clone(),
            sockets: Sockets::new(settings.connections, files),
            arrivals: Arrivals::default(),
            rates,
            wrong_codes: Accounts::new(settings.wrong_codes_per_hour),
            event_games: Accounts::new(settings.event_games_per_hour),
            messages: RateLimiter::keyed(pace::PER_ADDRESS),
        }
    }

    pub fn spend(&self, what: Costly, address: IpAddr) -> Result<(), Refusal> {
        let Rate {
            setting,
            what,
            per_address,
            per_site,
            overall,
        } = &self.rates[what as usize];
        if !self.settings.enabled {
            Ok(())
        } else if per_address.check_key(&network(address)).is_err()
            || site(address).is_some_and(|site| per_site.check_key(&site).is_err())
        {
            Err(too_many(setting, what, address))
        } else if let Some((setting, _)) =
            overall.as_ref().filter(|(_, rate)| rate.check().is_err())
        {
            Err(full(
                setting,
                "this server is too busy for more; try again in a minute",
                address,
            ))
        } else {
            Ok(())
        }
    }

    /// Comes before a room or an event is looked for by its code, and [`Limits::note_miss`] after.
    pub fn try_code(&self, address: IpAddr) -> Result<(), Refusal> {
        if self.wrong_codes.is_overdrawn(address) {
            return Err(too_many("wrong_codes_per_hour", "wrong codes", address));
        }
        self.spend(Costly::Lookup, address)
    }

    pub fn note_miss(&self, refusal: &Refusal, address: IpAddr) {
        if self.settings.enabled && matches!(refusal.code, Reason::NoRoom | Reason::NoEvent) {
            self.wrong_codes.charge(address, 1.0);
        }
    }

    /// The first of an event's followers who can afford its next turn. None if there are no
    /// followers.
    pub fn event_sponsor(
        &self,
        followers: impl Iterator<Item = IpAddr>,
    ) -> Result<Option<IpAddr>, Refusal> {
        let mut followers = followers.peekable();
        let Some(&first) = followers.peek() else {
            return Ok(None);
        };
        let sponsor = followers.find(|&address| !self.event_games.is_overdrawn(address));
        sponsor
            .map(Some)
            .ok_or_else(|| too_many("event_games_per_hour", "games in events", first))
    }

    pub fn charge_event(&self, sponsor: IpAddr, games: f64) {
        if self.settings.enabled {
            self.event_games.charge(sponsor, games);
        }
    }

    /// `busy` is how many computer seats are thinking, or waiting to.
    pub fn spare_computer(&self, busy: usize, address: IpAddr) -> Result<(), Refusal> {
        if busy < self.settings.computers {
            return Ok(());
        }
        Err(full(
            "computers",
            "the server's computer players are all busy; the one on your device is free",
            address,
        ))
    }

    /// Forgets the addresses whose allowance is whole again.
    pub fn tidy(&self) {
        for rate in self
            .rates
            .iter()
            .flat_map(|rate| [&rate.per_address, &rate.per_site])
            .chain([&self.messages])
        {
            rate.retain_recent();
            rate.shrink_to_fit();
        }
        self.wrong_codes.tidy();
        self.event_games.tidy();
    }
}

fn too_many(limit: &'static str, what: &str, address: IpAddr) -> Refusal {
    note(limit, address);
    Reason::RateLimited.because(format!(
        "too many {what} from your network; try again in a minute"
    ))
}

fn full(limit: &'static str, why: &str, address: IpAddr) -> Refusal {
    note(limit, address);
    Reason::ServerFull.because(why)
}

fn note(limit: &'static str, address: IpAddr) {
    counter!("dots_limited_total", "limit" => limit).increment(1);
    if log_allowed(limit) {
        tracing::warn!(limit, %address, "a limit was reached");
    }
}

/// One IPv6 network holds a whole /64, so that counts as one address.
fn network(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
        ip => ip,
    }
}

/// The last address of the /48, which is thus no key that [`network`] gives.
fn site(address: IpAddr) -> Option<IpAddr> {
    let IpAddr::V6(ip) = address.to_canonical() else {
        return None;
    };
    Some(Ipv6Addr::from_bits(ip.to_bits() | u128::MAX >> 48).into())
}

/// How many of something each network holds.
#[derive(Default)]
struct Tally(DashMap<IpAddr, usize>);

impl Tally {
    /// Returns the new count for the address or, if that is more, its share of the count for its
    /// site.
    fn add(&self, address: IpAddr) -> usize {
        let add = |key| {
            *self
                .0
                .entry(key)
                .and_modify(|count| *count += 1)
                .or_insert(1)
        };
        add(network(address)).max(
            site(address)
                .map_or(0, add)
                .div_ceil(ADDRESSES_PER_SITE.get() as usize),
        )
    }

    fn remove(&self, address: IpAddr) {
        for key in site(address).into_iter().chain([network(address)]) {
            self.0.remove_if_mut(&key, |_, count| {
                *count -= 1;
                *count == 0
            });
        }
    }
}
