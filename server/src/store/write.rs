//! The statements that change the database, other than a room's saves.

use std::time::{SystemTime, UNIX_EPOCH};

use dots_protocol::{EventCode, RoomCode};

use super::TokenHash;
use super::sql::{Connection, Sql, sql};
use super::unreadable::{self, DamagedRow, RowKey};
use super::{EventSave, tokens};
use dots_core::player::{Player, PlayerId};
use dots_core::room::Room;
use dots_core::time::Moment;

pub enum Write {
    ServiceTime(Moment),
    Notice(String),
    NewPlayer(Player, TokenHash, Moment),
    /// The name, and whether it is a bot. Changes nothing if the operator chose another name.
    UpdatePlayer(Player),
    LockName(PlayerId, String),
    /// Lifting a ban also unlocks the name.
    Ban(PlayerId, bool),
    /// None keeps the player for good.
    Seen(PlayerId, Option<Moment>),
    /// Changes nothing if the guest has been seen since.
    ForgetGuest(PlayerId, Moment),
    /// Changes nothing unless `current` is still the player's token.
    NextToken {
        player: PlayerId,
        current: TokenHash,
        next: TokenHash,
    },
    PromoteToken(TokenHash),
    ErasePlayer(PlayerId),
    /// Changes nothing if the code is taken.
    NewRoom(NewRoom),
    WakeAt {
        id: i64,
        version: i64,
        at: Moment,
    },
    DeleteRoom {
        id: i64,
        version: i64,
    },
    /// Changes nothing unless it follows on from the stored version or, as the first, finds its
    /// code free.
    Event(Box<EventSave>),
    /// Records the deadline of a version that was saved without one.
    EventWakeAt {
        code: EventCode,
        version: i64,
        at: Option<Moment>,
    },
    DeleteEvent(EventCode),
    /// Changes nothing if the row has been saved again, or is already set aside.
    SetAside(Box<DamagedRow>),
    /// Deletes what has been set aside.
    Discard(RowKey),
    /// Ends a removal that a restore left pending.
    Removed(PlayerId),
}

pub struct NewRoom {
    code: RoomCode,
    state: Vec<u8>,
    progress: Vec<u8>,
    players: Vec<PlayerId>,
    wake_at: Moment,
}

impl NewRoom {
    pub fn new(code: RoomCode, room: &Room, wake_at: Moment) -> Self {
        let players = room.player_ids().collect();
        Self {
            code,
            state: room.encode_state(),
            progress: room.encode_progress(),
            players,
            wake_at,
        }
    }
}

impl Write {
    /// Returns whether it changed any row.
    pub(super) async fn apply(&self, db: &mut Connection) -> sqlx::Result<bool> {
        let statement = match *self {
            // Only SQLite gets this. Its `run` counts up, which shows whether a log is older than
            // its database.
            Self::ServiceTime(now) => sql!("UPDATE service SET now = $1, run = run + 1", now),
            Self::Notice(ref text) => sql!("UPDATE service SET notice = $1", &text[..]),
            Self::NewPlayer(
                Player {
                    id, ref name, bot, ..
                },
                ref token,
                now,
            ) => sql!(
                "INSERT INTO players (id, name, bot, token_hash, seen_at) VALUES ($1, $2, $3, $4, $5)",
                id,
                &name[..],
                bot,
                token.0.to_vec(),
                now
            ),
            Self::UpdatePlayer(Player {
                id, ref name, bot, ..
            }) => sql!(
                "UPDATE players SET name = $2, bot = bot OR $3 WHERE id = $1 AND (name = $2 OR NOT name_locked)",
                id,
                &name[..],
                bot
            ),
            Self::LockName(id, ref name) => sql!(
                "UPDATE players SET name = $2, name_locked = TRUE, access_changed_at = $3 WHERE id = $1",
                id,
                &name[..],
                unix_millis()
            ),
            Self::Ban(id, banned) => sql!(
                "UPDATE players SET banned = $2, name_locked = name_locked AND $2, access_changed_at = $3 WHERE id = $1",
                id,
                banned,
                unix_millis()
            ),
            Self::Seen(id, at) => sql!(
                "UPDATE players SET seen_at = $2 WHERE id = $1",
                id,
                at.map(|at| at.0)
            ),
            Self::ForgetGuest(id, seen_at) => sql!(
                "DELETE FROM players WHERE id = $1 AND seen_at = $2",
                id,
                seen_at
            ),
            Self::NextToken {
                player,
                current,
                next,
            } => return tokens::issue(db, player, current, next).await,
            Self::PromoteToken(token) => return tokens::promote(db, token).await,
            Self::ErasePlayer(id) => {
                db.execute(sql!(
                    "INSERT INTO erased_players VALUES ($1) ON CONFLICT DO NOTHING",
                    id
                ))
                .await?;
                db.execute(sql!("DELETE FROM game_players WHERE player_id = $1", id))
                    .await?;
                db.execute(sql!("DELETE FROM event_players WHERE player_id = $1", id))
                    .await?;
                sql!("DELETE FROM players WHERE id = $1", id)
            }
            Self::NewRoom(ref room) => {
                return Ok(add_rooms(db, std::slice::from_ref(room)).await? > 0);
            }
            Self::Event(ref save) => return save.apply(db).await,
            Self::EventWakeAt { code, version, at } => sql!(
                "UPDATE events SET wake_at = $3, wake_version = version WHERE code = $1 AND version = $2",
                code,
                version,
                at.map(|at| at.0)
            ),
            Self::SetAside(ref row) => return row.set_aside(db).await,
            Self::Discard(key) => return unreadable::discard(db, key).await,
            Self::Removed(id) => sql!("DELETE FROM pending_removals WHERE player_id = $1", id),
            Self::DeleteEvent(code) => sql!("DELETE FROM events WHERE code = $1", code),
            Self::WakeAt { id, version, at } => {
                sql!(
                    "UPDATE room_progress SET wake_at = $3 WHERE room_id = $1 AND version = $2",
                    id,
                    version,
                    at
                )
            }
            Self::DeleteRoom { id, version } => {
                if db
                    .execute(sql!(
                        "DELETE FROM room_progress WHERE room_id = $1 AND version = $2",
                        id,
                        version
                    ))
                    .await?
                    == 0
                {
                    return Ok(false);
                }
                sql!("DELETE FROM rooms WHERE id = $1", id)
            }
        };
        Ok(db.execute(statement).await? > 0)
    }
}

/// Wall time, since service time goes back when a backup is restored.
pub(super) fn unix_millis() -> i64 {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default()
        .as_millis() as i64
}

/// Returns how many of them found their code free.
pub(super) async fn add_rooms(db: &mut Connection, rooms: &[NewRoom]) -> sqlx::Result<usize> {
    let insert = "INSERT INTO rooms (code, ended, state) VALUES ROWS ON CONFLICT DO NOTHING RETURNING id, code";
    let rows = rooms
        .iter()
        .map(|room| [room.code.into(), room.state.clone().into()]);
    let ids: Vec<(i64, String)> = db.rows(Sql::with_rows(insert, "(?,FALSE,?)", rows)).await?;
    let room = |(id, code): &(i64, String)| {
        Some((*id, rooms.iter().find(|room| room.code.as_str() == code)?))
    };
    let added: Vec<_> = ids.iter().filter_map(room).collect();
    if !added.is_empty() {
        let players = added
            .iter()
            .flat_map(|&(id, room)| room.players.iter().map(move |&player| (id, player)));
        add_room_players(db, players.collect()).await?;
        let insert =
            "INSERT INTO room_progress (room_id, version, news, wake_at, progress) VALUES ROWS";
        let rows = added
            .iter()
            .map(|&(id, room)| [id.into(), room.wake_at.into(), room.progress.clone().into()]);
        db.execute(Sql::with_rows(insert, "(?,1,0,?,?)", rows))
            .await?;
    }
    Ok(added.len())
}

pub(super) async fn add_room_players(
    db: &mut Connection,
    by_room: Vec<(i64, PlayerId)>,
) -> sqlx::Result<()> {
    if !by_room.is_empty() {
        let rows = by_room
            .into_iter()
            .map(|(room, player)| [room.into(), player.into()]);
        db.execute(Sql::with_rows(
            "INSERT INTO room_players (room_id, player_id) VALUES ROWS",
            "(?,?)",
            rows,
        ))
        .await?;
    }
    Ok(())
}
