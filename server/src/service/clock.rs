//! Service time: a stored clock that stands still while the server is down or cannot save, so that
//! an outage runs down nobody's deadline.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::time::Duration;

use dots_core::time::Moment;
use tokio::time::{Instant, sleep};

use crate::base::lock;
use crate::cluster::Cluster;
use crate::store::{SAVE_EXPIRES_AFTER, STALL_TIMEOUT, Store, StoreError, Write};

/// How often the clock is confirmed.
const TICK: Duration = Duration::from_millis(500);
/// How far the clock runs on without proof that the store works.
const MAX_UNCONFIRMED: Duration = SAVE_EXPIRES_AFTER;
/// With no room or event in use, the clock is saved only this often, to spare the disk.
const IDLE_SAVE_EVERY: Duration = Duration::from_secs(60);
/// After a restart or an outage the clock stands still for this much longer, so that players can
/// reconnect. It is the longest that a page waits between retries.
const RETURN_TIME: Duration = Duration::from_secs(4);

/// The last time that the store was known to work.
#[derive(Clone, Copy)]
struct Confirmed {
    moment: Moment,
    /// From when the clock runs on from that moment. During a pause it is in the future.
    runs_from: Instant,
}

/// This node's copy of service time.
pub struct ServiceClock {
    confirmed: Mutex<Confirmed>,
    started_at: Moment,
    run_id: AtomicU32,
    last_sync_failed: AtomicBool,
}

impl ServiceClock {
    /// Goes on from the stored time.
    pub fn resume(stored: Moment) -> Self {
        let is_new_service = stored == Moment(0);
        let pause = if is_new_service {
            Duration::ZERO
        } else {
            RETURN_TIME
        };
        Self {
            confirmed: Mutex::new(Confirmed {
                moment: stored,
                runs_from: Instant::now() + pause,
            }),
            started_at: stored,
            run_id: AtomicU32::new(rand::random()),
            last_sync_failed: AtomicBool::new(false),
        }
    }

    /// The present moment.
    pub fn now(&self) -> Moment {
        let Confirmed { moment, runs_from } = *lock(&self.confirmed);
        moment + runs_from.elapsed().min(MAX_UNCONFIRMED)
    }

    /// When this node started.
    pub fn started_at(&self) -> Moment {
        self.started_at
    }

    /// A number that differs after a restart of the whole service.
    pub fn run_id(&self) -> u32 {
        self.run_id.load(Relaxed)
    }

    /// How much longer the clock stands still, after a restart or an outage.
    pub fn pause_left(&self) -> Duration {
        let runs_from = lock(&self.confirmed).runs_from;
        runs_from.saturating_duration_since(Instant::now())
    }

    /// Keeps the clock running for as long as moves can be saved and announced. `is_in_use` says
    /// whether any room or event is in memory.
    pub async fn run(&self, store: &Store, cluster: &Cluster, is_in_use: impl Fn() -> bool) {
        if cluster.is_shared() {
            self.run_shared(store, cluster).await;
        } else {
            self.run_alone(store, is_in_use).await;
        }
    }

    async fn run_alone(&self, store: &Store, is_in_use: impl Fn() -> bool) {
        let mut last_saved = self.now();
        let mut has_failed = false;
        loop {
            sleep(TICK).await;
            let now = self.now();
            if is_in_use() || now.since(last_saved) >= IDLE_SAVE_EVERY || !store.is_healthy() {
                let began = Instant::now();
                if store.write(Write::ServiceTime(now)).await.is_err()
                    || began.elapsed() > STALL_TIMEOUT
                {
                    has_failed = true;
                    continue;
                }
                last_saved = now;
            }
            if has_failed {
                self.pause_after_outage();
                has_failed = false;
            } else {
                self.confirm();
            }
        }
    }

    fn confirm(&self) {
        let mut confirmed = lock(&self.confirmed);
        // Whole milliseconds only, so that the fractions are carried over instead of lost.
        let elapsed = Duration::from_millis(confirmed.runs_from.elapsed().as_millis() as u64);
        confirmed.moment = confirmed.moment + elapsed.min(MAX_UNCONFIRMED);
        confirmed.runs_from += elapsed;
    }

    /// Goes back to the last confirmed moment, and gives players time to send their move again.
    fn pause_after_outage(&self) {
        lock(&self.confirmed).runs_from = Instant::now() + RETURN_TIME;
    }

    async fn run_shared(&self, store: &Store, cluster: &Cluster) {
        loop {
            sleep(TICK).await;
            if cluster.is_connected() {
                self.synchronise(store, MAX_UNCONFIRMED).await.ok();
            }
        }
    }

    /// Reads the time that all nodes share, when this node starts.
    pub async fn join(&self, store: &Store, cluster: &Cluster) -> Result<(), StoreError> {
        if !cluster.is_shared() {
            return Ok(());
        }
        // Without NATS, this node cannot tell whether others are running.
        let is_first_node = cluster.is_connected() && cluster.node_count() == 1;
        let max_gap = if is_first_node {
            Duration::ZERO
        } else {
            MAX_UNCONFIRMED
        };
        self.synchronise(store, max_gap).await
    }

    /// Advances the shared time and copies it. If no node has done so within `max_gap`, the service
    /// was down, and the gap is skipped.
    async fn synchronise(&self, store: &Store, max_gap: Duration) -> Result<(), StoreError> {
        let shared = store.advance_time(max_gap, RETURN_TIME).await;
        self.last_sync_failed.store(shared.is_err(), Relaxed);
        let shared = shared?;
        *lock(&self.confirmed) = Confirmed {
            moment: shared.now,
            runs_from: Instant::now() + shared.pause,
        };
        self.run_id.store(shared.run, Relaxed);
        Ok(())
    }

    fn unconfirmed_for(&self) -> Duration {
        lock(&self.confirmed).runs_from.elapsed()
    }

    /// Whether this node has lately managed to read the shared time.
    pub(super) fn is_synchronised(&self) -> bool {
        !self.last_sync_failed.load(Relaxed) && self.unconfirmed_for() < 2 * MAX_UNCONFIRMED
    }

    /// A node that was frozen must not stamp a move with its old time, or the next player would
    /// pay for the gap. So it waits here, briefly, for the next reading.
    pub(super) async fn wait_until_synchronised(&self) -> Result<(), StoreError> {
        let give_up_at = Instant::now() + MAX_UNCONFIRMED;
        while !self.last_sync_failed.load(Relaxed) {
            if self.unconfirmed_for() < MAX_UNCONFIRMED {
                return Ok(());
            }
            if Instant::now() >= give_up_at {
                break;
            }
            sleep(TICK / 10).await;
        }
        Err(StoreError)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn the_clock_stands_still_until_it_is_confirmed() {
        let clock = ServiceClock::resume(Moment(7000));
        sleep(RETURN_TIME / 2).await;
        clock.confirm();
        assert_eq!(
            (clock.now(), clock.pause_left()),
            (Moment(7000), RETURN_TIME / 2)
        );
        sleep(RETURN_TIME / 2).await;
        sleep(TICK).await;
        clock.confirm();
        assert_eq!(clock.now(), Moment(7500));

        sleep(Duration::from_secs(600)).await;
        assert_eq!(clock.now(), Moment(7500) + MAX_UNCONFIRMED);
        clock.confirm();
        sleep(TICK).await;
        assert_eq!(clock.now(), Moment(8000) + MAX_UNCONFIRMED);
    }
}
