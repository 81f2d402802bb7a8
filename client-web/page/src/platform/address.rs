//! The address bar.

use js_sys::{Object, Reflect};

use super::prelude::*;
use crate::model::Route;
use web_sys::ScrollRestoration;

/// The site's own address, ending in a slash.
pub fn base() -> String {
    document().base_uri().ok().flatten().unwrap_or_default()
}

/// The screen that the address bar names.
pub fn route() -> Route {
    let href = window().location().href().unwrap_or_default();
    let rest = href
        .strip_prefix(&base())
        .and_then(|rest| rest.split('#').next())
        .unwrap_or_default();
    Route::parse(&js_sys::decode_uri_component(rest).map_or_else(|_| rest.into(), String::from))
}

/// Adds an entry to the tab's history, without loading anything.
pub fn push(route: &Route) {
    let push = |history: web_sys::History| {
        history.push_state_with_url(&history.state()?, "", Some(&route.path()))
    };
    window().history().and_then(push).ok();
}

/// The token that [`keep_token`] left with this entry of the tab's history.
pub fn kept_token() -> Option<String> {
    if !super::PRESENT {
        return None;
    }
    let state = window().history().ok()?.state().ok()?;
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

/// Takes the `key=…` out of the address, so that it is neither shared onward nor kept in the
/// history.
pub fn take_key() -> Option<String> {
    let fragment = window().location().hash().ok()?;
    let key = fragment.strip_prefix("#key=")?.to_owned();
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

/// Leaves scrolling after Back and Forward to the page. The browser would do it before a screen has
/// its content.
pub fn take_over_scrolling() {
    if super::PRESENT
        && let Ok(history) = window().history()
    {
        history
            .set_scroll_restoration(ScrollRestoration::Manual)
            .ok();
    }
}
