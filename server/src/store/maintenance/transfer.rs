//! The `move-to-postgres` command, which copies a whole SQLite database into PostgreSQL.
//!
//! It reads the tables and columns from the database, so a new table needs no change here.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use futures::TryStreamExt;
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, Row};
use url::Url;

use crate::store::folder::{DataFolder, FILE_NAME};
use crate::store::postgres::{BEGIN_SCHEMA_CHANGE, Database};
use crate::store::sql::{Connection, Sql, Value, sql};
use crate::store::{schema, sqlite};

const ROWS_PER_INSERT: usize = 1000;

/// Copies everything in one transaction, and returns the number of rows for each table. The data
/// folder keeps its data.
pub async fn move_to_postgres(folder: &Path, url: &Url) -> anyhow::Result<Vec<(String, u64)>> {
    let file = folder.join(FILE_NAME);
    ensure!(file.exists(), "there is no database at {}", file.display());
    let _folder = DataFolder::lock(folder)
        .with_context(|| format!("cannot use the data folder {}", folder.display()))?;
    sqlite::open_existing(&file)
        .await
        .with_context(|| format!("cannot copy {}", file.display()))?
        .close()
        .await;
    let mut from = sqlite::open_migrated(&file).await?.connection().await?;
    let tables = tables_in_dependency_order(&mut from).await?;
    let mut to = Database::connect_and_migrate(url)
        .await
        .context("cannot use database_url")?
        .pool(1)
        .connection()
        .await?;

    to.script(format!("{BEGIN_SCHEMA_CHANGE}; LOCK TABLE players"))
        .await?;
    ensure_unused(&mut to, &tables).await?;
    let mut counts = Vec::new();
    for table in tables {
        let count = copy_table(&table, &mut from, &mut to)
            .await
            .with_context(|| format!("cannot copy {table}"))?;
        advance_sequences(&table, &mut to).await?;
        // This is inside the transaction, so it has no timeout, and a failure leaves nothing
        // copied.
        to.script(format!("ANALYZE {table}")).await?;
        counts.push((table, count));
    }
    to.script("COMMIT".into()).await?;
    Ok(counts)
}

/// Fails if the PostgreSQL database has running nodes, or any data. It also deletes the `service`
/// row, to make way for the copied one.
async fn ensure_unused(db: &mut Connection, tables: &[String]) -> anyhow::Result<()> {
    // A running node updates `stamped` more often than every 3 s.
    let delete = "DELETE FROM service RETURNING stamped > (extract(epoch FROM now()) - 3) * 1000";
    let has_running_nodes = db.row(sql!(delete)).await? == Some((true,));
    ensure!(
        !has_running_nodes,
        "nodes are running on the PostgreSQL database; stop them first"
    );
    for table in tables {
        let select = format!("SELECT EXISTS (SELECT 1 FROM {table})");
        let is_empty = db.row(sql!(select)).await? == Some((false,));
        ensure!(
            is_empty,
            "the PostgreSQL database already has players or games"
        );
    }
    Ok(())
}

/// The SQLite database's tables, each after the tables that its foreign keys refer to.
async fn tables_in_dependency_order(db: &mut Connection) -> anyhow::Result<Vec<String>> {
    let select_parents = r#"SELECT "table" FROM pragma_foreign_key_list($1) WHERE "table" <> $1"#;
    let mut waiting = Vec::new();
    for table in schema::sqlite_tables(db).await? {
        let parents: Vec<(String,)> = db.rows(sql!(select_parents, table.as_str())).await?;
        waiting.push((table, parents));
    }
    let mut ordered = Vec::new();
    while !waiting.is_empty() {
        let next = waiting
            .iter()
            .position(|(_, parents)| parents.iter().all(|(parent,)| ordered.contains(parent)))
            .context("the tables refer to each other in a circle")?;
        let (table, _) = waiting.remove(next);
        ordered.push(table);
    }
    Ok(ordered)
}

/// Makes PostgreSQL number a table's new rows after the ones that were copied.
async fn advance_sequences(table: &str, db: &mut Connection) -> sqlx::Result<()> {
    let identity_columns = "SELECT attname::text FROM pg_attribute \
        WHERE attrelid = to_regclass($1) AND attidentity <> ''";
    for (key,) in db.rows::<(String,)>(sql!(identity_columns, table)).await? {
        let sequence = format!("pg_get_serial_sequence('{table}', '{key}')");
        db.script(format!(
            "SELECT setval({sequence}, GREATEST(MAX({key}), 1)) FROM {table}"
        ))
        .await?;
    }
    Ok(())
}

/// Copies a table, and returns its number of rows.
async fn copy_table(
    table: &str,
    from: &mut Connection,
    to: &mut Connection,
) -> anyhow::Result<u64> {
    let columns: Vec<(String, String)> = from
        .rows(sql!("SELECT name, type FROM pragma_table_info($1)", table))
        .await?;
    let names = Vec::from_iter(columns.iter().map(|(name, _)| name.as_str())).join(", ");
    let insert = format!("INSERT INTO {table} ({names}) VALUES ROWS");
    let placeholders = format!("({})", vec!["?"; columns.len()].join(","));
    let values = |row: &SqliteRow| {
        columns
            .iter()
            .map(|(name, kind)| read_value(row, name, kind))
            .collect::<Result<Vec<_>, _>>()
    };

    let Connection::Sqlite(from) = from else {
        bail!("it is not SQLite")
    };
    let mut chunks = sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}")))
        .fetch(&mut **from)
        .try_chunks(ROWS_PER_INSERT);
    let mut count = 0;
    while let Some(chunk) = chunks.try_next().await.map_err(|failed| failed.1)? {
        let rows = chunk.iter().map(values).collect::<Result<Vec<_>, _>>()?;
        count += to
            .execute(Sql::with_rows(&insert, &placeholders, rows))
            .await?;
    }
    Ok(count)
}

/// Reads one column of a row. `kind` is the column's declared type.
fn read_value(row: &SqliteRow, column: &str, kind: &str) -> sqlx::Result<Value> {
    Ok(match kind {
        "BOOLEAN" => Value::Bool(row.try_get(column)?),
        "DOUBLE PRECISION" => Value::Real(row.try_get(column)?),
        "TEXT" => Value::Text(row.try_get(column)?),
        "BLOB" => Value::Bytes(row.try_get(column)?),
        _ => Value::Integer(row.try_get(column)?),
    })
}
