//! Questions about rooms. They see committed state only.

use std::collections::HashMap;
use std::str::FromStr;

use dots_protocol::{Listing, RoomCode};
use serde::{Deserialize, Serialize};

use super::sql::{Sql, sql};
use super::{Store, StoreError};
use crate::clock::Moment;
use crate::player::PlayerId;
use crate::room::{News, Room};

#[derive(Debug, PartialEq)]
pub struct RoomRow {
    pub id: i64,
    pub version: i64,
    /// What this version changed.
    pub news: News,
    pub wake_at: Moment,
    pub room: Room,
}

/// A room as it is stored, and as it travels between nodes.
#[derive(Serialize, Deserialize)]
pub struct PackedRow {
    id: i64,
    version: i64,
    news: u8,
    wake_at: Moment,
    #[serde(with = "serde_bytes")]
    state: Vec<u8>,
    #[serde(with = "serde_bytes")]
    progress: Vec<u8>,
}

impl RoomRow {
    pub fn pack(&self) -> PackedRow {
        let Self { id, version, news, wake_at, ref room } = *self;
        PackedRow {
            id,
            version,
            news: news.bits(),
            wake_at,
            state: room.encode_state(),
            progress: room.encode_progress(),
        }
    }
}

impl PackedRow {
    pub fn unpack(self) -> Result<RoomRow, StoreError> {
        let Self { id, version, news, wake_at, state, progress } = self;
        // News that only a later release knows can still be told as a snapshot.
        let news = News::from_bits(news).unwrap_or(News::SEATS);
        Ok(RoomRow { id, version, news, wake_at, room: Room::decode(&state, &progress)? })
    }
}

impl Store {
    pub async fn room(&self, code: RoomCode) -> Result<Option<RoomRow>, StoreError> {
        let select = "SELECT id, version, news, wake_at, state, progress FROM rooms JOIN room_progress ON room_id = id \
            WHERE code = $1";
        let unpack = |(id, version, news, wake_at, state, progress): (_, _, i64, _, _, _)| {
            PackedRow { id, version, news: news as u8, wake_at: Moment(wake_at), state, progress }.unpack()
        };
        self.readers.row(sql!(select, code)).await?.map(unpack).transpose()
    }

    /// By id. A room that is gone has none.
    pub async fn versions(&self, ids: &[i64]) -> Result<HashMap<i64, i64>, StoreError> {
        let mut versions = HashMap::new();
        for select in Sql::for_lists("SELECT room_id, version FROM room_progress WHERE room_id IN (ROWS)", ids) {
            versions.extend(self.browsers.rows::<(i64, i64)>(select).await?);
        }
        Ok(versions)
    }

    pub async fn rooms_among(&self, codes: &[RoomCode]) -> Result<HashMap<RoomCode, Option<Room>>, StoreError> {
        self.read_among(codes, "TRUE").await
    }

    /// Those of the rooms that exist, with the state of only those that have ended.
    pub async fn ended_among(&self, codes: &[RoomCode]) -> Result<HashMap<RoomCode, Option<Room>>, StoreError> {
        self.read_among(codes, "ended").await
    }

    /// A room that is unreadable counts as gone, so that it holds up no other.
    async fn read_among(
        &self,
        codes: &[RoomCode],
        wanted: &str,
    ) -> Result<HashMap<RoomCode, Option<Room>>, StoreError> {
        let select = format!(
            "SELECT code, CASE WHEN {wanted} THEN state END, \
             CASE WHEN {wanted} THEN (SELECT progress FROM room_progress WHERE room_id = id) END \
             FROM rooms WHERE code IN (ROWS)"
        );
        let read = |(code, state, progress): (String, Option<Vec<u8>>, Option<Vec<u8>>)| {
            let room = state.zip(progress).map(|(state, progress)| Room::decode(&state, &progress));
            Some((code.parse().ok()?, room.transpose().map_err(StoreError::from).ok()?))
        };
        let mut rooms = HashMap::new();
        for select in Sql::for_lists(&select, codes) {
            rooms.extend(self.readers.rows(select).await?.into_iter().filter_map(read));
        }
        Ok(rooms)
    }

    pub async fn rooms_due(&self, now: Moment, limit: usize) -> Result<Vec<RoomCode>, StoreError> {
        let select =
            "SELECT code FROM room_progress JOIN rooms ON id = room_id WHERE wake_at <= $1 ORDER BY wake_at LIMIT $2";
        Ok(codes(self.readers.rows(sql!(select, now, limit)).await?))
    }

    pub async fn rooms_of(&self, player: PlayerId) -> Result<Vec<RoomCode>, StoreError> {
        let select = "SELECT code FROM room_players JOIN rooms ON id = room_id WHERE player_id = $1";
        Ok(codes(self.browsers.rows(sql!(select, player)).await?))
    }

    /// Whether the player holds a seat in this room or hosts it; or, without a code, any room that is unfinished.
    pub async fn belongs(&self, player: PlayerId, code: Option<RoomCode>) -> Result<bool, StoreError> {
        let theirs = "SELECT id FROM room_players JOIN rooms ON id = room_id WHERE player_id = $1";
        let select = match code {
            Some(code) => sql!(format!("{theirs} AND code = $2"), player, code),
            None => sql!(format!("{theirs} AND NOT ended LIMIT 1"), player),
        };
        Ok(self.readers.row::<(i64,)>(select).await?.is_some())
    }

    /// The newest first.
    pub async fn unfinished(&self, player: PlayerId, most: usize) -> Result<Vec<Listing>, StoreError> {
        let select = "SELECT code, state, progress FROM room_players JOIN rooms ON id = room_players.room_id \
            JOIN room_progress ON room_progress.room_id = id WHERE player_id = $1 AND NOT ended \
            ORDER BY room_players.room_id DESC LIMIT $2";
        let rows: Vec<(String, Vec<u8>, Vec<u8>)> = self.browsers.rows(sql!(select, player, most)).await?;
        let rows = rows.iter().filter_map(|(code, state, progress)| Some((code.parse().ok()?, state, progress)));
        rows.map(|(code, state, progress)| Ok(Room::decode(state, progress)?.listing(code, Some(player)))).collect()
    }
}

pub(super) fn codes<Code: FromStr>(rows: Vec<(String,)>) -> Vec<Code> {
    rows.iter().filter_map(|(code,)| code.parse().ok()).collect()
}
