//! Prometheus metrics. Events are counted where they happen, and levels are read when they are
//! asked for.

use metrics::{counter, gauge};
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use serde::Serialize;

use crate::App;
use crate::cluster::Cluster;

const SECONDS: [f64; 11] = [
    0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0,
];

/// Until this is called, counting costs nothing.
pub fn start() -> anyhow::Result<PrometheusHandle> {
    let handle = PrometheusBuilder::new()
        .set_buckets(&SECONDS)?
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

/// The name that a variant has on the wire.
pub fn label(variant: impl Serialize) -> String {
    serde_json::to_value(variant)
        .ok()
        .and_then(|name| name.as_str().map(Into::into))
        .unwrap_or_default()
}

pub fn render(app: &App, handle: &PrometheusHandle) -> String {
    let size = |suffix| {
        app.settings
            .data_dir
            .join(format!("{}{suffix}", crate::store::FILE_NAME))
            .metadata()
    };
    let database_bytes: u64 = ["", "-wal"]
        .into_iter()
        .flat_map(size)
        .map(|file| file.len())
        .sum();
    for (name, level) in [
        ("dots_sockets", app.limits.sockets.count()),
        ("dots_sockets_limit", app.limits.sockets.capacity),
        ("dots_rooms", app.rooms.count()),
        ("dots_events", app.events.count()),
        ("dots_seekers", app.matchmaker.count()),
        ("dots_computers_thinking", app.computers.busy()),
        ("dots_ready", app.is_ready().into()),
        (
            "dots_nodes",
            app.cluster.as_ref().map_or(1, Cluster::node_count),
        ),
        ("dots_database_bytes", database_bytes as usize),
    ] {
        gauge!(name).set(level as f64);
    }
    #[cfg(target_os = "linux")]
    read_system(app).ok();
    handle.render()
}

#[cfg(target_os = "linux")]
fn read_system(app: &App) -> anyhow::Result<()> {
    let process = procfs::process::Process::myself()?;
    let stat = process.stat()?;
    if app.cluster.is_none() {
        let disk = rustix::fs::statvfs(&app.settings.data_dir)?;
        gauge!("dots_disk_free_bytes").set((disk.f_bavail * disk.f_frsize) as f64);
    }
    gauge!("process_resident_memory_bytes").set((stat.rss * procfs::page_size()) as f64);
    gauge!("process_open_fds").set(process.fd_count()? as f64);
    gauge!("process_max_fds").set(rlimit::Resource::NOFILE.get_soft()? as f64);
    // A counter here holds whole numbers only.
    gauge!("process_cpu_seconds_total")
        .set((stat.utime + stat.stime) as f64 / procfs::ticks_per_second() as f64);
    Ok(())
}
