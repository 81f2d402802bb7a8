//! Wrappers around the browser. When a shell is drawn at build time there is no browser, and
//! whatever runs then does nothing.

pub mod address;
mod device;
pub mod display;
mod engine;
mod events;
pub mod json;
mod page;
pub mod prelude;
pub mod request;
pub mod share;
pub mod sound;
mod storage;
mod timer;
pub mod words;

pub use device::{animates, date, has_touch_screen, is_hidden, now_ms, random, today};
pub use engine::Engine;
pub use events::{closest, filter_clicks, listen, on, on_window};
use events::{on_gesture, when_settled};
pub use page::{
    focus, focus_is_lost, focus_is_visible, scroll_position, scroll_to, set_theme, set_title,
};
pub use sound::Cue;
pub use storage::Stored;
use sycamore::web::window;
pub use timer::Timer;
use wasm_bindgen::JsValue;
use web_sys::Event;

/// Whether this code is running in a browser.
pub const PRESENT: bool = cfg!(target_arch = "wasm32");

/// Whether an object has a member that is set. Plain http lacks many that the bindings take for
/// granted.
pub fn has(object: &JsValue, member: &str) -> bool {
    js_sys::Reflect::get(object, &member.into()).is_ok_and(|value| value.is_truthy())
}

/// Tells the loader that the server may run a newer build. If it does, the page reloads once.
pub fn report_outdated() {
    if let Ok(event) = Event::new("outdated") {
        window().dispatch_event(&event).ok();
    }
}
