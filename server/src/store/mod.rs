//! The database: SQLite, with one writer and a few readers.

mod archive;
mod backup;
mod file;
mod people;
mod rooms;
mod save;
mod write;
mod writer;

use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

pub use backup::{backup, restore};
use dots_protocol::{Reason, Refusal};
pub use file::FILE_NAME;
pub use people::{Account, Guest};
pub use rooms::RoomRow;
pub use save::RoomSave;
use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions};
use sqlx::{ConnectOptions, SqlitePool, query_as};
use tokio::sync::{mpsc, oneshot};
pub use write::Write;
use writer::{SaveJob, WriteJob, Writer};

use crate::clock::Moment;
use crate::logs::seldom;

const READERS: u32 = 2;
/// Each row count is a statement of its own to prepare and keep.
const ROWS_PER_STATEMENT: usize = 128;

pub struct Store {
    options: SqliteConnectOptions,
    readers: SqlitePool,
    /// For lists and archives, so that no amount of browsing holds up someone on their way to a game.
    browsers: SqlitePool,
    saves: mpsc::UnboundedSender<SaveJob>,
    writes: mpsc::UnboundedSender<WriteJob>,
    healthy: Arc<AtomicBool>,
    _sole_user: File,
}

/// The store failed. If this was a write, it may or may not have happened.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("the server cannot reach its storage just now; try again in a moment")]
pub struct StoreError;

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        if seldom("database") {
            tracing::error!(%error, "the database failed");
        }
        Self
    }
}

impl From<rmp_serde::decode::Error> for StoreError {
    fn from(error: rmp_serde::decode::Error) -> Self {
        if seldom("unreadable") {
            tracing::error!(%error, "a stored room or game is unreadable");
        }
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
        let sole_user = file::claim(folder)?;
        let options = file::options(&folder.join(FILE_NAME)).pragma("temp_store", "memory");
        let mut db = options.clone().create_if_missing(true).connect().await?;
        file::migrate(&mut db).await?;

        let (saves, writes) = (mpsc::unbounded_channel(), mpsc::unbounded_channel());
        let healthy = Arc::new(AtomicBool::new(true));
        let writer =
            Writer { db, options: options.clone(), saves: saves.1, writes: writes.1, healthy: healthy.clone() };
        tokio::spawn(writer.run());
        let pool = || {
            let kept = SqlitePoolOptions::new().idle_timeout(None).max_lifetime(None).test_before_acquire(false);
            kept.max_connections(READERS).connect_lazy_with(options.clone().read_only(true))
        };
        let (readers, browsers) = (pool(), pool());
        Ok(Self { options, readers, browsers, saves: saves.0, writes: writes.0, healthy, _sole_user: sole_user })
    }

    /// Empties the log into the database's own file, which is then whole by itself.
    pub async fn checkpoint(&self) -> Result<(), StoreError> {
        sqlx::raw_sql("PRAGMA wal_checkpoint(TRUNCATE)").execute(&mut self.options.connect().await?).await?;
        Ok(())
    }

    /// Whether the last commit worked.
    pub fn is_healthy(&self) -> bool {
        self.healthy.load(Relaxed) && !self.writes.is_closed()
    }

    /// Service time, and the operator's notice.
    pub async fn service(&self) -> Result<(Moment, String), StoreError> {
        let (now, notice) = query_as("SELECT now, notice FROM service").fetch_one(&self.readers).await?;
        Ok((Moment(now), notice))
    }

    /// Returns once the write is on disk, with whether it changed any row.
    pub async fn write(&self, write: Write) -> Result<bool, StoreError> {
        let (done, outcome) = oneshot::channel();
        self.writes.send((write, done)).ok();
        outcome.await.unwrap_or(Err(StoreError))
    }

    /// Replaces the room's previous version. Anything but `Ok(true)` leaves the outcome in doubt: load the room to see.
    pub async fn save(&self, save: RoomSave) -> Result<bool, StoreError> {
        let (done, outcome) = oneshot::channel();
        self.save_then(save, |won| done.send(won).unwrap_or_default());
        outcome.await.unwrap_or(Err(StoreError))
    }

    /// As [`Store::save`], with no task waiting.
    pub fn save_then(&self, save: RoomSave, then: impl FnOnce(Result<bool, StoreError>) + Send + 'static) {
        if let Err(mpsc::error::SendError((_, then))) = self.saves.send((save, Box::new(then))) {
            then(Err(StoreError));
        }
    }
}
