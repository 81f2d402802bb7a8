//! Bounds on what a stranger can grow. `docs/operating.md` lists them.

use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use dashmap::DashMap;
use dots_protocol::{ClientMessage, Reason, Refusal};
use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota, RateLimiter};

use crate::App;
use crate::settings::LimitSettings;

/// Above the fastest possible game, in which every move waits for a commit.
const MOVES_PER_SECOND: NonZeroU32 = NonZeroU32::new(300).unwrap();
const MOVE_BURST: NonZeroU32 = NonZeroU32::new(1200).unwrap();
/// Any other message costs as much as this many moves.
const OTHER_MESSAGE_COST: NonZeroU32 = NonZeroU32::new(6).unwrap();

/// What is counted per address.
#[derive(Clone, Copy)]
pub enum Costly {
    NewPlayer,
    NewRoom,
    /// Every finished round is kept for good.
    Rematch,
    /// Asking for a room by its code, which might be a guess.
    Lookup,
}

pub struct Limits {
    settings: LimitSettings,
    connections: AtomicUsize,
    connections_by_network: DashMap<IpAddr, usize>,
    /// Indexed by [`Costly`].
    rates: [DefaultKeyedRateLimiter<IpAddr>; 4],
}

impl Limits {
    pub fn new(settings: &LimitSettings) -> Self {
        let quotas = [
            Quota::per_hour(settings.players_per_hour),
            Quota::per_hour(settings.rooms_per_hour),
            Quota::per_hour(settings.rematches_per_hour),
            Quota::per_minute(settings.lookups_per_minute),
        ];
        Self {
            settings: settings.clone(),
            connections: AtomicUsize::new(0),
            connections_by_network: DashMap::new(),
            rates: quotas.map(RateLimiter::keyed),
        }
    }

    pub fn spend(&self, what: Costly, address: IpAddr) -> Result<(), Refusal> {
        if !self.settings.enabled || self.rates[what as usize].check_key(&network(address)).is_ok() {
            return Ok(());
        }
        let what = ["new players", "new rooms", "rematches", "room codes tried"][what as usize];
        Err(Reason::RateLimited.because(format!("too many {what} from your network; try again in a minute")))
    }

    pub fn message_rate(&self) -> MessageRate {
        let quota = Quota::per_second(MOVES_PER_SECOND).allow_burst(MOVE_BURST);
        MessageRate(self.settings.enabled.then(|| RateLimiter::direct(quota)))
    }

    pub fn sockets(&self) -> usize {
        self.connections.load(Relaxed)
    }

    /// Forgets the addresses whose allowance is whole again.
    pub fn tidy(&self) {
        for rate in &self.rates {
            rate.retain_recent();
            rate.shrink_to_fit();
        }
    }
}

/// One socket's allowance of messages.
pub struct MessageRate(Option<DefaultDirectRateLimiter>);

impl MessageRate {
    pub fn spend(&self, message: Option<&ClientMessage>) -> Result<(), Refusal> {
        let cost = if matches!(message, Some(ClientMessage::Move(_))) { NonZeroU32::MIN } else { OTHER_MESSAGE_COST };
        match self.0.as_ref().map(|rate| rate.check_n(cost)) {
            None | Some(Ok(Ok(()))) => Ok(()),
            Some(_) => Err(Reason::RateLimited.because("too many messages on this socket; slow down")),
        }
    }
}

/// A socket's place under the connection limits, given back when dropped.
pub struct Admission {
    app: Arc<App>,
    network: IpAddr,
}

impl Admission {
    pub fn request(app: &Arc<App>, address: IpAddr) -> Result<Self, Refusal> {
        let Limits { settings, connections, connections_by_network, .. } = &app.limits;
        let admission = Self { app: app.clone(), network: network(address) };
        let overall = connections.fetch_add(1, Relaxed) + 1;
        let from_there = *connections_by_network.entry(admission.network).and_modify(|count| *count += 1).or_insert(1);
        if overall > settings.connections {
            Err(Reason::ServerFull.because("this server is full; try again in a minute"))
        } else if settings.enabled && from_there > settings.connections_per_address {
            Err(Reason::RateLimited.because("too many connections from your network"))
        } else {
            Ok(admission)
        }
    }
}

impl Drop for Admission {
    fn drop(&mut self) {
        self.app.limits.connections.fetch_sub(1, Relaxed);
        self.app.limits.connections_by_network.remove_if_mut(&self.network, |_, count| {
            *count -= 1;
            *count == 0
        });
    }
}

/// One IPv6 customer holds a whole /64, so that counts as one address.
fn network(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
        ip => ip,
    }
}
