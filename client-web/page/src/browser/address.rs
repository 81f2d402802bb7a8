//! The address bar.

use sycamore::prelude::*;
use wasm_bindgen::JsValue;

use crate::model::Route;

/// The site's own address, ending in a slash.
pub fn base() -> String {
    document().base_uri().ok().flatten().unwrap_or_default()
}

pub fn route() -> Route {
    let href = window().location().href().unwrap_or_default();
    let path = href.strip_prefix(&base()).and_then(|rest| rest.split(['?', '#']).next()).unwrap_or_default();
    Route::parse(&js_sys::decode_uri_component(path).map_or_else(|_| path.into(), String::from))
}

pub fn push(route: &Route) {
    window().history().and_then(|history| history.push_state_with_url(&JsValue::NULL, "", Some(&route.path()))).ok();
}

/// Changes what the address bar shows, and nothing else.
pub fn replace(route: &Route) {
    let replace =
        |history: web_sys::History| history.replace_state_with_url(&history.state()?, "", Some(&route.path()));
    window().history().and_then(replace).ok();
}

/// Loads another page.
pub fn visit(route: &Route) {
    window().location().assign(&route.path()).ok();
}

/// Takes the `key=…` out of the address, so that it is neither shared onward nor kept in the history.
pub fn take_key() -> Option<String> {
    let key = window().location().hash().ok()?.strip_prefix("#key=")?.into();
    replace(&route());
    Some(key)
}

/// A link that makes another device this player. The fragment never reaches a server's log.
pub fn with_key(base: &str, route: &Route, token: &str) -> String {
    format!("{base}{}#key={token}", route.path().trim_start_matches("./"))
}
