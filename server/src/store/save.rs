//! Saving rooms, many to a statement: each statement costs a trip to the database's thread.

use dots_protocol::Phase;

use super::archive::{self, FinishedRound};
use super::sql::{Connection, Sql, Value, sql};
use super::write::{Write, add_room_players};
use super::{ROWS_PER_STATEMENT, RoomRow, postgres};
use std::time::Duration;

use dots_core::player::PlayerId;
use dots_core::room::Changes;
use dots_core::time::Moment;

/// PostgreSQL refuses a save that was decided longer ago than this, as by a node that then froze.
pub const SAVE_EXPIRES_AFTER: Duration = Duration::from_millis(1500);

/// A room's next version.
pub struct RoomSave {
    pub id: i64,
    pub version: i64,
    pub changes: Changes,
    pub progress: Vec<u8>,
    decided_at: Moment,
    /// Only if the stored one will not do.
    pub wake_at: Option<Moment>,
    /// Most moves need none.
    pub state: Option<Box<StateSave>>,
}

pub struct StateSave {
    pub bytes: Vec<u8>,
    ended: bool,
    /// Only if they may have changed.
    players: Option<Vec<PlayerId>>,
    pub finished: Option<FinishedRound>,
}

impl RoomSave {
    /// `row` holds the changed room, but still the version that is stored.
    pub fn new(
        row: &RoomRow,
        changes: Changes,
        decided_at: Moment,
        wake_at: Option<Moment>,
    ) -> Self {
        let room = &row.room;
        let state = || StateSave {
            bytes: room.encode_state(),
            ended: room.phase() == Phase::Ended,
            players: changes
                .contains(Changes::SEATS)
                .then(|| room.player_ids().collect()),
            finished: changes
                .contains(Changes::ENDED)
                .then(|| FinishedRound::of(room))
                .flatten(),
        };
        Self {
            id: row.id,
            version: row.version + 1,
            progress: room.encode_progress(),
            changes,
            decided_at,
            wake_at,
            state: (!changes.is_only_progress()).then(|| Box::new(state())),
        }
    }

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

/// Compares and swaps, and returns whether each won. None if some lost and it is not known which:
/// then only part of the work has been done.
pub(super) async fn save_all(
    db: &mut Connection,
    saves: &[RoomSave],
) -> sqlx::Result<Option<Vec<bool>>> {
    let mut won = Vec::with_capacity(saves.len());
    for saves in saves.chunks(ROWS_PER_STATEMENT) {
        let Some(these) = swap_progress(db, saves).await? else {
            return Ok(None);
        };
        won.extend(these);
    }
    let winners = || {
        saves
            .iter()
            .zip(&won)
            .filter_map(|(save, won)| won.then_some(save))
    };
    let states: Vec<_> = winners()
        .filter_map(|save| Some((save.id, save.state.as_deref()?)))
        .collect();
    let wakes: Vec<_> = winners()
        .filter_map(|save| {
            Some(Write::WakeAt {
                id: save.id,
                version: save.version,
                at: save.wake_at?,
            })
        })
        .collect();

    for states in states.chunks(ROWS_PER_STATEMENT) {
        let rows = states
            .iter()
            .map(|&(id, state)| [id.into(), state.ended.into(), state.bytes.clone().into()]);
        db.execute(Sql::with_rows(REPLACE_STATES, "(?,'',?,?)", rows))
            .await?;
    }
    for &(id, state) in &states {
        if let Some(players) = &state.players {
            db.execute(sql!("DELETE FROM room_players WHERE room_id = $1", id))
                .await?;
            add_room_players(db, players.iter().map(|&player| (id, player)).collect()).await?;
        }
    }
    for wake in wakes {
        wake.apply(db).await?;
    }
    let finished: Vec<_> = states
        .iter()
        .filter_map(|(_, state)| state.finished.as_ref())
        .collect();
    archive::insert(db, &finished).await?;
    Ok(Some(won))
}

// These are upserts because in SQLite `UPDATE … FROM` and `RETURNING` build temporary tables.
// Neither ever inserts: progress cannot be without its room, and a state is replaced only after its
// progress.
const SWAP_PROGRESS: &str = "INSERT INTO room_progress (room_id, version, news, progress) VALUES ROWS \
    ON CONFLICT (room_id) DO UPDATE SET version = excluded.version, news = excluded.news, progress = excluded.progress \
    WHERE room_progress.version = excluded.version - 1";
const REPLACE_STATES: &str = "INSERT INTO rooms (id, code, ended, state) VALUES ROWS \
    ON CONFLICT (id) DO UPDATE SET ended = excluded.ended, state = excluded.state";

async fn swap_progress(db: &mut Connection, saves: &[RoomSave]) -> sqlx::Result<Option<Vec<bool>>> {
    if db.is_shared() {
        let expiry = |save: &RoomSave| Value::from(save.decided_at + SAVE_EXPIRES_AFTER);
        let rows = saves
            .iter()
            .map(|save| save.progress_row().into_iter().chain([expiry(save)]));
        let winners = db
            .rows(Sql::with_rows(postgres::SWAP_PROGRESS, "(?,?,?,?,?)", rows))
            .await?;
        return Ok(Some(
            saves
                .iter()
                .map(|save| winners.contains(&(save.id,)))
                .collect(),
        ));
    }
    let swap = Sql::with_rows(
        SWAP_PROGRESS,
        "(?,?,?,?)",
        saves.iter().map(RoomSave::progress_row),
    );
    // With one writer, a save loses only if the file was changed behind the server's back.
    match db.execute(swap).await {
        Err(sqlx::Error::Database(error)) if error.is_foreign_key_violation() => Ok(None),
        changed => Ok((changed? == saves.len() as u64).then(|| vec![true; saves.len()])),
    }
}
