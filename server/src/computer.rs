//! The pool in which computer seats think, away from the threads that serve people.

use std::num::NonZero;
use std::thread::available_parallelism;

use dots_ai::Effort;
use dots_rules::{Game, Level, Line};
use tokio::sync::Semaphore;

pub struct Computers {
    threads: Semaphore,
}

impl Computers {
    /// Leaves one core to the sockets, where there is more than one.
    pub fn new() -> Self {
        let cores = available_parallelism().map_or(1, NonZero::get);
        Self { threads: Semaphore::new(cores.saturating_sub(1).max(1)) }
    }

    pub async fn choose(&self, level: Level, game: Game) -> Option<Line> {
        let _thread = self.threads.acquire().await.ok()?;
        let think = move || dots_ai::choose(level, &game, rand::random(), Effort::default());
        tokio::task::spawn_blocking(think).await.ok()?
    }
}
