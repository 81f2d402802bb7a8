//! Group commit: all that has queued is saved in one transaction, with one flush to disk.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use metrics::{counter, histogram};
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, sleep_until};

use super::save::{RoomSave, save_all};
use super::sql::{Connection, Pool, sql};
use super::{ROWS_PER_STATEMENT, Status, Store, StoreError, Write, postgres, sqlite};

/// A commit costs far more than a row in it, so waiting this long for company halves the cost of a
/// move.
const COMMIT_SPACING: Duration = Duration::from_millis(4);
/// Nodes share one database and must tell each other of every move, so each waits longer for every
/// other, up to a point.
const SPACING_PER_OTHER_NODE: Duration = Duration::from_millis(7);
const MOST_OTHER_NODES: u32 = 3;
/// A move waits for its whole commit, and each write in it is a trip to the database's thread.
const WRITES_PER_COMMIT: usize = 128;
const SAVES_PER_COMMIT: usize = 4096;

/// Whether a save certainly won, or a write changed a row.
type Outcome = Result<bool, StoreError>;
pub type SaveJob = (RoomSave, oneshot::Sender<Outcome>);
pub type WriteJob = (Write, oneshot::Sender<Outcome>);

impl Store {
    /// Replaces a room's previous version, and returns once that is on disk. After anything but
    /// `Ok(true)`, only loading the room shows what is stored.
    pub async fn save(&self, save: RoomSave) -> Result<bool, StoreError> {
        let (done, outcome) = oneshot::channel();
        self.saves.send((save, done)).ok();
        outcome.await.unwrap_or(Err(StoreError))
    }

    /// Makes any other change. Returns once that is on disk, with whether it changed any row.
    pub async fn write(&self, write: Write) -> Result<bool, StoreError> {
        let (done, outcome) = oneshot::channel();
        match &self.readers {
            Pool::Sqlite(_) => {
                self.writes.send((write, done)).ok();
            }
            // Here it may have to wait for another node's lock, and no move should wait with it.
            shared => {
                tokio::spawn(write_alone(shared.clone(), (write, done)));
            }
        }
        outcome.await.unwrap_or(Err(StoreError))
    }
}

/// The queues are bounded by their senders, each of which has one job in them at a time.
pub struct Writer {
    pub pool: Pool,
    pub saves: mpsc::UnboundedReceiver<SaveJob>,
    pub writes: mpsc::UnboundedReceiver<WriteJob>,
    pub status: Arc<Status>,
}

impl Writer {
    pub async fn run(mut self) {
        let (mut saves, mut writes, mut kept) = (Vec::new(), Vec::new(), None);
        let mut last_used = Instant::now();
        loop {
            tokio::select! {
                biased;
                1.. = self.saves.recv_many(&mut saves, SAVES_PER_COMMIT) => {}
                Some(write) = self.writes.recv() => writes.push(write),
                else => return,
            }
            writes
                .extend(std::iter::from_fn(|| self.writes.try_recv().ok()).take(WRITES_PER_COMMIT));

            let started = Instant::now();
            *self.status.committing() = Some(started.into_std());
            if last_used.elapsed() >= postgres::CHECK_AFTER_IDLE {
                drop_if_dead(&mut kept).await;
            }
            let (rooms, waiting): (Vec<_>, Vec<_>) = saves.drain(..).unzip();
            let outcomes = self
                .commit_all(
                    &mut kept,
                    Batch {
                        saves: &rooms,
                        writes: &writes,
                    },
                )
                .await;
            histogram!("dots_commit_seconds").record(started.elapsed());
            *self.status.committing() = None;
            last_used = Instant::now();

            for (done, &outcome) in waiting.into_iter().zip(&outcomes) {
                done.send(outcome).ok();
            }
            for ((_, done), &outcome) in writes.drain(..).zip(&outcomes[rooms.len()..]) {
                done.send(outcome).ok();
            }
            let others = self
                .status
                .nodes
                .load(Relaxed)
                .saturating_sub(1)
                .min(MOST_OTHER_NODES);
            sleep_until(started + COMMIT_SPACING + SPACING_PER_OTHER_NODE * others).await;
        }
    }

    /// Returns the outcomes of the saves, and then of the writes.
    ///
    /// If the database rejects one job, the batch is halved until that job stands alone, so that it
    /// fails no other.
    async fn commit_all(&self, kept: &mut Option<Connection>, batch: Batch<'_>) -> Vec<Outcome> {
        let (mut outcomes, mut parts) = (Vec::with_capacity(batch.len()), vec![batch]);
        while let Some(part) = parts.pop().filter(|_| !self.status.damaged.load(Relaxed)) {
            match commit_on(&self.pool, kept, part).await {
                Ok(results) => outcomes.extend(results.into_iter().map(Ok)),
                Err(error) if is_rejection(&error) && part.len() > 1 => {
                    parts.extend(part.halves().into_iter().rev())
                }
                Err(error) if is_rejection(&error) => {
                    counter!("dots_commit_failures_total").increment(1);
                    outcomes.push(Err(error.into()));
                }
                Err(error) => {
                    if sqlite::is_damage(&error) {
                        self.status.note_damage(&error.to_string());
                    }
                    self.status.note_health(false);
                    outcomes.resize(batch.len(), Err(error.into()));
                    return outcomes;
                }
            }
        }
        self.status.note_health(outcomes.len() == batch.len());
        outcomes.resize(batch.len(), Err(StoreError));
        outcomes
    }
}

/// The jobs of one transaction. None depends on another.
#[derive(Clone, Copy)]
struct Batch<'a> {
    saves: &'a [RoomSave],
    writes: &'a [WriteJob],
}

impl Batch<'_> {
    fn len(self) -> usize {
        self.saves.len() + self.writes.len()
    }

    /// In order, with the saves before the writes.
    fn halves(self) -> [Self; 2] {
        let half = self.len() / 2;
        let saves = self.saves.split_at(half.min(self.saves.len()));
        let writes = self.writes.split_at(half - saves.0.len());
        [
            Self {
                saves: saves.0,
                writes: writes.0,
            },
            Self {
                saves: saves.1,
                writes: writes.1,
            },
        ]
    }
}

/// Whether one job is at fault, and not the database.
fn is_rejection(error: &sqlx::Error) -> bool {
    matches!(error, sqlx::Error::InvalidArgument(_))
        || sqlite::is_rejection(error)
        || postgres::is_rejection(error)
}

async fn drop_if_dead(kept: &mut Option<Connection>) {
    if let Some(Connection::Postgres(db)) = kept
        && postgres::ping(db).await.is_err()
    {
        db.close_on_drop();
        *kept = None;
    }
}

/// Commits one write by itself.
async fn write_alone(pool: Pool, job: WriteJob) {
    let jobs = [job];
    let outcome = commit_on(
        &pool,
        &mut None,
        Batch {
            saves: &[],
            writes: &jobs,
        },
    )
    .await;
    let [(_, done)] = jobs;
    done.send(outcome.map(|changed| changed[0]).map_err(StoreError::from))
        .ok();
}

/// `kept` holds the connection from one commit to the next.
async fn commit_on(
    pool: &Pool,
    kept: &mut Option<Connection>,
    batch: Batch<'_>,
) -> sqlx::Result<Vec<bool>> {
    let mut db = match kept.take() {
        Some(db) => db,
        None => pool.connection().await?,
    };
    let outcome = commit(&mut db, batch).await;
    match &outcome {
        Ok(_) => *kept = Some(db),
        Err(error)
            if postgres::is_rejection(error) && db.execute(sql!("ROLLBACK")).await.is_ok() =>
        {
            *kept = Some(db)
        }
        Err(_) => db.abandon().await,
    }
    outcome
}

/// Returns whether each save certainly won, and then whether each write changed a row.
async fn commit(
    db: &mut Connection,
    Batch { saves, writes }: Batch<'_>,
) -> sqlx::Result<Vec<bool>> {
    // One statement is its own transaction, which spares two trips.
    let is_one_statement = writes.is_empty()
        && saves.len() <= ROWS_PER_STATEMENT
        && saves.iter().all(RoomSave::is_only_progress);
    if is_one_statement {
        return Ok(save_all(db, saves)
            .await?
            .unwrap_or_else(|| vec![false; saves.len()]));
    }

    db.execute(sql!("BEGIN")).await?;
    let mut verdicts = match save_all(db, saves).await? {
        Some(won) => won,
        None => {
            db.script("ROLLBACK; BEGIN".into()).await?;
            vec![false; saves.len()]
        }
    };
    for (write, _) in writes {
        verdicts.push(write.apply(db).await?);
    }
    db.execute(sql!("COMMIT")).await?;
    Ok(verdicts)
}
