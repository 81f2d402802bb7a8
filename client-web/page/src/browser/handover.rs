//! One module gives the page to another, with no navigation. The loader fetches and starts the
//! second.

use gloo_events::EventListener;
use js_sys::Reflect;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sycamore::prelude::*;
use sycamore::reactive::RootHandle;

use super::{PRESENT, announce, json, on_window};

/// Where the note lies, on the window. It is in no storage, so a reload does not act on it again.
const NOTE: &str = "handover";

/// Asks the loader for the next module, for as long as the present scope lasts. Someone who has
/// given up waiting and gone back to their game must not have it redrawn under their finger.
pub fn request() {
    announce("outgrown");
    on_cleanup(|| announce("contented"));
}

/// Has the module that is running, if any, write its note and stop.
pub fn relieve() {
    announce("relieving");
    announce("relieved");
}

pub fn leave_note<T: Serialize>(note: impl Fn() -> T + 'static) {
    on_window("relieving", move |_| {
        drop(Reflect::set(
            &window(),
            &NOTE.into(),
            &json::write(&note()).into(),
        ))
    });
}

pub fn note<T: DeserializeOwned>() -> Option<T> {
    json::read(&PRESENT.then(|| Reflect::get(&window(), &NOTE.into()).ok()?.as_string())??)
}

/// Its listeners, timers and worker go with it.
pub fn retire_when_relieved(page: RootHandle) {
    EventListener::once(&window(), "relieved", move |_| page.dispose()).forget();
}
