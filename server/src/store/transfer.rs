//! Moving a whole installation from SQLite into PostgreSQL.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use futures::TryStreamExt;
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, Row};
use url::Url;

use super::folder::{DataFolder, FILE_NAME};
use super::postgres::{BEGIN_UNHURRIED, Database};
use super::sql::{Connection, Sql, Value, sql};
use super::sqlite;

const ROWS_AT_ONCE: usize = 1000;

/// All of it or none, and the data folder keeps all it had. Returns how many rows each table got.
pub async fn move_to_postgres(folder: &Path, url: &Url) -> anyhow::Result<Vec<(String, u64)>> {
    let file = folder.join(FILE_NAME);
    ensure!(file.exists(), "there is no database at {}", file.display());
    let _folder = DataFolder::claim(folder)
        .with_context(|| format!("cannot use the data folder {}", folder.display()))?;
    sqlite::open_existing(&file)
        .await
        .with_context(|| format!("cannot copy {}", file.display()))?
        .close()
        .await;
    let mut from = sqlite::migrated(&file).await?.connection().await?;
    let tables = tables(&mut from).await?;
    let mut to = Database::open(url)
        .await
        .context("cannot use database_url")?
        .pool(1)
        .connection()
        .await?;

    to.script(format!("{BEGIN_UNHURRIED}; LOCK TABLE players"))
        .await?;
    let was_live =
        sql!("DELETE FROM service RETURNING stamped > (extract(epoch FROM now()) - 3) * 1000");
    ensure!(
        to.rows::<(bool,)>(was_live).await? != [(true,)],
        "nodes are running on the PostgreSQL database; stop them first"
    );
    for table in &tables {
        let in_use = to
            .rows::<(bool,)>(sql!(format!("SELECT EXISTS (SELECT 1 FROM {table})")))
            .await?;
        ensure!(
            in_use == [(false,)],
            "the PostgreSQL database already has players or games"
        );
    }
    let mut counts = Vec::new();
    for table in tables {
        let count = copy(&table, &mut from, &mut to)
            .await
            .with_context(|| format!("cannot copy {table}"))?;
        restart_numbering(&table, &mut to).await?;
        // Before the commit, where no time limit applies and a failure leaves nothing copied.
        to.script(format!("ANALYZE {table}")).await?;
        counts.push((table, count));
    }
    to.script("COMMIT".into()).await?;
    Ok(counts)
}

/// Every table of ours, each after those that it refers to.
async fn tables(db: &mut Connection) -> anyhow::Result<Vec<String>> {
    let select = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name NOT GLOB '_*'";
    let mut waiting = Vec::new();
    for (table,) in db.rows::<(String,)>(sql!(select)).await? {
        let parents = sql!(
            r#"SELECT "table" FROM pragma_foreign_key_list($1) WHERE "table" <> $1"#,
            &table[..]
        );
        waiting.push((table, db.rows::<(String,)>(parents).await?));
    }
    let mut ordered = Vec::new();
    while !waiting.is_empty() {
        let next = waiting
            .iter()
            .position(|(_, parents)| parents.iter().all(|(parent,)| ordered.contains(parent)));
        ordered.push(
            waiting
                .remove(next.context("the tables refer to each other in a circle")?)
                .0,
        );
    }
    Ok(ordered)
}

/// Makes the numbers that PostgreSQL gives to new rows follow on from those copied.
async fn restart_numbering(table: &str, db: &mut Connection) -> sqlx::Result<()> {
    let numbered = "SELECT attname::text FROM pg_attribute WHERE attrelid = to_regclass($1) AND attidentity <> ''";
    for (key,) in db.rows::<(String,)>(sql!(numbered, table)).await? {
        let sequence = format!("pg_get_serial_sequence('{table}', '{key}')");
        db.script(format!(
            "SELECT setval({sequence}, GREATEST(MAX({key}), 1)) FROM {table}"
        ))
        .await?;
    }
    Ok(())
}

async fn copy(table: &str, from: &mut Connection, to: &mut Connection) -> anyhow::Result<u64> {
    let columns: Vec<(String, String)> = from
        .rows(sql!("SELECT name, type FROM pragma_table_info($1)", table))
        .await?;
    let names = Vec::from_iter(columns.iter().map(|(name, _)| name.as_str())).join(", ");
    let (insert, row) = (
        format!("INSERT INTO {table} ({names}) VALUES ROWS"),
        format!("({})", vec!["?"; columns.len()].join(",")),
    );
    let values = |row: &SqliteRow| {
        columns
            .iter()
            .map(|(name, kind)| value(row, name, kind))
            .collect::<Result<Vec<_>, _>>()
    };

    let Connection::Sqlite(from) = from else {
        bail!("it is not SQLite")
    };
    let mut chunks = sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}")))
        .fetch(&mut **from)
        .try_chunks(ROWS_AT_ONCE);
    let mut count = 0;
    while let Some(chunk) = chunks.try_next().await.map_err(|failed| failed.1)? {
        let rows = chunk.iter().map(values).collect::<Result<Vec<_>, _>>()?;
        count += to
            .execute(Sql::with_rows(&insert, &row, rows.into_iter()))
            .await?;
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
