//! What is particular to PostgreSQL, where several nodes write at once.

use std::time::Duration;

use anyhow::Context;
use futures::{FutureExt, TryFutureExt};
use sqlx::postgres::{PgConnectOptions, PgConnection, PgDatabaseError, PgPoolOptions};
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, Executor};
use url::Url;

use super::sql::{Pool, sql};
use super::{ROWS_PER_STATEMENT, Store, StoreError, schema};
use crate::base::logs::log_allowed;
use dots_core::time::{Moment, millis};

/// A node that freezes in a transaction loses its locks before anyone has given up waiting for
/// them.
const SESSION: &str = "SET idle_in_transaction_session_timeout = '1s'; SET lock_timeout = '2s'; \
    SET statement_timeout = '6s'; SET client_min_messages = error";
const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(2);
/// A NAT or firewall may drop an idle connection without telling either end. So one that has been
/// idle for this long must answer a ping within `PING_TIMEOUT` before it is used.
pub(super) const CHECK_AFTER_IDLE: Duration = Duration::from_secs(1);
const PING_TIMEOUT: Duration = Duration::from_millis(200);
/// Pools close their idle connections before a NAT would usually drop them.
const IDLE_TIMEOUT: Duration = Duration::from_secs(30);

const MIGRATION_RETRY: Duration = Duration::from_secs(2);

const INSUFFICIENT_PRIVILEGE: &str = "42501";
const LOCK_NOT_AVAILABLE: &str = "55P03";

/// Begins a transaction with no time limits, under the lock that every release takes to change the
/// tables.
pub(super) const BEGIN_UNHURRIED: &str = "BEGIN; SET LOCAL lock_timeout = 0; SET LOCAL statement_timeout = 0; \
    SET LOCAL idle_in_transaction_session_timeout = '1min'; SELECT pg_advisory_xact_lock(hashtext('dots-and-boxes')); \
    CREATE TABLE IF NOT EXISTS format (number BIGINT NOT NULL)";

/// Besides losing to a newer version, a save loses in two cases, and its node then decides again:
/// - Another node has locked the room. Waiting would hold up the other saves.
/// - It has expired, as when its node froze. It would start the next player's clock in the past.
pub(super) const SWAP_PROGRESS: &str = "WITH saved (id, version, news, progress, expiry) AS (VALUES ROWS), \
    free AS (SELECT saved.* FROM saved JOIN room_progress old ON old.room_id = id AND old.version = saved.version - 1 \
    WHERE expiry > (SELECT now FROM service) FOR NO KEY UPDATE OF old SKIP LOCKED) \
    UPDATE room_progress SET version = free.version, news = free.news, progress = free.progress FROM free \
    WHERE room_id = free.id RETURNING room_id";

/// Fails unless the connection answers at once.
pub(super) async fn ping(db: &mut PgConnection) -> sqlx::Result<()> {
    tokio::time::timeout(PING_TIMEOUT, db.ping())
        .await
        .map_err(std::io::Error::from)?
}

fn error_code(error: &sqlx::Error) -> Option<&str> {
    Some(
        error
            .as_database_error()?
            .try_downcast_ref::<PgDatabaseError>()?
            .code(),
    )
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

pub(super) struct Database(PgConnectOptions);

impl Database {
    /// Makes sure that it answers, and changes nothing.
    pub async fn reach(url: &Url) -> anyhow::Result<Self> {
        let options = PgConnectOptions::from_url(url)?
            .application_name("dots-and-boxes")
            // PgBouncer refuses this parameter. Floats travel in binary, so it is not needed.
            .extra_float_digits(None)
            .statement_cache_capacity(2 * ROWS_PER_STATEMENT)
            .disable_statement_logging();
        // A pool would try again until it times out, and then not say what was wrong.
        let first = tokio::time::timeout(5 * ACQUIRE_TIMEOUT, options.connect())
            .await
            .context("no answer")?;
        first?.close().await?;
        Ok(Self(options))
    }

    /// Also brings its tables up to date.
    pub async fn open(url: &Url) -> anyhow::Result<Self> {
        let database = Self::reach(url).await?;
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

    /// For saves. Their few statements go by primary key, and planning each anew would cost as much
    /// as running it.
    pub fn writer(&self) -> Pool {
        // `service` has no index. With scans off, reading it gets a huge estimated cost, which
        // would trigger JIT.
        let plan_once =
            "SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET jit = off";
        self.pool_with(1, format!("{SESSION}; {plan_once}"))
    }

    pub fn pool(&self, size: u32) -> Pool {
        self.pool_with(size, SESSION.into())
    }

    fn pool_with(&self, size: u32, session: String) -> Pool {
        let pool = PgPoolOptions::new()
            .max_connections(size)
            .acquire_timeout(ACQUIRE_TIMEOUT)
            .idle_timeout(IDLE_TIMEOUT);
        let pool = pool
            .test_before_acquire(false)
            .before_acquire(|db, connection| {
                let answer = if connection.idle_for < CHECK_AFTER_IDLE {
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

/// Service time, as all nodes share it.
pub struct SharedTime {
    pub now: Moment,
    /// For how much longer it stands still.
    pub pause: Duration,
    /// Counts the gaps.
    pub run: u32,
}

impl Store {
    pub async fn cluster_name(&self) -> Result<String, StoreError> {
        let named = sql!(
            "UPDATE service SET name = COALESCE(name, left(md5(random()::text), 12)) RETURNING name"
        );
        Ok(self.clock.row::<(_,)>(named).await?.ok_or(StoreError)?.0)
    }

    /// Advances service time, unless nobody has for longer than `slack`. Such a gap is skipped, and
    /// `pause` with it.
    pub async fn advance_time(
        &self,
        slack: Duration,
        pause: Duration,
    ) -> Result<SharedTime, StoreError> {
        // The probes change nothing, but fail if a table that moves need is locked.
        let advance = sql!(
            "WITH probe AS (UPDATE room_progress SET news = news WHERE FALSE), \
             other_probe AS (UPDATE rooms SET ended = ended WHERE FALSE) \
             UPDATE service SET \
             now = now + CASE WHEN wall - stamped < $1 THEN GREATEST(wall - stamped, 0) ELSE 0 END, \
             run = run + CASE WHEN wall - stamped < $1 THEN 0 ELSE 1 END, \
             stamped = CASE WHEN wall - stamped < $1 OR now = 0 THEN LEAST(GREATEST(stamped, wall), wall + $2) ELSE wall + $2 END \
             FROM (SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint AS wall) AS clock \
             RETURNING now, stamped - wall, run",
            i64::from(millis(slack)),
            i64::from(millis(pause)),
        );
        let (now, pause, run) = self
            .clock
            .row::<(i64, i64, i64)>(advance)
            .await?
            .ok_or(StoreError)?;
        Ok(SharedTime {
            now: Moment(now),
            pause: Duration::from_millis(pause as u64),
            run: run as u32,
        })
    }
}
