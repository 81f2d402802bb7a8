//! Upgrading a request for `/ws` to a WebSocket.

use std::sync::Arc;

use axum::Extension;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::header::{HOST, ORIGIN, SEC_WEBSOCKET_KEY, UPGRADE};
use axum::http::{HeaderMap, HeaderName, StatusCode};
use axum::response::{IntoResponse, Response};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::ClientAddress;
use super::headers::{FORWARDED_FOR, is_own_origin};
use crate::base::logs::log_allowed;
use crate::limits::ConnectionPermit;
use crate::net::socket::{self, Client};
use crate::net::{Services, lan};

/// Answers the upgrade, and hands the connection to `socket`.
pub(super) async fn upgrade(
    State(services): State<Arc<Services>>,
    Extension(ClientAddress(address)): Extension<ClientAddress>,
    Extension(mut connection): Extension<Arc<ConnectionPermit>>,
    request: Request,
) -> Response {
    let headers = request.headers();
    let response = match create_response_with_body(&request, Body::empty) {
        Ok(response) => response,
        Err(cause) => {
            warn_if_proxy_dropped_upgrade(headers);
            let text = format!("not a WebSocket upgrade: {cause}\n");
            return (StatusCode::BAD_REQUEST, text).into_response();
        }
    };
    if !is_own_origin(headers, services.settings.public_url.as_ref()) {
        warn_of_other_origin(headers);
        let text = "This socket is for this site's own pages, and for bots.\n";
        return (StatusCode::FORBIDDEN, text).into_response();
    }

    // Behind a proxy, the connection has so far counted as the proxy's.
    if address != connection.peer {
        match services
            .limits
            .admit_connection(address, services.settings.trusts(address))
        {
            Ok(permit) => connection = Arc::new(permit),
            Err(refusal) => {
                return (StatusCode::TOO_MANY_REQUESTS, refusal.message).into_response();
            }
        }
    }
    let is_on_localhost = !headers.contains_key(FORWARDED_FOR)
        && address.is_loopback()
        && lan::is_local_origin(header_text(headers, ORIGIN));
    let client = Client {
        address,
        is_on_localhost,
    };
    // Boxed, or each future that wraps it would hold room for another copy.
    let accept = Box::pin(accept(services, hyper::upgrade::on(request), client));
    tokio::spawn(async move { connection.run_until_evicted(accept).await });
    response
}

async fn accept(services: Arc<Services>, upgrade: OnUpgrade, client: Client) {
    let Ok(upgraded) = upgrade.await else { return };
    // Taking the bare stream back frees hyper's buffers.
    let Ok(parts) = upgraded.downcast::<TokioIo<TcpStream>>() else {
        return;
    };
    let already_read = parts.read_buf.to_vec();
    drop(parts.read_buf);
    socket::accept(services, parts.io.into_inner(), already_read, client).await;
}

fn warn_if_proxy_dropped_upgrade(headers: &HeaderMap) {
    let seems_proxied =
        headers.contains_key(FORWARDED_FOR) || headers.contains_key(SEC_WEBSOCKET_KEY);
    if seems_proxied && !headers.contains_key(UPGRADE) && log_allowed("upgrade") {
        tracing::warn!(
            "a socket failed: the proxy in front must pass the Upgrade and Connection headers on"
        );
    }
}

fn warn_of_other_origin(headers: &HeaderMap) {
    if log_allowed("origin") {
        let origin = format!("{:.100}", header_text(headers, ORIGIN));
        let host = format!("{:.100}", header_text(headers, HOST));
        tracing::warn!(
            origin,
            host,
            "refused a socket from another site; if it is yours, set public_url"
        );
    }
}

/// Empty if the header is missing, or is not text.
fn header_text(headers: &HeaderMap, name: HeaderName) -> &str {
    headers
        .get(name)
        .and_then(|value| value.to_str().ok())
        .unwrap_or_default()
}
