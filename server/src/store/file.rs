//! The data folder and the database's file: who may use them, and which formats are known.

use std::fs::{DirBuilder, File};
use std::path::Path;

use anyhow::{Context, ensure};
use sqlx::sqlite::{SqliteConnectOptions, SqliteSynchronous};
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, SqliteConnection};

use super::ROWS_PER_STATEMENT;

pub const FILE_NAME: &str = "dots.sqlite";
pub(super) const LOCK_NAME: &str = "lock";

/// Each script takes the schema from one version to the next.
const MIGRATIONS: &[&str] = &[include_str!("schema.sql")];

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

pub(super) fn options(file: &Path) -> SqliteConnectOptions {
    SqliteConnectOptions::new()
        .filename(file)
        .synchronous(SqliteSynchronous::Full)
        // What a player erases is overwritten, where that costs no further write.
        .pragma("secure_delete", "fast")
        // The log grows for as long as a backup reads. This gives the space back.
        .pragma("journal_size_limit", "67108864")
        .statement_cache_capacity(2 * ROWS_PER_STATEMENT)
        .disable_statement_logging()
}

/// Zero for a database that we have never written.
pub(super) async fn format(db: &mut SqliteConnection) -> anyhow::Result<usize> {
    let found = sqlx::query_scalar::<_, u32>("PRAGMA user_version").fetch_one(db).await? as usize;
    let known = MIGRATIONS.len();
    ensure!(found <= known, "the database is from a newer release (format {found}; this one reads up to {known})");
    Ok(found)
}

pub(super) async fn migrate(db: &mut SqliteConnection) -> anyhow::Result<()> {
    let found = format(db).await?;
    sqlx::raw_sql("PRAGMA journal_mode = WAL").execute(&mut *db).await?;
    for (version, script) in (1..).zip(MIGRATIONS).skip(found) {
        let mut transaction = db.begin().await?;
        sqlx::raw_sql(AssertSqlSafe(format!("{script}; PRAGMA user_version = {version}")))
            .execute(&mut *transaction)
            .await?;
        transaction.commit().await?;
    }
    Ok(())
}
