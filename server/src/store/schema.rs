//! Migrates a database with the files in `server/migrations`, and inspects its tables.
//!
//! Nodes are upgraded one at a time, and may be rolled back. So a migration may only add things
//! that older releases can ignore, and each release accepts migrations that it does not know. A
//! migration that would break older releases must raise the format number, which makes them refuse
//! the database.

use anyhow::ensure;
use sqlx::migrate::{Migrate, Migrator};
use sqlx::{Acquire, Connection as _, query_scalar};

use super::postgres::BEGIN_SCHEMA_CHANGE;
use super::sql::{Connection, sql};

/// The highest format that this release can use.
const MAX_FORMAT: i64 = 1;
/// The migration that creates the first release's tables.
const FIRST_MIGRATION: i64 = 1;

const SELECT_SQLITE_FORMAT: &str = "PRAGMA user_version";
const SELECT_POSTGRES_FORMAT: &str = "SELECT COALESCE(MAX(number), 0) FROM format";

fn check_format(format: i64) -> anyhow::Result<()> {
    ensure!(
        format <= MAX_FORMAT,
        "the database is from a newer release (format {format}; this one reads up to {MAX_FORMAT})"
    );
    Ok(())
}

/// Fails unless this is a Dots and Boxes database that this release can use. It changes nothing.
pub(super) async fn check_is_usable(db: &mut Connection) -> anyhow::Result<()> {
    const NOT_OURS: &str = "it is not a Dots and Boxes database";
    ensure!(
        !db.is_postgres() || has_table(db, "format").await?,
        NOT_OURS
    );
    let select = if db.is_postgres() {
        SELECT_POSTGRES_FORMAT
    } else {
        SELECT_SQLITE_FORMAT
    };
    let (format,) = db.rows::<(i64,)>(sql!(select)).await?[0];
    check_format(format)?;
    ensure!(
        format > 0 && has_table(db, "room_progress").await?,
        NOT_OURS
    );
    Ok(())
}

/// Whether a table exists. Commands that read a database without migrating it need this.
pub(super) async fn has_table(db: &mut Connection, name: &str) -> sqlx::Result<bool> {
    let select = if db.is_postgres() {
        "SELECT to_regclass($1) IS NOT NULL"
    } else {
        "SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = $1)"
    };
    Ok(db.rows::<(bool,)>(sql!(select, name)).await? == [(true,)])
}

/// The names of this program's tables in an SQLite database, without SQLite's or sqlx's own.
pub(super) async fn sqlite_tables(db: &mut Connection) -> sqlx::Result<Vec<String>> {
    let select = "SELECT name FROM sqlite_schema \
        WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name NOT GLOB '_*'";
    let rows: Vec<(String,)> = db.rows(sql!(select)).await?;
    Ok(rows.into_iter().map(|(name,)| name).collect())
}

/// Applies the missing migrations in one transaction. If several nodes start together, one migrates
/// while the others wait.
pub(super) async fn migrate(db: &mut Connection) -> anyhow::Result<()> {
    match db {
        Connection::Sqlite(db) => {
            let mut transaction = db.begin_with("BEGIN IMMEDIATE").await?;
            let format = query_scalar(SELECT_SQLITE_FORMAT)
                .fetch_one(&mut *transaction)
                .await?;
            apply(sqlite_migrations(), &mut *transaction, format).await?;
            Ok(transaction.commit().await?)
        }
        Connection::Postgres(db) => {
            let mut transaction = db.begin_with(BEGIN_SCHEMA_CHANGE).await?;
            // While a migration waits for a table's lock, every running node waits behind it. So it
            // gives up quickly, and the caller tries again.
            sqlx::raw_sql("SET LOCAL lock_timeout = '250ms'")
                .execute(&mut *transaction)
                .await?;
            let format = query_scalar(SELECT_POSTGRES_FORMAT)
                .fetch_one(&mut *transaction)
                .await?;
            apply(postgres_migrations(), &mut *transaction, format).await?;
            Ok(transaction.commit().await?)
        }
    }
}

/// Runs the migrations. `format` is the database's format number, or zero if it is empty.
async fn apply<C: Migrate>(mut migrator: Migrator, db: &mut C, format: i64) -> anyhow::Result<()>
where
    for<'c> &'c mut C: Acquire<'c, Connection = &'c mut C>,
{
    check_format(format)?;
    // The caller's transaction already holds a lock.
    migrator.set_locking(false).set_ignore_missing(true);
    if format > 0 {
        // The first release created its tables without recording a migration.
        migrator.skip(&mut *db, Some(FIRST_MIGRATION)).await?;
    }
    Ok(migrator.run(db).await?)
}

fn sqlite_migrations() -> Migrator {
    sqlx::migrate!("migrations/sqlite")
}

fn postgres_migrations() -> Migrator {
    sqlx::migrate!("migrations/postgres")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_migration_exists_for_both_databases() {
        let names = |migrator: Migrator| -> Vec<_> {
            let files = migrator.iter();
            files
                .map(|file| (file.version, file.description.to_string()))
                .collect()
        };
        assert_eq!(names(sqlite_migrations()), names(postgres_migrations()));
    }
}
