//! The admin listener: metrics for whoever can reach it, and moderation for this machine alone.

mod client;
mod orders;

use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::State;
use axum::http::header::{CONTENT_TYPE, ORIGIN};
use axum::http::{HeaderMap, StatusCode};
use axum::routing::{get, post};
use axum::{Extension, Router};
pub use client::{check_health, give};
use metrics_exporter_prometheus::PrometheusHandle;
pub use orders::Order;
pub(crate) use orders::{RoomLine, room_lines};
use tokio::net::TcpListener;

use crate::limits::Arrival;
use crate::{App, metrics, net::http};

/// Timings pile up between one upkeep or scrape and the next.
const UPKEEP: Duration = Duration::from_secs(5);

pub(crate) async fn serve(app: &Arc<App>, listener: TcpListener, recorder: PrometheusHandle) {
    let scraped = recorder.clone();
    let scrape = async move |State(app): State<Arc<App>>| {
        (
            [(CONTENT_TYPE, "text/plain; version=0.0.4")],
            metrics::render(&app, &scraped),
        )
    };
    let router = Router::new()
        .route("/metrics", get(scrape))
        .route("/orders", post(obey))
        .merge(http::health());
    let upkeep = async {
        loop {
            tokio::time::sleep(UPKEEP).await;
            recorder.run_upkeep();
        }
    };
    tokio::join!(
        http::listen(app, listener, router.with_state(app.clone())),
        upkeep
    );
}

async fn obey(
    State(app): State<Arc<App>>,
    Extension(arrival): Extension<Arc<Arrival>>,
    headers: HeaderMap,
    body: Bytes,
) -> Result<String, (StatusCode, String)> {
    // A web page can make the operator's browser post here, but not without naming its origin.
    if !arrival.peer.is_loopback()
        || headers.contains_key(ORIGIN)
        || headers.contains_key(http::FORWARDED_FOR)
    {
        return Err((
            StatusCode::FORBIDDEN,
            "orders are taken only from the command line on the server's machine".into(),
        ));
    }
    let refused = |cause: String| (StatusCode::BAD_REQUEST, cause);
    let order: Order = serde_json::from_slice(&body).map_err(|cause| refused(cause.to_string()))?;
    tracing::info!(?order, "the operator gave an order");
    // A task of its own, so that it is finished even if the operator hangs up.
    let outcome = tokio::spawn(order.carry_out(app))
        .await
        .map_err(|cause| refused(cause.to_string()))?;
    outcome.map_err(|refusal| refused(refusal.message))
}
