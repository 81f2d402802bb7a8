//! The database: SQLite for one node, or PostgreSQL for several. A node has one writer and a few
//! readers.

mod archive;
mod backup;
mod check;
mod events;
mod folder;
mod live_clocks;
mod people;
mod postgres;
mod restore;
mod rooms;
mod save;
mod schema;
mod sql;
mod sqlite;
mod tokens;
mod transfer;
mod unreadable;
mod write;
mod writer;

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
pub use backup::backup;
pub use check::{Findings, check_folder, check_postgres};
use dashmap::DashSet;
use dots_protocol::{Reason, Refusal};
pub use events::{EventRow, EventSave};
pub use folder::FILE_NAME;
use folder::{DataFolder, REMEDY};
use metrics::counter;
pub use people::{Account, Guest};
pub use restore::{Restored, restore};
pub use rooms::{PackedRow, RoomRow};
pub use save::{RoomSave, SAVE_EXPIRES_AFTER};
use sql::{Pool, sql};
use sqlite::Depth;
pub use sqlite::checkpoint;
pub use tokens::TokenHash;
use tokio::sync::mpsc;
pub use transfer::move_to_postgres;
pub use unreadable::RowKey;
use url::Url;
pub use write::{NewRoom, Write};
use writer::{SaveJob, WriteJob, Writer};

use crate::base::logs::log_allowed;
use dots_core::format::Unreadable;
use dots_core::time::Moment;

/// Each row count is a statement of its own to prepare and keep.
const ROWS_PER_STATEMENT: usize = 128;
/// A failing disk may hang instead of giving an error.
pub const STALL: Duration = Duration::from_secs(5);
/// A database up to this size is checked in full before the server starts. That takes well under a
/// second.
const CHECKED_BEFORE_START: u64 = 32 << 20;

pub struct Store {
    readers: Pool,
    /// For lists and archives, so that no amount of browsing holds up someone on their way to a
    /// game.
    browsers: Pool,
    /// For shared service time, which must not wait behind anything.
    clock: Pool,
    saves: mpsc::UnboundedSender<SaveJob>,
    writes: mpsc::UnboundedSender<WriteJob>,
    status: Arc<Status>,
    /// The rows that were last found to be from a newer release.
    newer: DashSet<RowKey>,
    _folder: Option<DataFolder>,
}

#[derive(Default)]
struct Status {
    failing: AtomicBool,
    /// Whether SQLite's file has been found damaged. Nothing more is then written to it.
    damaged: AtomicBool,
    /// When the commit under way began.
    committing: Mutex<Option<Instant>>,
    /// How many write to this database.
    nodes: AtomicU32,
}

impl Status {
    fn committing(&self) -> MutexGuard<'_, Option<Instant>> {
        self.committing.lock().expect("never poisoned")
    }

    fn note_damage(&self, damage: &str) {
        if !self.damaged.swap(true, Relaxed) {
            tracing::error!(
                damage,
                "the database is damaged, so play is paused. With the server stopped, {REMEDY}"
            );
        }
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
        if log_allowed("database") {
            tracing::error!(%error, "the database failed");
        }
        Self
    }
}

impl From<Unreadable> for StoreError {
    fn from(error: Unreadable) -> Self {
        if log_allowed("unreadable") {
            tracing::error!(%error, "a room from another node is unreadable");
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
    /// Opens SQLite in a data folder. It fails, and changes nothing, if the database has been lost
    /// or is damaged.
    pub async fn in_folder(folder: &Path) -> anyhow::Result<Self> {
        let folder = DataFolder::claim(folder)?;
        folder.expect_or_create_database().await?;
        let file = folder.database();
        let is_small = file.metadata()?.len() <= CHECKED_BEFORE_START;
        let inspect = async {
            let readers = sqlite::open_existing(&file).await?;
            if is_small && let Some(damage) = sqlite::find_damage(&readers, Depth::Indexes).await? {
                anyhow::bail!("it is damaged: {damage}");
            }
            readers.close().await;
            Ok(())
        };
        inspect
            .await
            .map_err(|cause: anyhow::Error| match cause.is::<std::io::Error>() {
                true => cause.context(FILE_NAME),
                false => anyhow!("{FILE_NAME}: {cause:#}. {REMEDY}"),
            })?;

        let writer = sqlite::writer(&file).await.context(FILE_NAME)?;
        let readers = sqlite::readers(&file);
        let store = Self::start(
            writer,
            [readers.clone(), sqlite::readers(&file), readers],
            Some(folder),
        );
        if !is_small {
            let status = store.status.clone();
            tokio::spawn(async move {
                if let Ok(Some(damage)) =
                    sqlite::find_damage(&sqlite::readers(&file), Depth::Pages).await
                {
                    status.note_damage(&damage);
                }
            });
        }
        Ok(store)
    }

    /// Opens PostgreSQL, and brings its tables up to date.
    pub async fn at_url(url: &Url) -> anyhow::Result<Self> {
        let database = postgres::Database::open(url).await?;
        Ok(Self::start(
            database.writer(),
            [8, 2, 1].map(|size| database.pool(size)),
            None,
        ))
    }

    fn start(
        pool: Pool,
        [readers, browsers, clock]: [Pool; 3],
        folder: Option<DataFolder>,
    ) -> Self {
        let (saves, writes, status) = (
            mpsc::unbounded_channel(),
            mpsc::unbounded_channel(),
            Arc::<Status>::default(),
        );
        tokio::spawn(
            Writer {
                pool,
                saves: saves.1,
                writes: writes.1,
                status: status.clone(),
            }
            .run(),
        );
        let newer = DashSet::new();
        Self {
            readers,
            browsers,
            clock,
            saves: saves.0,
            writes: writes.0,
            status,
            newer,
            _folder: folder,
        }
    }

    /// Whether the last commit worked, and no damage has been found.
    pub fn is_healthy(&self) -> bool {
        let has_failed = self.status.failing.load(Relaxed) || self.status.damaged.load(Relaxed);
        !has_failed && !self.saves.is_closed() && !self.is_stalled()
    }

    pub fn is_stalled(&self) -> bool {
        self.status
            .committing()
            .is_some_and(|began| began.elapsed() > STALL)
    }

    pub fn set_node_count(&self, nodes: usize) {
        self.status.nodes.store(nodes as u32, Relaxed);
    }

    /// Service time, and the operator's notice.
    pub async fn service(&self) -> Result<(Moment, String), StoreError> {
        let (now, notice) = self
            .clock
            .row(sql!("SELECT now, notice FROM service"))
            .await?
            .ok_or(StoreError)?;
        Ok((Moment(now), notice))
    }
}
