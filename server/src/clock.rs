//! Service time: a stored clock that stands still while the server is down or cannot save,
//! so that an outage runs down nobody's deadline.

use std::sync::RwLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::time::Duration;

use dots_core::time::Moment;
use tokio::time::{Instant, sleep};

use crate::App;
use crate::store::{STALL, Store, StoreError, Write};

const TICK: Duration = Duration::from_millis(500);
/// How far the clock runs on without proof that the store works.
pub const SLACK: Duration = Duration::from_millis(1500);
/// With no room or event in use, the clock is saved this seldom, to spare the disk.
const IDLE_SAVE: Duration = Duration::from_secs(60);

/// After a restart the clock stands still for this much longer: the most that a page waits between
/// retries.
const RETURN_TIME: Duration = Duration::from_secs(4);

pub struct ServiceClock {
    /// A moment, and the instant from which the clock runs on from it.
    confirmed: RwLock<(Moment, Instant)>,
    started_at: Moment,
    run: AtomicU32,
    /// Whether the last try to follow shared time failed.
    lost: AtomicBool,
}

impl ServiceClock {
    pub fn resume(stored: Moment) -> Self {
        let pause = if stored == Moment(0) {
            Duration::ZERO
        } else {
            RETURN_TIME
        };
        Self {
            confirmed: RwLock::new((stored, Instant::now() + pause)),
            started_at: stored,
            run: AtomicU32::new(rand::random()),
            lost: AtomicBool::new(false),
        }
    }

    /// When this node started.
    pub fn started_at(&self) -> Moment {
        self.started_at
    }

    /// Differs after a restart of the whole service.
    pub fn run(&self) -> u32 {
        self.run.load(Relaxed)
    }

    /// How much longer it stands still after a restart or an outage.
    pub fn pause_left(&self) -> Duration {
        self.confirmed
            .read()
            .expect("never poisoned")
            .1
            .saturating_duration_since(Instant::now())
    }

    pub fn now(&self) -> Moment {
        let (moment, instant) = *self.confirmed.read().expect("never poisoned");
        moment + instant.elapsed().min(SLACK)
    }

    fn confirm(&self) {
        let (moment, instant) = &mut *self.confirmed.write().expect("never poisoned");
        // Whole milliseconds only, so that the fractions are carried over instead of lost.
        let elapsed = Duration::from_millis(instant.elapsed().as_millis() as u64);
        *moment = *moment + elapsed.min(SLACK);
        *instant += elapsed;
    }

    /// After an outage: goes back to the last moment confirmed, and gives players time to send
    /// their move again.
    fn recover(&self) {
        self.confirmed.write().expect("never poisoned").1 = Instant::now() + RETURN_TIME;
    }

    fn age(&self) -> Duration {
        self.confirmed.read().expect("never poisoned").1.elapsed()
    }

    pub fn is_following(&self) -> bool {
        !self.lost.load(Relaxed) && self.age() < 2 * SLACK
    }

    /// A node that was frozen must not stamp a move with its old time: the next player would pay
    /// for the gap.
    pub async fn until_current(&self) -> Result<(), StoreError> {
        let give_up = Instant::now() + SLACK;
        while self.age() >= SLACK && !self.lost.load(Relaxed) && Instant::now() < give_up {
            sleep(TICK / 10).await;
        }
        (self.age() < SLACK && self.is_following())
            .then_some(())
            .ok_or(StoreError)
    }

    /// Advances the time that all nodes share, and follows it. `restarted` if no other node was
    /// running.
    pub async fn follow(&self, store: &Store, restarted: bool) -> Result<(), StoreError> {
        let shared = store
            .advance_time(if restarted { Duration::ZERO } else { SLACK }, RETURN_TIME)
            .await;
        self.lost.store(shared.is_err(), Relaxed);
        let shared = shared?;
        *self.confirmed.write().expect("never poisoned") =
            (shared.now, Instant::now() + shared.pause);
        self.run.store(shared.run, Relaxed);
        Ok(())
    }
}

/// Keeps the clock running for as long as moves can be saved and told.
pub async fn keep(app: &App) {
    let (mut saved, mut failed) = (app.clock.now(), false);
    loop {
        sleep(TICK).await;
        if app.cluster.is_some() {
            if app.expect_bus().is_ok() {
                app.clock.follow(&app.store, false).await.ok();
            }
            continue;
        }
        let now = app.clock.now();
        if app.rooms.count() + app.events.count() > 0
            || now.since(saved) >= IDLE_SAVE
            || !app.store.is_healthy()
        {
            let asked = Instant::now();
            if app.store.write(Write::ServiceTime(now)).await.is_err() || asked.elapsed() > STALL {
                failed = true;
                continue;
            }
            saved = now;
        }
        if std::mem::take(&mut failed) {
            app.clock.recover()
        } else {
            app.clock.confirm()
        }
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
        assert_eq!(clock.now(), Moment(7500) + SLACK);
        clock.confirm();
        sleep(TICK).await;
        assert_eq!(clock.now(), Moment(8000) + SLACK);
    }
}
