//! The database: SQLite for one node, or PostgreSQL for several. A node has one writer and a few readers.

mod archive;
mod backup;
mod events;
mod live_clocks;
mod people;
mod postgres;
mod rooms;
mod save;
mod schema;
mod sql;
mod sqlite;
mod transfer;
mod write;
mod writer;

use std::fs::File;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

pub use backup::{backup, restore};
use dots_protocol::{Reason, Refusal};
pub use events::{EventRow, EventSave};
use metrics::counter;
pub use people::{Account, Guest};
pub use rooms::{PackedRow, RoomRow};
pub use save::RoomSave;
use sql::{Pool, sql};
pub use sqlite::{FILE_NAME, checkpoint};
use tokio::sync::{mpsc, oneshot};
pub use transfer::move_to_postgres;
use url::Url;
pub use write::{NewRoom, Write};
use writer::{SaveJob, WriteJob, Writer};

use crate::clock::Moment;
use crate::format::Unreadable;
use crate::logs::seldom;

/// Each row count is a statement of its own to prepare and keep.
const ROWS_PER_STATEMENT: usize = 128;
/// A failing disk may hang instead of giving an error.
pub const STALL: Duration = Duration::from_secs(5);

pub struct Store {
    readers: Pool,
    /// For lists and archives, so that no amount of browsing holds up someone on their way to a game.
    browsers: Pool,
    /// For shared service time, which must not wait behind anything.
    clock: Pool,
    saves: mpsc::UnboundedSender<SaveJob>,
    writes: mpsc::UnboundedSender<WriteJob>,
    status: Arc<Status>,
    _sole_user: Option<File>,
}

#[derive(Default)]
struct Status {
    failing: AtomicBool,
    /// When the commit under way began.
    committing: Mutex<Option<Instant>>,
    /// How many write to this database.
    nodes: AtomicU32,
}

impl Status {
    fn committing(&self) -> MutexGuard<'_, Option<Instant>> {
        self.committing.lock().expect("never poisoned")
    }

    fn note_health(&self, healthy: bool) {
        counter!("dots_commit_failures_total").increment((!healthy).into());
        if self.failing.swap(!healthy, Relaxed) && healthy {
            tracing::info!("the database works again");
        }
    }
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

impl From<Unreadable> for StoreError {
    fn from(error: Unreadable) -> Self {
        if seldom("unreadable") {
            tracing::error!(%error, "a stored room, game or event is unreadable");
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
    pub async fn in_folder(folder: &Path) -> anyhow::Result<Self> {
        let (sole_user, file) = (sqlite::claim(folder)?, folder.join(FILE_NAME));
        let (writer, readers) = (sqlite::writer(&file).await?, sqlite::readers(&file));
        Ok(Self::start(writer, [readers.clone(), sqlite::readers(&file), readers], Some(sole_user)))
    }

    pub async fn at_url(url: &Url) -> anyhow::Result<Self> {
        let database = postgres::Database::open(url).await?;
        Ok(Self::start(database.writer(), [8, 2, 1].map(|size| database.pool(size)), None))
    }

    fn start(pool: Pool, [readers, browsers, clock]: [Pool; 3], sole_user: Option<File>) -> Self {
        let (saves, writes, status) = (mpsc::unbounded_channel(), mpsc::unbounded_channel(), Arc::<Status>::default());
        tokio::spawn(Writer { pool, saves: saves.1, writes: writes.1, status: status.clone() }.run());
        Self { readers, browsers, clock, saves: saves.0, writes: writes.0, status, _sole_user: sole_user }
    }

    /// Whether the last commit worked.
    pub fn is_healthy(&self) -> bool {
        !self.status.failing.load(Relaxed) && !self.saves.is_closed() && !self.is_stalled()
    }

    pub fn is_stalled(&self) -> bool {
        self.status.committing().is_some_and(|began| began.elapsed() > STALL)
    }

    pub fn set_node_count(&self, nodes: usize) {
        self.status.nodes.store(nodes as u32, Relaxed);
    }

    /// Service time, and the operator's notice.
    pub async fn service(&self) -> Result<(Moment, String), StoreError> {
        let (now, notice) = self.clock.row(sql!("SELECT now, notice FROM service")).await?.ok_or(StoreError)?;
        Ok((Moment(now), notice))
    }

    /// Returns once the write is on disk, with whether it changed any row.
    pub async fn write(&self, write: Write) -> Result<bool, StoreError> {
        let (done, outcome) = oneshot::channel();
        match &self.readers {
            Pool::Sqlite(_) => drop(self.writes.send((write, done))),
            // Here it may have to wait for another node's lock, and no move should wait with it.
            shared => drop(tokio::spawn(writer::write_alone(shared.clone(), (write, done)))),
        }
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
