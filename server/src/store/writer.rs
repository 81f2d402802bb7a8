//! Group commit: all that has queued is saved in one transaction, with one flush to disk.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use sqlx::{Connection, SqliteConnection};
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, sleep_until};

use super::StoreError;
use super::write::{RoomSave, Write, save_rooms};

/// A commit costs far more than a row in it, so waiting this long for company halves the cost of a move.
const COMMIT_SPACING: Duration = Duration::from_millis(4);
const JOBS_PER_COMMIT: usize = 4096;
/// Each row count is a statement of its own to prepare and keep.
const SAVES_PER_STATEMENT: usize = 64;

pub struct Job {
    pub change: Change,
    pub done: oneshot::Sender<Result<bool, StoreError>>,
}

pub enum Change {
    Save(RoomSave, Vec<Write>),
    Write(Box<Write>),
}

impl Job {
    /// A save that nothing else depends on, which can share its statement with others.
    fn plain_save(&self) -> Option<&RoomSave> {
        match &self.change {
            Change::Save(save, further) if further.is_empty() => Some(save),
            _ => None,
        }
    }
}

pub async fn run(mut db: SqliteConnection, mut queue: mpsc::UnboundedReceiver<Job>, healthy: Arc<AtomicBool>) {
    let mut jobs = Vec::new();
    while queue.recv_many(&mut jobs, JOBS_PER_COMMIT).await > 0 {
        let started = Instant::now();
        jobs.sort_by_key(|job| job.plain_save().is_none());
        let outcomes = commit(&mut db, &jobs).await.map_err(StoreError::from);
        healthy.store(outcomes.is_ok(), Relaxed);
        for (index, job) in jobs.drain(..).enumerate() {
            job.done.send(outcomes.as_ref().map(|outcomes| outcomes[index]).map_err(|&error| error)).ok();
        }
        sleep_until(started + COMMIT_SPACING).await;
    }
}

/// Takes the jobs with the plain saves first, and returns their outcomes in the same order.
async fn commit(db: &mut SqliteConnection, jobs: &[Job]) -> sqlx::Result<Vec<bool>> {
    let plain: Vec<_> = jobs.iter().map_while(Job::plain_save).collect();
    if plain.len() == jobs.len() && plain.len() <= SAVES_PER_STATEMENT {
        // One statement is its own transaction, which spares two trips to the database's thread.
        return Ok(vec![save_rooms(db, &plain).await?; plain.len()]);
    }

    let mut outcomes = Vec::with_capacity(jobs.len());
    let mut transaction = db.begin().await?;
    for saves in plain.chunks(SAVES_PER_STATEMENT) {
        outcomes.resize(outcomes.len() + saves.len(), save_rooms(&mut transaction, saves).await?);
    }
    for job in &jobs[plain.len()..] {
        outcomes.push(apply(&mut transaction, &job.change).await?);
    }
    transaction.commit().await?;
    Ok(outcomes)
}

async fn apply(db: &mut SqliteConnection, change: &Change) -> sqlx::Result<bool> {
    match change {
        Change::Write(write) => write.apply(db).await,
        Change::Save(save, further) => {
            let won = save_rooms(db, &[save]).await?;
            for write in further.iter().filter(|_| won) {
                write.apply(db).await?;
            }
            Ok(won)
        }
    }
}
