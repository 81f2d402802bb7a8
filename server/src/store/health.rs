//! Whether the database is working.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use metrics::{counter, histogram};

use super::folder::RECOVERY_ADVICE;
use crate::base::lock;

/// A commit that takes longer than this counts as failing. A bad disk may hang without an error.
pub const STALL_TIMEOUT: Duration = Duration::from_secs(5);

/// What the writer has found out about the database.
#[derive(Default)]
pub(super) struct Health {
    last_commit_failed: AtomicBool,
    /// Whether SQLite's file has been found to be damaged. Nothing is written to it after that.
    is_damaged: AtomicBool,
    /// When the current commit began, if one is running.
    commit_began: Mutex<Option<Instant>>,
}

impl Health {
    /// Whether the last commit succeeded, the current one is not stalled, and no damage is known.
    pub fn is_healthy(&self) -> bool {
        !self.last_commit_failed.load(Relaxed) && !self.is_damaged() && !self.is_stalled()
    }

    /// Whether the current commit has been running for longer than [`STALL_TIMEOUT`].
    pub fn is_stalled(&self) -> bool {
        lock(&self.commit_began).is_some_and(|began| began.elapsed() > STALL_TIMEOUT)
    }

    /// Whether SQLite's file has been found to be damaged.
    pub fn is_damaged(&self) -> bool {
        self.is_damaged.load(Relaxed)
    }

    /// Records that a commit is starting.
    pub fn begin_commit(&self) {
        *lock(&self.commit_began) = Some(Instant::now());
    }

    /// Records that the commit has ended, and whether the database worked.
    pub fn end_commit(&self, succeeded: bool) {
        let had_failed = self.last_commit_failed.swap(!succeeded, Relaxed);
        if !succeeded {
            counter!("dots_commit_failures_total").increment(1);
        } else if had_failed {
            tracing::info!("the database works again");
        }
        if let Some(began) = lock(&self.commit_began).take() {
            histogram!("dots_commit_seconds").record(began.elapsed());
        }
    }

    /// Records that SQLite's file is damaged, which stops all writing. Only the first call logs.
    pub fn record_damage(&self, damage: &str) {
        if !self.is_damaged.swap(true, Relaxed) {
            tracing::error!(
                damage,
                "the database is damaged, so play is paused. \
                 With the server stopped, {RECOVERY_ADVICE}"
            );
        }
    }
}
