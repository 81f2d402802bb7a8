//! How fast a socket may send.

use std::net::IpAddr;
use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use dots_protocol::{Reason, Refusal};
use dots_text::refusal;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};

use super::network::network;
use super::{Limits, record_refusal};

/// In moves. It is above the fastest possible game, in which every move waits for a commit.
const PER_SOCKET: Quota = per_second(300, 1200);
pub(super) const PER_ADDRESS: Quota = per_second(30_000, 120_000);

const MOVE_COST: NonZeroU32 = NonZeroU32::MIN;
const OTHER_COST: NonZeroU32 = NonZeroU32::new(6).unwrap();
/// A frame costs one more for every so many bytes.
const BYTES_PER_COST: usize = 256;

/// After a refused frame, its socket is left unread for this long, times the frame's cost.
const PAUSE_PER_COST: Duration = Duration::from_micros(400);
/// Most sockets of an address that is over its limit may be innocent. So only those that send more
/// frames than this in a second are slowed.
const QUIET_FRAMES_PER_SECOND: u32 = 3;
const ADDRESS_PAUSE: Duration = Duration::from_secs(1);

const fn per_second(rate: u32, burst: u32) -> Quota {
    Quota::per_second(NonZeroU32::new(rate).unwrap()).allow_burst(NonZeroU32::new(burst).unwrap())
}

/// One socket's allowance of frames.
pub struct MessageLimiter {
    /// None if limits are turned off.
    allowance: Option<DefaultDirectRateLimiter>,
    last_cost: NonZeroU32,
    last_was_refused: bool,
    second_began: Instant,
    frames_this_second: u32,
}

impl MessageLimiter {
    /// A full allowance.
    pub fn new(limits: &Limits) -> Self {
        Self {
            allowance: limits
                .settings
                .enabled
                .then(|| RateLimiter::direct(PER_SOCKET)),
            last_cost: MOVE_COST,
            last_was_refused: false,
            second_began: Instant::now(),
            frames_this_second: 0,
        }
    }

    /// Charges a frame to the socket, or refuses it.
    pub fn spend(&mut self, is_move: bool, bytes: usize, address: IpAddr) -> Result<(), Refusal> {
        let Some(allowance) = &self.allowance else {
            return Ok(());
        };
        let base_cost = if is_move { MOVE_COST } else { OTHER_COST };
        self.last_cost = base_cost.saturating_add((bytes / BYTES_PER_COST) as u32);
        self.last_was_refused = !matches!(allowance.check_n(self.last_cost), Ok(Ok(())));
        if self.last_was_refused {
            record_refusal("messages", address);
            return Err(Reason::RateLimited.because(refusal::too_many_messages()));
        }
        Ok(())
    }

    /// Charges the last frame to its address too, and returns how long to wait before reading on.
    pub fn pause(&mut self, limits: &Limits, address: IpAddr) -> Duration {
        if self.allowance.is_none() {
            return Duration::ZERO;
        }
        if self.second_began.elapsed() >= Duration::from_secs(1) {
            self.second_began = Instant::now();
            self.frames_this_second = 0;
        }
        self.frames_this_second += 1;

        let cost = self.last_cost.max(OTHER_COST);
        let charged = limits.messages.check_key_n(&network(address), cost);
        let is_address_over_limit = !matches!(charged, Ok(Ok(())));
        if is_address_over_limit && self.frames_this_second > QUIET_FRAMES_PER_SECOND {
            record_refusal("messages_per_address", address);
            ADDRESS_PAUSE
        } else if self.last_was_refused {
            PAUSE_PER_COST * cost.get()
        } else {
            Duration::ZERO
        }
    }
}
