//! The display: keeping it on, and filling it.

use wasm_bindgen::prelude::*;

use super::prelude::*;
use super::{has, on_gesture, on_window, when_settled};

// `web-sys` has these only behind its flag for unstable APIs.
#[wasm_bindgen]
extern "C" {
    type WakeLockSentinel;

    #[wasm_bindgen(js_namespace = ["navigator", "wakeLock"], js_name = request)]
    fn request_wake_lock(kind: &str) -> JsValue;

    #[wasm_bindgen(method, getter)]
    fn released(this: &WakeLockSentinel) -> bool;

    #[wasm_bindgen(method)]
    fn release(this: &WakeLockSentinel);
}

/// Keeps the screen on until it is dropped, or the browser takes it back.
struct WakeLock(WakeLockSentinel);

impl Drop for WakeLock {
    fn drop(&mut self) {
        self.0.release();
    }
}

/// Keeps the screen on for as long as the current scope lives. Plain http has no way to.
///
/// A browser takes the lock back whenever the page is hidden, and WebKit grants the first one only
/// during a gesture. So it is asked for again at both. The returned signal says whether it was
/// refused and a gesture may help.
pub fn stay_awake() -> ReadSignal<bool> {
    let lock = create_signal(None::<WakeLock>);
    let (has_had_gesture, needs_gesture) = (create_signal(false), create_signal(false));
    let keep = move |sentinel: Option<JsValue>| {
        // If the scope has ended meanwhile, this is dropped and so released.
        let granted = sentinel.map(|sentinel| WakeLock(sentinel.unchecked_into()));
        if lock.is_alive() {
            needs_gesture.set(granted.is_none() && !has_had_gesture.get_untracked());
            lock.set_silent(granted);
        }
    };
    let ask = move || {
        if lock.with_untracked(|lock| lock.as_ref().is_none_or(|lock| lock.0.released())) {
            when_settled(request_wake_lock("screen"), Box::new(keep));
        }
    };
    if has(&window().navigator(), "wakeLock") {
        ask();
        on_window("visibilitychange", move |_| ask());
        on_gesture(move || {
            has_had_gesture.set_silent(true);
            ask();
        });
    }
    *needs_gesture
}

/// Whether a page may take the whole screen. On an iPhone it may not.
pub fn can_fill() -> bool {
    document().fullscreen_enabled()
}

/// Takes the whole screen.
pub fn fill() {
    document()
        .document_element()
        .map(|page| page.request_fullscreen());
}
