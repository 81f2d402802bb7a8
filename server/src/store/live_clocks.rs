//! Finding the timed games that players are in.

use std::collections::HashMap;

use dots_protocol::RoomCode;

use super::sql::Sql;
use super::{Store, StoreError};
use dots_core::player::PlayerId;
use dots_core::room::{LIVE_WAKE_WITHIN, Room};
use dots_core::time::Moment;

impl Store {
    /// Those of the players who are on a live clock, each with that room. An unreadable room holds
    /// nobody up.
    pub async fn live_clocks(
        &self,
        players: &[PlayerId],
        now: Moment,
    ) -> Result<HashMap<PlayerId, RoomCode>, StoreError> {
        // Doubled, since a crash can set service time back a little.
        let soon = now + 2 * LIVE_WAKE_WITHIN;
        // CROSS JOIN keeps SQLite to this order, which starts from the few rooms that these players
        // have.
        let select = "SELECT player_id, code, state, progress FROM room_players CROSS JOIN rooms CROSS JOIN room_progress \
            WHERE player_id IN (ROWS) AND id = room_players.room_id AND NOT ended \
            AND room_progress.room_id = id AND wake_at <= ?";
        let mut live = HashMap::new();
        for mut select in Sql::for_lists(select, players) {
            select.values.push(soon.into());
            for (player, code, state, progress) in self
                .readers
                .rows::<(i64, String, Vec<u8>, Vec<u8>)>(select)
                .await?
            {
                if let (Ok(code), Ok(room)) = (code.parse(), Room::decode(&state, &progress))
                    && room
                        .players_on_live_clock()
                        .any(|bound| bound.id == PlayerId(player))
                {
                    live.insert(PlayerId(player), code);
                }
            }
        }
        Ok(live)
    }
}
