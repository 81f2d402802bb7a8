//! Saving rooms. Many rooms are saved by each statement, because every statement is a round trip.
//!
//! A room is stored in two parts. Its *progress* is the small part that a move changes, and carries
//! the room's version. Its *state* is everything else. A save is a compare-and-swap: it succeeds
//! only if the stored version is the one just before it.

use std::time::Duration;

use dots_core::player::PlayerId;
use dots_core::room::Changes;
use dots_core::time::Moment;
use dots_protocol::Phase;

use super::finished_rounds::{self, FinishedRound};
use super::new_rooms::insert_room_players;
use super::sql::{Connection, Sql, Value, sql};
use super::{ROWS_PER_STATEMENT, RoomRow, Write};

/// On PostgreSQL, a save fails if it was decided longer ago than this, as after its node has
/// frozen. Otherwise it would start the next player's clock in the past.
pub const SAVE_EXPIRES_AFTER: Duration = Duration::from_millis(1500);

/// A room's next version, encoded for saving.
pub struct RoomSave {
    /// The room's id in the database.
    pub id: i64,
    /// The new version.
    pub version: i64,
    /// What this version changes.
    pub changes: Changes,
    /// The encoded progress.
    pub progress: Vec<u8>,
    decided_at: Moment,
    /// A new time for the sweeper to load the room, or `None` to keep the stored one.
    pub wake_at: Option<Moment>,
    /// The new state, or `None` if only the progress has changed, as after most moves.
    pub state: Option<Box<StateSave>>,
}

/// The part of a save that most moves do not need.
pub struct StateSave {
    /// The encoded state.
    pub bytes: Vec<u8>,
    ended: bool,
    /// The room's players and host, or `None` if they have not changed.
    players: Option<Vec<PlayerId>>,
    /// The round that this version finishes, if it has a result.
    pub finished: Option<FinishedRound>,
}

impl RoomSave {
    /// `row` must hold the changed room, but still the version number that is stored.
    pub fn new(
        row: &RoomRow,
        changes: Changes,
        decided_at: Moment,
        wake_at: Option<Moment>,
    ) -> Self {
        let room = &row.room;
        let state = (!changes.is_only_progress()).then(|| {
            let players = changes
                .contains(Changes::SEATS)
                .then(|| room.player_ids().collect());
            let finished = if changes.contains(Changes::ENDED) {
                FinishedRound::of(room)
            } else {
                None
            };
            Box::new(StateSave {
                bytes: room.encode_state(),
                ended: room.phase() == Phase::Ended,
                players,
                finished,
            })
        });
        Self {
            id: row.id,
            version: row.version + 1,
            changes,
            progress: room.encode_progress(),
            decided_at,
            wake_at,
            state,
        }
    }

    /// Whether the compare-and-swap of the progress is all that this save needs.
    pub(super) fn is_only_progress(&self) -> bool {
        self.wake_at.is_none() && self.state.is_none()
    }

    fn progress_row(&self) -> [Value; 4] {
        [
            self.id.into(),
            self.version.into(),
            i64::from(self.changes.bits()).into(),
            self.progress.clone().into(),
        ]
    }
}

/// Saves rooms, and returns whether each save succeeded.
///
/// Returns `None` if some failed and it is not known which. The work is then only partly done.
pub(super) async fn save_all(
    db: &mut Connection,
    saves: &[RoomSave],
) -> sqlx::Result<Option<Vec<bool>>> {
    let mut succeeded = Vec::with_capacity(saves.len());
    for chunk in saves.chunks(ROWS_PER_STATEMENT) {
        if db.is_postgres() {
            succeeded.extend(swap_progress_in_postgres(db, chunk).await?);
        } else if swap_progress_in_sqlite(db, chunk).await? {
            succeeded.extend(chunk.iter().map(|_| true));
        } else {
            return Ok(None);
        }
    }

    let mut states = Vec::new();
    for (save, _) in saves.iter().zip(&succeeded).filter(|(_, ok)| **ok) {
        if let Some(state) = &save.state {
            states.push((save.id, state.as_ref()));
        }
        if let Some(at) = save.wake_at {
            let (id, version) = (save.id, save.version);
            Write::RoomWakeAt { id, version, at }.apply(db).await?;
        }
    }
    save_states(db, &states).await?;
    Ok(Some(succeeded))
}

/// Returns whether every save succeeded. With only one writer, a save can fail only if something
/// other than the server has changed the file.
async fn swap_progress_in_sqlite(db: &mut Connection, saves: &[RoomSave]) -> sqlx::Result<bool> {
    // An upsert, because SQLite builds temporary tables for `UPDATE … FROM` and `RETURNING`. It
    // never inserts: if the progress is gone then so is the room, and the foreign key fails.
    let swap = "INSERT INTO room_progress (room_id, version, news, progress) VALUES ROWS \
        ON CONFLICT (room_id) DO UPDATE \
        SET version = excluded.version, news = excluded.news, progress = excluded.progress \
        WHERE room_progress.version = excluded.version - 1";
    let rows = saves.iter().map(RoomSave::progress_row);
    match db.execute(Sql::with_rows(swap, "(?,?,?,?)", rows)).await {
        Ok(changed) => Ok(changed == saves.len() as u64),
        Err(sqlx::Error::Database(error)) if error.is_foreign_key_violation() => Ok(false),
        Err(error) => Err(error),
    }
}

/// Returns whether each save succeeded.
///
/// A save also fails if it has [expired](SAVE_EXPIRES_AFTER), or if another node has locked the
/// room, because waiting for the lock would delay the other saves. Its command is then decided
/// again.
async fn swap_progress_in_postgres(
    db: &mut Connection,
    saves: &[RoomSave],
) -> sqlx::Result<Vec<bool>> {
    let swap = "WITH saved (id, version, news, progress, expiry) AS (VALUES ROWS), \
        free AS (SELECT saved.* FROM saved \
            JOIN room_progress old ON old.room_id = id AND old.version = saved.version - 1 \
            WHERE expiry > (SELECT now FROM service) FOR NO KEY UPDATE OF old SKIP LOCKED) \
        UPDATE room_progress \
        SET version = free.version, news = free.news, progress = free.progress FROM free \
        WHERE room_id = free.id RETURNING room_id";
    let rows = saves.iter().map(|save| {
        let expiry = save.decided_at + SAVE_EXPIRES_AFTER;
        save.progress_row().into_iter().chain([expiry.into()])
    });
    let saved_ids: Vec<(i64,)> = db.rows(Sql::with_rows(swap, "(?,?,?,?,?)", rows)).await?;
    let was_saved = |save: &RoomSave| saved_ids.contains(&(save.id,));
    Ok(saves.iter().map(was_saved).collect())
}

/// Writes the states of rooms whose progress has just been saved, each given with its room's id.
async fn save_states(db: &mut Connection, states: &[(i64, &StateSave)]) -> sqlx::Result<()> {
    // An upsert for the same reason as in `swap_progress_in_sqlite`. It never inserts either.
    let replace = "INSERT INTO rooms (id, code, ended, state) VALUES ROWS \
        ON CONFLICT (id) DO UPDATE SET ended = excluded.ended, state = excluded.state";
    for chunk in states.chunks(ROWS_PER_STATEMENT) {
        let rows = chunk
            .iter()
            .map(|&(id, state)| [id.into(), state.ended.into(), state.bytes.clone().into()]);
        db.execute(Sql::with_rows(replace, "(?,'',?,?)", rows))
            .await?;
    }

    let mut finished = Vec::new();
    for &(id, state) in states {
        if let Some(players) = &state.players {
            let delete = sql!("DELETE FROM room_players WHERE room_id = $1", id);
            db.execute(delete).await?;
            let rows: Vec<_> = players.iter().map(|&player| (id, player)).collect();
            insert_room_players(db, &rows).await?;
        }
        finished.extend(&state.finished);
    }
    finished_rounds::insert(db, &finished).await
}
