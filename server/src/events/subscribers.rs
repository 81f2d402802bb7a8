//! The sockets on this node that follow one event, and when each is sent what.

use std::collections::{HashMap, HashSet};
use std::net::IpAddr;
use std::sync::Arc;

use dots_core::event::Standings;
use dots_core::player::PlayerId;
use dots_protocol::{EntrantView, EventView, Listing, Refusal, Role, ServerMessage};
use tokio::time::Instant;

use super::Snapshot;
use super::task::STEP_EVERY;
use crate::notify::{Frames, Outbox, SubscriptionId, broadcast};

/// More subscribers than this are split into groups, and each tick updates one group.
const READERS_PER_TICK: usize = 300;

/// One socket that follows the event.
pub struct Subscriber {
    /// None for someone who asked only to watch.
    player: Option<PlayerId>,
    address: IpAddr,
    outbox: Arc<Outbox>,
    /// False while the socket does not answer pings.
    pub is_responsive: bool,
    /// The role that it was last sent.
    pub role: Role,
    /// The number of the snapshot that it was last sent.
    last_snapshot: u64,
    /// Counts up with each new subscriber, and decides their group.
    serial: usize,
}

impl Subscriber {
    /// A subscriber who has been sent nothing yet.
    pub fn new(player: Option<PlayerId>, address: IpAddr, outbox: Arc<Outbox>) -> Self {
        Self {
            player,
            address,
            outbox,
            is_responsive: true,
            role: Role::default(),
            last_snapshot: 0,
            serial: 0,
        }
    }

    /// Whether it gets the standings and the boards, as the organiser and watchers do.
    fn sees_everything(&self) -> bool {
        self.player.is_none() || self.role.organiser
    }
}

/// A subscriber who is about to be sent what has changed.
struct Update {
    outbox: Arc<Outbox>,
    last_snapshot: u64,
    sees_everything: bool,
    new_role: Option<Role>,
}

/// Every subscriber of one event on this node.
#[derive(Default)]
pub struct Subscribers {
    by_id: HashMap<SubscriptionId, Subscriber>,
    last_serial: usize,
    latest: Option<Arc<Snapshot>>,
    /// A tick is a step of the event's task. Steps that come early, for a request, do not count.
    tick_count: usize,
    last_tick_at: Option<Instant>,
}

impl Subscribers {
    /// Adds a subscriber, and sends it everything.
    pub fn add(&mut self, mut subscriber: Subscriber) -> SubscriptionId {
        self.last_serial += 1;
        subscriber.serial = self.last_serial;
        let id = SubscriptionId::next();
        self.by_id.insert(id, subscriber);
        self.send_everything(id);
        id
    }

    /// That subscriber.
    pub fn get_mut(&mut self, id: SubscriptionId) -> Option<&mut Subscriber> {
        self.by_id.get_mut(&id)
    }

    /// Removes a subscriber.
    pub fn remove(&mut self, id: SubscriptionId) {
        self.by_id.remove(&id);
    }

    /// Removes every subscriber.
    pub fn clear(&mut self) {
        self.by_id.clear();
    }

    /// Sends everyone an `error`.
    pub fn refuse_all(&self, refusal: &Refusal) {
        for subscriber in self.by_id.values() {
            subscriber.outbox.refuse(refusal.clone());
        }
    }

    /// Every subscriber's address.
    pub fn addresses(&self) -> impl Iterator<Item = IpAddr> {
        self.by_id.values().map(|subscriber| subscriber.address)
    }

    /// The players who could start a game now.
    pub fn present_players(&self) -> HashSet<PlayerId> {
        let responsive = self
            .by_id
            .values()
            .filter(|subscriber| subscriber.is_responsive);
        responsive
            .filter_map(|subscriber| subscriber.player)
            .collect()
    }

    /// Whether anyone needs the boards.
    pub fn is_watched(&self) -> bool {
        self.by_id.values().any(Subscriber::sees_everything)
    }

    /// Sends one subscriber all of the latest snapshot that it may see.
    pub fn send_everything(&mut self, id: SubscriptionId) {
        let (Some(subscriber), Some(snapshot)) = (self.by_id.get_mut(&id), &self.latest) else {
            return;
        };
        subscriber.role = snapshot.standings.role(subscriber.player);
        subscriber.last_snapshot = snapshot.number;
        let [view, details @ ..] = &snapshot.parts;
        let role = ServerMessage::Role(Box::new(subscriber.role.clone()));
        let mut messages = vec![view.message.clone(), role];
        if subscriber.sees_everything() {
            messages.extend(details.iter().map(|part| part.message.clone()));
        }
        subscriber.outbox.send(&messages);
    }

    /// Makes the next snapshot, and sends what has changed in it to those who are due.
    pub fn update(
        &mut self,
        view: EventView,
        standings: Standings,
        boards: Vec<Listing>,
    ) -> Arc<Snapshot> {
        let snapshot = Arc::new(Snapshot::new(
            self.latest.as_deref(),
            view,
            standings,
            boards,
        ));
        let updates = self.take_due_updates(&snapshot);
        for part in &snapshot.parts {
            let readers = updates
                .iter()
                .filter(|update| part.changed_in > update.last_snapshot)
                .filter(|update| part.is_for_entrants || update.sees_everything)
                .map(|update| (None, &update.outbox));
            broadcast(
                &mut Frames::new(std::slice::from_ref(&part.message)),
                readers,
            );
        }
        for update in updates {
            if let Some(role) = update.new_role {
                let message = [ServerMessage::Role(Box::new(role))];
                broadcast(&mut Frames::new(&message), [(None, &update.outbox)]);
            }
        }
        self.latest = Some(snapshot.clone());
        snapshot
    }

    /// A new phase, or a change to someone's own role, is due at once. The rest waits for the tick
    /// of their group.
    fn take_due_updates(&mut self, snapshot: &Snapshot) -> Vec<Update> {
        let is_tick = self
            .last_tick_at
            .is_none_or(|at| at.elapsed() >= STEP_EVERY * 3 / 4);
        if is_tick {
            self.tick_count += 1;
            self.last_tick_at = Some(Instant::now());
        }
        // Grouped apart, so that no number of entrants slows the projector.
        let watcher_count = self
            .by_id
            .values()
            .filter(|each| each.sees_everything())
            .count();
        let entrant_count = self.by_id.len() - watcher_count;

        let mut updates = Vec::new();
        for subscriber in self.by_id.values_mut() {
            let role = snapshot.standings.role(subscriber.player);
            let sees_everything = subscriber.sees_everything();
            let count = if sees_everything {
                watcher_count
            } else {
                entrant_count
            };
            let groups = count.div_ceil(READERS_PER_TICK);
            let is_their_group = subscriber.serial % groups == self.tick_count % groups;
            let is_urgent = snapshot.phase_changed_in > subscriber.last_snapshot
                || without_place(&role) != without_place(&subscriber.role);
            if is_urgent || is_tick && (is_their_group || role.organiser) {
                updates.push(Update {
                    outbox: subscriber.outbox.clone(),
                    last_snapshot: subscriber.last_snapshot,
                    sees_everything,
                    new_role: (role != subscriber.role).then(|| role.clone()),
                });
                subscriber.last_snapshot = snapshot.number;
                subscriber.role = role;
            }
        }
        updates
    }
}

/// In a large event nearly every result moves nearly everyone's place, so that is never urgent.
fn without_place(role: &Role) -> Role {
    let entrant = role.entrant.clone().map(|entrant| EntrantView {
        place: 0,
        ..entrant
    });
    Role { entrant, ..*role }
}
