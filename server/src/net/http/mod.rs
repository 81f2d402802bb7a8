//! The HTTP server: pages, assets, health checks and the upgrade to a WebSocket.

mod assets;
mod cookie;
pub mod headers;
mod language;
mod listener;
mod pages;
mod replay;
mod standings;
mod upgrade;

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{CONTENT_SECURITY_POLICY, STRICT_TRANSPORT_SECURITY};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Extension, Router};
pub use headers::FORWARDED_FOR;
pub use listener::{bind, listen};
use metrics::counter;

use super::Services;
use crate::base::logs::log_allowed;
use crate::base::settings::Settings;
use crate::limits::{ConnectionPermit, Rate};
use crate::service::Health;

const SAFETY_HEADERS: [(&str, &str); 4] = [
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
    ("referrer-policy", "same-origin"),
    (
        "permissions-policy",
        "camera=(), microphone=(), geolocation=(), payment=()",
    ),
];
/// For all but pages, which have their own. A worker runs under the one that came with its script.
const CONTENT_POLICY: &str =
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; frame-ancestors 'none'";

/// Whose request this is: the peer or, if that is a trusted proxy, whoever it speaks for.
#[derive(Clone, Copy)]
struct ClientAddress(IpAddr);

/// Every route of the public listener.
pub fn site(services: &Arc<Services>) -> Router {
    let routes = pages::routes()
        .route("/ws", get(upgrade::upgrade))
        .merge(cookie::routes())
        .fallback(get(assets::serve))
        .with_state(services.clone())
        .merge(health_checks(services.health.clone()));
    // Nested, because a layer can change the path only before it is routed.
    Router::new()
        .fallback_service(routes)
        .layer(from_fn_with_state(services.clone(), around_every_request))
}

/// `/healthz` and `/readyz`.
pub fn health_checks(health: Arc<Health>) -> Router {
    let ready = async move || match health.is_ready() {
        true => (StatusCode::OK, "ready\n"),
        false => (StatusCode::SERVICE_UNAVAILABLE, "cannot save\n"),
    };
    Router::new()
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(ready))
}

/// Works out the client's address, applies the limit on requests, and adds the safety headers.
async fn around_every_request(
    State(services): State<Arc<Services>>,
    Extension(connection): Extension<Arc<ConnectionPermit>>,
    mut request: Request,
    next: Next,
) -> Response {
    let (peer, settings) = (connection.peer, &services.settings);
    let address = headers::client_address(peer, request.headers(), |hop| settings.trusts(hop));
    let is_forwarded = request.headers().contains_key(FORWARDED_FOR);
    if is_forwarded && !settings.trusts(peer) && log_allowed("untrusted") {
        tracing::warn!(
            %peer,
            "ignored X-Forwarded-For; if this is your proxy, add it to trusted_proxies"
        );
    }
    request.extensions_mut().insert(ClientAddress(address));

    let mut response = if let Err(refusal) = services.limits.spend(Rate::Request, address) {
        (StatusCode::TOO_MANY_REQUESTS, refusal.message).into_response()
    } else if let Some(redirect) = strip_prefix(settings, &mut request) {
        redirect.into_response()
    } else {
        next.run(request).await
    };
    let status = response.status();
    counter!("dots_http_requests_total", "status" => status.as_str().to_owned()).increment(1);
    if status != StatusCode::SWITCHING_PROTOCOLS {
        add_safety_headers(response.headers_mut(), settings);
    }
    response
}

fn add_safety_headers(headers: &mut HeaderMap, settings: &Settings) {
    for (name, value) in SAFETY_HEADERS {
        headers.insert(name, HeaderValue::from_static(value));
    }
    headers
        .entry(CONTENT_SECURITY_POLICY)
        .or_insert(HeaderValue::from_static(CONTENT_POLICY));
    if settings
        .public_url
        .as_ref()
        .is_some_and(|url| url.scheme() == "https")
    {
        headers.insert(
            STRICT_TRANSPORT_SECURITY,
            HeaderValue::from_static("max-age=31536000"),
        );
        // On plain http a browser would only complain of this.
        headers.insert(
            "cross-origin-opener-policy",
            HeaderValue::from_static("same-origin"),
        );
    }
}

/// Takes the public URL's path off a request, unless a proxy has already done so. A request for
/// that path without its final slash is redirected instead.
fn strip_prefix(settings: &Settings, request: &mut Request) -> Option<Redirect> {
    let folder = settings.public_url.as_ref()?.path();
    let rest = request
        .uri()
        .path()
        .strip_prefix(folder.trim_end_matches('/'))?;
    if rest.is_empty() {
        return Some(Redirect::permanent(folder));
    }
    if rest.starts_with('/') {
        *request.uri_mut() = rest.parse().ok()?;
    }
    None
}
