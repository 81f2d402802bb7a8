//! Questions about rooms. They see committed state only.

use std::collections::HashMap;
use std::str::FromStr;

use dots_protocol::{Listing, RoomCode};
use serde::{Deserialize, Serialize};

use super::sql::{Sql, sql};
use super::{RowKey, Store, StoreError};
use dots_core::format::Unreadable;
use dots_core::player::PlayerId;
use dots_core::room::{Changes, Room};
use dots_core::time::Moment;

#[derive(Debug, PartialEq)]
pub struct RoomRow {
    pub id: i64,
    pub version: i64,
    /// What this version changed.
    pub changes: Changes,
    pub wake_at: Moment,
    pub room: Room,
}

/// A room as it is stored, and as it travels between nodes.
#[derive(Serialize, Deserialize)]
pub struct PackedRow {
    id: i64,
    version: i64,
    #[serde(rename = "news")]
    changes: u32,
    wake_at: Moment,
    #[serde(with = "serde_bytes")]
    state: Vec<u8>,
    #[serde(with = "serde_bytes")]
    progress: Vec<u8>,
}

impl RoomRow {
    pub fn pack(&self) -> PackedRow {
        let Self {
            id,
            version,
            changes,
            wake_at,
            ref room,
        } = *self;
        PackedRow {
            id,
            version,
            changes: changes.bits(),
            wake_at,
            state: room.encode_state(),
            progress: room.encode_progress(),
        }
    }
}

impl PackedRow {
    /// For a row that another node has sent.
    pub fn unpack(self) -> Result<RoomRow, StoreError> {
        Ok(self.decode()?)
    }

    fn decode(&self) -> Result<RoomRow, Unreadable> {
        let Self {
            id,
            version,
            changes,
            wake_at,
            ref state,
            ref progress,
        } = *self;
        // News that only a later release knows can still be told as a snapshot.
        let changes = Changes::from_bits(changes).unwrap_or(Changes::SEATS);
        Ok(RoomRow {
            id,
            version,
            changes,
            wake_at,
            room: Room::decode(state, progress)?,
        })
    }
}

/// A room's code, state and progress. Only a damaged room has no progress.
type StoredRoom = (String, Vec<u8>, Option<Vec<u8>>);

impl Store {
    /// None if there is no such room, or it was damaged. One from a newer release is an error.
    pub async fn room(&self, code: RoomCode) -> Result<Option<RoomRow>, StoreError> {
        let select = "SELECT id, COALESCE(version, 0), COALESCE(news, 0), COALESCE(wake_at, 0), state, progress \
            FROM rooms LEFT JOIN room_progress ON room_id = id WHERE code = $1";
        let row: Option<(_, _, i64, _, _, Option<Vec<u8>>)> =
            self.readers.row(sql!(select, code)).await?;
        let Some((id, version, changes, wake_at, state, progress)) = row else {
            return Ok(None);
        };
        let progress = progress.unwrap_or_default();
        let row = PackedRow {
            id,
            version,
            changes: changes as u32,
            wake_at: Moment(wake_at),
            state,
            progress,
        };
        self.accept(RowKey::Room(code), &row.state, row.decode())
            .await
    }

    /// Passes over those that cannot be read.
    async fn decode_rooms(&self, rows: Vec<StoredRoom>) -> Vec<(RoomCode, Room)> {
        let mut rooms = Vec::with_capacity(rows.len());
        for (code, state, progress) in rows {
            let Ok(code) = code.parse() else { continue };
            let decoded = Room::decode(&state, &progress.unwrap_or_default());
            rooms.extend(
                self.accept_or_skip(RowKey::Room(code), &state, decoded)
                    .await
                    .map(|room| (code, room)),
            );
        }
        rooms
    }

    /// By id. A room that is gone has none.
    pub async fn versions(&self, ids: &[i64]) -> Result<HashMap<i64, i64>, StoreError> {
        let mut versions = HashMap::new();
        for select in Sql::for_lists(
            "SELECT room_id, version FROM room_progress WHERE room_id IN (ROWS)",
            ids,
        ) {
            versions.extend(self.browsers.rows::<(i64, i64)>(select).await?);
        }
        Ok(versions)
    }

    pub async fn rooms_among(
        &self,
        codes: &[RoomCode],
    ) -> Result<HashMap<RoomCode, Option<Room>>, StoreError> {
        self.read_among(codes, "TRUE").await
    }

    /// Those of the rooms that exist, with the state of only those that have ended.
    pub async fn ended_among(
        &self,
        codes: &[RoomCode],
    ) -> Result<HashMap<RoomCode, Option<Room>>, StoreError> {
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
        let mut rooms = HashMap::new();
        for select in Sql::for_lists(&select, codes) {
            let mut stored = Vec::new();
            for (code, state, progress) in self
                .readers
                .rows::<(String, Option<Vec<u8>>, _)>(select)
                .await?
            {
                match (state, code.parse()) {
                    (Some(state), _) => stored.push((code, state, progress)),
                    (None, Ok(code)) if !self.is_newer(RowKey::Room(code)) => {
                        drop(rooms.insert(code, None))
                    }
                    (None, _) => {}
                }
            }
            rooms.extend(
                self.decode_rooms(stored)
                    .await
                    .into_iter()
                    .map(|(code, room)| (code, Some(room))),
            );
        }
        Ok(rooms)
    }

    /// Every room whose deadline may have come, the earliest first.
    pub async fn rooms_due(&self, now: Moment) -> Result<Vec<RoomCode>, StoreError> {
        let select = "SELECT code FROM room_progress JOIN rooms ON id = room_id WHERE wake_at <= $1 ORDER BY wake_at";
        Ok(codes(self.readers.rows(sql!(select, now)).await?))
    }

    /// Those in which the player is seated or is the host, but for those that this release cannot
    /// read.
    pub async fn rooms_of(&self, player: PlayerId) -> Result<Vec<RoomCode>, StoreError> {
        let select = "SELECT code, state, progress FROM room_players JOIN rooms ON id = room_players.room_id \
            LEFT JOIN room_progress ON room_progress.room_id = id WHERE player_id = $1";
        let rooms = self
            .decode_rooms(self.browsers.rows(sql!(select, player)).await?)
            .await;
        Ok(rooms.into_iter().map(|(code, _)| code).collect())
    }

    /// Whether the player holds a seat in this room or hosts it; or, without a code, any room that
    /// is unfinished.
    pub async fn belongs(
        &self,
        player: PlayerId,
        code: Option<RoomCode>,
    ) -> Result<bool, StoreError> {
        let theirs = "SELECT id FROM room_players JOIN rooms ON id = room_id WHERE player_id = $1";
        let select = match code {
            Some(code) => sql!(format!("{theirs} AND code = $2"), player, code),
            None => sql!(format!("{theirs} AND NOT ended LIMIT 1"), player),
        };
        Ok(self.readers.row::<(i64,)>(select).await?.is_some())
    }

    /// The newest first.
    pub async fn unfinished(
        &self,
        player: PlayerId,
        most: usize,
    ) -> Result<Vec<Listing>, StoreError> {
        let select = "SELECT code, state, progress FROM room_players JOIN rooms ON id = room_players.room_id \
            LEFT JOIN room_progress ON room_progress.room_id = id WHERE player_id = $1 AND NOT ended \
            ORDER BY room_players.room_id DESC LIMIT $2";
        let rooms = self
            .decode_rooms(self.browsers.rows(sql!(select, player, most)).await?)
            .await;
        Ok(rooms
            .iter()
            .map(|(code, room)| room.listing(*code, Some(player)))
            .collect())
    }
}

pub(super) fn codes<Code: FromStr>(rows: Vec<(String,)>) -> Vec<Code> {
    rows.iter()
        .filter_map(|(code,)| code.parse().ok())
        .collect()
}
