//! The writer task. It uses group commit: all the changes that have queued up are saved in one
//! transaction, with one flush to disk.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use metrics::counter;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, sleep_until};

use super::health::Health;
use super::save::{RoomSave, save_all};
use super::sql::{Connection, Pool, sql};
use super::{ROWS_PER_STATEMENT, Store, StoreError, Write, log_failure, postgres, sqlite};

/// The least time from the start of one commit to the start of the next. A commit costs far more
/// than a row in it, and collecting moves for this long halves the cost of each.
const COMMIT_SPACING: Duration = Duration::from_millis(4);
/// A move costs more in a cluster, so commits are this much further apart for each other node.
const SPACING_PER_OTHER_NODE: Duration = Duration::from_millis(7);
/// Nodes beyond this many add no more spacing.
const MAX_OTHER_NODES: u32 = 3;
/// Each write is a separate statement, and the moves in the same commit wait for them all.
const WRITES_PER_COMMIT: usize = 128;
const SAVES_PER_COMMIT: usize = 4096;

/// Whether a save certainly succeeded, or whether a write changed a row.
type Outcome = Result<bool, StoreError>;

/// A queued change, and the channel for its outcome.
type Job<Change> = (Change, oneshot::Sender<Outcome>);

impl Store {
    /// Saves a room's next version, and returns once it is on disk.
    ///
    /// `Ok(true)` means that it was saved. After any other result it may or may not have been, so
    /// load the room to find out.
    pub async fn save(&self, save: RoomSave) -> Result<bool, StoreError> {
        submit(&self.writer.saves, save).await
    }

    /// Makes any other change, and returns once it is on disk. Returns whether it changed a row.
    pub async fn write(&self, write: Write) -> Result<bool, StoreError> {
        match &self.main_pool {
            Pool::Sqlite(_) => submit(&self.writer.writes, write).await,
            // A write may have to wait for another node's lock, which must not delay any move.
            Pool::Postgres(_) => write_alone(self.main_pool.clone(), write).await,
        }
    }
}

/// Sends changes to the writer task. The task ends when this is dropped.
///
/// The queues need no bound, because each sender waits for its job before it sends another.
pub(super) struct WriterHandle {
    saves: mpsc::UnboundedSender<Job<RoomSave>>,
    writes: mpsc::UnboundedSender<Job<Write>>,
    node_count: Arc<AtomicU32>,
}

impl WriterHandle {
    /// Starts the writer task.
    pub fn spawn(pool: Pool, health: Arc<Health>) -> Self {
        let (saves, queued_saves) = mpsc::unbounded_channel();
        let (writes, queued_writes) = mpsc::unbounded_channel();
        let node_count = Arc::new(AtomicU32::new(1));
        let writer = Writer {
            committer: Committer::new(pool),
            queued_saves,
            queued_writes,
            health,
            node_count: node_count.clone(),
        };
        tokio::spawn(writer.run());
        Self {
            saves,
            writes,
            node_count,
        }
    }

    /// False if the task has panicked.
    pub fn is_running(&self) -> bool {
        !self.saves.is_closed()
    }

    /// Sets how many nodes share the database, including this one.
    pub fn set_node_count(&self, nodes: usize) {
        self.node_count.store(nodes as u32, Relaxed);
    }
}

/// Queues a change for the writer task, and waits for its commit.
async fn submit<Change>(queue: &mpsc::UnboundedSender<Job<Change>>, change: Change) -> Outcome {
    let (reply, outcome) = oneshot::channel();
    queue.send((change, reply)).map_err(|_| StoreError)?;
    outcome.await.unwrap_or(Err(StoreError))
}

/// Commits one write in a transaction of its own, without the writer task.
async fn write_alone(pool: Pool, write: Write) -> Outcome {
    // In a task, so that the transaction is not left half done if the caller stops waiting.
    let task = tokio::spawn(async move {
        let batch = Batch {
            saves: &[],
            writes: &[write],
        };
        let changed = Committer::new(pool).commit(batch).await?;
        Ok(changed[0])
    });
    task.await.unwrap_or(Err(StoreError))
}

struct Writer {
    committer: Committer,
    queued_saves: mpsc::UnboundedReceiver<Job<RoomSave>>,
    queued_writes: mpsc::UnboundedReceiver<Job<Write>>,
    health: Arc<Health>,
    node_count: Arc<AtomicU32>,
}

impl Writer {
    async fn run(mut self) {
        let mut save_jobs = Vec::new();
        let mut write_jobs = Vec::new();
        loop {
            tokio::select! {
                biased;
                1.. = self.queued_saves.recv_many(&mut save_jobs, SAVES_PER_COMMIT) => {}
                Some(job) = self.queued_writes.recv() => write_jobs.push(job),
                else => return,
            }
            let waiting_writes = std::iter::from_fn(|| self.queued_writes.try_recv().ok());
            write_jobs.extend(waiting_writes.take(WRITES_PER_COMMIT));
            let (saves, save_replies): (Vec<_>, Vec<_>) = save_jobs.drain(..).unzip();
            let (writes, write_replies): (Vec<_>, Vec<_>) = write_jobs.drain(..).unzip();

            let started = Instant::now();
            let batch = Batch {
                saves: &saves,
                writes: &writes,
            };
            let outcomes = self.commit_all(batch).await;
            let replies = save_replies.into_iter().chain(write_replies);
            for (reply, outcome) in replies.zip(outcomes) {
                reply.send(outcome).ok();
            }
            sleep_until(started + self.commit_spacing()).await;
        }
    }

    fn commit_spacing(&self) -> Duration {
        let other_nodes = self.node_count.load(Relaxed).saturating_sub(1);
        COMMIT_SPACING + SPACING_PER_OTHER_NODE * other_nodes.min(MAX_OTHER_NODES)
    }

    /// Commits a batch. Returns the outcomes of its saves, followed by those of its writes.
    ///
    /// If the database rejects the batch because of one bad change, the batch is split in half
    /// again and again until that change is alone. So it makes no other change fail.
    async fn commit_all(&mut self, batch: Batch<'_>) -> Vec<Outcome> {
        self.health.begin_commit();
        let mut outcomes = Vec::with_capacity(batch.len());
        let mut parts = vec![batch];
        while !self.health.is_damaged()
            && let Some(part) = parts.pop()
        {
            match self.committer.commit(part).await {
                Ok(results) => outcomes.extend(results.into_iter().map(Ok)),
                Err(error) if is_rejection(&error) && part.len() > 1 => {
                    let (first_half, second_half) = part.split_in_half();
                    parts.extend([second_half, first_half]);
                }
                Err(error) if is_rejection(&error) => {
                    counter!("dots_commit_failures_total").increment(1);
                    outcomes.push(Err(error.into()));
                }
                Err(error) => {
                    if sqlite::is_damage(&error) {
                        self.health.record_damage(&error.to_string());
                    }
                    log_failure(&error);
                    break;
                }
            }
        }
        // Outcomes are missing only if the database itself failed.
        self.health.end_commit(outcomes.len() == batch.len());
        outcomes.resize(batch.len(), Err(StoreError));
        outcomes
    }
}

/// Whether the error was caused by one change, and not by a failure of the database.
fn is_rejection(error: &sqlx::Error) -> bool {
    matches!(error, sqlx::Error::InvalidArgument(_))
        || sqlite::is_rejection(error)
        || postgres::is_rejection(error)
}

/// The changes for one transaction. They are independent of each other.
#[derive(Clone, Copy)]
struct Batch<'a> {
    saves: &'a [RoomSave],
    writes: &'a [Write],
}

impl Batch<'_> {
    fn len(self) -> usize {
        self.saves.len() + self.writes.len()
    }

    /// Splits the batch as if it were one list, with the saves before the writes.
    fn split_in_half(self) -> (Self, Self) {
        let half = self.len() / 2;
        let (first_saves, second_saves) = self.saves.split_at(half.min(self.saves.len()));
        let (first_writes, second_writes) = self.writes.split_at(half - first_saves.len());
        let first = Self {
            saves: first_saves,
            writes: first_writes,
        };
        let second = Self {
            saves: second_saves,
            writes: second_writes,
        };
        (first, second)
    }

    /// Runs the batch as one transaction. Returns whether each save certainly succeeded, followed
    /// by whether each write changed a row.
    async fn execute(self, db: &mut Connection) -> sqlx::Result<Vec<bool>> {
        let Self { saves, writes } = self;
        let none_saved = || vec![false; saves.len()];

        // A single statement needs no BEGIN and COMMIT, which saves two round trips.
        let is_one_statement = writes.is_empty()
            && saves.len() <= ROWS_PER_STATEMENT
            && saves.iter().all(RoomSave::is_only_progress);
        if is_one_statement {
            return Ok(save_all(db, saves).await?.unwrap_or_else(none_saved));
        }

        db.execute(sql!("BEGIN")).await?;
        let mut results = match save_all(db, saves).await? {
            Some(saved) => saved,
            None => {
                db.script("ROLLBACK; BEGIN".into()).await?;
                none_saved()
            }
        };
        for write in writes {
            results.push(write.apply(db).await?);
        }
        db.execute(sql!("COMMIT")).await?;
        Ok(results)
    }
}

/// Commits batches on one connection, which it keeps for as long as it works.
struct Committer {
    pool: Pool,
    connection: Option<Connection>,
    last_used: Instant,
}

impl Committer {
    fn new(pool: Pool) -> Self {
        Self {
            pool,
            connection: None,
            last_used: Instant::now(),
        }
    }

    async fn commit(&mut self, batch: Batch<'_>) -> sqlx::Result<Vec<bool>> {
        let mut db = self.take_connection().await?;
        let result = batch.execute(&mut db).await;
        let is_reusable = match &result {
            Ok(_) => true,
            Err(error) if postgres::is_rejection(error) => {
                db.execute(sql!("ROLLBACK")).await.is_ok()
            }
            Err(_) => false,
        };
        if is_reusable {
            self.connection = Some(db);
        } else {
            db.release_after_error().await;
        }
        self.last_used = Instant::now();
        result
    }

    /// The kept connection if it still works, or else one from the pool.
    async fn take_connection(&mut self) -> sqlx::Result<Connection> {
        if let Some(Connection::Postgres(db)) = &mut self.connection
            && self.last_used.elapsed() >= postgres::PING_AFTER_IDLE
            && postgres::ping(db).await.is_err()
        {
            db.close_on_drop();
            self.connection = None;
        }
        match self.connection.take() {
            Some(db) => Ok(db),
            None => self.pool.connection().await,
        }
    }
}
