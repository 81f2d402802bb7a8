//! Bringing a database up to date, with the files in `server/migrations`.
//!
//! Nodes are upgraded one at a time, and may be rolled back. So a migration only adds what older
//! releases can do without, and migrations that a later release has applied are tolerated. One that
//! older releases cannot work with must raise the format number, which makes them refuse the
//! database.

use anyhow::ensure;
use sqlx::migrate::{Migrate, Migrator};
use sqlx::{Acquire, Connection as _, query_scalar};

use super::postgres::BEGIN_UNHURRIED;
use super::sql::{Connection, sql};

/// The highest format that this release can use.
const FORMAT: i64 = 1;
/// The migration that makes format 1's tables.
const FIRST_MIGRATION: i64 = 1;

const SQLITE_FORMAT: &str = "PRAGMA user_version";
const POSTGRES_FORMAT: &str = "SELECT COALESCE(MAX(number), 0) FROM format";

fn expect_known(format: i64) -> anyhow::Result<()> {
    ensure!(
        format <= FORMAT,
        "the database is from a newer release (format {format}; this one reads up to {FORMAT})"
    );
    Ok(())
}

/// Fails unless this is a Dots and Boxes database that this release can use. It changes nothing.
pub(super) async fn expect_ours(db: &mut Connection) -> anyhow::Result<()> {
    const FOREIGN: &str = "it is not a Dots and Boxes database";
    ensure!(!db.is_shared() || has_table(db, "format").await?, FOREIGN);
    let ask = if db.is_shared() {
        POSTGRES_FORMAT
    } else {
        SQLITE_FORMAT
    };
    let (format,) = db.rows::<(i64,)>(sql!(ask)).await?[0];
    expect_known(format)?;
    ensure!(format > 0 && has_table(db, "room_progress").await?, FOREIGN);
    Ok(())
}

/// For commands that read a database without migrating it.
pub(super) async fn has_table(db: &mut Connection, name: &str) -> sqlx::Result<bool> {
    let ask = match db.is_shared() {
        true => "SELECT to_regclass($1) IS NOT NULL",
        false => "SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = $1)",
    };
    Ok(db.rows::<(bool,)>(sql!(ask, name)).await? == [(true,)])
}

/// All of it or none. Of several nodes that start together, one does it while the others wait.
pub(super) async fn migrate(db: &mut Connection) -> anyhow::Result<()> {
    match db {
        Connection::Sqlite(db) => {
            let mut transaction = db.begin_with("BEGIN IMMEDIATE").await?;
            let format = query_scalar(SQLITE_FORMAT)
                .fetch_one(&mut *transaction)
                .await?;
            apply(
                sqlx::migrate!("migrations/sqlite"),
                &mut *transaction,
                format,
            )
            .await?;
            Ok(transaction.commit().await?)
        }
        Connection::Postgres(db) => {
            let mut transaction = db.begin_with(BEGIN_UNHURRIED).await?;
            // While a migration waits for a table, so does every running node. The caller tries
            // again.
            sqlx::raw_sql("SET LOCAL lock_timeout = '250ms'")
                .execute(&mut *transaction)
                .await?;
            let format = query_scalar(POSTGRES_FORMAT)
                .fetch_one(&mut *transaction)
                .await?;
            apply(
                sqlx::migrate!("migrations/postgres"),
                &mut *transaction,
                format,
            )
            .await?;
            Ok(transaction.commit().await?)
        }
    }
}

/// `format` is zero for an empty database.
async fn apply<C: Migrate>(mut migrator: Migrator, db: &mut C, format: i64) -> anyhow::Result<()>
where
    for<'c> &'c mut C: Acquire<'c, Connection = &'c mut C>,
{
    expect_known(format)?;
    // The caller's transaction holds the lock that every release takes.
    migrator.set_locking(false).set_ignore_missing(true);
    if format > 0 {
        // The first release made these tables without recording a migration.
        migrator.skip(&mut *db, Some(FIRST_MIGRATION)).await?;
    }
    Ok(migrator.run(db).await?)
}
