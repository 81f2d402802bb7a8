//! The admin listener: metrics for whoever can reach it, and moderation for this machine alone.

mod client;
mod commands;
mod reports;

use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::State;
use axum::http::header::{CONTENT_TYPE, ORIGIN};
use axum::http::{HeaderMap, StatusCode};
use axum::routing::{get, post};
use axum::{Extension, Router};
pub use client::{check_health, send};
pub use commands::Command;
use metrics_exporter_prometheus::PrometheusHandle;
pub(crate) use reports::room_summaries;
use tokio::net::TcpListener;

use super::gauges;
use crate::limits::ConnectionPermit;
use crate::net::{Services, http};

/// Timings pile up in the recorder until its upkeep or a scrape.
const UPKEEP_EVERY: Duration = Duration::from_secs(5);

/// Serves `/metrics`, `/orders` and the health checks.
pub(crate) async fn serve(
    services: &Arc<Services>,
    listener: TcpListener,
    recorder: PrometheusHandle,
) {
    let scraped = recorder.clone();
    let scrape = async move |State(services): State<Arc<Services>>| {
        gauges::update(&services);
        (
            [(CONTENT_TYPE, "text/plain; version=0.0.4")],
            scraped.render(),
        )
    };
    let router = Router::new()
        .route("/metrics", get(scrape))
        .route("/orders", post(execute))
        .with_state(services.clone())
        .merge(http::health_checks(services.health.clone()));
    let upkeep = async {
        loop {
            tokio::time::sleep(UPKEEP_EVERY).await;
            recorder.run_upkeep();
        }
    };
    tokio::join!(
        http::listen(listener, router, &services.limits, &services.settings),
        upkeep
    );
}

async fn execute(
    State(services): State<Arc<Services>>,
    Extension(connection): Extension<Arc<ConnectionPermit>>,
    headers: HeaderMap,
    body: Bytes,
) -> Result<String, (StatusCode, String)> {
    // A web page can make the operator's browser post here, but not without naming its origin.
    let is_from_command_line = connection.peer.is_loopback()
        && !headers.contains_key(ORIGIN)
        && !headers.contains_key(http::FORWARDED_FOR);
    if !is_from_command_line {
        let why = "orders are taken only from the command line on the server's machine";
        return Err((StatusCode::FORBIDDEN, why.into()));
    }
    let bad_request = |cause: String| (StatusCode::BAD_REQUEST, cause);
    let command: Command =
        serde_json::from_slice(&body).map_err(|cause| bad_request(cause.to_string()))?;
    tracing::info!(order = ?command, "the operator gave an order");
    // A task of its own, so that it is finished even if the operator hangs up.
    match tokio::spawn(async move { command.execute(&services).await }).await {
        Ok(outcome) => outcome.map_err(|refusal| bad_request(refusal.message)),
        Err(panic) => Err(bad_request(panic.to_string())),
    }
}
