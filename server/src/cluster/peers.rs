//! Which other nodes are alive, judged by their heartbeats.

use std::time::Duration;

use tokio::time::Instant;

use super::{Leases, NodeId};

/// How often each node says that it is alive.
pub const HEARTBEAT: Duration = Duration::from_millis(500);
const PRESUMED_DEAD_AFTER: Duration = Duration::from_millis(2500);
/// A node that has made no check for this long must have been frozen.
const FROZEN_AFTER: Duration = HEARTBEAT.saturating_mul(3);
/// After a disconnection or a freeze, the time for the others to repeat what this node missed.
const RECOVERY_TIME: Duration = Duration::from_secs(5);

pub(super) struct Peers {
    /// Whether each is ready.
    ready: Leases<NodeId, bool>,
    last_check: Instant,
    recovers_at: Instant,
}

impl Peers {
    pub fn new() -> Self {
        Self {
            ready: Leases::new(PRESUMED_DEAD_AFTER),
            last_check: Instant::now(),
            recovers_at: Instant::now(),
        }
    }

    pub fn renew(&mut self, node: NodeId, ready: bool) {
        self.ready.renew(node, ready);
    }

    pub fn remove(&mut self, node: NodeId) {
        self.ready.remove(&node);
    }

    pub fn count(&self) -> usize {
        self.ready.count()
    }

    pub fn contains(&self, node: NodeId) -> bool {
        self.ready.get(&node).is_some()
    }

    pub fn oldest_ready(&self) -> Option<NodeId> {
        let ready = self.ready.iter().filter(|&(_, &ready)| ready);
        ready.map(|(&node, _)| node).min()
    }

    pub fn recovers_at(&self) -> Instant {
        self.recovers_at
    }

    pub fn is_up_to_date(&self) -> bool {
        Instant::now() >= self.recovers_at && self.last_check.elapsed() < FROZEN_AFTER
    }

    /// Forgets silent nodes, and notices if this node may itself have missed messages.
    pub fn check(&mut self, is_connected: bool) {
        let now = Instant::now();
        if !is_connected || now > self.last_check + FROZEN_AFTER {
            self.recovers_at = now + RECOVERY_TIME;
        }
        self.last_check = now;
        self.ready.expire();
    }
}
