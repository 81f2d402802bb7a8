//! Finding a room or an event that is already in memory.

use std::hash::Hash;
use std::sync::{Arc, Weak};

use dashmap::DashMap;

/// Shared values by key. It keeps none alive: a value lasts for as long as someone else holds it.
pub struct Registry<Key, Value>(DashMap<Key, Weak<Value>>);

impl<Key: Eq + Hash, Value> Registry<Key, Value> {
    /// An empty registry.
    pub fn new() -> Self {
        Self(DashMap::new())
    }

    /// How many values are in memory.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The value for this key, if it is in memory.
    pub fn get(&self, key: &Key) -> Option<Arc<Value>> {
        let weak = self.0.get(key)?.clone();
        weak.upgrade()
    }

    /// The value for this key. If there is none, `create` makes it, given a pointer to itself.
    pub fn get_or_create(
        &self,
        key: Key,
        create: impl FnOnce(&Weak<Value>) -> Value,
    ) -> Arc<Value> {
        let mut entry = self.0.entry(key).or_default();
        entry.upgrade().unwrap_or_else(|| {
            let value = Arc::new_cyclic(create);
            *entry = Arc::downgrade(&value);
            value
        })
    }

    /// Every value that is still in memory when the iterator reaches it.
    pub fn values(&self) -> impl Iterator<Item = Arc<Value>> + use<Key, Value> {
        let values: Vec<Weak<Value>> = self.0.iter().map(|entry| entry.clone()).collect();
        values.into_iter().filter_map(|value| value.upgrade())
    }

    /// Removes the entry of a value that is being dropped, unless a new value has taken its key.
    pub fn remove_dropped(&self, key: &Key) {
        self.0.remove_if(key, |_, value| value.strong_count() == 0);
    }
}
