//! One statement for both databases, and the connections that run it.

use std::borrow::Cow;
use std::fmt::Write;
use std::time::Duration;

use dots_protocol::{EventCode, RoomCode};
use futures::future::BoxFuture;
use futures::{FutureExt, TryFutureExt};
use sqlx::pool::PoolConnection;
use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, FromRow, PgPool, Postgres, Sqlite, SqlitePool};

use super::TokenHash;
use dots_core::player::PlayerId;
use dots_core::time::Moment;

/// A server that has frozen, or been cut off, gives no error of its own.
const POSTGRES_PATIENCE: Duration = Duration::from_secs(8);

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

/// Its parameters are either all `$1`, `$2`…, or all `?`.
#[derive(Clone)]
pub struct Sql {
    pub(super) text: Cow<'static, str>,
    pub(super) values: Vec<Value>,
}

macro_rules! sql {
    ($text:expr $(, $value:expr)* $(,)?) => {
        $crate::store::sql::Sql { text: $text.into(), values: vec![$($value.into()),*] }
    };
}
pub(super) use sql;

impl Sql {
    /// Puts `row` once for each row of values, with commas, where `text` says `ROWS`.
    pub fn with_rows<Row: IntoIterator<Item = Value>>(
        text: &str,
        row: &str,
        rows: impl Iterator<Item = Row>,
    ) -> Self {
        let mut count = 0;
        let values = rows.inspect(|_| count += 1).flatten().collect();
        Self {
            text: text.replacen("ROWS", &vec![row; count].join(","), 1).into(),
            values,
        }
    }

    /// For `IN (ROWS)`. The lists are padded, so that there are only a few such statements to
    /// prepare.
    pub fn for_lists<T: Copy + Into<Value>>(
        text: &str,
        values: &[T],
    ) -> impl Iterator<Item = Self> {
        const AT_ONCE: usize = 512;
        values.chunks(AT_ONCE).map(|values| {
            let padded = values.iter().cycle().take(values.len().next_power_of_two());
            Self::with_rows(text, "?", padded.map(|&value| [value.into()]))
        })
    }

    /// SQLite would take numbers too, but finds each by a linear search.
    fn numbered(mut self) -> Self {
        let mut parts = self.text.split('?');
        let first = parts.next().unwrap_or_default().to_owned();
        let append =
            |mut text: String, (number, part)| write!(text, "${number}{part}").map(|()| text);
        self.text = (1..)
            .zip(parts)
            .try_fold(first, append)
            .expect("a string takes any length")
            .into();
        self
    }
}

macro_rules! bound {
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

pub trait Row: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin {}
impl<T: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin> Row for T {}

#[derive(Clone)]
pub enum Pool {
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

impl Pool {
    pub fn connection(&self) -> BoxFuture<'static, sqlx::Result<Connection>> {
        match self {
            Self::Sqlite(pool) => pool.acquire().map_ok(Connection::Sqlite).boxed(),
            Self::Postgres(pool) => pool.acquire().map_ok(Connection::Postgres).boxed(),
        }
    }

    /// Boxed, since a query's future is large, and whatever might ask one would hold room for it.
    pub async fn rows<T: Row>(&self, sql: Sql) -> sqlx::Result<Vec<T>> {
        let ask = async {
            let mut db = self.connection().await?;
            let rows = db.rows(sql).await;
            if rows.is_err() {
                db.abandon().await;
            }
            rows
        };
        Box::pin(ask).await
    }

    pub async fn row<T: Row>(&self, sql: Sql) -> sqlx::Result<Option<T>> {
        Ok(self.rows(sql).await?.pop())
    }

    /// Returns once every connection is closed.
    pub async fn close(self) {
        match self {
            Self::Sqlite(pool) => pool.close().await,
            Self::Postgres(pool) => pool.close().await,
        }
    }
}

pub enum Connection {
    Sqlite(PoolConnection<Sqlite>),
    Postgres(PoolConnection<Postgres>),
}

impl Connection {
    /// Whether other nodes write to this database too.
    pub fn is_shared(&self) -> bool {
        matches!(self, Self::Postgres(_))
    }

    /// Returns how many rows it changed.
    pub async fn execute(&mut self, sql: Sql) -> sqlx::Result<u64> {
        Ok(match self {
            Self::Sqlite(db) => bound!(query, sql).execute(&mut **db).await?.rows_affected(),
            Self::Postgres(db) => patiently(bound!(query, sql.numbered()).execute(&mut **db))
                .await?
                .rows_affected(),
        })
    }

    pub async fn rows<T: Row>(&mut self, sql: Sql) -> sqlx::Result<Vec<T>> {
        match self {
            Self::Sqlite(db) => bound!(query_as, sql).fetch_all(&mut **db).await,
            Self::Postgres(db) => {
                patiently(bound!(query_as, sql.numbered()).fetch_all(&mut **db)).await
            }
        }
    }

    /// Runs several statements, for as long as they take.
    pub async fn script(&mut self, script: String) -> sqlx::Result<()> {
        match self {
            Self::Sqlite(db) => sqlx::raw_sql(AssertSqlSafe(script))
                .execute(&mut **db)
                .await
                .map(drop),
            Self::Postgres(db) => sqlx::raw_sql(AssertSqlSafe(script))
                .execute(&mut **db)
                .await
                .map(drop),
        }
    }

    /// For after an error, when a transaction may still be open, or the server may never answer
    /// again.
    pub async fn abandon(mut self) {
        match &mut self {
            // A full disk may not let another be opened.
            Self::Sqlite(_) => drop(self.execute(sql!("ROLLBACK")).await),
            Self::Postgres(db) => db.close_on_drop(),
        }
    }
}

async fn patiently<T>(query: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
    tokio::time::timeout(POSTGRES_PATIENCE, Box::pin(query))
        .await
        .map_err(std::io::Error::from)?
}
