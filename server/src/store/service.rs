//! The single row of the `service` table, which holds what concerns the whole service.
//!
//! That includes *service time*: the clock for all deadlines, which stands still during outages.

use std::time::Duration;

use dots_core::time::{Moment, millis};

use super::sql::sql;
use super::{Store, StoreError};

/// A reading of the service time that all the nodes of a cluster share.
pub struct SharedTime {
    /// The service time.
    pub now: Moment,
    /// For how much longer it will stand still.
    pub pause: Duration,
    /// Goes up by one with each outage.
    pub run: u32,
}

impl Store {
    /// The stored service time, and the operator's notice.
    pub async fn time_and_notice(&self) -> Result<(Moment, String), StoreError> {
        let select = sql!("SELECT now, notice FROM service");
        let (now, notice) = self.clock_pool.row(select).await?.ok_or(StoreError)?;
        Ok((Moment(now), notice))
    }

    /// The name under which this database's nodes talk on NATS. The first call picks a random one.
    /// For PostgreSQL only.
    pub async fn cluster_name(&self) -> Result<String, StoreError> {
        let update = "UPDATE service SET name = COALESCE(name, left(md5(random()::text), 12)) \
            RETURNING name";
        let (name,) = self.clock_pool.row(sql!(update)).await?.ok_or(StoreError)?;
        Ok(name)
    }

    /// Advances the shared service time by the database's clock. For PostgreSQL only.
    ///
    /// If no node has done so for `max_gap` or longer, that counts as an outage. Service time then
    /// skips the gap, and stands still for a further `pause`.
    pub async fn advance_time(
        &self,
        max_gap: Duration,
        pause: Duration,
    ) -> Result<SharedTime, StoreError> {
        // `stamped` is the wall-clock time at which `now` is correct, which is in the future during
        // a pause. The two probes change nothing, but fail if a table that moves need is locked.
        let advance = sql!(
            "WITH probe AS (UPDATE room_progress SET news = news WHERE FALSE), \
             other_probe AS (UPDATE rooms SET ended = ended WHERE FALSE) \
             UPDATE service SET \
             now = now + CASE WHEN wall - stamped < $1 \
                 THEN GREATEST(wall - stamped, 0) ELSE 0 END, \
             run = run + CASE WHEN wall - stamped < $1 THEN 0 ELSE 1 END, \
             stamped = CASE WHEN wall - stamped < $1 OR now = 0 \
                 THEN LEAST(GREATEST(stamped, wall), wall + $2) ELSE wall + $2 END \
             FROM (SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint AS wall) AS clock \
             RETURNING now, stamped - wall, run",
            i64::from(millis(max_gap)),
            i64::from(millis(pause)),
        );
        let row: Option<(i64, i64, i64)> = self.clock_pool.row(advance).await?;
        let (now, pause_ms, run) = row.ok_or(StoreError)?;
        Ok(SharedTime {
            now: Moment(now),
            pause: Duration::from_millis(pause_ms as u64),
            run: run as u32,
        })
    }
}
