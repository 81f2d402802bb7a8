//! The `check` command, which looks for damage. It changes nothing, and is safe while a server
//! runs.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use anyhow::Context;
use dots_core::event::Event;
use dots_core::format::{GameRecord, Unreadable};
use dots_core::room::Room;
use dots_protocol::GameId;
use url::Url;

use crate::store::folder::{FILE_NAME, RECOVERY_ADVICE};
use crate::store::sql::{Pool, Row, sql};
use crate::store::sqlite::{self, CheckDepth};
use crate::store::{postgres, schema};

const ROWS_PER_QUERY: usize = 1000;
/// Fewer, because an event may be a megabyte.
const EVENTS_PER_QUERY: usize = 16;

/// The rows that cannot be decoded. It is displayed as one line of text for each.
#[derive(Default)]
pub struct CheckReport {
    /// Maps a row's kind and name, such as `room K7M2QX`, to what is wrong with it.
    damaged: BTreeMap<String, String>,
    newer: Vec<String>,
}

impl CheckReport {
    /// Whether any row is damaged. A row from a newer release does not count as damaged.
    pub fn has_damage(&self) -> bool {
        !self.damaged.is_empty()
    }

    fn record<T>(&mut self, kind: &str, name: impl fmt::Display, decoded: Result<T, Unreadable>) {
        match decoded {
            Ok(_) => {}
            Err(Unreadable::Newer) => self.newer.push(format!("{kind} {name}")),
            Err(Unreadable::Damaged(cause)) => {
                self.damaged
                    .insert(format!("{kind} {name}"), format!("is damaged: {cause}"));
            }
        }
    }
}

impl fmt::Display for CheckReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (row, what) in &self.damaged {
            writeln!(f, "The {row} {what}")?;
        }
        for row in &self.newer {
            writeln!(
                f,
                "The {row} is from a newer release, and is left as it is."
            )?;
        }
        Ok(())
    }
}

/// Checks the SQLite database in a data folder. Fails if the file itself is damaged.
pub async fn check_folder(folder: &Path) -> anyhow::Result<CheckReport> {
    let file = folder.join(FILE_NAME);
    let check = async {
        let database = sqlite::open_existing(&file).await?;
        if let Some(damage) = sqlite::find_damage(&database, CheckDepth::Indexes).await? {
            anyhow::bail!("it is damaged: {damage}. {RECOVERY_ADVICE}");
        }
        Ok(check_rows(&database).await?)
    };
    check
        .await
        .with_context(|| format!("{} fails the check", file.display()))
}

/// Checks the rows of a PostgreSQL database. Its files can be checked with `pg_amcheck`.
pub async fn check_postgres(url: &Url) -> anyhow::Result<CheckReport> {
    let database = postgres::Database::connect(url)
        .await
        .context("cannot use database_url")?
        .pool(1);
    schema::check_is_usable(&mut database.connection().await?).await?;
    Ok(check_rows(&database).await?)
}

/// Decodes every room, event and game.
pub(super) async fn check_rows(database: &Pool) -> sqlx::Result<CheckReport> {
    let mut report = CheckReport::default();

    let rooms = "SELECT id, code, state, progress FROM rooms \
        LEFT JOIN room_progress ON room_id = id WHERE id > $1 ORDER BY id LIMIT $2";
    let check_room = |(id, code, state, progress): (_, String, Vec<u8>, Option<Vec<u8>>)| {
        let decoded = Room::decode(&state, &progress.unwrap_or_default());
        report.record("room", code, decoded);
        id
    };
    for_each_row(database, rooms, ROWS_PER_QUERY, check_room).await?;

    let events = "SELECT id, code, state FROM events WHERE id > $1 ORDER BY id LIMIT $2";
    let check_event = |(id, code, state): (_, String, Vec<u8>)| {
        report.record("event", code, Event::decode(&state));
        id
    };
    for_each_row(database, events, EVENTS_PER_QUERY, check_event).await?;

    let games = "SELECT number, id, record FROM games WHERE number > $1 ORDER BY number LIMIT $2";
    let check_game = |(number, id, record): (_, i64, Vec<u8>)| {
        report.record("game", GameId(id), GameRecord::decode(&record));
        number
    };
    for_each_row(database, games, ROWS_PER_QUERY, check_game).await?;

    if schema::has_table(&mut database.connection().await?, "set_aside").await? {
        let select = sql!("SELECT kind, name, cause FROM set_aside");
        let rows: Vec<(String, String, String)> = database.rows(select).await?;
        for (kind, name, cause) in rows {
            let problem = format!("is damaged, and has been set aside: {cause}");
            report.damaged.insert(format!("{kind} {name}"), problem);
        }
    }
    Ok(report)
}

/// Calls `visit` for every row of a table, reading a few rows at a time.
///
/// The parameters of `select` are the last key seen and the number of rows to read. `visit` must
/// return its row's key.
async fn for_each_row<T: Row>(
    database: &Pool,
    select: &'static str,
    rows_per_query: usize,
    mut visit: impl FnMut(T) -> i64,
) -> sqlx::Result<()> {
    let mut last = i64::MIN;
    loop {
        let rows: Vec<T> = database.rows(sql!(select, last, rows_per_query)).await?;
        if rows.is_empty() {
            return Ok(());
        }
        for row in rows {
            last = visit(row);
        }
    }
}
