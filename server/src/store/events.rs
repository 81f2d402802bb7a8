//! Events: one row each, replaced whole.

use dots_protocol::{EventCode, EventListing, EventPhase};

use super::rooms::codes;
use super::sql::{Connection, Sql, sql};
use super::write::{NewRoom, add_rooms};
use super::{ROWS_PER_STATEMENT, RowKey, Store, StoreError};
use dots_core::event::Event;
use dots_core::player::PlayerId;
use dots_core::time::Moment;

pub struct EventRow {
    pub version: i64,
    pub event: Event,
    /// The size of its stored form.
    pub bytes: usize,
}

/// An event's next version, with all that must be stored with it or not at all.
pub struct EventSave {
    /// Those who have just come to belong to it.
    players: Vec<PlayerId>,
    rooms: Vec<NewRoom>,
    row: Sql,
    pub bytes: usize,
}

impl EventSave {
    pub fn new(
        code: EventCode,
        version: i64,
        event: &Event,
        expires_at: Moment,
        players: Vec<PlayerId>,
        rooms: Vec<NewRoom>,
    ) -> Self {
        let statement = if version == 1 {
            "INSERT INTO events (code, version, expires_at, organiser, title, ended, state, wake_at, wake_version) \
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $2) ON CONFLICT DO NOTHING RETURNING id"
        } else {
            "UPDATE events SET version = $2, expires_at = $3, organiser = $4, title = $5, ended = $6, state = $7, \
             wake_at = $8, wake_version = $2 WHERE code = $1 AND version = $2 - 1 RETURNING id"
        };
        let (organiser, ended) = (
            event.organiser().map(|id| id.0),
            event.phase() == EventPhase::Ended,
        );
        let state = event.encode();
        let bytes = state.len();
        let wake_at = event.wake_at().map(|at| at.0);
        let row = sql!(
            statement,
            code,
            version,
            expires_at,
            organiser,
            event.title(),
            ended,
            state,
            wake_at
        );
        Self {
            players,
            rooms,
            row,
            bytes,
        }
    }

    /// Compares and swaps, and returns whether it won.
    pub(super) async fn apply(&self, db: &mut Connection) -> sqlx::Result<bool> {
        let Some((id,)) = db.rows::<(i64,)>(self.row.clone()).await?.pop() else {
            return Ok(false);
        };
        for players in self.players.chunks(ROWS_PER_STATEMENT) {
            let insert = "INSERT INTO event_players (player_id, event_id) VALUES ROWS ON CONFLICT DO NOTHING";
            db.execute(Sql::with_rows(
                insert,
                "(?,?)",
                players.iter().map(|&player| [player.into(), id.into()]),
            ))
            .await?;
        }
        for rooms in self.rooms.chunks(ROWS_PER_STATEMENT) {
            // An error, so that all is undone: the event would otherwise send its entrants to a
            // stranger's room.
            if add_rooms(db, rooms).await? < rooms.len() {
                return Err(sqlx::Error::InvalidArgument(
                    "a room's code was taken just as an event chose it".into(),
                ));
            }
        }
        Ok(true)
    }
}

impl Store {
    /// Reads the state only if the version held is not the latest.
    pub async fn refresh_event(
        &self,
        code: EventCode,
        held: &mut Option<EventRow>,
    ) -> Result<(), StoreError> {
        let select =
            "SELECT version, CASE WHEN version <> $2 THEN state END FROM events WHERE code = $1";
        let select = sql!(select, code, held.as_ref().map_or(0, |row| row.version));
        match self.readers.row::<(_, Option<Vec<u8>>)>(select).await? {
            Some((version, Some(state))) => {
                let event = self
                    .accept(RowKey::Event(code), &state, Event::decode(&state))
                    .await?;
                *held = event.map(|event| EventRow {
                    version,
                    event,
                    bytes: state.len(),
                });
            }
            Some((_, None)) => {}
            None => *held = None,
        }
        Ok(())
    }

    /// The latest version. None if there is no such event.
    pub async fn event(&self, code: EventCode) -> Result<Option<EventRow>, StoreError> {
        let mut row = None;
        self.refresh_event(code, &mut row).await?;
        Ok(row)
    }

    /// All that the player has organised or entered, but for those that this release cannot read.
    pub async fn readable_events_of(&self, player: PlayerId) -> Result<Vec<EventCode>, StoreError> {
        let select =
            "SELECT code FROM event_players JOIN events ON id = event_id WHERE player_id = $1";
        let mut readable = Vec::new();
        for code in codes(self.browsers.rows(sql!(select, player)).await?) {
            match self.event(code).await {
                Ok(row) => readable.extend(row.map(|_| code)),
                Err(_) if self.is_newer(RowKey::Event(code)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(readable)
    }

    /// Those that the player has organised or entered, the newest first.
    pub async fn events_of(
        &self,
        player: PlayerId,
        most: usize,
    ) -> Result<Vec<EventListing>, StoreError> {
        let select = "SELECT code, title, organiser, ended FROM event_players JOIN events ON id = event_id \
            WHERE player_id = $1 ORDER BY event_id DESC LIMIT $2";
        let listing = |(code, title, organiser, over): (String, _, Option<i64>, _)| {
            Some(EventListing {
                code: code.parse().ok()?,
                title,
                organiser: organiser == Some(player.0),
                over,
            })
        };
        Ok(self
            .browsers
            .rows(sql!(select, player, most))
            .await?
            .into_iter()
            .filter_map(listing)
            .collect())
    }

    /// Whether the player has organised or entered this event; or, without a code, any event that
    /// is unfinished.
    pub async fn attends(
        &self,
        player: PlayerId,
        code: Option<EventCode>,
    ) -> Result<bool, StoreError> {
        let theirs =
            "SELECT id FROM event_players JOIN events ON id = event_id WHERE player_id = $1";
        let select = match code {
            Some(code) => sql!(format!("{theirs} AND code = $2"), player, code),
            None => sql!(format!("{theirs} AND NOT ended LIMIT 1"), player),
        };
        Ok(self.readers.row::<(i64,)>(select).await?.is_some())
    }

    pub async fn events_expired(&self, now: Moment) -> Result<Vec<EventCode>, StoreError> {
        Ok(codes(
            self.readers
                .rows(sql!("SELECT code FROM events WHERE expires_at <= $1", now))
                .await?,
        ))
    }

    /// Those whose deadline has come, and those that an older release has saved without one.
    pub async fn events_due(&self, now: Moment) -> Result<Vec<EventCode>, StoreError> {
        let select = "SELECT code FROM events WHERE wake_version <> version \
            UNION ALL SELECT code FROM events WHERE wake_at <= $1 AND wake_version = version";
        Ok(codes(self.readers.rows(sql!(select, now)).await?))
    }
}
