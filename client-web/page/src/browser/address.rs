//! The address bar.

use js_sys::{Object, Reflect};
use sycamore::prelude::*;

use crate::model::Route;

/// The site's own address, ending in a slash.
pub fn base() -> String {
    document().base_uri().ok().flatten().unwrap_or_default()
}

pub fn route() -> Route {
    let href = window().location().href().unwrap_or_default();
    let rest = href
        .strip_prefix(&base())
        .and_then(|rest| rest.split('#').next())
        .unwrap_or_default();
    Route::parse(&js_sys::decode_uri_component(rest).map_or_else(|_| rest.into(), String::from))
}

pub fn push(route: &Route) {
    let push = |history: web_sys::History| {
        history.push_state_with_url(&history.state()?, "", Some(&route.path()))
    };
    window().history().and_then(push).ok();
}

/// The token that [`keep_token`] left with this entry of the tab's history.
pub fn kept_token() -> Option<String> {
    let state =
        super::PRESENT.then(|| window().history().and_then(|history| history.state()).ok())??;
    Reflect::get(&state, &"token".into()).ok()?.as_string()
}

/// Where storage is blocked, this still carries a seat through a reload or the Back button.
pub fn keep_token(token: Option<&str>) {
    let state = Object::new();
    Reflect::set(&state, &"token".into(), &token.into()).ok();
    window()
        .history()
        .and_then(|history| history.replace_state(&state, ""))
        .ok();
}

/// Changes what the address bar shows, and nothing else.
pub fn replace(route: &Route) {
    let replace = |history: web_sys::History| {
        history.replace_state_with_url(&history.state()?, "", Some(&route.path()))
    };
    window().history().and_then(replace).ok();
}

/// Loads another page.
pub fn visit(route: &Route) {
    window().location().assign(&route.path()).ok();
}

pub fn key() -> Option<String> {
    window()
        .location()
        .hash()
        .ok()?
        .strip_prefix("#key=")
        .map(Into::into)
}

/// Takes the `key=…` out of the address, so that it is neither shared onward nor kept in the
/// history.
pub fn take_key() -> Option<String> {
    let key = key()?;
    replace(&route());
    Some(key)
}

/// A link that makes another device this player. The fragment never reaches a server's log.
pub fn with_key(base: &str, route: &Route, token: &str) -> String {
    format!(
        "{base}{}#key={token}",
        route.path().trim_start_matches("./")
    )
}
