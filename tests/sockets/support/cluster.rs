//! The PostgreSQL and NATS that `scripts/cluster` runs for the tests.

use std::env::var;

use sqlx::{AssertSqlSafe, Connection, PgConnection};

/// The URLs of a new, empty database and of NATS. None unless the tests run under the script.
pub async fn fresh_settings() -> Option<[String; 2]> {
    let (postgres, name) = (
        var("CLUSTER_POSTGRES").ok()?,
        format!("dots_{:x}", fastrand::u64(..)),
    );
    let mut admin = PgConnection::connect(&format!("{postgres}/postgres"))
        .await
        .unwrap();
    sqlx::raw_sql(AssertSqlSafe(format!("CREATE DATABASE {name}")))
        .execute(&mut admin)
        .await
        .unwrap();
    Some([format!("{postgres}/{name}"), var("CLUSTER_NATS").unwrap()])
}
