//! The metrics that are levels. They are read when Prometheus asks for them.

use metrics::gauge;

use crate::net::Services;
use crate::store;

/// Sets every gauge to its present value.
pub fn update(services: &Services) {
    for (name, level) in [
        ("dots_sockets", services.limits.socket_count()),
        ("dots_sockets_limit", services.limits.socket_capacity()),
        ("dots_rooms", services.rooms.count()),
        ("dots_events", services.events.count()),
        ("dots_seekers", services.matchmaker.count()),
        ("dots_computers_thinking", services.rooms.computers.busy()),
        ("dots_ready", services.health.is_ready().into()),
        ("dots_nodes", services.cluster.node_count()),
    ] {
        gauge!(name).set(level as f64);
    }

    let mut database_bytes = 0;
    for suffix in ["", "-wal"] {
        let file = services
            .settings
            .data_dir
            .join(format!("{}{suffix}", store::FILE_NAME));
        database_bytes += file.metadata().map_or(0, |file| file.len());
    }
    gauge!("dots_database_bytes").set(database_bytes as f64);

    #[cfg(target_os = "linux")]
    update_from_system(services).ok();
}

#[cfg(target_os = "linux")]
fn update_from_system(services: &Services) -> anyhow::Result<()> {
    if !services.cluster.is_shared() {
        let disk = rustix::fs::statvfs(&services.settings.data_dir)?;
        gauge!("dots_disk_free_bytes").set((disk.f_bavail * disk.f_frsize) as f64);
    }
    let process = procfs::process::Process::myself()?;
    let stat = process.stat()?;
    gauge!("process_resident_memory_bytes").set((stat.rss * procfs::page_size()) as f64);
    gauge!("process_open_fds").set(process.fd_count()? as f64);
    gauge!("process_max_fds").set(rlimit::Resource::NOFILE.get_soft()? as f64);
    // A gauge, since this library's counters hold whole numbers only.
    let cpu_seconds = (stat.utime + stat.stime) as f64 / procfs::ticks_per_second() as f64;
    gauge!("process_cpu_seconds_total").set(cpu_seconds);
    Ok(())
}
