//! Queries about rooms.

use std::collections::HashMap;

use dots_core::format::Unreadable;
use dots_core::player::PlayerId;
use dots_core::room::{Changes, LIVE_WAKE_WITHIN, Room};
use dots_core::time::Moment;
use dots_protocol::{Listing, RoomCode};
use serde::{Deserialize, Serialize};

use super::sql::{Sql, sql};
use super::{RowKey, Store, StoreError};

/// One saved version of a room.
#[derive(Debug, PartialEq)]
pub struct RoomRow {
    /// The room's id in the database. Unlike a code, it is never used again for another room.
    pub id: i64,
    /// Starts at 1, and goes up by one with each save.
    pub version: i64,
    /// What this version changed.
    pub changes: Changes,
    /// When the sweeper must next load the room. It is never later than the room's next deadline.
    pub wake_at: Moment,
    /// The room itself.
    pub room: Room,
}

/// An encoded [`RoomRow`], as it is stored and as it is sent between nodes.
#[derive(Serialize, Deserialize)]
pub struct PackedRow {
    id: i64,
    version: i64,
    /// The bits of [`Changes`]. The name is part of the format. The first release reads only eight
    /// bits: with more it drops the message, and finds the version in the store.
    news: u32,
    wake_at: Moment,
    #[serde(with = "serde_bytes")]
    state: Vec<u8>,
    #[serde(with = "serde_bytes")]
    progress: Vec<u8>,
}

impl RoomRow {
    /// Encodes the row, to send it to other nodes.
    pub fn pack(&self) -> PackedRow {
        PackedRow {
            id: self.id,
            version: self.version,
            news: self.changes.bits(),
            wake_at: self.wake_at,
            state: self.room.encode_state(),
            progress: self.room.encode_progress(),
        }
    }
}

impl PackedRow {
    /// Decodes a row that another node has sent.
    pub fn unpack(self) -> Result<RoomRow, StoreError> {
        Ok(self.decode()?)
    }

    fn decode(&self) -> Result<RoomRow, Unreadable> {
        Ok(RoomRow {
            id: self.id,
            version: self.version,
            // For a kind of change that only a later release knows, clients get the whole room.
            changes: Changes::from_bits(self.news).unwrap_or(Changes::SEATS),
            wake_at: self.wake_at,
            room: Room::decode(&self.state, &self.progress)?,
        })
    }
}

/// A room's code, state and progress. The progress is missing only if the room is damaged.
type EncodedRoom = (String, Vec<u8>, Option<Vec<u8>>);

/// Selects an [`EncodedRoom`] for each room that the player `$1` is seated in or hosts.
const SELECT_PLAYERS_ROOMS: &str = "SELECT code, state, progress FROM room_players \
    JOIN rooms ON id = room_players.room_id \
    LEFT JOIN room_progress ON room_progress.room_id = id WHERE player_id = $1";

impl Store {
    /// Loads a room. Returns `None` if it does not exist or is damaged, and fails if a newer
    /// release wrote it.
    pub async fn room(&self, code: RoomCode) -> Result<Option<RoomRow>, StoreError> {
        let select = "SELECT id, COALESCE(version, 0), COALESCE(news, 0), COALESCE(wake_at, 0), \
            state, progress FROM rooms LEFT JOIN room_progress ON room_id = id WHERE code = $1";
        let row: Option<(_, _, i64, _, _, Option<Vec<u8>>)> =
            self.main_pool.row(sql!(select, code)).await?;
        let Some((id, version, news, wake_at, state, progress)) = row else {
            return Ok(None);
        };
        let row = PackedRow {
            id,
            version,
            news: news as u32,
            wake_at: Moment(wake_at),
            state,
            progress: progress.unwrap_or_default(),
        };
        self.check_decoded(RowKey::Room(code), &row.state, row.decode())
            .await
    }

    /// Maps the ids of these rooms to their stored versions. Deleted rooms are left out.
    pub async fn room_versions(&self, ids: &[i64]) -> Result<HashMap<i64, i64>, StoreError> {
        let select = "SELECT room_id, version FROM room_progress WHERE room_id IN (ROWS)";
        let mut versions = HashMap::new();
        for select in Sql::with_list(select, ids) {
            versions.extend(self.browsing_pool.rows::<(i64, i64)>(select).await?);
        }
        Ok(versions)
    }

    /// Loads several rooms. Those that do not exist, or are unreadable, are left out.
    pub async fn rooms_among(
        &self,
        codes: &[RoomCode],
    ) -> Result<HashMap<RoomCode, Option<Room>>, StoreError> {
        self.load_rooms_where(codes, "TRUE").await
    }

    /// Like [`Store::rooms_among`], but loads only the rooms whose round has ended. The others map
    /// to `None`.
    pub async fn ended_among(
        &self,
        codes: &[RoomCode],
    ) -> Result<HashMap<RoomCode, Option<Room>>, StoreError> {
        self.load_rooms_where(codes, "ended").await
    }

    /// Loads the rooms for which the SQL `condition` holds, and maps the other rooms to `None`.
    async fn load_rooms_where(
        &self,
        codes: &[RoomCode],
        condition: &str,
    ) -> Result<HashMap<RoomCode, Option<Room>>, StoreError> {
        let select = format!(
            "SELECT code, CASE WHEN {condition} THEN state END, \
             CASE WHEN {condition} THEN \
                 (SELECT progress FROM room_progress WHERE room_id = id) END \
             FROM rooms WHERE code IN (ROWS)"
        );
        let mut rooms = HashMap::new();
        for select in Sql::with_list(&select, codes) {
            let rows: Vec<(String, Option<Vec<u8>>, _)> = self.main_pool.rows(select).await?;
            let mut encoded = Vec::new();
            for (code, state, progress) in rows {
                if let Some(state) = state {
                    encoded.push((code, state, progress));
                } else if let Ok(code) = code.parse()
                    && !self.is_newer(RowKey::Room(code))
                {
                    rooms.insert(code, None);
                }
            }
            for (code, room) in self.decode_rooms(encoded).await {
                rooms.insert(code, Some(room));
            }
        }
        Ok(rooms)
    }

    /// The rooms whose [`RoomRow::wake_at`] has come, earliest first.
    pub async fn rooms_due(&self, now: Moment) -> Result<Vec<RoomCode>, StoreError> {
        let select = "SELECT code FROM room_progress JOIN rooms ON id = room_id \
            WHERE wake_at <= $1 ORDER BY wake_at";
        Ok(self.main_pool.codes(sql!(select, now)).await?)
    }

    /// The rooms that the player is seated in or hosts. Unreadable rooms are skipped.
    pub async fn rooms_of(&self, player: PlayerId) -> Result<Vec<RoomCode>, StoreError> {
        let select = sql!(SELECT_PLAYERS_ROOMS, player);
        let encoded = self.browsing_pool.rows(select).await?;
        let rooms = self.decode_rooms(encoded).await;
        Ok(rooms.into_iter().map(|(code, _)| code).collect())
    }

    /// The player's rooms whose round has not ended, newest first. Unreadable rooms are skipped.
    pub async fn unfinished_rooms(
        &self,
        player: PlayerId,
        limit: usize,
    ) -> Result<Vec<Listing>, StoreError> {
        let select = format!(
            "{SELECT_PLAYERS_ROOMS} AND NOT ended ORDER BY room_players.room_id DESC LIMIT $2"
        );
        let encoded = self.browsing_pool.rows(sql!(select, player, limit)).await?;
        let rooms = self.decode_rooms(encoded).await;
        let listing = |(code, room): &(RoomCode, Room)| room.listing(*code, Some(player));
        Ok(rooms.iter().map(listing).collect())
    }

    /// Whether the player is seated in, or hosts, this room. With no code, whether that is true of
    /// any room whose round has not ended.
    pub async fn is_in_room(
        &self,
        player: PlayerId,
        code: Option<RoomCode>,
    ) -> Result<bool, StoreError> {
        let theirs = "SELECT id FROM room_players JOIN rooms ON id = room_id WHERE player_id = $1";
        let select = match code {
            Some(code) => sql!(format!("{theirs} AND code = $2"), player, code),
            None => sql!(format!("{theirs} AND NOT ended LIMIT 1"), player),
        };
        Ok(self.main_pool.finds_an_id(select).await?)
    }

    /// Maps each of these players who has a live clock to the room that it is in. Unreadable rooms
    /// are ignored.
    pub async fn live_clocks(
        &self,
        players: &[PlayerId],
        now: Moment,
    ) -> Result<HashMap<PlayerId, RoomCode>, StoreError> {
        // A room with a live clock always wakes soon. The margin is doubled because a crash can set
        // service time back a little.
        let soon = now + 2 * LIVE_WAKE_WITHIN;
        // CROSS JOIN makes SQLite keep this order, and so start from these players' few rooms.
        let select = "SELECT player_id, code, state, progress \
            FROM room_players CROSS JOIN rooms CROSS JOIN room_progress \
            WHERE player_id IN (ROWS) AND id = room_players.room_id AND NOT ended \
            AND room_progress.room_id = id AND wake_at <= ?";
        let mut rooms = HashMap::new();
        for mut select in Sql::with_list(select, players) {
            select.values.push(soon.into());
            let rows: Vec<(i64, String, Vec<u8>, Vec<u8>)> = self.main_pool.rows(select).await?;
            for (id, code, state, progress) in rows {
                let id = PlayerId(id);
                if let (Ok(code), Ok(room)) = (code.parse(), Room::decode(&state, &progress))
                    && room.players_on_live_clock().any(|player| player.id == id)
                {
                    rooms.insert(id, code);
                }
            }
        }
        Ok(rooms)
    }

    /// Decodes rooms, and skips the unreadable ones.
    async fn decode_rooms(&self, rows: Vec<EncodedRoom>) -> Vec<(RoomCode, Room)> {
        let mut rooms = Vec::with_capacity(rows.len());
        for (code, state, progress) in rows {
            let Ok(code) = code.parse() else { continue };
            let decoded = Room::decode(&state, &progress.unwrap_or_default());
            if let Some(room) = self
                .skip_unreadable(RowKey::Room(code), &state, decoded)
                .await
            {
                rooms.push((code, room));
            }
        }
        rooms
    }
}
