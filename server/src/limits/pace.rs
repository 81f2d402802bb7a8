//! How fast a socket may send.

use std::net::IpAddr;
use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use dots_protocol::{Reason, Refusal};
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};

use super::{Limits, network, note};

/// In moves. Above the fastest possible game, in which every move waits for a commit.
const PER_SOCKET: Quota = per_second(300, 1200);
pub(super) const PER_ADDRESS: Quota = per_second(30_000, 120_000);
/// Any other frame costs as much as this many moves, and a long one more.
const OTHER_COST: u32 = 6;
const BYTES_PER_COST: usize = 256;

/// A refused frame is answered, but then its socket is left unread for this long, times the frame's
/// cost.
const PAUSE_PER_COST: Duration = Duration::from_micros(400);
/// Most of an address's sockets may be innocent, so only those that send more frames than this in a
/// second are slowed.
const QUIET_FRAMES: u32 = 3;
const ADDRESS_PAUSE: Duration = Duration::from_secs(1);

const fn per_second(rate: u32, burst: u32) -> Quota {
    Quota::per_second(NonZeroU32::new(rate).unwrap()).allow_burst(NonZeroU32::new(burst).unwrap())
}

pub struct Pace {
    allowance: Option<DefaultDirectRateLimiter>,
    last_cost: NonZeroU32,
    last_refused: bool,
    /// The frames charged to the address since an instant at most a second ago.
    lately: (u32, Instant),
}

impl Pace {
    pub fn new(limits: &Limits) -> Self {
        let allowance = limits
            .settings
            .enabled
            .then(|| RateLimiter::direct(PER_SOCKET));
        Self {
            allowance,
            last_cost: NonZeroU32::MIN,
            last_refused: false,
            lately: (0, Instant::now()),
        }
    }

    pub fn spend(&mut self, is_move: bool, bytes: usize, address: IpAddr) -> Result<(), Refusal> {
        let Some(allowance) = &self.allowance else {
            return Ok(());
        };
        let surcharge = if is_move { 0 } else { OTHER_COST - 1 } + (bytes / BYTES_PER_COST) as u32;
        self.last_cost = NonZeroU32::MIN.saturating_add(surcharge);
        self.last_refused = !matches!(allowance.check_n(self.last_cost), Ok(Ok(())));
        if self.last_refused {
            note("messages", address);
            return Err(Reason::RateLimited.because("too many messages on this socket; slow down"));
        }
        Ok(())
    }

    /// Charges the last frame to its address too, and returns how long to wait before reading
    /// another.
    pub fn pause(&mut self, limits: &Limits, address: IpAddr) -> Duration {
        let cost = self
            .last_cost
            .max(const { NonZeroU32::new(OTHER_COST).unwrap() });
        let (frames, since) = self.lately;
        self.lately = if since.elapsed() < Duration::from_secs(1) {
            (frames + 1, since)
        } else {
            (1, Instant::now())
        };
        let is_spent = || {
            !matches!(
                limits.messages.check_key_n(&network(address), cost),
                Ok(Ok(()))
            )
        };
        if self.allowance.is_some() && is_spent() && self.lately.0 > QUIET_FRAMES {
            note("messages_per_address", address);
            return ADDRESS_PAUSE;
        }
        if self.last_refused {
            PAUSE_PER_COST * cost.get()
        } else {
            Duration::ZERO
        }
    }
}
