//! Soft state: what nodes know of each other without storing it.
//!
//! Its owner repeats it for as long as it is true, and the others forget it when the repeats stop.
//! So a lost message or a dead node needs no recovery. Heartbeats, seeks, and presence in rooms and
//! events all work this way.

use std::collections::HashMap;
use std::hash::Hash;
use std::time::Duration;

use tokio::time::Instant;

use super::{Cluster, NodeId};

/// A map whose entries expire unless they are renewed.
pub struct Leases<Key, Value> {
    lifetime: Duration,
    entries: HashMap<Key, (Value, Instant)>,
}

impl<Key: Eq + Hash, Value> Leases<Key, Value> {
    /// An empty map, in which an entry lasts for `lifetime` after it was last renewed.
    pub fn new(lifetime: Duration) -> Self {
        Self {
            lifetime,
            entries: HashMap::new(),
        }
    }

    /// Sets a value and starts its lifetime again. Returns the previous value.
    pub fn renew(&mut self, key: Key, value: Value) -> Option<Value> {
        let previous = self.entries.insert(key, (value, Instant::now()));
        previous.map(|(value, _)| value)
    }

    /// Ends a lease early, and returns its value.
    pub fn remove(&mut self, key: &Key) -> Option<Value> {
        self.entries.remove(key).map(|(value, _)| value)
    }

    /// Removes the entries whose lifetime is over, and returns their values.
    pub fn expire(&mut self) -> Vec<Value> {
        let expired = self
            .entries
            .extract_if(|_, (_, renewed_at)| renewed_at.elapsed() >= self.lifetime);
        expired.map(|(_, (value, _))| value).collect()
    }

    /// The value for this key.
    pub fn get(&self, key: &Key) -> Option<&Value> {
        self.entries.get(key).map(|(value, _)| value)
    }

    /// Every entry, in no order.
    pub fn iter(&self) -> impl Iterator<Item = (&Key, &Value)> {
        self.entries.iter().map(|(key, (value, _))| (key, value))
    }

    /// How many entries there are.
    pub fn count(&self) -> usize {
        self.entries.len()
    }
}

/// A value of which each node has its own, and wants to know the others'. The default value means
/// that a node has nothing to report.
pub trait Shared: Clone + Default + PartialEq {
    /// How long the other nodes get to reply to this node's first report.
    const REPLY_TIME: Duration;
    /// How often an unchanged value is reported again.
    const REPEAT_EVERY: Duration;
    /// How long a report is believed.
    const LIFETIME: Duration;

    /// How long after reporting `previous` this changed value may be reported.
    fn delay_after(&self, _previous: &Self) -> Duration {
        Duration::ZERO
    }
}

/// Says that this node's value must be published now.
pub struct Report {
    /// Whether the others should report theirs at once.
    pub wants_reply: bool,
}

/// The other nodes' values for one room or event, and when to report this node's own.
pub struct SharedState<Value> {
    others: Leases<NodeId, Value>,
    /// None if the next report is due at once.
    last_report: Option<(Value, Instant)>,
    /// None until the first report has asked for replies.
    replies_due_at: Option<Instant>,
    /// Whether every node had had its chance to report, at the last [`SharedState::expire`].
    has_settled: bool,
}

impl<Value: Shared> SharedState<Value> {
    /// Knows nothing yet.
    pub fn new() -> Self {
        Self {
            others: Leases::new(Value::LIFETIME),
            last_report: None,
            replies_due_at: None,
            has_settled: false,
        }
    }

    /// What each other node has reported.
    pub fn others(&self) -> impl Iterator<Item = (NodeId, &Value)> {
        self.others.iter().map(|(&node, value)| (node, value))
    }

    /// Whether [`SharedState::others`] can be taken to leave no node out.
    pub fn is_complete(&self, cluster: &Cluster) -> bool {
        !cluster.is_shared() || self.has_settled && cluster.hears_all_nodes()
    }

    /// When the replies to this node's first report should all have come.
    pub fn replies_due_at(&self) -> Option<Instant> {
        self.replies_due_at
    }

    /// Takes in another node's report. Returns whether that node's value has changed.
    pub fn receive(&mut self, from: NodeId, value: Value, wants_reply: bool) -> bool {
        if wants_reply {
            self.last_report = None;
        }
        let previous = self.others.remove(&from).unwrap_or_default();
        let has_changed = value != previous;
        if value != Value::default() {
            self.others.renew(from, value);
        }
        has_changed
    }

    /// Forgets the nodes that have died or stopped reporting. Returns whether that, or
    /// [`SharedState::is_complete`], has changed anything.
    pub fn expire(&mut self, cluster: &Cluster) -> bool {
        let before = (self.has_settled, self.others.count());
        let replies_are_in = self.replies_due_at.is_some_and(|at| at <= Instant::now());
        self.has_settled = replies_are_in && cluster.hears_all_nodes();
        // A node that cannot hear the others must not take their silence for absence.
        if self.has_settled {
            self.others.expire();
            self.others
                .entries
                .retain(|&node, _| cluster.is_alive(node));
        }
        (self.has_settled, self.others.count()) != before
    }

    /// Says whether to publish this node's value now: because it is the first, has changed, was
    /// asked for or is due to be repeated. If so, it counts as published.
    pub fn report(&mut self, cluster: &Cluster, value: &Value) -> Option<Report> {
        if !cluster.is_shared() {
            return None;
        }
        let now = Instant::now();
        let due_at = match &self.last_report {
            None => now,
            Some((previous, at)) if previous == value => *at + Value::REPEAT_EVERY,
            Some((previous, at)) => *at + value.delay_after(previous),
        };
        if now < due_at {
            return None;
        }
        self.last_report = Some((value.clone(), now));
        let wants_reply = self.replies_due_at.is_none();
        self.replies_due_at.get_or_insert(now + Value::REPLY_TIME);
        Some(Report { wants_reply })
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::advance;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn only_a_lease_that_is_not_renewed_expires() {
        let mut leases = Leases::new(Duration::from_secs(3));
        leases.renew("renewed", 1);
        leases.renew("forgotten", 2);
        advance(Duration::from_secs(2)).await;
        assert_eq!(leases.renew("renewed", 3), Some(1));
        assert!(leases.expire().is_empty());

        advance(Duration::from_secs(2)).await;
        assert_eq!(leases.expire(), [2]);
        assert_eq!(Vec::from_iter(leases.iter()), [(&"renewed", &3)]);
    }
}
