//! The statements that change the database, other than a room's saves.

use dots_protocol::RoomCode;

use super::sql::{Connection, Sql, sql};
use crate::clock::Moment;
use crate::player::{Player, PlayerId, TokenHash};
use crate::room::Room;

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
    NextToken(PlayerId, TokenHash),
    PromoteToken(TokenHash),
    ErasePlayer(PlayerId),
    /// Changes nothing if the code is taken.
    NewRoom(RoomCode, Box<Room>, Moment),
    WakeAt {
        id: i64,
        version: i64,
        at: Moment,
    },
    DeleteRoom {
        id: i64,
        version: i64,
    },
}

impl Write {
    /// Returns whether it changed any row.
    pub(super) async fn apply(&self, db: &mut Connection) -> sqlx::Result<bool> {
        let statement = match *self {
            Self::ServiceTime(now) => sql!("UPDATE service SET now = $1", now),
            Self::Notice(ref text) => sql!("UPDATE service SET notice = $1", &text[..]),
            Self::NewPlayer(Player { id, ref name, bot, .. }, ref token, now) => sql!(
                "INSERT INTO players (id, name, bot, token_hash, seen_at) VALUES ($1, $2, $3, $4, $5)",
                id,
                &name[..],
                bot,
                token.0.to_vec(),
                now
            ),
            Self::UpdatePlayer(Player { id, ref name, bot, .. }) => sql!(
                "UPDATE players SET name = $2, bot = bot OR $3 WHERE id = $1 AND (name = $2 OR NOT name_locked)",
                id,
                &name[..],
                bot
            ),
            Self::LockName(id, ref name) => {
                sql!("UPDATE players SET name = $2, name_locked = TRUE WHERE id = $1", id, &name[..])
            }
            Self::Ban(id, banned) => {
                sql!("UPDATE players SET banned = $2, name_locked = name_locked AND $2 WHERE id = $1", id, banned)
            }
            Self::Seen(id, at) => sql!("UPDATE players SET seen_at = $2 WHERE id = $1", id, at.map(|at| at.0)),
            Self::ForgetGuest(id, seen_at) => sql!("DELETE FROM players WHERE id = $1 AND seen_at = $2", id, seen_at),
            Self::NextToken(id, ref token) => {
                sql!("UPDATE players SET next_token_hash = $2 WHERE id = $1", id, token.0.to_vec())
            }
            Self::PromoteToken(ref token) => sql!(
                "UPDATE players SET token_hash = $1, next_token_hash = NULL WHERE next_token_hash = $1",
                token.0.to_vec()
            ),
            Self::ErasePlayer(id) => {
                db.execute(sql!("DELETE FROM game_players WHERE player_id = $1", id)).await?;
                sql!("DELETE FROM players WHERE id = $1", id)
            }
            Self::NewRoom(code, ref room, wake_at) => {
                let insert =
                    "INSERT INTO rooms (code, ended, state) VALUES ($1, FALSE, $2) ON CONFLICT DO NOTHING RETURNING id";
                let Some((id,)) = db.rows(sql!(insert, code.as_str(), room.encode_state())).await?.pop() else {
                    return Ok(false);
                };
                add_room_players(db, id, &Vec::from_iter(room.stakeholders())).await?;
                let insert =
                    "INSERT INTO room_progress (room_id, version, news, wake_at, progress) VALUES ($1, 1, 0, $2, $3)";
                sql!(insert, id, wake_at, room.encode_progress())
            }
            Self::WakeAt { id, version, at } => {
                sql!("UPDATE room_progress SET wake_at = $3 WHERE room_id = $1 AND version = $2", id, version, at)
            }
            Self::DeleteRoom { id, version } => {
                if db
                    .execute(sql!("DELETE FROM room_progress WHERE room_id = $1 AND version = $2", id, version))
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

pub(super) async fn add_room_players(db: &mut Connection, room: i64, players: &[PlayerId]) -> sqlx::Result<()> {
    if !players.is_empty() {
        let rows = players.iter().map(|&player| [room.into(), player.into()]);
        db.execute(Sql::with_rows("INSERT INTO room_players (room_id, player_id) VALUES ROWS", "(?,?)", rows)).await?;
    }
    Ok(())
}
