//! The limits on open WebSockets, from their `hello` or `listen` on.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use dots_protocol::{Reason, Refusal};
use dots_text::{Limited, refusal};

use super::network::OpenCounts;
use super::{Limits, record_refusal, server_full, too_many};

/// Files that are kept for the database, the logs and the listeners.
const RESERVED_FILES: usize = 64;
/// Sockets may take this much of the other files. The rest is for returning players, and for
/// connections that have not said hello.
const PERCENT_FOR_SOCKETS: usize = 92;
const SOCKETS_PER_PLAYER: usize = 100;

pub(super) struct Sockets {
    capacity: usize,
    usable_files: usize,
    open: AtomicUsize,
    by_network: OpenCounts,
}

impl Sockets {
    pub fn new(wanted_capacity: usize, max_files: usize) -> Self {
        let usable_files = max_files.saturating_sub(RESERVED_FILES);
        Self {
            capacity: wanted_capacity.min(usable_files.saturating_mul(PERCENT_FOR_SOCKETS) / 100),
            usable_files,
            open: AtomicUsize::new(0),
            by_network: OpenCounts::default(),
        }
    }

    pub fn spare_files(&self) -> usize {
        self.usable_files.saturating_sub(self.open.load(Relaxed))
    }
}

/// Counts one socket against the limits, until it is dropped.
pub struct SocketPermit {
    limits: Arc<Limits>,
    address: IpAddr,
}

impl Drop for SocketPermit {
    fn drop(&mut self) {
        self.limits.sockets.open.fetch_sub(1, Relaxed);
        self.limits.sockets.by_network.remove(self.address);
    }
}

impl Limits {
    /// How many sockets are open.
    pub fn socket_count(&self) -> usize {
        self.sockets.open.load(Relaxed)
    }

    /// How many sockets may be open before newcomers are refused.
    pub fn socket_capacity(&self) -> usize {
        self.sockets.capacity
    }

    /// Refuses another socket for a player who has `own_sockets` open already.
    pub fn check_sockets_of_player(
        &self,
        own_sockets: usize,
        address: IpAddr,
    ) -> Result<(), Refusal> {
        if self.settings.enabled && own_sockets >= SOCKETS_PER_PLAYER {
            record_refusal("sockets_per_player", address);
            return Err(Reason::RateLimited.because(refusal::too_many_tabs()));
        }
        Ok(())
    }

    /// Admits a socket.
    ///
    /// A little room beyond each limit is kept for players on their way back to a game. `has_game`
    /// says whether this is one, and is awaited only when a limit has been reached.
    pub async fn admit_socket(
        self: &Arc<Self>,
        address: IpAddr,
        has_game: impl Future<Output = Result<bool, Refusal>>,
    ) -> Result<SocketPermit, Refusal> {
        let on_node = self.sockets.open.fetch_add(1, Relaxed) + 1;
        let from_address = self.sockets.by_network.add(address);
        let permit = SocketPermit {
            limits: self.clone(),
            address,
        };

        let mut node_limit = self.sockets.capacity;
        let mut address_limit = match self.settings.enabled {
            true => self.settings.connections_per_address,
            false => usize::MAX,
        };
        let is_over = on_node > node_limit || from_address > address_limit;
        if is_over && has_game.await? {
            node_limit = with_extra_room(node_limit);
            address_limit = with_extra_room(address_limit);
        }

        if on_node > node_limit {
            Err(server_full("connections", refusal::server_full(), address))
        } else if from_address > address_limit {
            Err(too_many(
                "connections_per_address",
                Limited::Connections,
                address,
            ))
        } else {
            Ok(permit)
        }
    }
}

/// A limit as it is for returning players: 4% higher, and by at least 8.
fn with_extra_room(limit: usize) -> usize {
    limit.saturating_add((limit / 25).max(8))
}
