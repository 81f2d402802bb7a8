//! Group commit: all that has queued is saved in one transaction, with one flush to disk.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use metrics::histogram;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, sleep_until};

use super::save::{RoomSave, save_all};
use super::sql::{Connection, Pool, sql};
use super::{ROWS_PER_STATEMENT, Status, StoreError, Write};

/// A commit costs far more than a row in it, so waiting this long for company halves the cost of a move.
const COMMIT_SPACING: Duration = Duration::from_millis(4);
/// Nodes share one database and must tell each other of every move, so each waits longer for every other, up to a point.
const SPACING_PER_OTHER_NODE: Duration = Duration::from_millis(7);
const MOST_OTHER_NODES: u32 = 3;
/// A move waits for its whole commit, and each write in it is a trip to the database's thread.
const WRITES_PER_COMMIT: usize = 128;
const SAVES_PER_COMMIT: usize = 4096;
/// What follows a save is done in tasks of this many each, so that every core helps and nobody waits long.
const SAVES_PER_TASK: usize = 32;

type Sequel = Box<dyn FnOnce(Result<bool, StoreError>) + Send>;
pub type SaveJob = (RoomSave, Sequel);
pub type WriteJob = (Write, oneshot::Sender<Result<bool, StoreError>>);

/// The queues are bounded by their senders, each of which has one job in them at a time.
pub struct Writer {
    pub pool: Pool,
    pub saves: mpsc::UnboundedReceiver<SaveJob>,
    pub writes: mpsc::UnboundedReceiver<WriteJob>,
    pub status: Arc<Status>,
}

impl Writer {
    pub async fn run(mut self) {
        let (mut saves, mut writes, mut kept) = (Vec::new(), Vec::new(), None);
        loop {
            tokio::select! {
                biased;
                1.. = self.saves.recv_many(&mut saves, SAVES_PER_COMMIT) => {}
                Some(write) = self.writes.recv() => writes.push(write),
                else => return,
            }
            writes.extend(std::iter::from_fn(|| self.writes.try_recv().ok()).take(WRITES_PER_COMMIT));

            let started = Instant::now();
            *self.status.committing() = Some(started.into_std());
            let (mut rooms, sequels): (Vec<_>, Vec<_>) = saves.drain(..).unzip();
            let outcome = commit_on(&self.pool, &mut kept, &mut rooms, &writes).await;
            histogram!("dots_commit_seconds").record(started.elapsed());
            *self.status.committing() = None;
            self.status.note_health(outcome.is_ok());

            let verdict = |index: usize| outcome.as_ref().map(|verdicts| verdicts[index]).map_err(|&error| error);
            follow_up(sequels, verdict);
            for (index, (_, done)) in (rooms.len()..).zip(writes.drain(..)) {
                done.send(verdict(index)).ok();
            }
            let others = self.status.nodes.load(Relaxed).saturating_sub(1).min(MOST_OTHER_NODES);
            sleep_until(started + COMMIT_SPACING + SPACING_PER_OTHER_NODE * others).await;
        }
    }
}

fn follow_up(sequels: Vec<Sequel>, verdict: impl Fn(usize) -> Result<bool, StoreError>) {
    let mut sequels = sequels.into_iter().enumerate().map(|(index, then)| (then, verdict(index))).peekable();
    while sequels.peek().is_some() {
        let some: Vec<_> = sequels.by_ref().take(SAVES_PER_TASK).collect();
        tokio::spawn(async move { some.into_iter().for_each(|(then, won)| then(won)) });
    }
}

/// Commits one write by itself.
pub async fn write_alone(pool: Pool, job: WriteJob) {
    let jobs = [job];
    let outcome = commit_on(&pool, &mut None, &mut [], &jobs).await;
    let [(_, done)] = jobs;
    done.send(outcome.map(|changed| changed[0])).ok();
}

/// `kept` holds the connection from one commit to the next.
async fn commit_on(
    pool: &Pool,
    kept: &mut Option<Connection>,
    saves: &mut [RoomSave],
    writes: &[WriteJob],
) -> Result<Vec<bool>, StoreError> {
    let mut db = match kept.take() {
        Some(db) => db,
        None => pool.connection().await?,
    };
    let outcome = commit(&mut db, saves, writes).await;
    match outcome {
        Ok(_) => *kept = Some(db),
        Err(_) => db.abandon().await,
    }
    Ok(outcome?)
}

/// Returns whether each save certainly won, and then whether each write changed a row.
async fn commit(db: &mut Connection, saves: &mut [RoomSave], writes: &[WriteJob]) -> sqlx::Result<Vec<bool>> {
    // One statement is its own transaction, which spares two trips.
    let is_one_statement =
        writes.is_empty() && saves.len() <= ROWS_PER_STATEMENT && saves.iter().all(RoomSave::is_only_progress);
    if is_one_statement {
        return Ok(save_all(db, saves).await?.unwrap_or_else(|| vec![false; saves.len()]));
    }

    db.execute(sql!("BEGIN")).await?;
    let mut verdicts = match save_all(db, saves).await? {
        Some(won) => won,
        None => {
            db.script("ROLLBACK; BEGIN".into()).await?;
            vec![false; saves.len()]
        }
    };
    for (write, _) in writes {
        verdicts.push(write.apply(db).await?);
    }
    db.execute(sql!("COMMIT")).await?;
    Ok(verdicts)
}
