//! The HTTP server: pages, assets, health checks and the door to the socket.

mod assets;
mod door;
pub mod headers;
mod listener;
mod pages;
mod replay;
mod session;
mod standings;

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{CONTENT_SECURITY_POLICY, STRICT_TRANSPORT_SECURITY};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Extension, Router};
pub use headers::FORWARDED_FOR;
pub use listener::{bind, listen};
use metrics::counter;

use crate::App;
use crate::base::logs::log_allowed;
use crate::limits::{Arrival, Costly};

const SAFETY_HEADERS: [(&str, &str); 4] = [
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
    ("referrer-policy", "same-origin"),
    (
        "permissions-policy",
        "camera=(), microphone=(), geolocation=(), payment=()",
    ),
];
/// For all but pages, which have their own. A worker runs under the policy that came with its
/// script.
const POLICY: &str =
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; frame-ancestors 'none'";

/// Whose request this is: the peer or, if that is a trusted proxy, whoever it speaks for.
#[derive(Clone, Copy)]
struct ClientAddress(IpAddr);

pub fn site(app: &Arc<App>) -> Router {
    let routes = pages::routes()
        .route("/ws", get(door::upgrade))
        .merge(session::routes())
        .merge(health());
    let routes = routes.fallback(get(assets::serve));
    // Nested, because a layer can change the path only before it is routed.
    let routes = Router::new().fallback_service(routes.with_state(app.clone()));
    routes.layer(from_fn_with_state(app.clone(), guard))
}

pub fn health() -> Router<Arc<App>> {
    let ready = async |State(app): State<Arc<App>>| match app.is_ready() {
        true => (StatusCode::OK, "ready\n"),
        false => (StatusCode::SERVICE_UNAVAILABLE, "cannot save\n"),
    };
    Router::new()
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(ready))
}

async fn guard(
    State(app): State<Arc<App>>,
    Extension(arrival): Extension<Arc<Arrival>>,
    mut request: Request,
    next: Next,
) -> Response {
    let (peer, settings) = (arrival.peer, &app.settings);
    let address = headers::client_address(peer, request.headers(), |hop| settings.trusts(hop));
    if request.headers().contains_key(FORWARDED_FOR)
        && !settings.trusts(peer)
        && log_allowed("untrusted")
    {
        tracing::warn!(%peer, "ignored X-Forwarded-For; if this is your proxy, add it to trusted_proxies");
    }
    request.extensions_mut().insert(ClientAddress(address));

    let mut response = match app
        .limits
        .spend(Costly::Request, address)
        .map(|()| strip_prefix(&app, &mut request))
    {
        Err(refusal) => (StatusCode::TOO_MANY_REQUESTS, refusal.message).into_response(),
        Ok(Some(redirect)) => redirect.into_response(),
        Ok(None) => next.run(request).await,
    };
    counter!("dots_http_requests_total", "status" => response.status().as_str().to_owned())
        .increment(1);
    if response.status() != StatusCode::SWITCHING_PROTOCOLS {
        let headers = response.headers_mut();
        for (name, value) in SAFETY_HEADERS {
            headers.insert(name, HeaderValue::from_static(value));
        }
        headers
            .entry(CONTENT_SECURITY_POLICY)
            .or_insert(HeaderValue::from_static(POLICY));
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
    response
}

/// Takes the public URL's path off a request, unless a proxy has already done so.
fn strip_prefix(app: &App, request: &mut Request) -> Option<Redirect> {
    let folder = app.settings.public_url.as_ref()?.path();
    match request
        .uri()
        .path()
        .strip_prefix(folder.trim_end_matches('/'))?
    {
        "" => return Some(Redirect::permanent(folder)),
        rest if rest.starts_with('/') => *request.uri_mut() = rest.parse().ok()?,
        _ => {}
    }
    None
}
