//! Handles a stored room, event or game that cannot be decoded.
//!
//! A damaged one is *set aside*: its bytes are kept in the `set_aside` table, and it is then
//! treated as deleted. One that a newer release wrote is left unchanged. Lists skip it, and a
//! request for it is refused as `unavailable`.

use std::fmt;

use dots_core::format::Unreadable;
use dots_protocol::{EventCode, GameId, RoomCode};
use metrics::counter;

use super::sql::{Connection, sql};
use super::{Store, StoreError, Write};
use crate::base::logs::log_allowed;

/// Identifies a stored room, event or finished game.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum RowKey {
    Room(RoomCode),
    Event(EventCode),
    Game(i64),
}

impl RowKey {
    fn kind(self) -> &'static str {
        match self {
            Self::Room(_) => "room",
            Self::Event(_) => "event",
            Self::Game(_) => "game",
        }
    }

    fn name(self) -> String {
        match self {
            Self::Room(code) => code.to_string(),
            Self::Event(code) => code.to_string(),
            Self::Game(id) => GameId(id).to_string(),
        }
    }
}

impl fmt::Display for RowKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.kind(), self.name())
    }
}

/// A row that failed to decode, and should be set aside.
pub struct DamagedRow {
    key: RowKey,
    /// The bytes that failed to decode. If the row has been saved again since, it is left alone.
    state: Vec<u8>,
    cause: String,
}

impl DamagedRow {
    /// Sets the row aside. Returns false if it has changed since it was read, or is already set
    /// aside.
    pub(super) async fn set_aside(&self, db: &mut Connection) -> sqlx::Result<bool> {
        let name = self.key.name();
        let mut progress = None;
        let is_new = match self.key {
            RowKey::Room(code) => {
                let select =
                    "SELECT progress FROM room_progress JOIN rooms ON id = room_id WHERE code = $1";
                let row: Option<(Vec<u8>,)> = db.row(sql!(select, code)).await?;
                progress = row.map(|(bytes,)| bytes);
                let delete = "DELETE FROM rooms WHERE code = $1 AND state = $2";
                db.changes_a_row(sql!(delete, code, self.state.clone()))
                    .await?
            }
            RowKey::Event(code) => {
                let delete = "DELETE FROM events WHERE code = $1 AND state = $2";
                db.changes_a_row(sql!(delete, code, self.state.clone()))
                    .await?
            }
            // A game's row is not deleted, because its players' rating history refers to it.
            RowKey::Game(_) => {
                let select = sql!(FIND_SET_ASIDE, name.as_str());
                db.row::<(i64,)>(select).await?.is_none()
            }
        };
        if is_new {
            let insert = sql!(
                "INSERT INTO set_aside (kind, name, cause, state, progress) \
                 VALUES ($1, $2, $3, $4, $5)",
                self.key.kind(),
                name.as_str(),
                self.cause.as_str(),
                self.state.clone(),
                progress,
            );
            db.execute(insert).await?;
        }
        Ok(is_new)
    }
}

const FIND_SET_ASIDE: &str = "SELECT id FROM set_aside WHERE name = $1";

/// Permanently deletes a row that has been set aside. Returns false if there is no such row.
pub(super) async fn discard(db: &mut Connection, key: RowKey) -> sqlx::Result<bool> {
    let delete = sql!("DELETE FROM set_aside WHERE name = $1", key.name().as_str());
    let was_set_aside = db.changes_a_row(delete).await?;
    if was_set_aside && let RowKey::Game(id) = key {
        let delete_players =
            "DELETE FROM game_players WHERE game IN (SELECT number FROM games WHERE id = $1)";
        db.execute(sql!(delete_players, id)).await?;
        db.execute(sql!("DELETE FROM games WHERE id = $1", id))
            .await?;
    }
    Ok(was_set_aside)
}

impl Store {
    /// Handles the result of decoding a row's `state`. A damaged row is set aside and gives `None`.
    /// A row from a newer release gives an error.
    pub(super) async fn check_decoded<T>(
        &self,
        key: RowKey,
        state: &[u8],
        decoded: Result<T, Unreadable>,
    ) -> Result<Option<T>, StoreError> {
        match decoded {
            Ok(value) => {
                self.newer_rows.remove(&key);
                Ok(Some(value))
            }
            Err(Unreadable::Newer) => {
                if self.newer_rows.insert(key) && log_allowed("newer row") {
                    tracing::warn!(
                        row = %key,
                        "a newer release wrote this row, so it is left as it is"
                    );
                }
                Err(StoreError)
            }
            Err(Unreadable::Damaged(cause)) => {
                // The cause may quote the damaged bytes.
                let cause = cause.escape_debug().to_string();
                let row = DamagedRow {
                    key,
                    state: state.into(),
                    cause: cause.clone(),
                };
                // A row is set aside only once, so this log line needs no rate limit.
                if self.write(Write::SetAside(Box::new(row))).await? {
                    counter!("dots_rows_set_aside_total").increment(1);
                    tracing::error!(row = %key, cause, "a damaged row has been set aside");
                }
                Ok(None)
            }
        }
    }

    /// Like [`Store::check_decoded`], but gives `None` for any row that cannot be decoded. Lists
    /// use this.
    pub(super) async fn skip_unreadable<T>(
        &self,
        key: RowKey,
        state: &[u8],
        decoded: Result<T, Unreadable>,
    ) -> Option<T> {
        self.check_decoded(key, state, decoded).await.ok().flatten()
    }

    /// Whether this row was from a newer release when this node last read it.
    pub fn is_newer(&self, key: RowKey) -> bool {
        self.newer_rows.contains(&key)
    }

    /// Whether a damaged row of this name has been set aside.
    pub async fn is_set_aside(&self, key: RowKey) -> Result<bool, StoreError> {
        let select = sql!(FIND_SET_ASIDE, key.name().as_str());
        Ok(self.main_pool.finds_an_id(select).await?)
    }
}
