//! The statements that change the database.

use dots_protocol::RoomCode;
use sqlx::{QueryBuilder, SqliteConnection, query};

use crate::clock::Moment;
use crate::player::{Player, TokenHash};

/// A room's next version.
pub struct RoomSave {
    pub id: i64,
    pub version: i64,
    pub state: Vec<u8>,
}

pub enum Write {
    ServiceTime(Moment),
    NewPlayer(Player, TokenHash),
    Rename(Player),
    /// Changes nothing if the code is taken.
    NewRoom {
        code: RoomCode,
        wake_at: Moment,
        state: Vec<u8>,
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
}

impl Write {
    pub(super) async fn apply(&self, db: &mut SqliteConnection) -> sqlx::Result<bool> {
        let statement = match self {
            Self::ServiceTime(now) => query("UPDATE service SET now = $1").bind(now.0),
            Self::NewPlayer(player, token) => query("INSERT INTO players (id, name, token_hash) VALUES ($1, $2, $3)")
                .bind(player.id.0)
                .bind(&player.name)
                .bind(&token.0[..]),
            Self::Rename(player) => {
                query("UPDATE players SET name = $2 WHERE id = $1").bind(player.id.0).bind(&player.name)
            }
            Self::NewRoom { code, wake_at, state } => {
                query("INSERT INTO rooms (code, version, wake_at, state) VALUES ($1, 1, $2, $3) ON CONFLICT DO NOTHING")
                    .bind(code.as_str())
                    .bind(wake_at.0)
                    .bind(state)
            }
            Self::WakeAt { id, version, at } => {
                query("UPDATE rooms SET wake_at = $3 WHERE id = $1 AND version = $2").bind(id).bind(version).bind(at.0)
            }
            Self::DeleteRoom { id, version } => {
                query("DELETE FROM rooms WHERE id = $1 AND version = $2").bind(id).bind(version)
            }
        };
        Ok(statement.execute(db).await?.rows_affected() > 0)
    }
}

/// Compares and swaps many rooms in one statement, and returns whether every one of them won.
pub(super) async fn save_rooms(db: &mut SqliteConnection, saves: &[&RoomSave]) -> sqlx::Result<bool> {
    let mut sql = QueryBuilder::new("WITH saved (id, version, state) AS (");
    sql.push_values(saves, |mut row, save| {
        row.push_bind(save.id).push_bind(save.version).push_bind(&save.state);
    });
    sql.push(
        ") UPDATE rooms SET version = saved.version, state = saved.state FROM saved \
         WHERE rooms.id = saved.id AND rooms.version = saved.version - 1",
    );
    Ok(sql.build().execute(db).await?.rows_affected() == saves.len() as u64)
}
