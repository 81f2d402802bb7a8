//! Prometheus metrics. Counters are increased where things happen. `ops/gauges.rs` reads the rest.

use metrics::counter;
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use serde::Serialize;

const HISTOGRAM_SECONDS: [f64; 11] = [
    0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0,
];

/// Starts recording. Until this is called, counting costs nothing.
pub fn start() -> anyhow::Result<PrometheusHandle> {
    let handle = PrometheusBuilder::new()
        .set_buckets(&HISTOGRAM_SECONDS)?
        .install_recorder()?;
    // Prometheus sees no increase in a series that first appears above zero.
    for name in [
        "dots_moves_total",
        "dots_slow_readers_total",
        "dots_commit_failures_total",
        "dots_rows_set_aside_total",
    ] {
        counter!(name).absolute(0);
    }
    Ok(handle)
}

/// The name that an enum's variant has on the wire, for use as a label.
pub fn label(variant: impl Serialize) -> String {
    match serde_json::to_value(variant) {
        Ok(serde_json::Value::String(name)) => name,
        _ => String::new(),
    }
}
