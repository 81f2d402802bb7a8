//! What is particular to SQLite: how its file is opened, and how damage to it is found.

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

/// What follows a database's name in the names of its files.
pub(super) const SUFFIXES: [&str; 4] = ["", "-wal", "-shm", "-journal"];

/// SQLite's primary result codes. They are the low byte of the code that an error carries.
const SQLITE_CORRUPT: u32 = 11;
const SQLITE_TOOBIG: u32 = 18;
const SQLITE_CONSTRAINT: u32 = 19;
const SQLITE_NOTADB: u32 = 26;

/// The byte of the file's header that is 2 if the database has a write-ahead log.
const WRITE_VERSION_OFFSET: usize = 18;

/// One of the database's other files, such as its `-wal`.
pub(super) fn beside(file: &Path, suffix: &str) -> PathBuf {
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

/// Connects when first used, and keeps its connections: a full disk may not let another be opened.
fn pool(options: SqliteConnectOptions, size: u32) -> Pool {
    let kept = SqlitePoolOptions::new()
        .idle_timeout(None)
        .max_lifetime(None)
        .test_before_acquire(false);
    Pool::Sqlite(kept.max_connections(size).connect_lazy_with(options))
}

pub(super) fn readers(file: &Path) -> Pool {
    pool(options(file).read_only(true), 2)
}

/// The one connection that writes, to a database that is then up to date. The file must exist.
pub(super) async fn migrated(file: &Path) -> anyhow::Result<Pool> {
    let options = options(file)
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
    schema::migrate(&mut pool.connection().await?).await?;
    Ok(pool)
}

/// As [`migrated`], with the write-ahead log that a server needs.
pub(super) async fn writer(file: &Path) -> anyhow::Result<Pool> {
    let pool = migrated(file).await?;
    let mut db = pool.connection().await?;
    db.script("PRAGMA journal_mode = WAL".into()).await?;
    // This marks the new log with its age. A full disk must not stop the start.
    db.execute(sql!("UPDATE service SET run = run + 1"))
        .await
        .ok();
    Ok(pool)
}

/// Opens a database of ours for reading, and changes neither it nor its log.
///
/// SQLite itself would take an empty file for a new database, and would apply any log that lies
/// beside a file.
pub(super) async fn open_existing(file: &Path) -> anyhow::Result<Pool> {
    let mut header = Vec::new();
    File::open(file)?.take(100).read_to_end(&mut header)?;
    ensure!(
        !header.is_empty(),
        "it is empty, so it is not a Dots and Boxes database"
    );

    let log = beside(file, "-wal");
    let stale_log = || {
        format!(
            "{} is left from another copy of the database: move it away",
            log.display()
        )
    };
    let mut age_without_log = None;
    if log.metadata().is_ok_and(|log| log.len() > 0) {
        ensure!(header.get(WRITE_VERSION_OFFSET) != Some(&1), stale_log());
        let without_log = pool(options(file).read_only(true).immutable(true), 1);
        // After a crash in a checkpoint, the file may make no sense by itself.
        age_without_log = age(&without_log).await.ok();
        without_log.close().await;
    }

    let readers = readers(file);
    schema::expect_ours(&mut readers.connection().await?).await?;
    ensure!(age_without_log <= Some(age(&readers).await?), stale_log());
    Ok(readers)
}

/// Grows as the database is used, so a log that lessens it is older than its file. The first
/// release kept only the second number.
async fn age(database: &Pool) -> anyhow::Result<(i64, i64)> {
    database
        .row(sql!("SELECT run, now FROM service"))
        .await?
        .context("it has no service time")
}

/// How much of a database is checked.
#[derive(Clone, Copy)]
pub(super) enum Depth {
    /// That every page is sound.
    Pages,
    /// And that every index agrees with its table, which takes several times as long.
    Indexes,
}

/// Describes the first damage to the file's structure, if there is any.
pub(super) async fn find_damage(database: &Pool, depth: Depth) -> sqlx::Result<Option<String>> {
    let check = match depth {
        Depth::Pages => "PRAGMA quick_check(1)",
        Depth::Indexes => "PRAGMA integrity_check(1)",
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

/// Empties the log into the database's own file, which is then whole by itself. It does not wait
/// for a backup.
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
        let writer = writer(file.path()).await.unwrap();
        assert_eq!(
            writer.row(sql!("PRAGMA fullfsync")).await.unwrap(),
            Some((true,))
        );
    }
}
