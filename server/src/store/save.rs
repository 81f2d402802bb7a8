//! Saving rooms, many to a statement: each statement costs a trip to the database's thread.

use dots_protocol::Phase;
use sqlx::{QueryBuilder, SqliteConnection};

use super::archive::{self, FinishedRound};
use super::write::{Write, set_room_players};
use super::{ROWS_PER_STATEMENT, RoomRow};
use crate::clock::Moment;
use crate::player::PlayerId;
use crate::room::News;

/// A room's next version.
pub struct RoomSave {
    pub id: i64,
    pub version: i64,
    pub progress: Vec<u8>,
    /// Only if it has become earlier.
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
    /// `row` holds the changed room, but still the version and the time that are stored.
    pub fn new(row: &RoomRow, news: News, wake_at: Moment) -> Self {
        let room = &row.room;
        let state = || StateSave {
            bytes: room.encode_state(),
            ended: room.phase() == Phase::Ended,
            players: news.contains(News::SEATS).then(|| room.stakeholders().collect()),
            finished: news.contains(News::ENDED).then(|| FinishedRound::of(room)).flatten(),
        };
        Self {
            id: row.id,
            version: row.version + 1,
            progress: room.encode_progress(),
            wake_at: (wake_at < row.wake_at).then_some(wake_at),
            state: (!news.is_only_progress()).then(|| Box::new(state())),
        }
    }

    pub(super) fn is_only_progress(&self) -> bool {
        self.wake_at.is_none() && self.state.is_none()
    }
}

/// Compares and swaps. If any room loses, this returns false at once, with only some of the work done.
pub(super) async fn save_all(db: &mut SqliteConnection, saves: &mut [RoomSave]) -> sqlx::Result<bool> {
    for saves in saves.chunks_mut(ROWS_PER_STATEMENT) {
        if !swap_progress(db, saves).await? {
            return Ok(false);
        }
    }
    let states: Vec<_> = saves.iter().filter_map(|save| Some((save.id, save.state.as_deref()?))).collect();
    for states in states.chunks(ROWS_PER_STATEMENT) {
        replace_states(db, states).await?;
        archive::insert(db, &Vec::from_iter(states.iter().filter_map(|(_, state)| state.finished.as_ref()))).await?;
    }
    for (id, players) in states.iter().filter_map(|(id, state)| Some((*id, state.players.as_ref()?))) {
        set_room_players(db, id, players).await?;
    }
    for (save, at) in saves.iter().filter_map(|save| Some((save, save.wake_at?))) {
        Write::WakeAt { id: save.id, version: save.version, at }.apply(db).await?;
    }
    Ok(true)
}

/// An upsert, since `UPDATE … FROM` builds two temporary tables. It never inserts: a row goes only with its room.
async fn swap_progress(db: &mut SqliteConnection, saves: &mut [RoomSave]) -> sqlx::Result<bool> {
    let mut sql = QueryBuilder::new("INSERT INTO room_progress (room_id, version, progress) ");
    sql.push_values(&mut *saves, |mut row, save| {
        row.push_bind(save.id).push_bind(save.version).push_bind(std::mem::take(&mut save.progress));
    });
    sql.push(
        " ON CONFLICT (room_id) DO UPDATE SET version = excluded.version, progress = excluded.progress \
         WHERE room_progress.version = excluded.version - 1",
    );
    match sql.build().execute(db).await {
        Err(sqlx::Error::Database(error)) if error.is_foreign_key_violation() => Ok(false),
        outcome => Ok(outcome?.rows_affected() == saves.len() as u64),
    }
}

async fn replace_states(db: &mut SqliteConnection, states: &[(i64, &StateSave)]) -> sqlx::Result<()> {
    let mut sql = QueryBuilder::new("WITH saved (id, ended, state) AS (");
    sql.push_values(states, |mut row, (id, state)| {
        row.push_bind(id).push_bind(state.ended).push_bind(&state.bytes);
    });
    sql.push(") UPDATE rooms SET ended = saved.ended, state = saved.state FROM saved WHERE rooms.id = saved.id");
    sql.build().execute(db).await.map(drop)
}
