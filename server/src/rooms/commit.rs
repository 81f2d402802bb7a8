//! The route of every command: the room decides, the store commits, and only then is anyone told.
//!
//! A save is a compare-and-swap on the room's version. If it loses, or its outcome is unknown, the
//! room is loaded again and the command is decided again.

use dots_core::room::{Changes, Command, Decision, Room, Situation};
use dots_core::time::Moment;
use dots_protocol::{GameId, Moved, Rating, Refusal};

use super::no_room;
use crate::store::{RoomRow, RoomSave, StoreError};

/// How often a command is tried against a store that fails.
const MAX_FAILURES: usize = 4;
/// How often it is tried against other nodes that save first.
const MAX_LOST_RACES: usize = 100;

/// All that a command needs from outside its room. `io.rs` is the real one, and the simulation has
/// one that fails at random.
pub trait Environment {
    /// The time, and who is online.
    fn situation(&mut self) -> Situation;
    /// Reads the stored room. None if there is no such room.
    async fn load(&mut self) -> Result<Option<RoomRow>, StoreError>;
    /// Stores the next version. After anything but `Ok(true)`, only a load shows what is stored.
    async fn save(&mut self, save: RoomSave) -> Result<bool, StoreError>;
    /// Deletes the room, unless it has a later version.
    async fn delete(&mut self, id: i64, version: i64);
    /// The players' ratings after that game, by seat.
    async fn ratings(&mut self, game: GameId) -> Option<Vec<Option<Rating>>>;
    /// Whether other nodes save this room too.
    fn is_shared(&self) -> bool;
    /// The next version that another node has sent, if one is waiting.
    fn next_remote_version(&mut self) -> Option<RoomRow>;
    /// Gives versions that are on their way from other nodes a moment to arrive.
    async fn wait_for_remote_versions(&mut self);
    /// Tells other nodes of a version that was saved here.
    fn publish(&mut self, row: &RoomRow);
    /// Tells the room's members on this node of a committed version.
    fn announce(&mut self, row: &RoomRow, changes: Changes);
    /// Tells the members that the room no longer exists.
    fn announce_deleted(&mut self);
}

/// How a command that was not refused turned out.
#[derive(Debug, PartialEq)]
pub enum Outcome {
    /// The room changed, and its members have been told.
    Saved,
    /// There was nothing to change.
    Unchanged,
    /// The command repeats this earlier move.
    Repeated(Moved),
}

/// One room's copy in memory, kept in step with the store.
#[derive(Default)]
pub struct CachedRoom {
    /// Its version is the last one announced. None if there is no such room.
    row: Option<RoomRow>,
    /// Whether `row` is known to be a committed version. It is not before the first load, during a
    /// save, or after a save has failed.
    is_valid: bool,
}

impl CachedRoom {
    /// The committed row, if that is known.
    pub fn row(&self) -> Option<&RoomRow> {
        self.row.as_ref().filter(|_| self.is_valid)
    }

    /// The committed room, if that is known.
    pub fn room(&self) -> Option<&Room> {
        self.row().map(|row| &row.room)
    }

    /// False if the next command must load the room.
    pub fn is_valid(&self) -> bool {
        self.is_valid
    }

    /// Makes the next command load the room.
    pub fn invalidate(&mut self) {
        self.is_valid = false;
    }

    /// Notes that the stored wake-up time may have been put off until `at`.
    pub fn postpone_wake(&mut self, at: Moment) {
        if let Some(row) = &mut self.row {
            row.wake_at = row.wake_at.max(at);
        }
    }

    /// Decides a command, saves what it changes, and announces that.
    pub async fn execute(
        &mut self,
        command: &Command,
        env: &mut impl Environment,
    ) -> Result<Outcome, Refusal> {
        let outcome = self.commit(command, env).await;
        if let Some(game) = self.room().and_then(Room::awaited_ratings) {
            // What is rare is boxed, here and below, so that a move needs little memory.
            Box::pin(self.copy_ratings(game, env)).await;
        }
        outcome
    }

    /// Ratings are updated in the store with the round's end. This copies them into the room.
    async fn copy_ratings(&mut self, game: GameId, env: &mut impl Environment) {
        if let Some(ratings) = env.ratings(game).await {
            self.commit(&Command::ShowRatings(game, ratings), env)
                .await
                .ok();
        }
    }

    async fn commit(
        &mut self,
        command: &Command,
        env: &mut impl Environment,
    ) -> Result<Outcome, Refusal> {
        let mut failures = 0;
        let mut lost_races = 0;
        while failures < MAX_FAILURES && lost_races < MAX_LOST_RACES {
            // Only a save finds out that another node has a later version. So if a command comes to
            // nothing on a copy that may be behind, it is decided again on a fresh one.
            let may_be_behind =
                self.is_valid && env.is_shared() && !matches!(command, Command::Tick);
            if !self.is_valid {
                Box::pin(self.reload(env)).await?;
            }

            let situation = env.situation();
            let decision = match &mut self.row {
                Some(row) => row.room.decide(command, &situation),
                None => Err(no_room()),
            };
            let (changes, is_done) = match decision {
                Ok(Decision::Change(changes)) => (changes, true),
                Ok(Decision::ChangeAndRetry(changes)) => (changes, false),
                Ok(Decision::Repeat(moved)) => return Ok(Outcome::Repeated(moved)),
                Ok(Decision::Delete) => {
                    // The next load shows whether it worked, and tells the members.
                    Box::pin(self.delete(env)).await;
                    failures += 1;
                    continue;
                }
                Ok(Decision::Nothing) | Err(_) if may_be_behind => {
                    self.invalidate();
                    continue;
                }
                Ok(Decision::Nothing) => return Ok(Outcome::Unchanged),
                Err(refusal) => return Err(refusal),
            };

            match self.save(changes, &situation, env).await {
                Ok(true) if is_done => return Ok(Outcome::Saved),
                Ok(_) => lost_races += 1,
                Err(_) => failures += 1,
            }
        }
        Err(StoreError.into())
    }

    /// Saves the change that was just decided and, if that wins, announces it.
    async fn save(
        &mut self,
        changes: Changes,
        situation: &Situation,
        env: &mut impl Environment,
    ) -> Result<bool, StoreError> {
        self.is_valid = false;
        let row = self.row.as_mut().expect("it was decided on");
        let wake_at = new_wake_at(row, situation);
        let saved = env
            .save(RoomSave::new(row, changes, situation.now, wake_at))
            .await;

        let has_won = match saved {
            Ok(true) => true,
            // Among nodes a loss is routine, and certain. On a single node it only says that some
            // save in the same commit lost.
            Ok(false) if env.is_shared() => false,
            Ok(false) | Err(_) => Box::pin(was_saved_anyway(row, env)).await,
        };
        if !has_won {
            return saved;
        }

        row.version += 1;
        row.changes = changes;
        row.wake_at = wake_at.unwrap_or(row.wake_at);
        self.is_valid = true;
        tracing::debug!(version = row.version, ?changes, "saved");
        env.publish(row);
        env.announce(row, changes);
        Ok(true)
    }

    async fn delete(&mut self, env: &mut impl Environment) {
        self.is_valid = false;
        if let Some(row) = &self.row {
            env.delete(row.id, row.version).await;
        }
    }

    async fn reload(&mut self, env: &mut impl Environment) -> Result<(), StoreError> {
        let stored = env.load().await?;
        // Versions from other nodes come first. They may fill the gap up to what is stored, and so
        // spare everyone a snapshot.
        self.apply_remote_versions(env);
        let Some(stored) = stored else {
            self.row = None;
            self.is_valid = true;
            env.announce_deleted();
            return Ok(());
        };
        tracing::debug!(version = stored.version, "loaded");

        if self
            .version()
            .is_some_and(|version| stored.version > version + 1)
        {
            env.wait_for_remote_versions().await;
            self.apply_remote_versions(env);
        }
        let is_up_to_date = self.row().is_some_and(|row| row.version >= stored.version);
        if !is_up_to_date {
            self.replace(stored, env);
        }
        Ok(())
    }

    /// Takes in the versions that other nodes have sent.
    pub fn apply_remote_versions(&mut self, env: &mut impl Environment) {
        while let Some(row) = env.next_remote_version() {
            let is_newer = match self.version() {
                Some(version) => row.version > version,
                // A room that is known to be deleted stays so.
                None => !self.is_valid,
            };
            if is_newer {
                self.replace(row, env);
            }
        }
    }

    /// The very next version is announced by what it changed, and any other as a snapshot.
    fn replace(&mut self, row: RoomRow, env: &mut impl Environment) {
        match self.version().map(|version| row.version - version) {
            Some(0) => {}
            Some(1) => env.announce(&row, row.changes),
            _ => env.announce(&row, Changes::SEATS),
        }
        self.row = Some(row);
        self.is_valid = true;
    }

    /// The last version announced.
    fn version(&self) -> Option<i64> {
        self.row.as_ref().map(|row| row.version)
    }
}

/// The time at which the sweeper must next load the room, if the stored one will not do.
///
/// Waking early does no harm, so most moves leave that time, and its index, alone.
fn new_wake_at(row: &RoomRow, situation: &Situation) -> Option<Moment> {
    let wake_at = row.room.wake_at(&situation.timeouts, situation.now);
    // A time that has come may since have been put off, by the sweeper of another node.
    let is_stored_time_in_doubt = row.wake_at <= situation.now;
    (wake_at < row.wake_at || is_stored_time_in_doubt).then_some(wake_at)
}

/// Whether the store holds this changed room as its next version, though the save seemed to fail.
async fn was_saved_anyway(row: &RoomRow, env: &mut impl Environment) -> bool {
    match env.load().await {
        Ok(Some(stored)) => stored.version == row.version + 1 && stored.room == row.room,
        Ok(None) | Err(_) => false,
    }
}
