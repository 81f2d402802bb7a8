//! Opening an SQLite file, and finding damage in it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};
use sqlx::ConnectOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions, SqliteSynchronous};

use super::folder::FILE_NAME;
use super::sql::{Pool, sql};
use super::{ROWS_PER_STATEMENT, schema};

/// The endings of the names of a database's files. The first is the main file.
pub(super) const SUFFIXES: [&str; 4] = ["", "-wal", "-shm", "-journal"];

/// SQLite's primary result codes. They are the low byte of the code that an error carries.
const SQLITE_CORRUPT: u32 = 11;
const SQLITE_TOOBIG: u32 = 18;
const SQLITE_CONSTRAINT: u32 = 19;
const SQLITE_NOTADB: u32 = 26;

/// The byte of the file's header that is 2 if the database uses a write-ahead log, and 1 if not.
const WRITE_VERSION_OFFSET: usize = 18;

/// The path of one of a database's other files, such as its `-wal`.
pub(super) fn with_suffix(file: &Path, suffix: &str) -> PathBuf {
    let mut name = file.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn options(file: &Path) -> SqliteConnectOptions {
    SqliteConnectOptions::new()
        .filename(file)
        .synchronous(SqliteSynchronous::Full)
        // On macOS a plain fsync leaves the data in the drive's cache. Other systems ignore this.
        .pragma("fullfsync", "on")
        .disable_statement_logging()
}

/// A pool that connects when first used. It never closes a connection, because a full disk may
/// prevent opening a new one.
fn pool(options: SqliteConnectOptions, size: u32) -> Pool {
    let never_closing = SqlitePoolOptions::new()
        .idle_timeout(None)
        .max_lifetime(None)
        .test_before_acquire(false);
    Pool::Sqlite(
        never_closing
            .max_connections(size)
            .connect_lazy_with(options),
    )
}

/// A small pool for queries.
pub(super) fn read_only_pool(file: &Path) -> Pool {
    pool(options(file).read_only(true), 2)
}

/// Opens an existing file for writing, with a single connection, and applies any missing
/// migrations.
pub(super) async fn open_migrated(file: &Path) -> anyhow::Result<Pool> {
    let options = options(file)
        // With thousands of games, nearly every move rewrites a different page, so small pages pay.
        .page_size(2048)
        .pragma("cache_size", "-8192")
        .pragma("wal_autocheckpoint", "4000")
        // The log grows while a backup is reading. This shrinks it again afterwards.
        .pragma("journal_size_limit", "67108864")
        .pragma("temp_store", "memory")
        // Overwrite deleted data, such as an erased player's, when that needs no extra disk write.
        .pragma("secure_delete", "fast")
        .statement_cache_capacity(2 * ROWS_PER_STATEMENT);
    let pool = pool(options, 1);
    schema::migrate(&mut pool.connection().await?).await?;
    Ok(pool)
}

/// Like [`open_migrated`], but also turns on the write-ahead log, as a running server needs.
pub(super) async fn open_writer(file: &Path) -> anyhow::Result<Pool> {
    let pool = open_migrated(file).await?;
    let mut db = pool.connection().await?;
    db.script("PRAGMA journal_mode = WAL".into()).await?;
    // Put the write counter into the new log. This may fail on a full disk, which must not stop
    // the server from starting.
    db.execute(sql!("UPDATE service SET run = run + 1"))
        .await
        .ok();
    Ok(pool)
}

/// Opens a database for reading, without changing it or its log.
///
/// It fails if the file is empty or is not ours, or if its write-ahead log belongs to another copy.
/// SQLite itself would treat an empty file as a new database, and would apply any log that it
/// finds.
pub(super) async fn open_existing(file: &Path) -> anyhow::Result<Pool> {
    let mut header = Vec::new();
    File::open(file)?.take(100).read_to_end(&mut header)?;
    ensure!(
        !header.is_empty(),
        "it is empty, so it is not a Dots and Boxes database"
    );

    let log = with_suffix(file, "-wal");
    let stale_log = || {
        format!(
            "{} is left from another copy of the database: move it away",
            log.display()
        )
    };
    let mut counter_without_log = None;
    if log.metadata().is_ok_and(|log| log.len() > 0) {
        let never_has_a_log = header.get(WRITE_VERSION_OFFSET) == Some(&1);
        ensure!(!never_has_a_log, stale_log());
        let without_log = pool(options(file).read_only(true).immutable(true), 1);
        // After a crash during a checkpoint, the file may be unreadable without its log.
        counter_without_log = write_counter(&without_log).await.ok();
        without_log.close().await;
    }

    let readers = read_only_pool(file);
    schema::check_is_usable(&mut readers.connection().await?).await?;
    ensure!(
        counter_without_log <= Some(write_counter(&readers).await?),
        stale_log()
    );
    Ok(readers)
}

/// A value that only ever grows as the database is written to. If applying a log lowers it, that
/// log is older than the file. The first release raised only the second number.
async fn write_counter(database: &Pool) -> anyhow::Result<(i64, i64)> {
    database
        .row(sql!("SELECT run, now FROM service"))
        .await?
        .context("it has no service time")
}

/// How thoroughly [`find_damage`] checks.
#[derive(Clone, Copy)]
pub(super) enum CheckDepth {
    /// Checks the structure of every page.
    Pages,
    /// Also checks that every index agrees with its table. This takes several times as long.
    Indexes,
}

/// Describes the first damage to the file's structure, if there is any.
pub(super) async fn find_damage(
    database: &Pool,
    depth: CheckDepth,
) -> sqlx::Result<Option<String>> {
    let check = match depth {
        CheckDepth::Pages => "PRAGMA quick_check(1)",
        CheckDepth::Indexes => "PRAGMA integrity_check(1)",
    };
    match database.rows::<(String,)>(sql!(check)).await {
        Ok(lines) => Ok(lines
            .into_iter()
            .map(|(line,)| line.replace('\n', " "))
            .find(|line| line != "ok")),
        Err(error) if is_damage(&error) => Ok(Some(error.to_string())),
        Err(error) => Err(error),
    }
}

fn primary_code(error: &sqlx::Error) -> Option<u32> {
    let error = error.as_database_error()?;
    error.try_downcast_ref::<sqlx::sqlite::SqliteError>()?;
    Some(error.code()?.parse::<u32>().ok()? & 0xff)
}

/// Whether the error says that the file is damaged.
pub(super) fn is_damage(error: &sqlx::Error) -> bool {
    matches!(primary_code(error), Some(SQLITE_CORRUPT | SQLITE_NOTADB))
}

/// Whether the error is about the values that a statement writes, and not about the database.
pub(super) fn is_rejection(error: &sqlx::Error) -> bool {
    matches!(primary_code(error), Some(SQLITE_CONSTRAINT | SQLITE_TOOBIG))
}

/// Moves the write-ahead log's contents into the main file, which is then complete by itself. It
/// does not wait for a running backup to finish.
pub async fn checkpoint(folder: &Path) -> sqlx::Result<()> {
    let mut db = options(&folder.join(FILE_NAME))
        .busy_timeout(Duration::from_millis(100))
        .connect()
        .await?;
    sqlx::raw_sql("PRAGMA wal_checkpoint(TRUNCATE)")
        .execute(&mut db)
        .await
        .map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_writer_flushes_through_the_drives_cache() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let writer = open_writer(file.path()).await.unwrap();
        assert_eq!(
            writer.row(sql!("PRAGMA fullfsync")).await.unwrap(),
            Some((true,))
        );
    }
}
