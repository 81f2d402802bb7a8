//! What players are told while the server cannot save.

use std::time::Duration;

use crate::App;
use dots_core::time::Moment;

const PERIOD: Duration = Duration::from_millis(500);
/// A fault that is over within this many periods is not worth a word.
const PATIENCE: u32 = 2;

pub async fn watch(app: &App) {
    let (mut unready_for, mut left_behind_for, mut was_paused, mut last_seen) = (0, 0, false, None);
    loop {
        tokio::time::sleep(PERIOD).await;
        unready_for = if app.is_ready() { 0 } else { unready_for + 1 };
        let is_out = unready_for > PATIENCE;
        last_seen.take_if(|_| !is_out);
        app.notice.change(app, |board| board.paused = is_out);
        left_behind_for = if is_out && service_goes_on(app, &mut last_seen).await {
            left_behind_for + 1
        } else {
            0
        };
        if left_behind_for > 3 * PATIENCE {
            // Their clocks are running, so they must find a node that works.
            app.signed_in.dismiss_all();
        }
        if is_out || was_paused {
            app.rooms.repeat_clocks().await;
            was_paused = is_out || !app.clock.pause_left().is_zero();
        }
    }
}

/// Whether other nodes are serving. Without the database they say so; without NATS, service time is
/// seen to move.
async fn service_goes_on(app: &App, last_seen: &mut Option<Moment>) -> bool {
    match &app.cluster {
        None => false,
        Some(cluster) if cluster.bus.is_up() => cluster.another_is_ready(),
        Some(_) => {
            let Ok((now, _)) = app.store.service().await else {
                return false;
            };
            now > *last_seen.get_or_insert(now) + PERIOD
        }
    }
}
