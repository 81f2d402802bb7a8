//! The limits on pending connections: HTTP, and WebSockets that have not said hello.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use dots_protocol::Refusal;
use dots_text::Limited;
use tokio_util::sync::CancellationToken;

use super::network::OpenCounts;
use super::{Limits, record_refusal, too_many};
use crate::base::lock;

/// The limit follows the number of spare files, between these bounds. Beyond it the oldest
/// connection is dropped, so that slow ones cannot keep anyone out.
const LOWEST_LIMIT: usize = 16;
const HIGHEST_LIMIT: usize = 10_000;
/// A browser opens several connections, so a low limit on sockets does not apply to these.
const LOWEST_LIMIT_PER_ADDRESS: usize = 3000;

#[derive(Default)]
pub(super) struct PendingConnections {
    next_number: AtomicU64,
    /// By number, so the oldest comes first.
    open: Mutex<BTreeMap<u64, CancellationToken>>,
    by_network: OpenCounts,
}

/// Counts one pending connection against the limits, until it is dropped.
pub struct ConnectionPermit {
    limits: Arc<Limits>,
    /// The other end of the TCP connection, which may be a proxy.
    pub peer: IpAddr,
    number: u64,
    evicted: CancellationToken,
}

impl ConnectionPermit {
    /// Does the work, but drops it if the connection must make way for a newer one.
    pub async fn run_until_evicted(&self, work: impl Future) {
        self.evicted.run_until_cancelled(work).await;
    }
}

impl Drop for ConnectionPermit {
    fn drop(&mut self) {
        lock(&self.limits.pending.open).remove(&self.number);
        self.limits.pending.by_network.remove(self.peer);
    }
}

impl Limits {
    /// Admits a new connection. A trusted proxy speaks for many, so it has no limit of its own.
    pub fn admit_connection(
        self: &Arc<Self>,
        peer: IpAddr,
        is_trusted_proxy: bool,
    ) -> Result<ConnectionPermit, Refusal> {
        let from_address = self.pending.by_network.add(peer);
        let permit = ConnectionPermit {
            limits: self.clone(),
            peer,
            number: self.pending.next_number.fetch_add(1, Relaxed),
            evicted: CancellationToken::new(),
        };
        let address_limit = self
            .settings
            .connections_per_address
            .max(LOWEST_LIMIT_PER_ADDRESS);
        if self.settings.enabled && from_address > address_limit && !is_trusted_proxy {
            return Err(too_many("arrivals_per_address", Limited::Connections, peer));
        }

        let mut open = lock(&self.pending.open);
        open.insert(permit.number, permit.evicted.clone());
        if open.len()
            > self
                .sockets
                .spare_files()
                .clamp(LOWEST_LIMIT, HIGHEST_LIMIT)
            && let Some((_, oldest)) = open.pop_first()
        {
            record_refusal("arrivals", peer);
            oldest.cancel();
        }
        Ok(permit)
    }

    /// How many connections are pending.
    pub fn pending_connection_count(&self) -> usize {
        lock(&self.pending.open).len()
    }

    /// Drops every pending connection.
    pub fn evict_pending_connections(&self) {
        for connection in lock(&self.pending.open).values() {
            connection.cancel();
        }
    }
}
