//! Queries. They see committed state only.

use dots_protocol::RoomCode;
use sqlx::{query_as, query_scalar};

use super::{Store, StoreError};
use crate::clock::Moment;
use crate::player::{Player, PlayerId, TokenHash};
use crate::room::Room;

pub struct RoomRow {
    pub id: i64,
    pub version: i64,
    pub wake_at: Moment,
    pub room: Room,
}

impl Store {
    pub async fn service_time(&self) -> Result<Moment, StoreError> {
        Ok(Moment(query_scalar("SELECT now FROM service").fetch_one(&self.readers).await?))
    }

    pub async fn player(&self, token: &TokenHash) -> Result<Option<Player>, StoreError> {
        let query = query_as("SELECT id, name FROM players WHERE token_hash = $1").bind(&token.0[..]);
        Ok(query.fetch_optional(&self.readers).await?.map(|(id, name)| Player { id: PlayerId(id), name }))
    }

    pub async fn room(&self, code: RoomCode) -> Result<Option<RoomRow>, StoreError> {
        let query =
            query_as::<_, (i64, i64, i64, Vec<u8>)>("SELECT id, version, wake_at, state FROM rooms WHERE code = $1");
        let Some((id, version, wake_at, state)) = query.bind(code.as_str()).fetch_optional(&self.readers).await? else {
            return Ok(None);
        };
        let room = Room::decode(&state).map_err(|error| {
            tracing::error!(%error, id, "a stored room is unreadable");
            StoreError
        })?;
        Ok(Some(RoomRow { id, version, wake_at: Moment(wake_at), room }))
    }

    pub async fn rooms_due(&self, now: Moment, limit: usize) -> Result<Vec<RoomCode>, StoreError> {
        let query = query_scalar::<_, String>("SELECT code FROM rooms WHERE wake_at <= $1 ORDER BY wake_at LIMIT $2");
        let codes = query.bind(now.0).bind(limit as i64).fetch_all(&self.readers).await?;
        Ok(codes.iter().filter_map(|code| code.parse().ok()).collect())
    }
}
