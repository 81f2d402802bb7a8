//! Queries. They see committed state only.

use dots_protocol::{Listing, Rating, RoomCode};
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

    pub async fn player(&self, id: PlayerId) -> Result<Option<Player>, StoreError> {
        let query = query_as("SELECT name, bot, rating, established FROM players WHERE id = $1").bind(id.0);
        let row: Option<(String, bool, f64, bool)> = query.fetch_optional(&self.readers).await?;
        Ok(row.map(|(name, bot, rating, established)| {
            let rating = Rating { value: rating.round() as i32, provisional: !established, change: None };
            Player { id, name, bot, rating: Some(rating) }
        }))
    }

    /// Also says whether this is the player's next token, not yet in use.
    pub async fn player_by_token(&self, token: &TokenHash) -> Result<Option<(Player, bool)>, StoreError> {
        let query = query_as(
            "SELECT id, name, bot, token_hash <> $1 FROM players WHERE token_hash = $1 OR next_token_hash = $1",
        );
        let row = query.bind(&token.0[..]).fetch_optional(&self.readers).await?;
        Ok(row.map(|(id, name, bot, is_next)| (Player { id: PlayerId(id), name, bot, rating: None }, is_next)))
    }

    pub async fn rooms_of(&self, player: PlayerId) -> Result<Vec<RoomCode>, StoreError> {
        let query =
            query_scalar::<_, String>("SELECT code FROM room_players JOIN rooms ON id = room_id WHERE player_id = $1");
        Ok(query.bind(player.0).fetch_all(&self.readers).await?.iter().filter_map(|code| code.parse().ok()).collect())
    }

    /// The newest first.
    pub async fn unfinished(&self, player: PlayerId, most: usize) -> Result<Vec<Listing>, StoreError> {
        let query = query_as::<_, (String, Vec<u8>)>(
            "SELECT code, state FROM room_players JOIN rooms ON id = room_id WHERE player_id = $1 AND NOT ended \
             ORDER BY room_id DESC LIMIT $2",
        );
        let rows = query.bind(player.0).bind(most as i64).fetch_all(&self.readers).await?;
        let rows = rows.iter().filter_map(|(code, state)| Some((code.parse().ok()?, state)));
        rows.map(|(code, state)| Ok(Room::decode(state)?.listing(code, Some(player)))).collect()
    }

    pub async fn room(&self, code: RoomCode) -> Result<Option<RoomRow>, StoreError> {
        let query =
            query_as::<_, (i64, i64, i64, Vec<u8>)>("SELECT id, version, wake_at, state FROM rooms WHERE code = $1");
        let Some((id, version, wake_at, state)) = query.bind(code.as_str()).fetch_optional(&self.readers).await? else {
            return Ok(None);
        };
        Ok(Some(RoomRow { id, version, wake_at: Moment(wake_at), room: Room::decode(&state)? }))
    }

    pub async fn rooms_due(&self, now: Moment, limit: usize) -> Result<Vec<RoomCode>, StoreError> {
        let query = query_scalar::<_, String>("SELECT code FROM rooms WHERE wake_at <= $1 ORDER BY wake_at LIMIT $2");
        let codes = query.bind(now.0).bind(limit as i64).fetch_all(&self.readers).await?;
        Ok(codes.iter().filter_map(|code| code.parse().ok()).collect())
    }
}
