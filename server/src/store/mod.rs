//! The database: SQLite, with one writer and a few readers.

mod archive;
mod read;
mod write;
mod writer;

use std::fs::{self, File};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, ensure};
pub use archive::FinishedRound;
use dots_protocol::{Reason, Refusal};
pub use read::RoomRow;
use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, SqliteConnection, SqlitePool};
use tokio::sync::{mpsc, oneshot};
pub use write::{RoomSave, Write};
use writer::{Change, Job};

/// Each script takes the schema from one version to the next.
const MIGRATIONS: &[&str] = &[include_str!("schema.sql")];
const READERS: u32 = 2;

pub struct Store {
    readers: SqlitePool,
    /// Bounded by its senders, each of which waits for one job at a time.
    jobs: mpsc::UnboundedSender<Job>,
    healthy: Arc<AtomicBool>,
    _sole_user: File,
}

/// The store failed. If this was a write, it may or may not have happened.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("the server cannot reach its storage just now; try again in a moment")]
pub struct StoreError;

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        tracing::error!(%error, "the database failed");
        Self
    }
}

impl From<rmp_serde::decode::Error> for StoreError {
    fn from(error: rmp_serde::decode::Error) -> Self {
        tracing::error!(%error, "a stored room or game is unreadable");
        Self
    }
}

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Self {
        Reason::Unavailable.because(error)
    }
}

impl Store {
    pub async fn open(folder: &Path) -> anyhow::Result<Self> {
        fs::create_dir_all(folder)?;
        let sole_user = File::create(folder.join("lock"))?;
        sole_user.try_lock().context("another server is using it")?;

        let options = SqliteConnectOptions::new()
            .filename(folder.join("dots.sqlite"))
            .synchronous(SqliteSynchronous::Full)
            .pragma("temp_store", "memory")
            // What a player erases is overwritten, where that costs no further write.
            .pragma("secure_delete", "fast")
            .disable_statement_logging();
        let mut connection = options.clone().create_if_missing(true).connect().await?;
        migrate(&mut connection).await?;

        let (jobs, queue) = mpsc::unbounded_channel();
        let healthy = Arc::new(AtomicBool::new(true));
        tokio::spawn(writer::run(connection, queue, healthy.clone()));
        let readers = SqlitePoolOptions::new().max_connections(READERS).test_before_acquire(false);
        Ok(Self { readers: readers.connect_lazy_with(options.read_only(true)), jobs, healthy, _sole_user: sole_user })
    }

    /// Whether the last commit worked.
    pub fn is_healthy(&self) -> bool {
        self.healthy.load(Relaxed) && !self.jobs.is_closed()
    }

    /// Returns once the write is on disk, with whether it changed any row.
    pub async fn write(&self, write: Write) -> Result<bool, StoreError> {
        self.submit(Change::Write(Box::new(write))).await
    }

    /// Replaces the room's previous version and, only then, makes the further writes, all or nothing.
    /// Anything but `Ok(true)` leaves the outcome in doubt: load the room to see.
    pub async fn save(&self, save: RoomSave, further: Vec<Write>) -> Result<bool, StoreError> {
        self.submit(Change::Save(save, further)).await
    }

    async fn submit(&self, change: Change) -> Result<bool, StoreError> {
        let (done, outcome) = oneshot::channel();
        self.jobs.send(Job { change, done }).map_err(|_| StoreError)?;
        outcome.await.map_err(|_| StoreError)?
    }
}

async fn migrate(connection: &mut SqliteConnection) -> anyhow::Result<()> {
    let found = sqlx::query_scalar::<_, u32>("PRAGMA user_version").fetch_one(&mut *connection).await? as usize;
    let known = MIGRATIONS.len();
    ensure!(found <= known, "its database is from a newer release (format {found}; this one reads up to {known})");
    sqlx::raw_sql("PRAGMA journal_mode = WAL").execute(&mut *connection).await?;
    for (version, script) in (1..).zip(MIGRATIONS).skip(found) {
        let mut transaction = connection.begin().await?;
        sqlx::raw_sql(AssertSqlSafe(format!("{script}; PRAGMA user_version = {version}")))
            .execute(&mut *transaction)
            .await?;
        transaction.commit().await?;
    }
    Ok(())
}
