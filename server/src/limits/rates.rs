//! Limits on how often an address may do something.

use std::net::IpAddr;
use std::num::NonZeroU32;

use dots_protocol::Refusal;
use dots_text::{Limited, refusal};
use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota, RateLimiter};

use super::network::{NETWORKS_PER_SITE, network, site};
use super::{server_full, too_many};
use crate::base::settings::LimitSettings;

/// The things whose rate is limited.
#[derive(Clone, Copy)]
pub enum Rate {
    /// Making a player.
    NewPlayer,
    /// Making a room or an event, or seeking a match.
    NewRoom,
    /// Anything that can start another round, since every finished round is kept for good.
    Rematch,
    /// Asking for a room, a game or a list, or changing a name, a token or a room's setup.
    Lookup,
    /// Any HTTP request.
    Request,
}

pub(super) struct Rates {
    new_players: Limiter,
    new_rooms: Limiter,
    rematches: Limiter,
    lookups: Limiter,
    requests: Limiter,
}

impl Rates {
    pub fn new(settings: &LimitSettings) -> Self {
        let players = Quota::per_hour(settings.players_per_hour);
        let rooms = Quota::per_hour(settings.rooms_per_hour);
        let rematches = Quota::per_hour(settings.rematches_per_hour);
        let lookups = Quota::per_minute(settings.lookups_per_minute);
        let requests = Quota::per_minute(settings.requests_per_minute);
        Self {
            new_players: Limiter::new("players_per_hour", Limited::Players, players).with_overall(
                "players_per_hour_overall",
                settings.players_per_hour_overall,
            ),
            new_rooms: Limiter::new("rooms_per_hour", Limited::Rooms, rooms)
                .with_overall("rooms_per_hour_overall", settings.rooms_per_hour_overall),
            rematches: Limiter::new("rematches_per_hour", Limited::Rematches, rematches),
            lookups: Limiter::new("lookups_per_minute", Limited::Lookups, lookups),
            requests: Limiter::new("requests_per_minute", Limited::Requests, requests),
        }
    }

    pub fn spend(&self, rate: Rate, address: IpAddr) -> Result<(), Refusal> {
        let limiter = match rate {
            Rate::NewPlayer => &self.new_players,
            Rate::NewRoom => &self.new_rooms,
            Rate::Rematch => &self.rematches,
            Rate::Lookup => &self.lookups,
            Rate::Request => &self.requests,
        };
        limiter.spend(address)
    }

    pub fn forget_idle_addresses(&self) {
        let Self {
            new_players,
            new_rooms,
            rematches,
            lookups,
            requests,
        } = self;
        for limiter in [new_players, new_rooms, rematches, lookups, requests] {
            for by_address in [&limiter.per_network, &limiter.per_site] {
                by_address.retain_recent();
                by_address.shrink_to_fit();
            }
        }
    }
}

struct Limiter {
    /// The name of its setting, for the log and the metrics.
    setting: &'static str,
    /// What it counts, for the refusal.
    what: Limited,
    per_network: DefaultKeyedRateLimiter<IpAddr>,
    per_site: DefaultKeyedRateLimiter<IpAddr>,
    /// A limit on all addresses together, with the name of its setting.
    overall: Option<(&'static str, DefaultDirectRateLimiter)>,
}

impl Limiter {
    fn new(setting: &'static str, what: Limited, quota: Quota) -> Self {
        let site_quota = Quota::with_period(quota.replenish_interval() / NETWORKS_PER_SITE.get())
            .unwrap_or(quota)
            .allow_burst(quota.burst_size().saturating_mul(NETWORKS_PER_SITE));
        Self {
            setting,
            what,
            per_network: RateLimiter::keyed(quota),
            per_site: RateLimiter::keyed(site_quota),
            overall: None,
        }
    }

    fn with_overall(mut self, setting: &'static str, per_hour: NonZeroU32) -> Self {
        self.overall = Some((setting, RateLimiter::direct(Quota::per_hour(per_hour))));
        self
    }

    fn spend(&self, address: IpAddr) -> Result<(), Refusal> {
        let is_allowed = self.per_network.check_key(&network(address)).is_ok()
            && site(address).is_none_or(|site| self.per_site.check_key(&site).is_ok());
        if !is_allowed {
            return Err(too_many(self.setting, self.what, address));
        }
        if let Some((setting, overall)) = &self.overall
            && overall.check().is_err()
        {
            return Err(server_full(setting, refusal::server_busy(), address));
        }
        Ok(())
    }
}
