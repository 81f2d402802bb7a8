//! The database: SQLite for one node, or PostgreSQL for several.
//!
//! Each node has one writer task, which commits many changes at a time, and a few connections for
//! reading. Reads see only committed data.
//!
//! | files | job |
//! | --- | --- |
//! | `rooms`, `events`, `players`, `replays`, `service` | Queries |
//! | `save`, `write`, `new_rooms`, `finished_rounds`, `tokens` | Changes |
//! | `writer`, `health` | Committing changes, and whether that works |
//! | `tables` | What erasure and guest clean-up do with each table |
//! | `unreadable` | Rows that are damaged, or from a newer release |
//! | `open`, `folder`, `schema` | Opening and migrating the database |
//! | `sql`, `sqlite`, `postgres` | Running the same SQL on both databases |
//! | `maintenance/` | The commands `backup`, `restore`, `check` and `move-to-postgres` |

mod events;
mod finished_rounds;
mod folder;
mod health;
mod maintenance;
mod new_rooms;
mod open;
mod players;
mod postgres;
mod replays;
mod rooms;
mod save;
mod schema;
mod service;
mod sql;
mod sqlite;
mod tables;
mod tokens;
mod unreadable;
mod write;
mod writer;

use std::sync::Arc;

use dashmap::DashSet;
use dots_core::format::Unreadable;
use dots_protocol::{Reason, Refusal};

pub use self::events::{EventRow, EventSave};
use self::folder::DataFolder;
pub use self::folder::FILE_NAME;
use self::health::Health;
pub use self::health::STALL_TIMEOUT;
pub use self::maintenance::{
    CheckReport, RestoreReport, backup, check_folder, check_postgres, move_to_postgres, restore,
};
pub use self::new_rooms::NewRoom;
pub use self::players::Account;
pub use self::rooms::{PackedRow, RoomRow};
pub use self::save::{RoomSave, SAVE_EXPIRES_AFTER};
use self::sql::Pool;
pub use self::sqlite::checkpoint;
pub use self::tokens::TokenHash;
pub use self::unreadable::RowKey;
pub use self::write::Write;
use self::writer::WriterHandle;
use crate::base::logs::log_allowed;

/// The most rows that one statement writes. Each number of rows needs its own prepared statement.
const ROWS_PER_STATEMENT: usize = 128;

/// An open database.
pub struct Store {
    /// For the queries that a player needs in order to get into a game.
    main_pool: Pool,
    /// For lists and history. It is separate so that browsing cannot delay `main_pool`.
    browsing_pool: Pool,
    /// For service time, which must not wait behind any other query.
    clock_pool: Pool,
    writer: WriterHandle,
    health: Arc<Health>,
    /// The rows that were from a newer release when this node last read them.
    newer_rows: DashSet<RowKey>,
    /// Holds the lock on SQLite's data folder.
    _folder: Option<DataFolder>,
}

/// The database failed. If this was a write, it may or may not have been committed.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("the server cannot reach its storage just now; try again in a moment")]
pub struct StoreError;

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        log_failure(&error);
        Self
    }
}

fn log_failure(error: &sqlx::Error) {
    if log_allowed("database") {
        tracing::error!(%error, "the database failed");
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
    fn from(_: StoreError) -> Self {
        Reason::Unavailable.because(dots_text::refusal::storage_down())
    }
}

impl Store {
    /// Whether the last commit succeeded, the current one is not stalled, and no damage is known.
    pub fn is_healthy(&self) -> bool {
        self.health.is_healthy() && self.writer.is_running()
    }

    /// Whether the current commit has been running for longer than [`STALL_TIMEOUT`].
    pub fn is_stalled(&self) -> bool {
        self.health.is_stalled()
    }

    /// Tells the writer how many nodes share the database. With more nodes it commits less often.
    pub fn set_node_count(&self, nodes: usize) {
        self.writer.set_node_count(nodes);
    }
}
