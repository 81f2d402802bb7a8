//! Everyone who waits for a match, in a pool for each kind of game.

use std::collections::{BTreeMap, HashMap, HashSet};

use dots_core::player::{Player, PlayerId};
use tokio::time::Instant;

use super::pool::{Pool, PoolKey};
use crate::cluster::{NodeId, SeekTerms};

/// The seeker's node, and the seek's number there.
pub type SeekId = (NodeId, u64);

/// A player who waits for a match.
pub struct Seeker {
    pub id: SeekId,
    pub player: Player,
    pub terms: SeekTerms,
}

impl Seeker {
    fn pool_key(&self, ticket: u64) -> PoolKey {
        (self.player.rating.map_or(0, |rating| rating.value), ticket)
    }
}

/// Each seeker gets a ticket, and a lower ticket has waited longer.
#[derive(Default)]
pub struct Queue {
    last_ticket: u64,
    people: BTreeMap<u64, Seeker>,
    bots: BTreeMap<u64, Seeker>,
    /// A player has one seek at most, and so never meets themself.
    tickets: HashMap<PlayerId, u64>,
    pools: HashMap<SeekTerms, Pool>,
    /// Those who have been paired, and whose game the store does not show yet. They cannot seek, so
    /// they are never paired twice before the check for a live clock can see the first game.
    starting: HashSet<PlayerId>,
}

impl Queue {
    /// How many are waiting.
    pub fn count(&self) -> usize {
        self.tickets.len()
    }

    /// The waiting people, without the bots. The longest wait comes first.
    pub fn people(&self) -> impl Iterator<Item = &Seeker> {
        self.people.values()
    }

    /// Adds a player who has no other seek. Returns their ticket, and a pair if they made one.
    pub fn add(&mut self, seeker: Seeker) -> (u64, Option<[Seeker; 2]>) {
        self.last_ticket += 1;
        let ticket = self.last_ticket;
        let pool = self.pools.entry(seeker.terms).or_default();
        let partner = pool.pair_or_add(seeker.pool_key(ticket), Instant::now());

        self.tickets.insert(seeker.player.id, ticket);
        let list = if seeker.terms.bot {
            &mut self.bots
        } else {
            &mut self.people
        };
        list.insert(ticket, seeker);
        (
            ticket,
            partner.and_then(|(_, partner)| self.take_pair(partner, ticket)),
        )
    }

    /// Takes out the seeker with this ticket, if they are still waiting.
    pub fn remove(&mut self, ticket: u64) -> Option<Seeker> {
        let seeker = self
            .people
            .remove(&ticket)
            .or_else(|| self.bots.remove(&ticket))?;
        self.tickets.remove(&seeker.player.id);
        if let Some(pool) = self.pools.get_mut(&seeker.terms) {
            pool.remove(seeker.pool_key(ticket));
            if pool.is_empty() {
                self.pools.remove(&seeker.terms);
            }
        }
        Some(seeker)
    }

    /// Takes out this player, if they are waiting.
    pub fn remove_player(&mut self, player: PlayerId) -> Option<Seeker> {
        self.remove(*self.tickets.get(&player)?)
    }

    /// Takes out the pairs whom waiting has brought within reach of each other.
    pub fn widen(&mut self) -> Vec<[Seeker; 2]> {
        let now = Instant::now();
        let pairs: Vec<_> = self
            .pools
            .values_mut()
            .flat_map(|pool| pool.widen(now))
            .collect();
        let take = |[(_, one), (_, other)]: [PoolKey; 2]| self.take_pair(one, other);
        pairs.into_iter().filter_map(take).collect()
    }

    fn take_pair(&mut self, one: u64, other: u64) -> Option<[Seeker; 2]> {
        let pair = [self.remove(one)?, self.remove(other)?];
        self.starting
            .extend(pair.iter().map(|seeker| seeker.player.id));
        Some(pair)
    }

    /// Whether the player has been paired, and their room is still being made.
    pub fn is_starting(&self, player: PlayerId) -> bool {
        self.starting.contains(&player)
    }

    /// Lets a paired player seek again.
    pub fn finish_starting(&mut self, player: PlayerId) {
        self.starting.remove(&player);
    }
}
