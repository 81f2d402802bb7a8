//! Lets the same SQL run on SQLite and on PostgreSQL.

use std::borrow::Cow;
use std::fmt::Write;
use std::str::FromStr;
use std::time::Duration;

use dots_core::player::PlayerId;
use dots_core::time::Moment;
use dots_protocol::{EventCode, RoomCode};
use futures::future::BoxFuture;
use futures::{FutureExt, TryFutureExt};
use sqlx::pool::PoolConnection;
use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, FromRow, PgPool, Postgres, Sqlite, SqlitePool};

use super::TokenHash;

/// The longest wait for PostgreSQL. A server that is frozen or unreachable returns no error by
/// itself.
const POSTGRES_TIMEOUT: Duration = Duration::from_secs(8);

/// The value of a statement's parameter. `None` is SQL's NULL.
#[derive(Clone)]
pub enum Value {
    Integer(Option<i64>),
    Real(f64),
    Bool(Option<bool>),
    Text(Option<String>),
    Bytes(Option<Vec<u8>>),
}

macro_rules! values_from {
    ($($name:ident: $kind:ty => $value:expr;)*) => {
        $(impl From<$kind> for Value {
            fn from($name: $kind) -> Self {
                $value
            }
        })*
    };
}

values_from! {
    number: i64 => Self::Integer(Some(number));
    number: Option<i64> => Self::Integer(number);
    count: usize => Self::Integer(Some(count as i64));
    id: PlayerId => id.0.into();
    token: TokenHash => token.0.to_vec().into();
    moment: Moment => moment.0.into();
    moment: Option<Moment> => Self::Integer(moment.map(|moment| moment.0));
    number: f64 => Self::Real(number);
    flag: bool => Self::Bool(Some(flag));
    flag: Option<bool> => Self::Bool(flag);
    text: &str => Self::Text(Some(text.into()));
    text: Option<&str> => Self::Text(text.map(Into::into));
    code: RoomCode => code.as_str().into();
    code: EventCode => Self::Text(Some(code.into()));
    bytes: Vec<u8> => Self::Bytes(Some(bytes));
    bytes: Option<Vec<u8>> => Self::Bytes(bytes);
}

/// A statement and the values of its parameters. The parameters must be written either all as `$1`,
/// `$2`…, or all as `?`.
#[derive(Clone)]
pub struct Sql {
    pub(super) text: Cow<'static, str>,
    pub(super) values: Vec<Value>,
}

/// Builds an [`Sql`] from its text and its parameters: `sql!("SELECT … WHERE id = $1", id)`.
macro_rules! sql {
    ($text:expr $(, $value:expr)* $(,)?) => {
        $crate::store::sql::Sql { text: $text.into(), values: vec![$($value.into()),*] }
    };
}
pub(super) use sql;

impl Sql {
    /// A statement for several rows. It replaces the word `ROWS` in `text` with one copy of `row`,
    /// such as `(?,?)`, for each of the `rows`.
    pub fn with_rows<Row: IntoIterator<Item = Value>>(
        text: &str,
        row: &str,
        rows: impl IntoIterator<Item = Row>,
    ) -> Self {
        let mut count = 0;
        let mut values = Vec::new();
        for row_values in rows {
            count += 1;
            values.extend(row_values);
        }
        Self {
            text: text.replacen("ROWS", &vec![row; count].join(","), 1).into(),
            values,
        }
    }

    /// The statements for a query with `IN (ROWS)`, which together cover all the `values`.
    ///
    /// Each list is padded to a power of two by repeating values, so that only a few different
    /// statements have to be prepared.
    pub fn with_list<T: Copy + Into<Value>>(
        text: &str,
        values: &[T],
    ) -> impl Iterator<Item = Self> {
        const VALUES_PER_STATEMENT: usize = 512;
        values.chunks(VALUES_PER_STATEMENT).map(|values| {
            let padded = values.iter().cycle().take(values.len().next_power_of_two());
            Self::with_rows(text, "?", padded.map(|&value| [value.into()]))
        })
    }

    /// Replaces each `?` with `$1`, `$2`… for PostgreSQL. SQLite accepts those too, but is slow
    /// with many of them, because it looks each one up by a linear search.
    fn with_numbered_parameters(mut self) -> Self {
        let mut parts = self.text.split('?');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for (number, part) in (1..).zip(parts) {
            write!(text, "${number}{part}").expect("writing to a string cannot fail");
        }
        self.text = text.into();
        self
    }
}

/// Calls `sqlx::query` or `sqlx::query_as` with an [`Sql`]'s text, and binds its values.
macro_rules! bind_values {
    ($query:ident, $sql:expr) => {{
        let Sql { text, values } = $sql;
        values.into_iter().fold(
            sqlx::$query(AssertSqlSafe(text)),
            |query, value| match value {
                Value::Integer(value) => query.bind(value),
                Value::Real(value) => query.bind(value),
                Value::Bool(value) => query.bind(value),
                Value::Text(value) => query.bind(value),
                Value::Bytes(value) => query.bind(value),
            },
        )
    }};
}

/// A type that a row from either database can be read into.
pub trait Row: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin {}
impl<T: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin> Row for T {}

/// A pool of connections to either database.
#[derive(Clone)]
pub enum Pool {
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

impl Pool {
    /// Takes a connection from the pool.
    pub fn connection(&self) -> BoxFuture<'static, sqlx::Result<Connection>> {
        match self {
            Self::Sqlite(pool) => pool.acquire().map_ok(Connection::Sqlite).boxed(),
            Self::Postgres(pool) => pool.acquire().map_ok(Connection::Postgres).boxed(),
        }
    }

    /// Runs a query, and returns its rows.
    pub async fn rows<T: Row>(&self, sql: Sql) -> sqlx::Result<Vec<T>> {
        // A query's future is large. Boxing it keeps the futures of all its callers small.
        let query = async {
            let mut db = self.connection().await?;
            let rows = db.rows(sql).await;
            if rows.is_err() {
                db.release_after_error().await;
            }
            rows
        };
        Box::pin(query).await
    }

    /// Runs a query that returns at most one row.
    pub async fn row<T: Row>(&self, sql: Sql) -> sqlx::Result<Option<T>> {
        Ok(self.rows(sql).await?.pop())
    }

    /// Runs a query that selects an id, and returns whether it found a row.
    pub async fn finds_an_id(&self, sql: Sql) -> sqlx::Result<bool> {
        Ok(self.row::<(i64,)>(sql).await?.is_some())
    }

    /// Runs a query that selects room or event codes. Any that are malformed are skipped.
    pub async fn codes<Code: FromStr>(&self, sql: Sql) -> sqlx::Result<Vec<Code>> {
        let rows: Vec<(String,)> = self.rows(sql).await?;
        Ok(rows
            .iter()
            .filter_map(|(code,)| code.parse().ok())
            .collect())
    }

    /// Closes every connection, and waits until that is done.
    pub async fn close(self) {
        match self {
            Self::Sqlite(pool) => pool.close().await,
            Self::Postgres(pool) => pool.close().await,
        }
    }
}

/// A connection to either database.
pub enum Connection {
    Sqlite(PoolConnection<Sqlite>),
    Postgres(PoolConnection<Postgres>),
}

impl Connection {
    /// Whether this is PostgreSQL, which other nodes also write to.
    pub fn is_postgres(&self) -> bool {
        matches!(self, Self::Postgres(_))
    }

    /// Runs a statement, and returns how many rows it changed.
    pub async fn execute(&mut self, sql: Sql) -> sqlx::Result<u64> {
        match self {
            Self::Sqlite(db) => {
                let query = bind_values!(query, sql);
                Ok(query.execute(&mut **db).await?.rows_affected())
            }
            Self::Postgres(db) => {
                let query = bind_values!(query, sql.with_numbered_parameters());
                Ok(with_timeout(query.execute(&mut **db))
                    .await?
                    .rows_affected())
            }
        }
    }

    /// Runs a statement, and returns whether it changed any row.
    pub async fn changes_a_row(&mut self, sql: Sql) -> sqlx::Result<bool> {
        Ok(self.execute(sql).await? > 0)
    }

    /// Runs a query, and returns its rows.
    pub async fn rows<T: Row>(&mut self, sql: Sql) -> sqlx::Result<Vec<T>> {
        match self {
            Self::Sqlite(db) => bind_values!(query_as, sql).fetch_all(&mut **db).await,
            Self::Postgres(db) => {
                let query = bind_values!(query_as, sql.with_numbered_parameters());
                with_timeout(query.fetch_all(&mut **db)).await
            }
        }
    }

    /// Runs a query that returns at most one row.
    pub async fn row<T: Row>(&mut self, sql: Sql) -> sqlx::Result<Option<T>> {
        Ok(self.rows(sql).await?.pop())
    }

    /// Runs several statements that have no parameters, with no timeout.
    pub async fn script(&mut self, script: String) -> sqlx::Result<()> {
        let script = sqlx::raw_sql(AssertSqlSafe(script));
        match self {
            Self::Sqlite(db) => script.execute(&mut **db).await.map(drop),
            Self::Postgres(db) => script.execute(&mut **db).await.map(drop),
        }
    }

    /// Gives up a connection after an error, when it may be in a transaction or may have hung.
    pub async fn release_after_error(mut self) {
        match &mut self {
            // It goes back to the pool, because a full disk may prevent opening a new one.
            Self::Sqlite(_) => {
                self.execute(sql!("ROLLBACK")).await.ok();
            }
            Self::Postgres(db) => db.close_on_drop(),
        }
    }
}

async fn with_timeout<T>(query: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
    tokio::time::timeout(POSTGRES_TIMEOUT, Box::pin(query))
        .await
        .map_err(std::io::Error::from)?
}
