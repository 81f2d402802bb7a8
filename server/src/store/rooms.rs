//! Questions about rooms. They see committed state only.

use dots_protocol::{Listing, RoomCode};
use sqlx::{query_as, query_scalar};

use super::{Store, StoreError};
use crate::clock::Moment;
use crate::player::PlayerId;
use crate::room::Room;

#[derive(Debug, PartialEq)]
pub struct RoomRow {
    pub id: i64,
    pub version: i64,
    pub wake_at: Moment,
    pub room: Room,
}

impl Store {
    pub async fn room(&self, code: RoomCode) -> Result<Option<RoomRow>, StoreError> {
        let query = query_as::<_, (i64, i64, i64, Vec<u8>, Vec<u8>)>(
            "SELECT id, version, wake_at, state, progress FROM rooms JOIN room_progress ON room_id = id WHERE code = $1",
        );
        let row = query.bind(code.as_str()).fetch_optional(&self.readers).await?;
        let Some((id, version, wake_at, state, progress)) = row else { return Ok(None) };
        Ok(Some(RoomRow { id, version, wake_at: Moment(wake_at), room: Room::decode(&state, &progress)? }))
    }

    pub async fn rooms_due(&self, now: Moment, limit: usize) -> Result<Vec<RoomCode>, StoreError> {
        let query = query_scalar("SELECT code FROM rooms WHERE wake_at <= $1 ORDER BY wake_at LIMIT $2");
        Ok(codes(query.bind(now.0).bind(limit as i64).fetch_all(&self.readers).await?))
    }

    pub async fn rooms_of(&self, player: PlayerId) -> Result<Vec<RoomCode>, StoreError> {
        let query = query_scalar("SELECT code FROM room_players JOIN rooms ON id = room_id WHERE player_id = $1");
        Ok(codes(query.bind(player.0).fetch_all(&self.browsers).await?))
    }

    /// Whether the player holds a seat in this room or hosts it; or, without a code, any room that is unfinished.
    pub async fn belongs(&self, player: PlayerId, code: Option<RoomCode>) -> Result<bool, StoreError> {
        let query = match &code {
            Some(code) => query_scalar(
                "SELECT EXISTS (SELECT 1 FROM rooms JOIN room_players ON room_id = id WHERE code = $1 AND player_id = $2)",
            )
            .bind(code.as_str()),
            None => query_scalar(
                "SELECT EXISTS (SELECT 1 FROM room_players JOIN rooms ON id = room_id WHERE player_id = $1 AND NOT ended)",
            ),
        };
        Ok(query.bind(player.0).fetch_one(&self.readers).await?)
    }

    /// The newest first.
    pub async fn unfinished(&self, player: PlayerId, most: usize) -> Result<Vec<Listing>, StoreError> {
        let query = query_as::<_, (String, Vec<u8>, Vec<u8>)>(
            "SELECT code, state, progress FROM room_players JOIN rooms ON id = room_players.room_id \
             JOIN room_progress ON room_progress.room_id = id WHERE player_id = $1 AND NOT ended \
             ORDER BY room_players.room_id DESC LIMIT $2",
        );
        let rows = query.bind(player.0).bind(most as i64).fetch_all(&self.browsers).await?;
        let rows = rows.iter().filter_map(|(code, state, progress)| Some((code.parse().ok()?, state, progress)));
        rows.map(|(code, state, progress)| Ok(Room::decode(state, progress)?.listing(code, Some(player)))).collect()
    }
}

fn codes(texts: Vec<String>) -> Vec<RoomCode> {
    texts.iter().filter_map(|code| code.parse().ok()).collect()
}
