//! Opening the database when the server starts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow, bail};
use dashmap::DashSet;
use url::Url;

use super::Store;
use super::folder::{DataFolder, FILE_NAME, RECOVERY_ADVICE};
use super::health::Health;
use super::postgres::Database;
use super::sqlite::{self, CheckDepth};
use super::writer::WriterHandle;

/// A database up to this size is fully checked before the server starts, which takes well under a
/// second. A larger one is checked in the background.
const MAX_BYTES_CHECKED_BEFORE_START: u64 = 32 << 20;

impl Store {
    /// Opens the SQLite database in a data folder, creating or migrating it as needed.
    ///
    /// If the database has been lost or is damaged, this fails and changes nothing.
    pub async fn open_sqlite(folder: &Path) -> anyhow::Result<Self> {
        let folder = DataFolder::lock(folder)?;
        folder.expect_or_create_database().await?;
        let file = folder.database();
        let is_small = file.metadata()?.len() <= MAX_BYTES_CHECKED_BEFORE_START;
        if let Err(cause) = inspect(&file, is_small).await {
            // Restoring a backup would not cure an I/O error, such as a missing permission.
            if cause.is::<std::io::Error>() {
                return Err(cause.context(FILE_NAME));
            }
            return Err(anyhow!("{FILE_NAME}: {cause:#}. {RECOVERY_ADVICE}"));
        }

        let writer_pool = sqlite::open_writer(&file).await.context(FILE_NAME)?;
        let main_pool = sqlite::read_only_pool(&file);
        let health = Arc::<Health>::default();
        let store = Self {
            clock_pool: main_pool.clone(),
            main_pool,
            browsing_pool: sqlite::read_only_pool(&file),
            writer: WriterHandle::spawn(writer_pool, health.clone()),
            health: health.clone(),
            newer_rows: DashSet::new(),
            _folder: Some(folder),
        };
        if !is_small {
            tokio::spawn(check_while_running(file, health));
        }
        Ok(store)
    }

    /// Opens a PostgreSQL database, and migrates it as needed.
    pub async fn open_postgres(url: &Url) -> anyhow::Result<Self> {
        let database = Database::connect_and_migrate(url).await?;
        let health = Arc::<Health>::default();
        Ok(Self {
            main_pool: database.pool(8),
            browsing_pool: database.pool(2),
            clock_pool: database.pool(1),
            writer: WriterHandle::spawn(database.writer_pool(), health.clone()),
            health,
            newer_rows: DashSet::new(),
            _folder: None,
        })
    }
}

/// Fails unless the file is a database that this release can use. It changes nothing.
async fn inspect(file: &Path, check_for_damage: bool) -> anyhow::Result<()> {
    let pool = sqlite::open_existing(file).await?;
    if check_for_damage
        && let Some(damage) = sqlite::find_damage(&pool, CheckDepth::Indexes).await?
    {
        bail!("it is damaged: {damage}");
    }
    pool.close().await;
    Ok(())
}

async fn check_while_running(file: PathBuf, health: Arc<Health>) {
    let pool = sqlite::read_only_pool(&file);
    if let Ok(Some(damage)) = sqlite::find_damage(&pool, CheckDepth::Pages).await {
        health.record_damage(&damage);
    }
}
