//! Values that survive a reload, and that every tab shares. Where storage is blocked, they live in
//! memory.

use std::ops::Deref;

use serde::{Deserialize, Serialize};
use web_sys::Storage;

use super::prelude::*;
use super::{PRESENT, address, json, on_window};
use crate::model::stored::{Storable, VERSION};

/// The form of every item.
#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    data: T,
}

/// All that can be read of an item from a later release.
#[derive(Deserialize)]
struct Header {
    version: u32,
}

/// A signal that is kept in `localStorage`.
pub struct Stored<T: 'static> {
    value: Signal<T>,
    item: Item,
}

impl<T> Clone for Stored<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Stored<T> {}

impl<T> Deref for Stored<T> {
    type Target = ReadSignal<T>;

    fn deref(&self) -> &ReadSignal<T> {
        &self.value
    }
}

impl<T: Storable> Stored<T> {
    /// Reads the item with this name, and follows what other tabs write to it.
    pub fn new(name: &'static str, default: T) -> Self {
        let stored = Self {
            value: create_signal(default),
            item: Item {
                name,
                last_seen: create_signal(None),
            },
        };
        stored.refresh();
        // A page that comes back from the tab's history has heard of no changes meanwhile.
        for event in ["storage", "pageshow"] {
            on_window(event, move |_| stored.refresh());
        }
        stored
    }

    /// Takes up what another tab has written. A damaged item is passed over.
    pub fn refresh(self) {
        let Some(text) = self.item.read_if_changed() else {
            return;
        };
        let Some(Versioned { version, data }) = json::read(&text) else {
            return;
        };
        if version == VERSION
            && let Some(value) = T::from_form(data)
        {
            self.value.set(value);
        }
    }

    /// Whether storage holds the item.
    pub fn is_kept(self) -> bool {
        self.item.last_seen.with_untracked(Option::is_some)
    }

    /// Changes it, starting from what any tab last stored.
    pub fn update(self, change: impl FnOnce(&mut T)) {
        self.refresh();
        let mut value = self.value.get_clone_untracked();
        change(&mut value);
        self.replace(value);
    }

    /// Overwrites what any other tab has written since the last refresh.
    pub fn replace(self, value: T) {
        if self.value.with_untracked(|old| *old == value) {
            return;
        }
        let item = Versioned {
            version: VERSION,
            data: value.clone().into_form(),
        };
        if let Some(text) = json::write(&item) {
            self.item.write(text);
        }
        self.value.set(value);
    }
}

#[derive(Clone, Copy)]
struct Item {
    name: &'static str,
    /// Without this, a full storage that still reads would undo every change.
    last_seen: Signal<Option<String>>,
}

impl Item {
    fn open(self) -> Option<(Storage, String)> {
        if !PRESENT {
            return None;
        }
        let storage = window().local_storage().ok().flatten()?;
        // Two sites under one host share their storage, so the key names the path.
        let base = address::base();
        Some((
            storage,
            format!("dots:/{}{}", base.splitn(4, '/').nth(3)?, self.name),
        ))
    }

    fn read_if_changed(self) -> Option<String> {
        let (storage, key) = self.open()?;
        let text = storage.get_item(&key).ok()?;
        if self.last_seen.get_clone_untracked() == text {
            return None;
        }
        self.last_seen.set_silent(text.clone());
        text
    }

    fn write(self, text: String) -> Option<()> {
        let (storage, key) = self.open()?;
        let there: Option<Header> = self
            .last_seen
            .get_clone_untracked()
            .and_then(|text| json::read(&text));
        if there.is_some_and(|from_a_later_release| from_a_later_release.version > VERSION) {
            return None;
        }
        storage.set_item(&key, &text).ok()?;
        self.last_seen.set_silent(Some(text));
        Some(())
    }
}
