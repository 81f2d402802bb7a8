//! The HTTP server: pages, assets, health checks and the door to the socket.

mod assets;
mod pages;
mod peer;
mod replay;

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use peer::{ClientAddress, Peer};
use tokio::net::{TcpListener, TcpStream};
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use tower::ServiceExt;

use crate::socket::{self, Visitor};
use crate::{App, address};

/// How long a request's head may take to arrive, and a connection may idle between requests.
const HEADER_TIMEOUT: Duration = Duration::from_secs(15);
const MAX_HEAD: usize = 32 * 1024;
/// Accepting fails when the process is out of files; trying again at once would only spin.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

pub async fn serve(app: Arc<App>, listener: TcpListener) {
    let router = router(app);
    loop {
        let (stream, peer) = match listener.accept().await {
            Ok(accepted) => accepted,
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(ACCEPT_PAUSE).await;
                continue;
            }
        };
        stream.set_nodelay(true).ok();
        let router = router.clone();
        let service = service_fn(move |mut request: Request<_>| {
            request.extensions_mut().insert(Peer(peer.ip().to_canonical()));
            router.clone().oneshot(request)
        });
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HEADER_TIMEOUT)
            .max_buf_size(MAX_HEAD)
            .serve_connection(TokioIo::new(stream), service);
        tokio::spawn(connection.with_upgrades());
    }
}

fn router(app: Arc<App>) -> Router {
    Router::new()
        .merge(pages::routes())
        .route("/ws", get(upgrade))
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(ready))
        .fallback(get(assets::serve))
        .layer(axum::middleware::map_response(async |mut response: Response| {
            response.headers_mut().insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
            response
        }))
        .with_state(app)
}

async fn ready(State(app): State<Arc<App>>) -> impl IntoResponse {
    if app.store.is_healthy() {
        (StatusCode::OK, "ready\n")
    } else {
        (StatusCode::SERVICE_UNAVAILABLE, "cannot save\n")
    }
}

async fn upgrade(State(app): State<Arc<App>>, ClientAddress(address): ClientAddress, request: Request) -> Response {
    let response = match create_response_with_body(&request, Body::empty) {
        Ok(response) => response,
        Err(cause) => return (StatusCode::BAD_REQUEST, format!("not a WebSocket upgrade: {cause}\n")).into_response(),
    };
    let origin = request.headers().get(header::ORIGIN).and_then(|origin| origin.to_str().ok());
    let direct = !request.headers().contains_key(peer::FORWARDED_FOR);
    let on_localhost = direct && address.is_loopback() && origin.is_some_and(address::is_local_origin);
    let upgrade = hyper::upgrade::on(request);
    tokio::spawn(async move {
        // Taking the bare stream back lets go of hyper's buffers.
        if let Ok(Ok(parts)) = upgrade.await.map(|upgraded| upgraded.downcast::<TokioIo<TcpStream>>()) {
            socket::accept(app, parts.io.into_inner(), parts.read_buf.to_vec(), Visitor { address, on_localhost })
                .await;
        }
    });
    response
}
