//! Values that survive a reload, and that every tab shares. Where storage is blocked, they live in
//! memory.

use std::ops::Deref;

use serde::{Deserialize, Serialize};
use sycamore::prelude::*;
use web_sys::Storage;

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
    pub fn new(name: &'static str, default: T) -> Self {
        let stored = Self {
            value: create_signal(default),
            item: Item {
                name,
                last_seen: create_signal(None),
            },
        };
        stored.refresh();
        on_window("storage", move |_| stored.refresh());
        stored
    }

    /// Takes up what another tab has written. A damaged item is passed over.
    pub fn refresh(self) {
        if let Some(Versioned {
            version: VERSION,
            data,
        }) = self
            .item
            .read_if_changed()
            .and_then(|text| json::read(&text))
            && let Some(value) = T::from_form(data)
        {
            self.value.set(value);
        }
    }

    pub fn is_kept(self) -> bool {
        self.item.last_seen.with_untracked(Option::is_some)
    }

    /// What is in storage may be newer, as when this page has come back from the browser's history.
    pub fn unless_kept(self, form: T::Form) {
        if !self.is_kept()
            && let Some(value) = T::from_form(form)
        {
            self.replace(value);
        }
    }

    pub fn update(self, change: impl FnOnce(&mut T)) {
        self.refresh();
        let mut value = self.value.get_clone_untracked();
        change(&mut value);
        self.replace(value);
    }

    /// Overwrites what any other tab has written since the last refresh.
    pub fn replace(self, value: T) {
        if self.value.with_untracked(|old| *old != value) {
            json::write(&Versioned {
                version: VERSION,
                data: value.clone().into_form(),
            })
            .and_then(|text| self.item.write(text));
            self.value.set(value);
        }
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
        let storage = PRESENT.then(|| window().local_storage().ok()?)??;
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
        let changed = self.last_seen.replace_silent(text.clone()) != text;
        text.filter(|_| changed)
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
