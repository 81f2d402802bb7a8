//! Values that survive a reload, and that every tab shares. Where storage is blocked, they live in memory.

use std::ops::Deref;

use js_sys::{JSON, Reflect};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sycamore::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::Storage;

use super::{PRESENT, address, on_window};

/// Each item is JSON: `{"version": 1, "data": …}`.
const VERSION: u32 = 1;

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

impl<T: Clone + PartialEq + Serialize + DeserializeOwned> Stored<T> {
    pub fn new(name: &'static str, default: T) -> Self {
        let stored = Self { value: create_signal(default), item: Item { name, last_seen: create_signal(None) } };
        stored.refresh();
        on_window("storage", move |_| stored.refresh());
        stored
    }

    /// Takes up what another tab has written. A damaged item is passed over.
    pub fn refresh(self) {
        if let Some(value) = self.item.read_if_changed().and_then(|data| serde_wasm_bindgen::from_value(data).ok()) {
            self.value.set(value);
        }
    }

    pub fn update(self, change: impl FnOnce(&mut T)) {
        self.refresh();
        let mut value = self.value.get_clone_untracked();
        change(&mut value);
        self.replace(value);
    }

    fn replace(self, value: T) {
        if self.value.with_untracked(|old| *old != value) {
            serde_wasm_bindgen::to_value(&value).ok().and_then(|data| self.item.write(&data));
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
        Some((storage, format!("dots:/{}{}", base.splitn(4, '/').nth(3)?, self.name)))
    }

    fn read_if_changed(self) -> Option<JsValue> {
        let (storage, key) = self.open()?;
        let text = storage.get_item(&key).ok()?;
        if self.last_seen.replace_silent(text.clone()) == text {
            return None;
        }
        let (version, data) = parse(&text?)?;
        (version == VERSION).then_some(data)
    }

    fn write(self, data: &JsValue) -> Option<()> {
        let (storage, key) = self.open()?;
        let from_a_later_release = |text: &str| parse(text).is_some_and(|(version, _)| version > VERSION);
        if self.last_seen.with_untracked(|text| text.as_deref().is_some_and(from_a_later_release)) {
            return None;
        }
        let data = JSON::stringify(data).ok()?.as_string().unwrap_or_else(|| "null".into());
        let text = format!(r#"{{"version":{VERSION},"data":{data}}}"#);
        storage.set_item(&key, &text).ok()?;
        self.last_seen.set_silent(Some(text));
        Some(())
    }
}

fn parse(text: &str) -> Option<(u32, JsValue)> {
    let item = JSON::parse(text).ok()?;
    let field = |name: &str| Reflect::get(&item, &name.into()).ok();
    Some((field("version")?.as_f64()? as u32, field("data")?))
}
