//! The device's clocks, its source of chance, and its player's preferences.

use wasm_bindgen::JsValue;

use super::PRESENT;
use super::prelude::*;

/// A random number, not fit for secrets.
pub fn random() -> u32 {
    if PRESENT {
        (js_sys::Math::random() * f64::from(u32::MAX)) as u32
    } else {
        0
    }
}

/// Milliseconds on a clock that the user cannot set.
pub fn now_ms() -> f64 {
    PRESENT
        .then(|| window().performance())
        .flatten()
        .map_or(0.0, |performance| performance.now())
}

/// A Unix time as a date, the way this device writes them.
pub fn date(seconds: u32) -> String {
    let language = window()
        .navigator()
        .language()
        .unwrap_or_else(|| "en".into());
    js_sys::Date::new(&(f64::from(seconds) * 1000.0).into())
        .to_locale_date_string(&language, &JsValue::UNDEFINED)
        .into()
}

/// The date on this device's calendar, in days since 1970.
pub fn today() -> u32 {
    let now = js_sys::Date::new_0();
    ((now.get_time() / 60_000.0 - now.get_timezone_offset()) / (24.0 * 60.0)) as u32
}

fn matches(query: &str) -> bool {
    PRESENT
        && window()
            .match_media(query)
            .ok()
            .flatten()
            .is_some_and(|media| media.matches())
}

/// Whether any of its pointers is a finger.
pub fn has_touch_screen() -> bool {
    matches("(any-pointer: coarse)")
}

/// Whether the tab is out of sight.
pub fn is_hidden() -> bool {
    PRESENT && document().hidden()
}

/// Whether motion is wanted, and anyone is there to see it.
pub fn animates() -> bool {
    matches("(prefers-reduced-motion: no-preference)") && !is_hidden()
}
