//! Wakes the rooms whose deadline has come while nobody was attached.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;

use crate::App;

const PERIOD: Duration = Duration::from_secs(1);
const ROOMS_AT_ONCE: usize = 256;

pub async fn run(app: &Arc<App>) {
    for sweep in 0u64.. {
        let due = app.store.rooms_due(app.clock.now(), ROOMS_AT_ONCE).await.unwrap_or_default();
        let backlog = due.len() == ROOMS_AT_ONCE;
        let outcomes = join_all(due.into_iter().map(|code| crate::live::sweep(app, code))).await;
        if sweep % 60 == 0 {
            app.limits.tidy();
        }
        if !backlog || outcomes.iter().all(Result::is_err) {
            tokio::time::sleep(PERIOD).await;
        }
    }
}
