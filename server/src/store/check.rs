//! Looking through a whole database for damage. It changes nothing, and is safe beside a running
//! server.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use anyhow::Context;
use dots_protocol::GameId;
use url::Url;

use super::folder::{FILE_NAME, REMEDY};
use super::sql::{Pool, Row, sql};
use super::sqlite::{self, Depth};
use super::{postgres, schema};
use dots_core::event::Event;
use dots_core::format::{GameRecord, Unreadable};
use dots_core::room::Room;

/// Rows read at once. An event may be a megabyte.
const PAGE: usize = 1000;
const EVENT_PAGE: usize = 16;

/// The rows that cannot be read, by kind and name, such as `room K7M2QX`. It is displayed as a line
/// for each.
#[derive(Default)]
pub struct Findings {
    damaged: BTreeMap<String, String>,
    newer: Vec<String>,
}

impl Findings {
    /// Rows from a newer release are not damage.
    pub fn has_damage(&self) -> bool {
        !self.damaged.is_empty()
    }

    fn note<T>(&mut self, kind: &str, name: impl fmt::Display, decoded: Result<T, Unreadable>) {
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

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (row, what) in &self.damaged {
            writeln!(f, "The {row} {what}")?;
        }
        self.newer.iter().try_for_each(|row| {
            writeln!(
                f,
                "The {row} is from a newer release, and is left as it is."
            )
        })
    }
}

/// Fails if the file itself is damaged.
pub async fn check_folder(folder: &Path) -> anyhow::Result<Findings> {
    let file = folder.join(FILE_NAME);
    let check = async {
        let database = sqlite::open_existing(&file).await?;
        if let Some(damage) = sqlite::find_damage(&database, Depth::Indexes).await? {
            anyhow::bail!("it is damaged: {damage}. {REMEDY}");
        }
        Ok(rows(&database).await?)
    };
    check
        .await
        .with_context(|| format!("{} fails the check", file.display()))
}

/// Checks the rows only. PostgreSQL's own `pg_amcheck` checks its files.
pub async fn check_postgres(url: &Url) -> anyhow::Result<Findings> {
    let database = postgres::Database::reach(url)
        .await
        .context("cannot use database_url")?
        .pool(1);
    schema::expect_ours(&mut database.connection().await?).await?;
    Ok(rows(&database).await?)
}

/// Reads every room, event and game.
pub(super) async fn rows(database: &Pool) -> sqlx::Result<Findings> {
    let mut findings = Findings::default();

    let rooms = "SELECT id, code, state, progress FROM rooms LEFT JOIN room_progress ON room_id = id \
        WHERE id > $1 ORDER BY id LIMIT $2";
    for_each_row(
        database,
        rooms,
        PAGE,
        |(id, code, state, progress): (_, String, Vec<u8>, Option<Vec<u8>>)| {
            findings.note(
                "room",
                code,
                Room::decode(&state, &progress.unwrap_or_default()),
            );
            id
        },
    )
    .await?;

    let events = "SELECT id, code, state FROM events WHERE id > $1 ORDER BY id LIMIT $2";
    for_each_row(
        database,
        events,
        EVENT_PAGE,
        |(id, code, state): (_, String, Vec<u8>)| {
            findings.note("event", code, Event::decode(&state));
            id
        },
    )
    .await?;

    let games = "SELECT number, id, record FROM games WHERE number > $1 ORDER BY number LIMIT $2";
    for_each_row(
        database,
        games,
        PAGE,
        |(number, id, record): (_, i64, Vec<u8>)| {
            findings.note("game", GameId(id), GameRecord::decode(&record));
            number
        },
    )
    .await?;

    if schema::has_table(&mut database.connection().await?, "set_aside").await? {
        for (kind, name, cause) in database
            .rows::<(String, String, String)>(sql!("SELECT kind, name, cause FROM set_aside"))
            .await?
        {
            findings.damaged.insert(
                format!("{kind} {name}"),
                format!("is damaged, and has been set aside: {cause}"),
            );
        }
    }
    Ok(findings)
}

/// `select` takes the last key seen and the size of a page. `visit` returns its row's key.
async fn for_each_row<T: Row>(
    database: &Pool,
    select: &'static str,
    page: usize,
    mut visit: impl FnMut(T) -> i64,
) -> sqlx::Result<()> {
    let mut last = i64::MIN;
    loop {
        let rows: Vec<T> = database.rows(sql!(select, last, page)).await?;
        if rows.is_empty() {
            return Ok(());
        }
        for row in rows {
            last = visit(row);
        }
    }
}
