//! The pool in which computer seats think, away from the threads that serve people.

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::available_parallelism;
use std::time::{Duration, Instant};

use dots_ai::SearchLimit;
use dots_rules::{Game, Level, Line};
use tokio::sync::{Semaphore, oneshot};

/// From the asking to the answer, however crowded the pool is.
const LONGEST_THOUGHT: Duration = Duration::from_secs(3);
/// With less time left than this, Master gives way to Sharp, whose search is too small to need
/// stopping.
const SHORTEST_THOUGHT: Duration = Duration::from_millis(100);

/// The more that ask at once, the less work each gets.
pub struct Computers {
    thread_count: usize,
    threads: Arc<Semaphore>,
    asking: Arc<AtomicUsize>,
}

impl Computers {
    /// Leaves one core to the sockets, where there is more than one.
    pub fn new() -> Self {
        let cores = available_parallelism().map_or(1, NonZero::get);
        let thread_count = cores.saturating_sub(1).max(1);
        Self {
            thread_count,
            threads: Arc::new(Semaphore::new(thread_count)),
            asking: Arc::default(),
        }
    }

    /// How many are thinking, or waiting to.
    pub fn busy(&self) -> usize {
        self.asking.load(Relaxed)
    }

    /// `time_left` is the seat's clock. Waiting for a thread is charged to it too.
    pub async fn choose(
        &self,
        level: Level,
        game: Game,
        time_left: Option<Duration>,
    ) -> Option<Line> {
        if !searches(level) {
            return dots_ai::choose(level, &game, rand::random(), SearchLimit::default());
        }
        let stop_at = Instant::now() + allowance(time_left, game.board().open_count());
        let crowd = self.asking.fetch_add(1, Relaxed);
        let asker = Asker(self.asking.clone());
        let thread = self.threads.clone().acquire_owned().await.ok()?;
        let effort_percent = (100 * self.thread_count / (crowd + 1)).clamp(1, 100) as u32;

        // When the room loses interest and drops this future, the search ends too.
        let (answer, answered) = oneshot::channel();
        let think = move || {
            // On Linux this lowers the one thread, so that people's moves come first even on a
            // single core.
            #[cfg(target_os = "linux")]
            rustix::process::nice(10).ok();
            let stop = || answer.is_closed() || Instant::now() >= stop_at;
            let line = if level == Level::Master && Instant::now() + SHORTEST_THOUGHT < stop_at {
                dots_ai::choose(
                    level,
                    &game,
                    rand::random(),
                    SearchLimit::default()
                        .percent(effort_percent)
                        .stop_when(&stop),
                )
            } else {
                dots_ai::choose(Level::Sharp, &game, rand::random(), SearchLimit::default())
            };
            drop((thread, asker));
            answer.send(line)
        };
        std::thread::Builder::new()
            .name("computer".into())
            .spawn(think)
            .ok()?;
        answered.await.ok()?
    }
}

/// The other levels take microseconds.
pub fn searches(level: Level) -> bool {
    matches!(level, Level::Sharp | Level::Master)
}

/// One of those who are thinking or waiting to.
struct Asker(Arc<AtomicUsize>);

impl Drop for Asker {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

/// An even share of the clock for each line that the seat may still draw, with a reserve for saving
/// them.
fn allowance(time_left: Option<Duration>, open_lines: usize) -> Duration {
    time_left.map_or(LONGEST_THOUGHT, |left| {
        LONGEST_THOUGHT.min(left / (open_lines as u32 / 2 + 8))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_computer_that_draws_every_line_still_has_time_left() {
        for (clock, lines) in [(1, 24), (10, 60), (60, 180)]
            .map(|(seconds, lines)| (Duration::from_secs(seconds), lines))
        {
            let left = (1..=lines)
                .rev()
                .fold(clock, |left, open| left - allowance(Some(left), open));
            assert!(left > clock / 200 && allowance(Some(clock), lines) > clock / lines as u32);
        }
    }
}
