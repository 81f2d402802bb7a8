//! The cookie that keeps a browser's tokens when its storage is erased.
//!
//! It signs nobody in: a page reads it back from here and then says `hello` as any client does.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, State};
use axum::http::header::{CACHE_CONTROL, COOKIE, ORIGIN, SET_COOKIE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Extension, Router};
use dots_protocol::Refusal;
use url::Url;

use super::ClientAddress;
use super::headers::is_own_origin;
use crate::limits::Rate;
use crate::net::Services;
use crate::store::TokenHash;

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
        return Err((
            StatusCode::BAD_REQUEST,
            "The body must be up to five tokens, joined by dots.\n",
        ));
    }
    let secure = if origin.scheme() == "https" {
        "; Secure"
    } else {
        ""
    };
    // With no Path, a browser uses the folder that it asked in. That is right under any prefix,
    // even one that a proxy has hidden from the server.
    let cookie = format!(
        "{}={tokens}; Max-Age={MAX_AGE_SECONDS}; HttpOnly; SameSite=Strict{secure}",
        name(&origin)
    );
    Ok((
        StatusCode::NO_CONTENT,
        [(SET_COOKIE, cookie.as_str()), (CACHE_CONTROL, NO_STORE)],
    )
        .into_response())
}

/// Answers with the tokens in the cookie, or with nothing.
async fn restore(
    State(services): State<Arc<Services>>,
    Extension(ClientAddress(address)): Extension<ClientAddress>,
    headers: HeaderMap,
) -> Result<Response, Rejection> {
    let cookies = cookies(&headers, &name(&own_origin(&services, &headers)?));
    if !cookies.is_empty() && services.limits.spend(Rate::Lookup, address).is_err() {
        return Err((
            StatusCode::TOO_MANY_REQUESTS,
            "Too many look-ups from your network. Try again in a minute.\n",
        ));
    }
    let tokens = first_known(&services, cookies).await;
    let tokens = tokens.map_err(|_| {
        (
            StatusCode::SERVICE_UNAVAILABLE,
            "The database cannot be read just now.\n",
        )
    })?;
    Ok((
        [(CACHE_CONTROL, NO_STORE)],
        tokens.unwrap_or_default().to_owned(),
    )
        .into_response())
}

/// A browser names the origin of every POST, and no page can forge it.
fn own_origin(services: &Services, headers: &HeaderMap) -> Result<Url, Rejection> {
    let origin = headers
        .get(ORIGIN)
        .and_then(|origin| Url::parse(origin.to_str().ok()?).ok());
    origin
        .filter(|_| is_own_origin(headers, services.settings.public_url.as_ref()))
        .ok_or((
            StatusCode::FORBIDDEN,
            "The cookie is for this site's own pages.\n",
        ))
}

fn name(origin: &Url) -> String {
    format!(
        "{NAME_PREFIX}{}",
        origin.port_or_known_default().unwrap_or_default()
    )
}

/// Any token that is safe in a header passes, so that a damaged earlier one does not cost the
/// present one its cookie.
fn is_token_list(text: &str) -> bool {
    let is_safe = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    let is_token =
        |token: &str| (1..=MAX_TOKEN_LENGTH).contains(&token.len()) && token.bytes().all(is_safe);
    text.split('.').count() <= MAX_TOKENS && text.split('.').all(is_token)
}

/// The values of our cookies, those named `own_name` first. The others carry a player over a move
/// to another port.
fn cookies<'a>(headers: &'a HeaderMap, own_name: &str) -> Vec<&'a str> {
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

/// The first cookie that holds a player of this server. Any other is dead, or belongs to another
/// server.
async fn first_known<'a>(
    services: &Services,
    cookies: Vec<&'a str>,
) -> Result<Option<&'a str>, Refusal> {
    for cookie in cookies {
        for token in cookie.split('.') {
            if services
                .store
                .account(&TokenHash::of(token))
                .await?
                .is_some()
            {
                return Ok(Some(cookie));
            }
        }
    }
    Ok(None)
}
