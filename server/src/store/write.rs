//! The statements that change the database.

use dots_protocol::{Phase, RoomCode};
use sqlx::{QueryBuilder, SqliteConnection, query, query_scalar};

use super::archive::FinishedRound;
use crate::clock::Moment;
use crate::player::{Player, PlayerId, TokenHash};
use crate::room::Room;

/// A room's next version.
pub struct RoomSave {
    id: i64,
    version: i64,
    ended: bool,
    state: Vec<u8>,
}

impl RoomSave {
    pub fn new(id: i64, version: i64, room: &Room) -> Self {
        Self { id, version, ended: room.phase() == Phase::Ended, state: room.encode() }
    }
}

pub enum Write {
    ServiceTime(Moment),
    NewPlayer(Player, TokenHash),
    /// The name, and whether it is a bot.
    UpdatePlayer(Player),
    NextToken(PlayerId, TokenHash),
    PromoteToken(TokenHash),
    ErasePlayer(PlayerId),
    /// Changes nothing if the code is taken.
    NewRoom {
        code: RoomCode,
        wake_at: Moment,
        state: Vec<u8>,
        players: Vec<PlayerId>,
    },
    RoomPlayers {
        id: i64,
        players: Vec<PlayerId>,
    },
    WakeAt {
        id: i64,
        version: i64,
        at: Moment,
    },
    DeleteRoom {
        id: i64,
        version: i64,
    },
    Finish(FinishedRound),
}

impl Write {
    pub(super) async fn apply(&self, db: &mut SqliteConnection) -> sqlx::Result<bool> {
        let statement = match self {
            Self::ServiceTime(now) => query("UPDATE service SET now = $1").bind(now.0),
            Self::NewPlayer(player, token) => {
                query("INSERT INTO players (id, name, bot, token_hash) VALUES ($1, $2, $3, $4)")
                    .bind(player.id.0)
                    .bind(&player.name)
                    .bind(player.bot)
                    .bind(&token.0[..])
            }
            Self::UpdatePlayer(player) => query("UPDATE players SET name = $2, bot = bot OR $3 WHERE id = $1")
                .bind(player.id.0)
                .bind(&player.name)
                .bind(player.bot),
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
            Self::NewRoom { code, wake_at, state, players } => {
                let insert = "INSERT INTO rooms (code, version, wake_at, ended, state) VALUES ($1, 1, $2, FALSE, $3) \
                    ON CONFLICT DO NOTHING RETURNING id";
                let inserted =
                    query_scalar(insert).bind(code.as_str()).bind(wake_at.0).bind(state).fetch_all(&mut *db).await?;
                let Some(&id) = inserted.first() else { return Ok(false) };
                return add_room_players(db, id, players).await;
            }
            Self::RoomPlayers { id, players } => {
                query("DELETE FROM room_players WHERE room_id = $1").bind(id).execute(&mut *db).await?;
                return add_room_players(db, *id, players).await;
            }
            Self::WakeAt { id, version, at } => {
                query("UPDATE rooms SET wake_at = $3 WHERE id = $1 AND version = $2").bind(id).bind(version).bind(at.0)
            }
            Self::DeleteRoom { id, version } => {
                query("DELETE FROM rooms WHERE id = $1 AND version = $2").bind(id).bind(version)
            }
            Self::Finish(round) => return round.insert(db).await.map(|()| true),
        };
        Ok(statement.execute(db).await?.rows_affected() > 0)
    }
}

async fn add_room_players(db: &mut SqliteConnection, room: i64, players: &[PlayerId]) -> sqlx::Result<bool> {
    if !players.is_empty() {
        let mut sql = QueryBuilder::new("INSERT INTO room_players (room_id, player_id) ");
        sql.push_values(players, |mut row, player| {
            row.push_bind(room).push_bind(player.0);
        });
        sql.build().execute(db).await?;
    }
    Ok(true)
}

/// Compares and swaps many rooms in one statement, and returns whether every one of them won.
pub(super) async fn save_rooms(db: &mut SqliteConnection, saves: &[&RoomSave]) -> sqlx::Result<bool> {
    let mut sql = QueryBuilder::new("WITH saved (id, version, ended, state) AS (");
    sql.push_values(saves, |mut row, save| {
        row.push_bind(save.id).push_bind(save.version).push_bind(save.ended).push_bind(&save.state);
    });
    sql.push(
        ") UPDATE rooms SET version = saved.version, ended = saved.ended, state = saved.state FROM saved \
         WHERE rooms.id = saved.id AND rooms.version = saved.version - 1",
    );
    Ok(sql.build().execute(db).await?.rows_affected() == saves.len() as u64)
}
