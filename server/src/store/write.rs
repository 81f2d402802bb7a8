//! The statements that change the database, other than a room's saves.

use dots_protocol::RoomCode;
use sqlx::{QueryBuilder, SqliteConnection, query, query_scalar};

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
    pub(super) async fn apply(&self, db: &mut SqliteConnection) -> sqlx::Result<bool> {
        let statement = match self {
            Self::ServiceTime(now) => query("UPDATE service SET now = $1").bind(now.0),
            Self::Notice(text) => query("UPDATE service SET notice = $1").bind(text),
            Self::NewPlayer(player, token, now) => {
                query("INSERT INTO players (id, name, bot, token_hash, seen_at) VALUES ($1, $2, $3, $4, $5)")
                    .bind(player.id.0)
                    .bind(&player.name)
                    .bind(player.bot)
                    .bind(&token.0[..])
                    .bind(now.0)
            }
            Self::UpdatePlayer(player) => {
                query("UPDATE players SET name = $2, bot = bot OR $3 WHERE id = $1 AND (name = $2 OR NOT name_locked)")
                    .bind(player.id.0)
                    .bind(&player.name)
                    .bind(player.bot)
            }
            Self::LockName(id, name) => {
                query("UPDATE players SET name = $2, name_locked = TRUE WHERE id = $1").bind(id.0).bind(name)
            }
            Self::Ban(id, banned) => {
                query("UPDATE players SET banned = $2, name_locked = name_locked AND $2 WHERE id = $1")
                    .bind(id.0)
                    .bind(banned)
            }
            Self::Seen(id, at) => {
                query("UPDATE players SET seen_at = $2 WHERE id = $1").bind(id.0).bind(at.map(|at| at.0))
            }
            Self::ForgetGuest(id, seen_at) => {
                query("DELETE FROM players WHERE id = $1 AND seen_at = $2").bind(id.0).bind(seen_at.0)
            }
            Self::NextToken(id, token) => {
                query("UPDATE players SET next_token_hash = $2 WHERE id = $1").bind(id.0).bind(&token.0[..])
            }
            Self::PromoteToken(token) => {
                query("UPDATE players SET token_hash = $1, next_token_hash = NULL WHERE next_token_hash = $1")
                    .bind(&token.0[..])
            }
            Self::ErasePlayer(id) => {
                query("DELETE FROM game_players WHERE player_id = $1").bind(id.0).execute(&mut *db).await?;
                query("DELETE FROM players WHERE id = $1").bind(id.0)
            }
            Self::NewRoom(code, room, wake_at) => {
                let insert = query_scalar(
                    "INSERT INTO rooms (code, wake_at, ended, state) VALUES ($1, $2, FALSE, $3) \
                     ON CONFLICT DO NOTHING RETURNING id",
                );
                let inserted =
                    insert.bind(code.as_str()).bind(wake_at.0).bind(room.encode_state()).fetch_all(&mut *db).await?;
                let Some(&id) = inserted.first() else { return Ok(false) };
                set_room_players(db, id, &Vec::from_iter(room.stakeholders())).await?;
                query("INSERT INTO room_progress VALUES ($1, 1, $2)").bind(id).bind(room.encode_progress())
            }
            Self::WakeAt { id, version, at } => query(
                "UPDATE rooms SET wake_at = $3 \
                 WHERE id = (SELECT room_id FROM room_progress WHERE room_id = $1 AND version = $2)",
            )
            .bind(id)
            .bind(version)
            .bind(at.0),
            Self::DeleteRoom { id, version } => query(
                "DELETE FROM rooms WHERE id = (SELECT room_id FROM room_progress WHERE room_id = $1 AND version = $2)",
            )
            .bind(id)
            .bind(version),
        };
        Ok(statement.execute(db).await?.rows_affected() > 0)
    }
}

pub(super) async fn set_room_players(db: &mut SqliteConnection, room: i64, players: &[PlayerId]) -> sqlx::Result<()> {
    query("DELETE FROM room_players WHERE room_id = $1").bind(room).execute(&mut *db).await?;
    if !players.is_empty() {
        let mut sql = QueryBuilder::new("INSERT INTO room_players (room_id, player_id) ");
        sql.push_values(players, |mut row, player| {
            row.push_bind(room).push_bind(player.0);
        });
        sql.build().execute(db).await?;
    }
    Ok(())
}
