//! Moving a whole installation from SQLite into PostgreSQL.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use futures::TryStreamExt;
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, Row};
use url::Url;

use super::postgres::{BEGIN_UNHURRIED, Database};
use super::sql::{Connection, Sql, Value, sql};
use super::sqlite::{self, FILE_NAME};

/// Each after those that it refers to.
const TABLES: [&str; 9] = [
    "service",
    "players",
    "rooms",
    "room_progress",
    "room_players",
    "games",
    "game_players",
    "events",
    "event_players",
];
const ROWS_AT_ONCE: usize = 1000;

/// All of it or none, and the data folder keeps all it had. Returns how many rows each table got.
pub async fn move_to_postgres(folder: &Path, url: &Url) -> anyhow::Result<Vec<(&'static str, u64)>> {
    let file = folder.join(FILE_NAME);
    ensure!(file.exists(), "there is no database at {}", file.display());
    let _sole_user =
        sqlite::claim(folder).with_context(|| format!("cannot use the data folder {}", folder.display()))?;
    let mut from = sqlite::writer(&file).await?.connection().await?;
    let mut to = Database::open(url).await.context("cannot use database_url")?.pool(1).connection().await?;

    to.script(format!("{BEGIN_UNHURRIED}; LOCK TABLE players")).await?;
    let was_live = sql!("DELETE FROM service RETURNING stamped > (extract(epoch FROM now()) - 3) * 1000");
    ensure!(
        to.rows::<(bool,)>(was_live).await? != [(true,)],
        "nodes are running on the PostgreSQL database; stop them first"
    );
    let in_use = sql!("SELECT id FROM players UNION ALL SELECT id FROM games UNION ALL SELECT id FROM rooms LIMIT 1");
    ensure!(to.rows::<(i64,)>(in_use).await?.is_empty(), "the PostgreSQL database already has players or games");
    let mut counts = Vec::new();
    for table in TABLES {
        counts.push((table, copy(table, &mut from, &mut to).await.with_context(|| format!("cannot copy {table}"))?));
    }
    for (table, key) in [("rooms", "id"), ("games", "number"), ("events", "id")] {
        to.script(format!("SELECT setval(pg_get_serial_sequence('{table}', '{key}'), MAX({key})) FROM {table}"))
            .await?;
    }
    to.script("COMMIT; ANALYZE".into()).await?;
    Ok(counts)
}

async fn copy(table: &'static str, from: &mut Connection, to: &mut Connection) -> anyhow::Result<u64> {
    let columns: Vec<(String, String)> = from.rows(sql!("SELECT name, type FROM pragma_table_info($1)", table)).await?;
    let names = Vec::from_iter(columns.iter().map(|(name, _)| name.as_str())).join(", ");
    let (insert, row) =
        (format!("INSERT INTO {table} ({names}) VALUES ROWS"), format!("({})", vec!["?"; columns.len()].join(",")));
    let values =
        |row: &SqliteRow| columns.iter().map(|(name, kind)| value(row, name, kind)).collect::<Result<Vec<_>, _>>();

    let Connection::Sqlite(from) = from else { bail!("it is not SQLite") };
    let mut chunks =
        sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}"))).fetch(&mut **from).try_chunks(ROWS_AT_ONCE);
    let mut count = 0;
    while let Some(chunk) = chunks.try_next().await.map_err(|failed| failed.1)? {
        let rows = chunk.iter().map(values).collect::<Result<Vec<_>, _>>()?;
        count += to.execute(Sql::with_rows(&insert, &row, rows.into_iter())).await?;
    }
    Ok(count)
}

fn value(row: &SqliteRow, column: &str, kind: &str) -> sqlx::Result<Value> {
    Ok(match kind {
        "BOOLEAN" => Value::Bool(row.try_get(column)?),
        "DOUBLE PRECISION" => Value::Real(row.try_get(column)?),
        "TEXT" => Value::Text(row.try_get(column)?),
        "BLOB" => Value::Bytes(row.try_get(column)?),
        _ => Value::Integer(row.try_get(column)?),
    })
}
