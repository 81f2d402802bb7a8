//! Connecting to PostgreSQL, which several nodes write to at the same time.

use std::time::Duration;

use anyhow::Context;
use futures::{FutureExt, TryFutureExt};
use sqlx::postgres::{PgConnectOptions, PgConnection, PgDatabaseError, PgPoolOptions};
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, Executor};
use url::Url;

use super::sql::Pool;
use super::{ROWS_PER_STATEMENT, schema};
use crate::base::logs::log_allowed;

/// The settings of every connection. A node that freezes in a transaction loses its locks after 1
/// s, which is before any other node stops waiting for them.
const SESSION_SETTINGS: &str = "SET idle_in_transaction_session_timeout = '1s'; \
    SET lock_timeout = '2s'; SET statement_timeout = '6s'; SET client_min_messages = error";
const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(2);
/// A NAT or firewall may drop an idle connection without telling either end. So one that has been
/// idle for this long must answer a ping within `PING_TIMEOUT` before it is used.
pub(super) const PING_AFTER_IDLE: Duration = Duration::from_secs(1);
const PING_TIMEOUT: Duration = Duration::from_millis(200);
/// Pools close their idle connections before a NAT would usually drop them.
const IDLE_TIMEOUT: Duration = Duration::from_secs(30);

const MIGRATION_RETRY: Duration = Duration::from_secs(2);

const INSUFFICIENT_PRIVILEGE: &str = "42501";
const LOCK_NOT_AVAILABLE: &str = "55P03";

/// Begins a transaction for migrating or bulk loading. It lifts the usual timeouts, and takes the
/// lock that every release takes for such work.
pub(super) const BEGIN_SCHEMA_CHANGE: &str = "BEGIN; \
    SET LOCAL lock_timeout = 0; SET LOCAL statement_timeout = 0; \
    SET LOCAL idle_in_transaction_session_timeout = '1min'; \
    SELECT pg_advisory_xact_lock(hashtext('dots-and-boxes')); \
    CREATE TABLE IF NOT EXISTS format (number BIGINT NOT NULL)";

/// Fails unless the connection answers within [`PING_TIMEOUT`].
pub(super) async fn ping(db: &mut PgConnection) -> sqlx::Result<()> {
    tokio::time::timeout(PING_TIMEOUT, db.ping())
        .await
        .map_err(std::io::Error::from)?
}

fn error_code(error: &sqlx::Error) -> Option<&str> {
    let error: &PgDatabaseError = error.as_database_error()?.try_downcast_ref()?;
    Some(error.code())
}

fn has_code(error: &anyhow::Error, code: &str) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref())
        .any(|cause| error_code(cause) == Some(code))
}

/// Whether the error is about the values that a statement writes, and not about the database.
pub(super) fn is_rejection(error: &sqlx::Error) -> bool {
    // The classes for bad data, constraint violations, and exceptions that a trigger raises.
    error_code(error).is_some_and(|code| {
        ["22", "23", "P0"]
            .iter()
            .any(|class| code.starts_with(class))
    })
}

/// A PostgreSQL database that has been reached, from which pools can be made.
pub(super) struct Database(PgConnectOptions);

impl Database {
    /// Checks that the database can be reached. It changes nothing.
    pub async fn connect(url: &Url) -> anyhow::Result<Self> {
        let options = PgConnectOptions::from_url(url)?
            .application_name("dots-and-boxes")
            // PgBouncer refuses this parameter. Floats travel in binary, so it is not needed.
            .extra_float_digits(None)
            .statement_cache_capacity(2 * ROWS_PER_STATEMENT)
            .disable_statement_logging();
        // Connect directly, because a pool would retry until its timeout and then hide the cause.
        let first = tokio::time::timeout(5 * ACQUIRE_TIMEOUT, options.connect())
            .await
            .context("no answer")?;
        first?.close().await?;
        Ok(Self(options))
    }

    /// Checks that the database can be reached, and applies any missing migrations.
    pub async fn connect_and_migrate(url: &Url) -> anyhow::Result<Self> {
        let database = Self::connect(url).await?;
        let pool = database.pool(1);
        loop {
            let migrated = schema::migrate(&mut pool.connection().await?).await;
            match migrated {
                Ok(()) => break,
                Err(error) if has_code(&error, LOCK_NOT_AVAILABLE) => {
                    if log_allowed("migration") {
                        tracing::warn!(
                            "waiting to migrate: a long transaction, such as a dump, holds a table"
                        );
                    }
                    tokio::time::sleep(MIGRATION_RETRY).await;
                }
                Err(error) if has_code(&error, INSUFFICIENT_PRIVILEGE) => {
                    return Err(error.context("the role must own the database and its tables"));
                }
                Err(error) => return Err(error),
            }
        }
        pool.close().await;
        Ok(database)
    }

    /// A pool for the writer task. It reuses query plans, because its statements are simple
    /// look-ups by primary key, and planning one costs as much as running it.
    pub fn writer_pool(&self) -> Pool {
        // `service` has no index. With scans off, reading it gets a huge estimated cost, which
        // would trigger JIT.
        let plan_once =
            "SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET jit = off";
        self.pool_with(1, format!("{SESSION_SETTINGS}; {plan_once}"))
    }

    /// A pool of up to `size` connections, which are opened when needed.
    pub fn pool(&self, size: u32) -> Pool {
        self.pool_with(size, SESSION_SETTINGS.into())
    }

    fn pool_with(&self, size: u32, session: String) -> Pool {
        let pool = PgPoolOptions::new()
            .max_connections(size)
            .acquire_timeout(ACQUIRE_TIMEOUT)
            .idle_timeout(IDLE_TIMEOUT);
        let pool = pool
            .test_before_acquire(false)
            .before_acquire(|db, connection| {
                let answer = if connection.idle_for < PING_AFTER_IDLE {
                    db.ping().boxed()
                } else {
                    ping(db).boxed()
                };
                answer.map_ok(|()| true).boxed()
            });
        let pool = pool.after_connect(move |db, _| {
            db.execute(AssertSqlSafe(session.clone()))
                .map_ok(drop)
                .boxed()
        });
        Pool::Postgres(pool.connect_lazy_with(self.0.clone()))
    }
}
