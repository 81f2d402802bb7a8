//! What is particular to SQLite: the data folder, and how its file is opened.

use std::fs::{DirBuilder, File};
use std::path::Path;
use std::time::Duration;

use anyhow::Context;
use sqlx::ConnectOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions, SqliteSynchronous};

use super::sql::Pool;
use super::{ROWS_PER_STATEMENT, schema};

pub const FILE_NAME: &str = "dots.sqlite";
pub(super) const LOCK_NAME: &str = "lock";

/// The folder is ours for as long as the result is open.
pub(super) fn claim(folder: &Path) -> anyhow::Result<File> {
    let mut private = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut private, 0o700);
    private.recursive(true).create(folder)?;
    let lock = File::create(folder.join(LOCK_NAME))?;
    lock.try_lock().context("another server is using it")?;
    Ok(lock)
}

fn options(file: &Path) -> SqliteConnectOptions {
    SqliteConnectOptions::new().filename(file).synchronous(SqliteSynchronous::Full).disable_statement_logging()
}

/// Connects when first used, and keeps its connections: a full disk may not let another be opened.
fn pool(options: SqliteConnectOptions, size: u32) -> Pool {
    let kept = SqlitePoolOptions::new().idle_timeout(None).max_lifetime(None).test_before_acquire(false);
    Pool::Sqlite(kept.max_connections(size).connect_lazy_with(options))
}

pub(super) fn readers(file: &Path) -> Pool {
    pool(options(file).read_only(true), 2)
}

/// The one connection that writes, to a database that is then in the present format.
pub(super) async fn writer(file: &Path) -> anyhow::Result<Pool> {
    let options = options(file)
        .create_if_missing(true)
        // Among thousands of games, nearly every move in a commit rewrites a page of its own.
        .page_size(2048)
        .pragma("cache_size", "-8192")
        .pragma("wal_autocheckpoint", "4000")
        // The log grows for as long as a backup reads. This gives the space back.
        .pragma("journal_size_limit", "67108864")
        .pragma("temp_store", "memory")
        // What a player erases is overwritten, where that costs no further write.
        .pragma("secure_delete", "fast")
        .statement_cache_capacity(2 * ROWS_PER_STATEMENT);
    let pool = pool(options, 1);
    let mut db = pool.connection().await?;
    schema::format(&mut db).await?;
    db.script("PRAGMA journal_mode = WAL".into()).await?;
    schema::migrate(&mut db).await?;
    Ok(pool)
}

/// Empties the log into the database's own file, which is then whole by itself. It does not wait for a backup.
pub async fn checkpoint(folder: &Path) -> sqlx::Result<()> {
    let mut db = options(&folder.join(FILE_NAME)).busy_timeout(Duration::from_millis(100)).connect().await?;
    sqlx::raw_sql("PRAGMA wal_checkpoint(TRUNCATE)").execute(&mut db).await.map(drop)
}
