//! Who has a socket open on this node.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;

use dashmap::DashMap;
use dots_core::player::{Player, PlayerId};
use dots_protocol::Refusal;
use smallvec::SmallVec;

use super::{CloseCode, Outbox, SubscriptionId};
use crate::store::TokenHash;

type Outboxes = SmallVec<[Arc<Outbox>; 1]>;

/// Every open socket, by player. A player's sockets share one copy of that player, so none of them
/// acts on an old name or a revoked token.
#[derive(Default)]
pub struct Connections {
    players: DashMap<PlayerId, SignedIn>,
    /// Sockets that have sent `listen`, and have no player yet.
    anonymous: DashMap<SubscriptionId, Arc<Outbox>>,
    change_count: AtomicU64,
}

struct SignedIn {
    player: Player,
    token: TokenHash,
    outboxes: Outboxes,
}

impl Connections {
    /// Adds a socket that has said hello.
    pub fn add(&self, player: Player, token: TokenHash, outbox: &Arc<Outbox>) {
        let mut entry = self.players.entry(player.id).or_insert_with(|| SignedIn {
            player: player.clone(),
            token,
            outboxes: Outboxes::new(),
        });
        entry.player = player;
        entry.token = token;
        entry.outboxes.push(outbox.clone());
    }

    /// Undoes [`Connections::add`].
    pub fn remove(&self, id: PlayerId, outbox: &Arc<Outbox>) {
        self.players.remove_if_mut(&id, |_, entry| {
            entry.outboxes.retain(|other| !Arc::ptr_eq(other, outbox));
            entry.outboxes.is_empty()
        });
    }

    /// Adds a socket that has no player.
    pub fn add_anonymous(&self, outbox: &Arc<Outbox>) -> SubscriptionId {
        let id = SubscriptionId::next();
        self.anonymous.insert(id, outbox.clone());
        id
    }

    /// Undoes [`Connections::add_anonymous`].
    pub fn remove_anonymous(&self, id: SubscriptionId) {
        self.anonymous.remove(&id);
    }

    /// The player, if they are signed in here.
    pub fn player(&self, id: PlayerId) -> Option<Player> {
        self.players.get(&id).map(|entry| entry.player.clone())
    }

    /// The token that the player signed in with.
    pub fn token(&self, id: PlayerId) -> Option<TokenHash> {
        self.players.get(&id).map(|entry| entry.token)
    }

    /// How many sockets the player has open here.
    pub fn socket_count(&self, id: PlayerId) -> usize {
        self.players
            .get(&id)
            .map_or(0, |entry| entry.outboxes.len())
    }

    /// Everyone who is signed in here.
    pub fn player_ids(&self) -> Vec<PlayerId> {
        self.players.iter().map(|entry| *entry.key()).collect()
    }

    /// Those of these players who are signed in here.
    pub fn signed_in_among(&self, mut ids: Vec<PlayerId>) -> Vec<PlayerId> {
        ids.retain(|id| self.players.contains_key(id));
        ids
    }

    /// Every socket's outbox.
    pub fn outboxes(&self) -> Vec<Arc<Outbox>> {
        let of_players = self.players.iter().flat_map(|entry| entry.outboxes.clone());
        let anonymous = self.anonymous.iter().map(|outbox| outbox.clone());
        of_players.chain(anonymous).collect()
    }

    /// Counts every sign-out and update, so that a `hello` can tell whether it overlapped with one.
    pub fn change_count(&self) -> u64 {
        self.change_count.load(SeqCst)
    }

    /// Applies a change to a player, such as a new name.
    pub fn update(&self, player: Player) {
        self.change_count.fetch_add(1, SeqCst);
        self.refresh(player);
    }

    /// Replaces the copy of a player with one that was read from the store.
    pub fn refresh(&self, player: Player) {
        if let Some(mut entry) = self.players.get_mut(&player.id) {
            entry.player = player;
        }
    }

    /// From now on the player's sockets can do nothing new. They are told `why`, and stay open
    /// until the caller closes them.
    pub fn sign_out(&self, id: PlayerId, why: Option<Refusal>) -> SignedOut {
        self.change_count.fetch_add(1, SeqCst);
        let entry = self.players.remove(&id);
        let outboxes = entry.map(|(_, entry)| entry.outboxes).unwrap_or_default();
        if let Some(why) = why {
            for outbox in &outboxes {
                outbox.refuse(why.clone());
            }
        }
        SignedOut(outboxes)
    }

    /// Closes every socket, with a code that tells its client to connect again.
    pub fn close_all(&self) {
        for outbox in self.outboxes() {
            outbox.close(CloseCode::Restart);
        }
    }
}

/// The sockets of a player who has been signed out.
#[must_use = "the sockets stay open until they are closed"]
pub struct SignedOut(Outboxes);

impl SignedOut {
    /// Closes them all.
    pub fn close(self) {
        for outbox in self.0 {
            outbox.disconnect();
        }
    }
}
