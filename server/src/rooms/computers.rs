//! The threads in which computer seats think, away from those that serve people.

use std::num::NonZero;
use std::sync::Arc;
use std::thread::available_parallelism;
use std::time::{Duration, Instant};

use dots_ai::SearchLimit;
use dots_rules::{Game, Level, Line};
use tokio::sync::{Semaphore, oneshot};

/// From the request to the move, however many others are searching.
const LONGEST_SEARCH: Duration = Duration::from_secs(3);
/// With less time than this, Master plays as Sharp, whose search is too small to need stopping.
const SHORTEST_SEARCH: Duration = Duration::from_millis(100);

/// A bounded pool of searches. The more that are asked for at once, the less work each gets.
pub struct Computers {
    thread_count: usize,
    threads: Arc<Semaphore>,
    /// Each search holds a clone of this until it ends, so the reference count counts them.
    searches: Arc<()>,
}

impl Computers {
    /// Leaves one core to the sockets, where there is more than one.
    pub(super) fn new() -> Self {
        let cores = available_parallelism().map_or(1, NonZero::get);
        let thread_count = cores.saturating_sub(1).max(1);
        Self {
            thread_count,
            threads: Arc::new(Semaphore::new(thread_count)),
            searches: Arc::default(),
        }
    }

    /// How many searches are running, or waiting for a thread.
    pub fn busy(&self) -> usize {
        Arc::strong_count(&self.searches) - 1
    }

    /// Chooses a line. `time_left` is the seat's clock, which also pays for waiting for a thread.
    ///
    /// Dropping the future ends the search.
    pub(super) async fn choose(
        &self,
        level: Level,
        game: Game,
        time_left: Option<Duration>,
    ) -> Option<Line> {
        if !searches(level) {
            return dots_ai::choose(level, &game, rand::random(), SearchLimit::default());
        }
        let stop_at = Instant::now() + time_for_move(time_left, game.board().open_count());
        let counted = self.searches.clone();
        let effort_percent = (100 * self.thread_count / self.busy()).clamp(1, 100) as u32;
        let thread = self.threads.clone().acquire_owned().await.ok()?;

        let (sender, receiver) = oneshot::channel();
        let search = move || {
            // On Linux this affects the one thread, so people's moves come first even on one core.
            #[cfg(target_os = "linux")]
            rustix::process::nice(10).ok();
            let should_stop = || sender.is_closed() || Instant::now() >= stop_at;
            let line = if level == Level::Master && Instant::now() + SHORTEST_SEARCH < stop_at {
                let limit = SearchLimit::default()
                    .percent(effort_percent)
                    .stop_when(&should_stop);
                dots_ai::choose(level, &game, rand::random(), limit)
            } else {
                dots_ai::choose(Level::Sharp, &game, rand::random(), SearchLimit::default())
            };
            drop((thread, counted));
            sender.send(line).ok();
        };
        std::thread::Builder::new()
            .name("computer".into())
            .spawn(search)
            .ok()?;
        receiver.await.ok().flatten()
    }
}

/// Whether a level needs a thread. The others choose in microseconds.
pub fn searches(level: Level) -> bool {
    match level {
        Level::Rookie | Level::Classic | Level::Steady => false,
        Level::Sharp | Level::Master => true,
    }
}

/// An even share of the clock for each line that the seat may still draw, with some to spare.
fn time_for_move(time_left: Option<Duration>, open_lines: usize) -> Duration {
    const SPARE_SHARES: u32 = 8;
    match time_left {
        Some(left) => LONGEST_SEARCH.min(left / (open_lines as u32 / 2 + SPARE_SHARES)),
        None => LONGEST_SEARCH,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_computer_that_draws_every_line_still_has_time_left() {
        for (seconds, lines) in [(1, 24), (10, 60), (60, 180)] {
            let clock = Duration::from_secs(seconds);
            let mut left = clock;
            for open in (1..=lines).rev() {
                left -= time_for_move(Some(left), open);
            }
            assert!(left > clock / 200);
            assert!(time_for_move(Some(clock), lines) > clock / lines as u32);
        }
    }
}
