//! Group commit: all that has queued is saved in one transaction, with one flush to disk.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use metrics::{counter, histogram};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, SqliteConnection};
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, sleep_until};

use super::save::{RoomSave, save_all};
use super::{ROWS_PER_STATEMENT, StoreError, Write};

/// A commit costs far more than a row in it, so waiting this long for company halves the cost of a move.
const COMMIT_SPACING: Duration = Duration::from_millis(4);
/// A move waits for its whole commit, and each write in it is a trip to the database's thread.
const WRITES_PER_COMMIT: usize = 128;
const SAVES_PER_COMMIT: usize = 4096;
/// What follows a save is done in tasks of this many each, so that every core helps and nobody waits long.
const SAVES_PER_TASK: usize = 32;

type Sequel = Box<dyn FnOnce(Result<bool, StoreError>) + Send>;
pub type SaveJob = (RoomSave, Sequel);
pub type WriteJob = (Write, oneshot::Sender<Result<bool, StoreError>>);

/// The queues are bounded by their senders, each of which has one job in them at a time.
pub struct Writer {
    pub db: SqliteConnection,
    pub options: SqliteConnectOptions,
    pub saves: mpsc::UnboundedReceiver<SaveJob>,
    pub writes: mpsc::UnboundedReceiver<WriteJob>,
    pub healthy: Arc<AtomicBool>,
}

impl Writer {
    pub async fn run(mut self) {
        let (mut saves, mut writes) = (Vec::new(), Vec::new());
        loop {
            tokio::select! {
                biased;
                1.. = self.saves.recv_many(&mut saves, SAVES_PER_COMMIT) => {}
                Some(write) = self.writes.recv() => writes.push(write),
                else => return,
            }
            writes.extend(std::iter::from_fn(|| self.writes.try_recv().ok()).take(WRITES_PER_COMMIT));

            let started = Instant::now();
            let (mut rooms, mut sequels): (Vec<_>, Vec<_>) = saves.drain(..).unzip();
            let outcome = commit(&mut self.db, &mut rooms, &writes).await.map_err(StoreError::from);
            histogram!("dots_commit_seconds").record(started.elapsed());
            self.note_health(outcome.is_ok()).await;
            let outcome = outcome.as_ref().map_err(|&error| error);
            let won = outcome.map(|(won, _)| *won);
            while !sequels.is_empty() {
                let some: Vec<_> = sequels.drain(..sequels.len().min(SAVES_PER_TASK)).collect();
                tokio::spawn(async move { some.into_iter().for_each(|then| then(won)) });
            }
            for (index, (_, done)) in writes.drain(..).enumerate() {
                done.send(outcome.map(|(_, changed)| changed[index])).ok();
            }
            sleep_until(started + COMMIT_SPACING).await;
        }
    }

    async fn note_health(&mut self, healthy: bool) {
        if !self.healthy.swap(healthy, Relaxed) && healthy {
            tracing::info!("the database works again");
        }
        if !healthy {
            counter!("dots_commit_failures_total").increment(1);
            // SQLite may have rolled back by itself, and sqlx would then miscount the open transactions.
            if let Ok(fresh) = self.options.connect().await {
                std::mem::replace(&mut self.db, fresh).close().await.ok();
            }
        }
    }
}

/// Returns whether the saves all won, and whether each write changed a row.
async fn commit(
    db: &mut SqliteConnection,
    saves: &mut [RoomSave],
    writes: &[WriteJob],
) -> sqlx::Result<(bool, Vec<bool>)> {
    if writes.is_empty() && saves.len() <= ROWS_PER_STATEMENT && saves.iter().all(RoomSave::is_only_progress) {
        // One statement is its own transaction, which spares two trips.
        return Ok((save_all(db, saves).await?, Vec::new()));
    }

    let mut transaction = db.begin().await?;
    let won = save_all(&mut transaction, saves).await?;
    if !won {
        transaction.rollback().await?;
        transaction = db.begin().await?;
    }
    let mut changed = Vec::with_capacity(writes.len());
    for (write, _) in writes {
        changed.push(write.apply(&mut transaction).await?);
    }
    transaction.commit().await?;
    Ok((won, changed))
}
