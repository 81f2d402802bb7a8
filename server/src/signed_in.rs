//! The players who have a socket open: one copy of each, so that no socket acts on an old name or a revoked token.

use std::sync::Arc;

use dashmap::DashMap;
use dots_protocol::{Refusal, ServerMessage};
use smallvec::SmallVec;

use crate::player::{Player, PlayerId, no_player};
use crate::socket::Outbox;

type Outboxes = SmallVec<[Arc<Outbox>; 1]>;

#[derive(Default)]
pub struct SignedIn(DashMap<PlayerId, (Player, Outboxes)>);

impl SignedIn {
    pub fn add(&self, player: Player, outbox: &Arc<Outbox>) {
        let mut entry = self.0.entry(player.id).or_insert_with(|| (player.clone(), Outboxes::new()));
        entry.0 = player;
        entry.1.push(outbox.clone());
    }

    pub fn get(&self, id: PlayerId) -> Result<Player, Refusal> {
        self.0.get(&id).map(|entry| entry.0.clone()).ok_or_else(no_player)
    }

    pub fn socket_count(&self, id: PlayerId) -> usize {
        self.0.get(&id).map_or(0, |entry| entry.1.len())
    }

    /// Everyone's.
    pub fn outboxes(&self) -> Vec<Arc<Outbox>> {
        self.0.iter().flat_map(|entry| entry.1.clone()).collect()
    }

    pub fn update(&self, player: Player) {
        if let Some(mut entry) = self.0.get_mut(&player.id) {
            entry.0 = player;
        }
    }

    pub fn remove(&self, id: PlayerId, outbox: &Arc<Outbox>) {
        self.0.remove_if_mut(&id, |_, (_, outboxes)| {
            outboxes.retain(|other| !Arc::ptr_eq(other, outbox));
            outboxes.is_empty()
        });
    }

    /// From now on the player's sockets can do nothing new. They are closed when the result is dropped.
    pub fn sign_out(&self, id: PlayerId) -> SignedOut {
        SignedOut(self.0.remove(&id).map(|(_, (_, outboxes))| outboxes).unwrap_or_default())
    }
}

pub struct SignedOut(Outboxes);

impl SignedOut {
    pub fn tell(self, why: Refusal) {
        let last_words = [ServerMessage::Error(why)];
        self.0.iter().for_each(|outbox| outbox.send(&last_words));
    }
}

impl Drop for SignedOut {
    fn drop(&mut self) {
        self.0.iter().for_each(|outbox| outbox.abandon());
    }
}
