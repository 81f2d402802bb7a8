//! Saving and querying events. An event is one row, and each save replaces all of it.

use dots_core::event::Event;
use dots_core::player::PlayerId;
use dots_core::time::Moment;
use dots_protocol::{EventCode, EventListing, EventPhase};

use super::new_rooms::{NewRoom, insert_rooms};
use super::sql::{Connection, Sql, sql};
use super::{ROWS_PER_STATEMENT, RowKey, Store, StoreError};

/// Selects from the events that the player `$1` has organised or entered.
const FROM_PLAYERS_EVENTS: &str =
    "FROM event_players JOIN events ON id = event_id WHERE player_id = $1";

/// One saved version of an event.
pub struct EventRow {
    /// Starts at 1, and goes up by one with each save.
    pub version: i64,
    /// The event itself.
    pub event: Event,
    /// The size of the encoded event.
    pub bytes: usize,
}

/// An event's next version, with everything that must be saved in the same transaction.
pub struct EventSave {
    new_players: Vec<PlayerId>,
    new_rooms: Vec<NewRoom>,
    /// The compare-and-swap of the event's row. It returns the row's id if it succeeds.
    statement: Sql,
    /// The size of the encoded event.
    pub bytes: usize,
}

impl EventSave {
    /// `new_players` are those who have just joined or created the event. `new_rooms` are the games
    /// that this version starts.
    pub fn new(
        code: EventCode,
        version: i64,
        event: &Event,
        expires_at: Moment,
        new_players: Vec<PlayerId>,
        new_rooms: Vec<NewRoom>,
    ) -> Self {
        let text = if version == 1 {
            "INSERT INTO events \
             (code, version, expires_at, organiser, title, ended, state, wake_at, wake_version) \
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $2) ON CONFLICT DO NOTHING RETURNING id"
        } else {
            "UPDATE events SET version = $2, expires_at = $3, organiser = $4, title = $5, \
             ended = $6, state = $7, wake_at = $8, wake_version = $2 \
             WHERE code = $1 AND version = $2 - 1 RETURNING id"
        };
        let state = event.encode();
        let bytes = state.len();
        let statement = sql!(
            text,
            code,
            version,
            expires_at,
            event.organiser().map(|id| id.0),
            event.title(),
            event.phase() == EventPhase::Ended,
            state,
            event.wake_at(),
        );
        Self {
            new_players,
            new_rooms,
            statement,
            bytes,
        }
    }

    /// Saves the version. Returns false, and changes nothing, if the compare-and-swap fails.
    pub(super) async fn apply(&self, db: &mut Connection) -> sqlx::Result<bool> {
        let Some((id,)) = db.row::<(i64,)>(self.statement.clone()).await? else {
            return Ok(false);
        };
        for players in self.new_players.chunks(ROWS_PER_STATEMENT) {
            let insert = "INSERT INTO event_players (player_id, event_id) VALUES ROWS \
                ON CONFLICT DO NOTHING";
            let rows = players.iter().map(|&player| [player.into(), id.into()]);
            db.execute(Sql::with_rows(insert, "(?,?)", rows)).await?;
        }
        for rooms in self.new_rooms.chunks(ROWS_PER_STATEMENT) {
            if insert_rooms(db, rooms).await? < rooms.len() {
                // An error rolls the whole save back. Otherwise the event would send its entrants
                // to someone else's room.
                let cause = "a room's code was taken just as an event chose it";
                return Err(sqlx::Error::InvalidArgument(cause.into()));
            }
        }
        Ok(true)
    }
}

impl Store {
    /// Loads an event. Returns `None` if it does not exist or is damaged, and fails if a newer
    /// release wrote it.
    pub async fn event(&self, code: EventCode) -> Result<Option<EventRow>, StoreError> {
        let mut row = None;
        self.refresh_event(code, &mut row).await?;
        Ok(row)
    }

    /// Like [`Store::event`], but updates a cached copy. If that is still the latest version, the
    /// event is not read again.
    pub async fn refresh_event(
        &self,
        code: EventCode,
        cached: &mut Option<EventRow>,
    ) -> Result<(), StoreError> {
        let select =
            "SELECT version, CASE WHEN version <> $2 THEN state END FROM events WHERE code = $1";
        let cached_version = cached.as_ref().map_or(0, |row| row.version);
        let select = sql!(select, code, cached_version);
        match self.main_pool.row::<(_, Option<Vec<u8>>)>(select).await? {
            Some((version, Some(state))) => {
                let decoded = Event::decode(&state);
                let event = self
                    .check_decoded(RowKey::Event(code), &state, decoded)
                    .await?;
                *cached = event.map(|event| EventRow {
                    version,
                    event,
                    bytes: state.len(),
                });
            }
            Some((_, None)) => {}
            None => *cached = None,
        }
        Ok(())
    }

    /// Every event that the player has organised or entered. Unreadable events are skipped.
    pub async fn readable_events_of(&self, player: PlayerId) -> Result<Vec<EventCode>, StoreError> {
        let select = sql!(format!("SELECT code {FROM_PLAYERS_EVENTS}"), player);
        let mut readable = Vec::new();
        for code in self.browsing_pool.codes(select).await? {
            match self.event(code).await {
                Ok(Some(_)) => readable.push(code),
                Ok(None) => {}
                Err(_) if self.is_newer(RowKey::Event(code)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(readable)
    }

    /// Summaries of the events that the player has organised or entered, newest first.
    pub async fn events_of(
        &self,
        player: PlayerId,
        limit: usize,
    ) -> Result<Vec<EventListing>, StoreError> {
        let select = format!(
            "SELECT code, title, organiser, ended {FROM_PLAYERS_EVENTS} \
             ORDER BY event_id DESC LIMIT $2"
        );
        let rows = self.browsing_pool.rows(sql!(select, player, limit)).await?;
        let listing = |(code, title, organiser, over): (String, _, Option<i64>, _)| {
            Some(EventListing {
                code: code.parse().ok()?,
                title,
                organiser: organiser == Some(player.0),
                over,
            })
        };
        Ok(rows.into_iter().filter_map(listing).collect())
    }

    /// Whether the player has organised or entered this event. With no code, whether that is true
    /// of any event that has not ended.
    pub async fn is_in_event(
        &self,
        player: PlayerId,
        code: Option<EventCode>,
    ) -> Result<bool, StoreError> {
        let theirs = format!("SELECT id {FROM_PLAYERS_EVENTS}");
        let select = match code {
            Some(code) => sql!(format!("{theirs} AND code = $2"), player, code),
            None => sql!(format!("{theirs} AND NOT ended LIMIT 1"), player),
        };
        Ok(self.main_pool.finds_an_id(select).await?)
    }

    /// The events that are old enough to be deleted.
    pub async fn events_expired(&self, now: Moment) -> Result<Vec<EventCode>, StoreError> {
        let select = "SELECT code FROM events WHERE expires_at <= $1";
        Ok(self.main_pool.codes(sql!(select, now)).await?)
    }

    /// The events whose deadline has come, and those that an older release saved without a
    /// deadline.
    pub async fn events_due(&self, now: Moment) -> Result<Vec<EventCode>, StoreError> {
        let select = "SELECT code FROM events WHERE wake_version <> version \
            UNION ALL SELECT code FROM events WHERE wake_at <= $1 AND wake_version = version";
        Ok(self.main_pool.codes(sql!(select, now)).await?)
    }
}
