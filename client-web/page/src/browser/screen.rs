//! The display, for a page that is looked at and not touched.

use js_sys::{Function, Promise, Reflect};
use sycamore::prelude::*;
use wasm_bindgen::prelude::*;

use super::on_window;

/// Keeps it lit, on a secure origin. The browser lets go whenever the page is hidden.
pub fn stay_awake() {
    let ignore = Closure::<dyn FnMut(JsValue)>::new(|_| ());
    let ask = move || {
        let lock = Reflect::get(&window().navigator(), &"wakeLock".into())?;
        let request: Function = Reflect::get(&lock, &"request".into())?.dyn_into()?;
        Ok::<_, JsValue>(request.call0(&lock)?.unchecked_into::<Promise>().catch(&ignore))
    };
    ask().ok();
    on_window("visibilitychange", move |_| drop(ask()));
}

pub fn can_fill() -> bool {
    document().fullscreen_enabled()
}

pub fn fill() {
    document().document_element().map(|page| page.request_fullscreen());
}
