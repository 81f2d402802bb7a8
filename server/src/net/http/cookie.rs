//! The cookie that backs up a browser's tokens, in case its `localStorage` is erased.
//!
//! The cookie does not sign anyone in. The page reads its tokens back from here, and then sends
//! `hello` like any other client.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, State};
use axum::http::header::{CACHE_CONTROL, COOKIE, ORIGIN, SET_COOKIE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Extension, Router};
use url::Url;

use super::ClientAddress;
use super::headers::is_own_origin;
use crate::limits::Rate;
use crate::net::Services;
use crate::store::{Store, StoreError, TokenHash};

/// A cookie's name ends in the page's port, since browsers share cookies between the ports of a
/// host.
const NAME_PREFIX: &str = "dots-player-";
/// 400 days, the longest that browsers allow.
const MAX_AGE_SECONDS: u32 = 400 * 24 * 60 * 60;
const MAX_TOKEN_LENGTH: usize = 64;
const MAX_TOKENS: usize = 5;
/// Other sites on the same host, at other ports or paths, each add one.
const MAX_COOKIES: usize = 4;
const NO_STORE: &str = "no-store";

type Rejection = (StatusCode, &'static str);

const WRONG_ORIGIN: Rejection = (
    StatusCode::FORBIDDEN,
    "The cookie is for this site's own pages.\n",
);
const BAD_BODY: Rejection = (
    StatusCode::BAD_REQUEST,
    "The body must be up to five tokens, joined by dots.\n",
);
const RATE_LIMITED: Rejection = (
    StatusCode::TOO_MANY_REQUESTS,
    "Too many look-ups from your network. Try again in a minute.\n",
);
const STORE_FAILED: Rejection = (
    StatusCode::SERVICE_UNAVAILABLE,
    "The database cannot be read just now.\n",
);

/// `/session` sets the cookie, and `/session/restore` reads it back.
pub fn routes() -> Router<Arc<Services>> {
    Router::new()
        .route("/session", post(save))
        .route("/session/restore", post(restore))
        .layer(DefaultBodyLimit::max(1024))
}

/// Sets the cookie to the tokens in the body.
async fn save(
    State(services): State<Arc<Services>>,
    headers: HeaderMap,
    tokens: String,
) -> Result<Response, Rejection> {
    let origin = own_origin(&services, &headers)?;
    if !is_token_list(&tokens) {
        return Err(BAD_BODY);
    }
    let secure = if origin.scheme() == "https" {
        "; Secure"
    } else {
        ""
    };
    // With no Path attribute, the browser uses the folder of the request's URL. That is correct
    // under any prefix, even one that a proxy has stripped.
    let cookie = format!(
        "{}={tokens}; Max-Age={MAX_AGE_SECONDS}; HttpOnly; SameSite=Strict{secure}",
        cookie_name(&origin)
    );
    let headers = [(SET_COOKIE, cookie.as_str()), (CACHE_CONTROL, NO_STORE)];
    Ok((StatusCode::NO_CONTENT, headers).into_response())
}

/// Answers with the tokens in the cookie, or with nothing.
async fn restore(
    State(services): State<Arc<Services>>,
    Extension(ClientAddress(address)): Extension<ClientAddress>,
    headers: HeaderMap,
) -> Result<Response, Rejection> {
    let origin = own_origin(&services, &headers)?;
    let cookies = cookie_values(&headers, &cookie_name(&origin));
    if !cookies.is_empty() && services.limits.spend(Rate::Lookup, address).is_err() {
        return Err(RATE_LIMITED);
    }
    let known = first_known(&services.store, cookies).await;
    let body = known.map_err(|_| STORE_FAILED)?.unwrap_or_default();
    Ok(([(CACHE_CONTROL, NO_STORE)], body.to_owned()).into_response())
}

/// The request's origin, if it is this site's own. Browsers send one with every POST, and a page
/// cannot forge it.
fn own_origin(services: &Services, headers: &HeaderMap) -> Result<Url, Rejection> {
    if !is_own_origin(headers, services.settings.public_url.as_ref()) {
        return Err(WRONG_ORIGIN);
    }
    headers
        .get(ORIGIN)
        .and_then(|origin| Url::parse(origin.to_str().ok()?).ok())
        .ok_or(WRONG_ORIGIN)
}

fn cookie_name(origin: &Url) -> String {
    let port = origin.port_or_known_default().unwrap_or_default();
    format!("{NAME_PREFIX}{port}")
}

/// Whether the text is a few tokens joined by dots. It checks only that they are safe in a header,
/// so that one damaged old token does not prevent the current one from being saved.
fn is_token_list(text: &str) -> bool {
    let is_safe = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    let is_token =
        |token: &str| (1..=MAX_TOKEN_LENGTH).contains(&token.len()) && token.bytes().all(is_safe);
    text.split('.').count() <= MAX_TOKENS && text.split('.').all(is_token)
}

/// The values of our cookies, with those named `own_name` first. The others were set on other
/// ports, and let players keep their identity when the server moves to a new port.
fn cookie_values<'a>(headers: &'a HeaderMap, own_name: &str) -> Vec<&'a str> {
    // Split as bytes, since another cookie of the host may not be text.
    let pairs = headers
        .get_all(COOKIE)
        .iter()
        .flat_map(|header| header.as_bytes().split(|&byte| byte == b';'));
    let mut ours: Vec<_> = pairs
        .filter_map(|pair| str::from_utf8(pair).ok()?.trim().split_once('='))
        .filter(|(name, value)| name.starts_with(NAME_PREFIX) && is_token_list(value))
        .collect();
    ours.sort_by_key(|&(name, _)| name != own_name);
    ours.into_iter()
        .take(MAX_COOKIES)
        .map(|(_, value)| value)
        .collect()
}

/// The first cookie with a token that this server knows. The others are out of date, or belong to
/// another server.
async fn first_known<'a>(
    store: &Store,
    cookies: Vec<&'a str>,
) -> Result<Option<&'a str>, StoreError> {
    for cookie in cookies {
        for token in cookie.split('.') {
            if store.account(&TokenHash::of(token)).await?.is_some() {
                return Ok(Some(cookie));
            }
        }
    }
    Ok(None)
}
