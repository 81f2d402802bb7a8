//! Service time: a stored clock that stands still while the server is down or cannot save,
//! so that an outage runs down nobody's deadline.

use std::ops::Add;
use std::sync::RwLock;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::time::{Instant, sleep};

use crate::App;
use crate::store::Write;

const TICK: Duration = Duration::from_millis(500);
/// How far the clock runs on without proof that the store works.
const SLACK: Duration = Duration::from_millis(1500);
/// With no room in use, the clock is saved this seldom, to spare the disk.
const IDLE_SAVE: Duration = Duration::from_secs(60);

/// After a restart the clock stands still for this much longer: the most that a page waits between retries.
const RETURN_TIME: Duration = Duration::from_secs(4);

/// A point in service time, in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Moment(pub i64);

impl Moment {
    /// Zero if `earlier` is later, as it can be after a crash has set the clock back to its last save.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_millis(self.0.saturating_sub(earlier.0).max(0) as u64)
    }
}

impl Add<Duration> for Moment {
    type Output = Self;

    fn add(self, span: Duration) -> Self {
        Self(self.0.saturating_add(span.as_millis().try_into().unwrap_or(i64::MAX)))
    }
}

pub fn millis(span: Duration) -> u32 {
    span.as_millis().try_into().unwrap_or(u32::MAX)
}

pub struct ServiceClock {
    confirmed: RwLock<(Moment, Instant)>,
}

impl ServiceClock {
    pub fn resume(stored: Moment) -> Self {
        let pause = if stored == Moment(0) { Duration::ZERO } else { RETURN_TIME };
        Self { confirmed: RwLock::new((stored, Instant::now() + pause)) }
    }

    /// How much longer it stands still after the restart.
    pub fn pause_left(&self) -> Duration {
        self.confirmed.read().expect("never poisoned").1.saturating_duration_since(Instant::now())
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
}

/// Keeps the clock running for as long as it can be saved.
pub async fn keep(app: &App) {
    let mut saved = app.clock.now();
    loop {
        sleep(TICK).await;
        let now = app.clock.now();
        if app.rooms.count() > 0 || now.since(saved) >= IDLE_SAVE || !app.store.is_healthy() {
            if app.store.write(Write::ServiceTime(now)).await.is_err() {
                continue;
            }
            saved = now;
        }
        app.clock.confirm();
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
        assert_eq!((clock.now(), clock.pause_left()), (Moment(7000), RETURN_TIME / 2));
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
