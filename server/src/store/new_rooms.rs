//! Inserting new rooms.

use dots_core::player::PlayerId;
use dots_core::room::Room;
use dots_core::time::Moment;
use dots_protocol::RoomCode;

use super::sql::{Connection, Sql};

/// A room's first version, encoded for inserting.
pub struct NewRoom {
    code: RoomCode,
    state: Vec<u8>,
    progress: Vec<u8>,
    players: Vec<PlayerId>,
    wake_at: Moment,
}

impl NewRoom {
    /// `wake_at` is when the sweeper must next load the room.
    pub fn new(code: RoomCode, room: &Room, wake_at: Moment) -> Self {
        Self {
            code,
            state: room.encode_state(),
            progress: room.encode_progress(),
            players: room.player_ids().collect(),
            wake_at,
        }
    }
}

/// Inserts the rooms whose codes are not taken yet, and returns how many that was.
pub(super) async fn insert_rooms(db: &mut Connection, rooms: &[NewRoom]) -> sqlx::Result<usize> {
    let insert = "INSERT INTO rooms (code, ended, state) VALUES ROWS \
        ON CONFLICT DO NOTHING RETURNING id, code";
    let rows = rooms
        .iter()
        .map(|room| [room.code.into(), room.state.clone().into()]);
    let inserted: Vec<(i64, String)> = db.rows(Sql::with_rows(insert, "(?,FALSE,?)", rows)).await?;

    let mut players = Vec::new();
    let mut progress_rows = Vec::new();
    for (id, code) in inserted {
        if let Some(room) = rooms.iter().find(|room| room.code.as_str() == code) {
            players.extend(room.players.iter().map(|&player| (id, player)));
            progress_rows.push([id.into(), room.wake_at.into(), room.progress.clone().into()]);
        }
    }
    let count = progress_rows.len();
    if count > 0 {
        insert_room_players(db, &players).await?;
        let insert =
            "INSERT INTO room_progress (room_id, version, news, wake_at, progress) VALUES ROWS";
        let insert = Sql::with_rows(insert, "(?,1,0,?,?)", progress_rows);
        db.execute(insert).await?;
    }
    Ok(count)
}

/// Records who is seated in, or hosts, which room. Each pair is a room's id and a player.
pub(super) async fn insert_room_players(
    db: &mut Connection,
    pairs: &[(i64, PlayerId)],
) -> sqlx::Result<()> {
    if !pairs.is_empty() {
        let insert = "INSERT INTO room_players (room_id, player_id) VALUES ROWS";
        let rows = pairs
            .iter()
            .map(|&(room, player)| [room.into(), player.into()]);
        db.execute(Sql::with_rows(insert, "(?,?)", rows)).await?;
    }
    Ok(())
}
