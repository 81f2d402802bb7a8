//! The door to the socket.

use std::sync::Arc;

use axum::Extension;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::{HOST, ORIGIN, UPGRADE};
use axum::response::{IntoResponse, Response};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::ClientAddress;
use super::headers::{FORWARDED_FOR, is_own_origin};
use crate::base::logs::log_allowed;
use crate::limits::Arrival;
use crate::net::socket::{self, Visitor};
use crate::{App, address};

pub async fn upgrade(
    State(app): State<Arc<App>>,
    Extension(ClientAddress(address)): Extension<ClientAddress>,
    Extension(arrival): Extension<Arc<Arrival>>,
    request: Request,
) -> Response {
    let headers = request.headers();
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok());
    let (origin, proxied) = (text(ORIGIN), headers.contains_key(FORWARDED_FOR));
    let response = match create_response_with_body(&request, Body::empty) {
        Ok(response) => response,
        Err(cause) => {
            let was_stripped = !headers.contains_key(UPGRADE)
                && (proxied || headers.contains_key("sec-websocket-key"));
            if was_stripped && log_allowed("upgrade") {
                tracing::warn!(
                    "a socket failed: the proxy in front must pass the Upgrade and Connection headers on"
                );
            }
            return (
                StatusCode::BAD_REQUEST,
                format!("not a WebSocket upgrade: {cause}\n"),
            )
                .into_response();
        }
    };
    if !is_own_origin(headers, app.settings.public_url.as_ref()) {
        if log_allowed("origin") {
            let [origin, host] =
                [origin, text(HOST)].map(|text| format!("{:.100}", text.unwrap_or_default()));
            tracing::warn!(
                origin,
                host,
                "refused a socket from another site; if it is yours, set public_url"
            );
        }
        return (
            StatusCode::FORBIDDEN,
            "This socket is for this site's own pages, and for bots.\n",
        )
            .into_response();
    }

    // Behind a proxy, the connection has so far counted as the proxy's.
    let arrival = match (address != arrival.peer)
        .then(|| Arrival::request(&app, address))
        .transpose()
    {
        Ok(own) => own.map_or(arrival, Arc::new),
        Err(refusal) => return (StatusCode::TOO_MANY_REQUESTS, refusal.message).into_response(),
    };
    let on_localhost =
        !proxied && address.is_loopback() && origin.is_some_and(address::is_local_origin);
    let upgrade = hyper::upgrade::on(request);
    let greet = async move {
        // Taking the bare stream back lets go of hyper's buffers.
        let Ok(Ok(parts)) = upgrade
            .await
            .map(|upgraded| upgraded.downcast::<TokioIo<TcpStream>>())
        else {
            return;
        };
        let (stream, already_read) = (parts.io.into_inner(), parts.read_buf.to_vec());
        drop(parts.read_buf);
        socket::accept(
            app,
            stream,
            already_read,
            Visitor {
                address,
                on_localhost,
            },
        )
        .await;
    };
    // Boxed, or each future that wraps it would hold room for another copy.
    let greet = Box::pin(greet);
    tokio::spawn(async move { arrival.unless_evicted(greet).await });
    response
}
