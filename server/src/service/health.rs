//! Whether a change can be saved and announced just now.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::ServiceClock;
use crate::cluster::Cluster;
use crate::store::{Store, StoreError};

/// Turns trouble with the database or with NATS into a quick refusal, instead of a long wait.
pub struct Health {
    store: Arc<Store>,
    cluster: Arc<Cluster>,
    clock: Arc<ServiceClock>,
    is_stopping: AtomicBool,
}

impl Health {
    /// The health of a node that has just started.
    pub fn new(store: Arc<Store>, cluster: Arc<Cluster>, clock: Arc<ServiceClock>) -> Self {
        Self {
            store,
            cluster,
            clock,
            is_stopping: AtomicBool::new(false),
        }
    }

    /// Marks the node as stopping.
    pub fn stop(&self) {
        self.is_stopping.store(true, Relaxed);
    }

    /// Whether the node is stopping. Rooms and events then start nothing by themselves.
    pub fn is_stopping(&self) -> bool {
        self.is_stopping.load(Relaxed)
    }

    /// Whether the node can save, as `/readyz` reports it.
    pub fn is_ready(&self) -> bool {
        if self.cluster.is_shared() {
            self.cluster.is_connected() && self.clock.is_synchronised()
        } else {
            self.store.is_healthy()
        }
    }

    /// Call this before a room or an event decides anything.
    pub async fn check_can_save(&self) -> Result<(), StoreError> {
        self.check_can_publish()?;
        if self.cluster.is_shared() {
            // Boxed, so that a move on a single node needs no memory for it.
            Box::pin(self.clock.wait_until_synchronised()).await
        } else {
            require(!self.store.is_stalled())
        }
    }

    /// Call this before any change that other nodes must hear of.
    pub fn check_can_publish(&self) -> Result<(), StoreError> {
        require(self.cluster.is_connected())
    }

    /// Refuses a new socket that another node might serve better. A server on its own takes it
    /// anyway, and tells it that play is paused.
    pub fn check_can_take_socket(&self) -> Result<(), StoreError> {
        require(!self.cluster.is_shared() || self.is_ready())
    }
}

fn require(condition: bool) -> Result<(), StoreError> {
    if condition { Ok(()) } else { Err(StoreError) }
}
