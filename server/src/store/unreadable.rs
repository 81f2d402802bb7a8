//! What becomes of a stored room, event or game that cannot be decoded.
//!
//! A damaged one is set aside with its bytes, and from then on counts as gone. One from a newer
//! release is left exactly as it is: lists pass over it, and a request for it is refused as
//! `unavailable`.

use std::fmt;

use dots_protocol::{EventCode, GameId, RoomCode};
use metrics::counter;

use super::sql::{Connection, sql};
use super::{Store, StoreError, Write};
use crate::base::logs::log_allowed;
use dots_core::format::Unreadable;

/// Names a stored value.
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

/// A row that is to be set aside.
pub struct DamagedRow {
    key: RowKey,
    /// The bytes that were found to be damaged. A row that has been saved again since is left
    /// alone.
    state: Vec<u8>,
    cause: String,
}

impl DamagedRow {
    /// Returns whether this call set it aside.
    pub(super) async fn set_aside(&self, db: &mut Connection) -> sqlx::Result<bool> {
        let (kind, name, cause, state) = (
            self.key.kind(),
            &self.key.name()[..],
            &self.cause[..],
            self.state.clone(),
        );
        let progress = match self.key {
            RowKey::Room(code) => {
                let select =
                    "SELECT progress FROM room_progress JOIN rooms ON id = room_id WHERE code = $1";
                db.rows::<(Vec<u8>,)>(sql!(select, code))
                    .await?
                    .pop()
                    .map(|(progress,)| progress)
            }
            RowKey::Event(_) | RowKey::Game(_) => None,
        };
        let is_first = match self.key {
            RowKey::Room(code) => {
                db.execute(sql!(
                    "DELETE FROM rooms WHERE code = $1 AND state = $2",
                    code,
                    state.clone()
                ))
                .await?
                    > 0
            }
            RowKey::Event(code) => {
                db.execute(sql!(
                    "DELETE FROM events WHERE code = $1 AND state = $2",
                    code,
                    state.clone()
                ))
                .await?
                    > 0
            }
            // A game's row stays too, since its players' ratings refer to it. Lists pass over it.
            RowKey::Game(_) => db
                .rows::<(i64,)>(sql!(FIND_SET_ASIDE, name))
                .await?
                .is_empty(),
        };
        if is_first {
            let insert = "INSERT INTO set_aside (kind, name, cause, state, progress) VALUES ($1, $2, $3, $4, $5)";
            db.execute(sql!(insert, kind, name, cause, state, progress))
                .await?;
        }
        Ok(is_first)
    }
}

const FIND_SET_ASIDE: &str = "SELECT id FROM set_aside WHERE name = $1";

/// Deletes for good what has been set aside. Returns whether there was any such thing.
pub(super) async fn discard(db: &mut Connection, key: RowKey) -> sqlx::Result<bool> {
    let found = db
        .execute(sql!(
            "DELETE FROM set_aside WHERE name = $1",
            &key.name()[..]
        ))
        .await?
        > 0;
    if let (true, RowKey::Game(id)) = (found, key) {
        db.execute(sql!(
            "DELETE FROM game_players WHERE game IN (SELECT number FROM games WHERE id = $1)",
            id
        ))
        .await?;
        db.execute(sql!("DELETE FROM games WHERE id = $1", id))
            .await?;
    }
    Ok(found)
}

impl Store {
    /// Takes the outcome of decoding `state`. None for a damaged row, which is set aside; an error
    /// for a newer one.
    pub(super) async fn accept<T>(
        &self,
        key: RowKey,
        state: &[u8],
        decoded: Result<T, Unreadable>,
    ) -> Result<Option<T>, StoreError> {
        match decoded {
            Ok(value) => {
                self.newer.remove(&key);
                Ok(Some(value))
            }
            Err(Unreadable::Newer) => {
                if self.newer.insert(key) && log_allowed("newer row") {
                    tracing::warn!(row = %key, "a newer release wrote this row, so it is left as it is");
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
                // Each row is set aside once, so every one can be named.
                if self.write(Write::SetAside(Box::new(row))).await? {
                    counter!("dots_rows_set_aside_total").increment(1);
                    tracing::error!(row = %key, cause, "a damaged row has been set aside");
                }
                Ok(None)
            }
        }
    }

    /// As [`Store::accept`], for a list: None for any row that cannot be read.
    pub(super) async fn accept_or_skip<T>(
        &self,
        key: RowKey,
        state: &[u8],
        decoded: Result<T, Unreadable>,
    ) -> Option<T> {
        self.accept(key, state, decoded).await.ok().flatten()
    }

    /// Whether this row was from a newer release when this node last read it.
    pub fn is_newer(&self, key: RowKey) -> bool {
        self.newer.contains(&key)
    }

    /// Whether a damaged row of this name has been set aside.
    pub async fn is_set_aside(&self, key: RowKey) -> Result<bool, StoreError> {
        Ok(self
            .readers
            .row::<(i64,)>(sql!(FIND_SET_ASIDE, &key.name()[..]))
            .await?
            .is_some())
    }
}
