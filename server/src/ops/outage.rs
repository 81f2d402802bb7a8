//! What players are told while this node cannot save.

use std::time::Duration;

use dots_core::time::Moment;

use crate::cluster::Cluster;
use crate::net::Services;
use crate::store::Store;

const CHECK_EVERY: Duration = Duration::from_millis(500);
/// A fault that is over within this many checks is not worth telling anyone.
const CHECKS_BEFORE_NOTICE: u32 = 2;
/// After this many more in which other nodes still serve, this one sends its clients to them.
const CHECKS_BEFORE_CLOSING: u32 = 6;

/// Shows and takes down the notice that play is paused.
pub async fn watch(services: &Services) {
    let Services {
        store,
        cluster,
        clock,
        health,
        ..
    } = services;
    let mut checks_unready = 0;
    let mut checks_left_behind = 0;
    let mut time_at_outage = None;
    let mut were_clocks_stopped = false;
    loop {
        tokio::time::sleep(CHECK_EVERY).await;
        checks_unready = if health.is_ready() {
            0
        } else {
            checks_unready + 1
        };
        let is_outage = checks_unready > CHECKS_BEFORE_NOTICE;
        services.notice.set_paused(is_outage);
        if !is_outage {
            time_at_outage = None;
        }

        if is_outage && do_others_serve(cluster, store, &mut time_at_outage).await {
            checks_left_behind += 1;
        } else {
            checks_left_behind = 0;
        }
        if checks_left_behind > CHECKS_BEFORE_CLOSING {
            // The players' clocks are running, so they must find a node that works.
            services.connections.close_all();
        }

        if is_outage || were_clocks_stopped {
            services.rooms.resend_clocks().await;
            were_clocks_stopped = is_outage || !clock.pause_left().is_zero();
        }
    }
}

/// Whether other nodes are serving. If NATS works, their heartbeats say so. If not, service time
/// is seen to move on from `time_at_outage`, which the first call sets.
async fn do_others_serve(
    cluster: &Cluster,
    store: &Store,
    time_at_outage: &mut Option<Moment>,
) -> bool {
    if cluster.is_connected() {
        return cluster.is_another_ready();
    }
    let Ok((now, _)) = store.time_and_notice().await else {
        return false;
    };
    now > *time_at_outage.get_or_insert(now) + CHECK_EVERY
}
