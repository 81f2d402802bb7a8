//! The players who have a socket open: one copy of each, so that no socket acts on an old name or a
//! revoked token.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;

use dashmap::DashMap;
use dots_protocol::Refusal;
use smallvec::SmallVec;

use crate::net::socket::{CloseCode, Outbox};
use crate::player::{TokenHash, no_player};
use dots_core::player::{Player, PlayerId};

type Outboxes = SmallVec<[Arc<Outbox>; 1]>;

#[derive(Default)]
pub struct SignedIn {
    players: DashMap<PlayerId, Entry>,
    orders: AtomicU64,
}

struct Entry {
    player: Player,
    token: TokenHash,
    outboxes: Outboxes,
}

impl SignedIn {
    pub fn add(&self, player: Player, token: TokenHash, outbox: &Arc<Outbox>) {
        let new = || Entry {
            player: player.clone(),
            token,
            outboxes: Outboxes::new(),
        };
        let mut entry = self.players.entry(player.id).or_insert_with(new);
        (entry.player, entry.token) = (player, token);
        entry.outboxes.push(outbox.clone());
    }

    pub fn get(&self, id: PlayerId) -> Result<Player, Refusal> {
        self.players
            .get(&id)
            .map(|entry| entry.player.clone())
            .ok_or_else(no_player)
    }

    pub fn token(&self, id: PlayerId) -> Option<TokenHash> {
        self.players.get(&id).map(|entry| entry.token)
    }

    pub fn socket_count(&self, id: PlayerId) -> usize {
        self.players
            .get(&id)
            .map_or(0, |entry| entry.outboxes.len())
    }

    pub fn among(&self, mut ids: Vec<PlayerId>) -> Vec<PlayerId> {
        ids.retain(|id| self.players.contains_key(id));
        ids
    }

    pub fn ids(&self) -> Vec<PlayerId> {
        self.players.iter().map(|entry| *entry.key()).collect()
    }

    /// Everyone's.
    pub fn outboxes(&self) -> Vec<Arc<Outbox>> {
        self.players
            .iter()
            .flat_map(|entry| entry.outboxes.clone())
            .collect()
    }

    /// Counts the sign-outs and changes of name, for a hello to see whether it has crossed one.
    pub fn orders(&self) -> u64 {
        self.orders.load(SeqCst)
    }

    pub fn update(&self, player: Player) {
        self.orders.fetch_add(1, SeqCst);
        self.refresh(player);
    }

    /// For what has only been read again.
    pub fn refresh(&self, player: Player) {
        if let Some(mut entry) = self.players.get_mut(&player.id) {
            entry.player = player;
        }
    }

    pub fn remove(&self, id: PlayerId, outbox: &Arc<Outbox>) {
        self.players.remove_if_mut(&id, |_, entry| {
            entry.outboxes.retain(|other| !Arc::ptr_eq(other, outbox));
            entry.outboxes.is_empty()
        });
    }

    /// From now on the player's sockets can do nothing new. They are closed when the result is
    /// dropped.
    pub fn sign_out(&self, id: PlayerId, why: Option<Refusal>) -> SignedOut {
        self.orders.fetch_add(1, SeqCst);
        let outboxes = self
            .players
            .remove(&id)
            .map(|(_, entry)| entry.outboxes)
            .unwrap_or_default();
        if let Some(why) = why {
            outboxes
                .iter()
                .for_each(|outbox| outbox.refuse(why.clone()));
        }
        SignedOut(outboxes)
    }

    /// Tells every client to call again.
    pub fn dismiss_all(&self) {
        self.outboxes()
            .iter()
            .for_each(|outbox| outbox.close(CloseCode::Restart));
    }
}

pub struct SignedOut(Outboxes);

impl Drop for SignedOut {
    fn drop(&mut self) {
        self.0.iter().for_each(|outbox| outbox.abandon());
    }
}
