//! Every change to the database, other than saving a room's next version.

use std::time::{SystemTime, UNIX_EPOCH};

use dots_core::player::{Player, PlayerId};
use dots_core::time::Moment;
use dots_protocol::EventCode;

use super::new_rooms::{NewRoom, insert_rooms};
use super::sql::{Connection, sql};
use super::unreadable::{self, DamagedRow, RowKey};
use super::{EventSave, TokenHash, tables, tokens};

/// A change for [`Store::write`](super::Store::write), which returns whether it changed a row.
pub enum Write {
    /// Stores the service time. Only a node on SQLite uses this.
    ServiceTime(Moment),
    /// Sets the operator's notice. An empty text removes it.
    Notice(String),

    /// Adds a player, with their token and the current time.
    NewPlayer(Player, TokenHash, Moment),
    /// Sets a player's name, and marks them as a bot if they now are one. It changes nothing if the
    /// operator has locked a different name.
    UpdatePlayer(Player),
    /// Gives a player a name that they cannot change.
    LockName(PlayerId, String),
    /// Bans a player, or lifts their ban. Lifting it also unlocks their name.
    Ban(PlayerId, bool),
    /// Records a player's latest visit. With `None`, guest clean-up never looks at them again.
    LastSeen(PlayerId, Option<Moment>),
    /// Deletes a guest who was last seen at this time. It changes nothing if they have come since.
    DeleteGuest(PlayerId, Moment),
    /// Adds a token that will replace the player's current one when it is first used. It changes
    /// nothing unless `current` is still their token.
    IssueToken {
        player: PlayerId,
        current: TokenHash,
        next: TokenHash,
    },
    /// Makes an issued token the player's only one.
    PromoteToken(TokenHash),
    /// Deletes a player and their data. Take them out of their rooms and events first.
    ErasePlayer(PlayerId),
    /// Records that a removal from [`Store::pending_removals`](super::Store::pending_removals) is
    /// done.
    FinishRemoval(PlayerId),

    /// Adds a room. It changes nothing if the room's code is taken.
    NewRoom(NewRoom),
    /// Sets when the sweeper must next load a room, if the room is still at this version.
    RoomWakeAt { id: i64, version: i64, at: Moment },
    /// Deletes a room, if it is still at this version.
    DeleteRoom { id: i64, version: i64 },

    /// Saves an event's next version. It changes nothing unless the stored version is the one just
    /// before it or, for the first version, unless the code is free.
    SaveEvent(Box<EventSave>),
    /// Records the deadline of an event's version that an older release saved without one.
    EventWakeAt {
        code: EventCode,
        version: i64,
        at: Option<Moment>,
    },
    /// Deletes an event.
    DeleteEvent(EventCode),

    /// Sets a damaged row aside. It changes nothing if the row has been saved again since it was
    /// read, or is already set aside.
    SetAside(Box<DamagedRow>),
    /// Permanently deletes a row that has been set aside.
    Discard(RowKey),
}

impl Write {
    /// Makes the change, and returns whether it changed any row.
    pub(super) async fn apply(&self, db: &mut Connection) -> sqlx::Result<bool> {
        let statement = match self {
            // Raising `run` each time lets `sqlite::open_existing` recognise an outdated log file.
            Self::ServiceTime(now) => sql!("UPDATE service SET now = $1, run = run + 1", *now),
            Self::Notice(text) => sql!("UPDATE service SET notice = $1", text.as_str()),

            Self::NewPlayer(player, token, now) => {
                let insert = "INSERT INTO players (id, name, bot, token_hash, seen_at) \
                    VALUES ($1, $2, $3, $4, $5)";
                sql!(
                    insert,
                    player.id,
                    player.name.as_str(),
                    player.bot,
                    *token,
                    *now
                )
            }
            Self::UpdatePlayer(player) => {
                let update = "UPDATE players SET name = $2, bot = bot OR $3 \
                    WHERE id = $1 AND (name = $2 OR NOT name_locked)";
                sql!(update, player.id, player.name.as_str(), player.bot)
            }
            Self::LockName(id, name) => {
                let update = "UPDATE players \
                    SET name = $2, name_locked = TRUE, access_changed_at = $3 WHERE id = $1";
                sql!(update, *id, name.as_str(), unix_millis())
            }
            Self::Ban(id, banned) => {
                let update = "UPDATE players \
                    SET banned = $2, name_locked = name_locked AND $2, access_changed_at = $3 \
                    WHERE id = $1";
                sql!(update, *id, *banned, unix_millis())
            }
            Self::LastSeen(id, at) => {
                sql!("UPDATE players SET seen_at = $2 WHERE id = $1", *id, *at)
            }
            Self::DeleteGuest(id, seen_at) => {
                let delete = "DELETE FROM players WHERE id = $1 AND seen_at = $2";
                sql!(delete, *id, *seen_at)
            }
            Self::IssueToken {
                player,
                current,
                next,
            } => return tokens::issue(db, *player, *current, *next).await,
            Self::PromoteToken(token) => return tokens::promote(db, *token).await,
            Self::ErasePlayer(id) => return erase_player(db, *id).await,
            Self::FinishRemoval(id) => {
                sql!("DELETE FROM pending_removals WHERE player_id = $1", *id)
            }

            Self::NewRoom(room) => {
                let inserted = insert_rooms(db, std::slice::from_ref(room)).await?;
                return Ok(inserted > 0);
            }
            Self::RoomWakeAt { id, version, at } => {
                let update =
                    "UPDATE room_progress SET wake_at = $3 WHERE room_id = $1 AND version = $2";
                sql!(update, *id, *version, *at)
            }
            Self::DeleteRoom { id, version } => return delete_room(db, *id, *version).await,

            Self::SaveEvent(save) => return save.apply(db).await,
            Self::EventWakeAt { code, version, at } => {
                let update = "UPDATE events SET wake_at = $3, wake_version = version \
                    WHERE code = $1 AND version = $2";
                sql!(update, *code, *version, *at)
            }
            Self::DeleteEvent(code) => sql!("DELETE FROM events WHERE code = $1", *code),

            Self::SetAside(row) => return row.set_aside(db).await,
            Self::Discard(key) => return unreadable::discard(db, *key).await,
        };
        db.changes_a_row(statement).await
    }
}

async fn erase_player(db: &mut Connection, id: PlayerId) -> sqlx::Result<bool> {
    let remember = "INSERT INTO erased_players VALUES ($1) ON CONFLICT DO NOTHING";
    db.execute(sql!(remember, id)).await?;
    for delete in tables::erasure_statements(id) {
        db.execute(delete).await?;
    }
    db.changes_a_row(sql!("DELETE FROM players WHERE id = $1", id))
        .await
}

async fn delete_room(db: &mut Connection, id: i64, version: i64) -> sqlx::Result<bool> {
    let delete_progress = "DELETE FROM room_progress WHERE room_id = $1 AND version = $2";
    if !db.changes_a_row(sql!(delete_progress, id, version)).await? {
        return Ok(false);
    }
    db.changes_a_row(sql!("DELETE FROM rooms WHERE id = $1", id))
        .await
}

/// The wall-clock time. Unlike service time, it does not go back when a backup is restored.
pub(super) fn unix_millis() -> i64 {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default()
        .as_millis() as i64
}
