//! Bounds on what a stranger can grow. `docs/settings.md` lists them.

mod connections;
mod debt;
mod messages;
mod network;
mod rates;
mod sockets;

use std::net::IpAddr;

pub use connections::ConnectionPermit;
use connections::PendingConnections;
use debt::Debts;
use dots_protocol::{Explanation, Reason, Refusal};
use dots_text::{Limited, refusal};
use governor::{DefaultKeyedRateLimiter, RateLimiter};
pub use messages::MessageLimiter;
use metrics::counter;
pub use rates::Rate;
use rates::Rates;
pub use sockets::SocketPermit;
use sockets::Sockets;

use crate::base::logs::log_allowed;
use crate::base::settings::LimitSettings;

/// All of this node's limits, and how much of each has been used.
pub struct Limits {
    settings: LimitSettings,
    sockets: Sockets,
    pending: PendingConnections,
    rates: Rates,
    wrong_codes: Debts,
    event_games: Debts,
    messages: DefaultKeyedRateLimiter<IpAddr>,
}

impl Limits {
    /// `max_files` is how many files, and so connections, the process may have open.
    pub fn new(settings: &LimitSettings, max_files: usize) -> Self {
        Self {
            settings: settings.clone(),
            sockets: Sockets::new(settings.connections, max_files),
            pending: PendingConnections::default(),
            rates: Rates::new(settings),
            wrong_codes: Debts::new(settings.wrong_codes_per_hour),
            event_games: Debts::new(settings.event_games_per_hour),
            messages: RateLimiter::keyed(messages::PER_ADDRESS),
        }
    }

    /// Counts one use against a rate limit, or refuses it.
    pub fn spend(&self, rate: Rate, address: IpAddr) -> Result<(), Refusal> {
        if self.settings.enabled {
            self.rates.spend(rate, address)?;
        }
        Ok(())
    }

    /// Runs `look_up`, which finds a room or an event by its code, under the limit on guessing.
    ///
    /// An address that has guessed too often may try no code at all, or guessing could go on. But
    /// if `is_own` says that the code is the asker's own, their neighbours cannot keep them out.
    pub async fn look_up_code<T>(
        &self,
        address: IpAddr,
        is_own: impl Future<Output = Result<bool, Refusal>>,
        look_up: impl Future<Output = Result<T, Refusal>>,
    ) -> Result<T, Refusal> {
        let allowed = if self.wrong_codes.is_over_limit(address) {
            Err(too_many("wrong_codes_per_hour", Limited::Codes, address))
        } else {
            self.spend(Rate::Lookup, address)
        };
        if let Err(refusal) = allowed
            && !is_own.await?
        {
            return Err(refusal);
        }

        let found = look_up.await;
        if let Err(refusal) = &found
            && matches!(refusal.code, Reason::NoRoom | Reason::NoEvent)
            && self.settings.enabled
        {
            self.wrong_codes.charge(address, 1.0);
        }
        found
    }

    /// Picks the address that pays for an event's next games: the first that is within its limit.
    /// None if there are no addresses.
    pub fn choose_billed_address(
        &self,
        addresses: impl Iterator<Item = IpAddr>,
    ) -> Result<Option<IpAddr>, Refusal> {
        let mut over_limit = None;
        for address in addresses {
            if !self.event_games.is_over_limit(address) {
                return Ok(Some(address));
            }
            over_limit.get_or_insert(address);
        }
        match over_limit {
            Some(address) => Err(too_many("event_games_per_hour", Limited::Games, address)),
            None => Ok(None),
        }
    }

    /// Charges an event's games to the address from [`Limits::choose_billed_address`].
    pub fn charge_event_games(&self, address: IpAddr, games: f64) {
        if self.settings.enabled {
            self.event_games.charge(address, games);
        }
    }

    /// Refuses another searching computer seat if too many are `busy` already.
    pub fn check_computers(&self, busy: usize, address: IpAddr) -> Result<(), Refusal> {
        if busy < self.settings.computers {
            return Ok(());
        }
        Err(server_full("computers", refusal::computers_busy(), address))
    }

    /// Frees the memory of addresses that have their whole allowance again.
    pub fn forget_idle_addresses(&self) {
        self.rates.forget_idle_addresses();
        self.messages.retain_recent();
        self.messages.shrink_to_fit();
        self.wrong_codes.forget_paid();
        self.event_games.forget_paid();
    }
}

/// The refusal for a limit on one address.
fn too_many(limit: &'static str, what: Limited, address: IpAddr) -> Refusal {
    record_refusal(limit, address);
    Reason::RateLimited.because(refusal::too_many(what))
}

/// The refusal for a limit on the whole node.
fn server_full(limit: &'static str, why: Explanation, address: IpAddr) -> Refusal {
    record_refusal(limit, address);
    Reason::ServerFull.because(why)
}

fn record_refusal(limit: &'static str, address: IpAddr) {
    counter!("dots_limited_total", "limit" => limit).increment(1);
    if log_allowed(limit) {
        tracing::warn!(limit, %address, "a limit was reached");
    }
}
