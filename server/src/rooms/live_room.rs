//! A room in memory, and the lock that lets one task use it at a time.

use std::sync::{Arc, Weak};

use dots_core::room::Command;
use dots_protocol::{Refusal, RoomCode};
use dots_rules::Seats;
use tokio::sync::{Mutex, MutexGuard};
use tokio::time::Instant;
use tracing::Instrument;

use super::Rooms;
use super::commit::CachedRoom;
use super::effects::Effects;
use super::io::RoomIo;
use crate::store::{StoreError, Write};

/// A room in use on this node.
pub struct LiveRoom {
    /// For the tasks that wake this room later.
    pub this: Weak<Mutex<Self>>,
    pub cache: CachedRoom,
    pub io: RoomIo,
    pub effects: Effects,
    /// By seat, when it may next send a reaction.
    pub next_reaction_at: [Instant; Seats::MAX],
}

impl LiveRoom {
    /// A room that has not been loaded yet.
    pub fn new(rooms: Arc<Rooms>, code: RoomCode, this: Weak<Mutex<Self>>) -> Self {
        Self {
            this,
            cache: CachedRoom::default(),
            io: RoomIo::new(rooms, code),
            effects: Effects::default(),
            next_reaction_at: [Instant::now(); Seats::MAX],
        }
    }

    /// Executes a command that is not a member's action.
    pub async fn execute(&mut self, command: Command) -> Result<(), Refusal> {
        if let Err(error) = self.io.rooms.health.check_can_save().await {
            // With its cache invalid, the room tries again by itself after a pause.
            self.cache.invalidate();
            return Err(error.into());
        }
        self.cache.execute(&command, &mut self.io).await?;
        Ok(())
    }

    /// Lets the room react to who has come or gone, and has its members told.
    pub async fn presence_changed(&mut self, command: Command) {
        self.effects.presence_changed = true;
        self.execute(command).await.ok();
    }

    /// Acts on the room's deadline, and stores the time of the sweeper's next visit.
    pub async fn sweep(&mut self) -> Result<(), Refusal> {
        // The node that was thinking for the computer may have died.
        self.io.take_over_computers();
        self.execute(Command::Tick).await?;
        if self.io.remote.is_none() && self.is_overdue() {
            // What comes of this deadline depends on who is online, which other nodes must say.
            self.subscribe_to_other_nodes().await?;
            self.wait_for_remote_presence().await;
            self.execute(Command::Tick).await?;
        }

        let rooms = &self.io.rooms;
        let row = self.cache.row().ok_or(StoreError)?;
        let at = row.room.wake_at(&rooms.timeouts, rooms.clock.now());
        let write = Write::RoomWakeAt {
            id: row.id,
            version: row.version,
            at,
        };
        // Even if the write fails: a time that is thought too late is only written again.
        self.cache.postpone_wake(at);
        rooms.store.write(write).await?;
        Ok(())
    }

    fn is_overdue(&self) -> bool {
        let rooms = &self.io.rooms;
        let deadline = self.cache.room().map(|room| room.deadline(&rooms.timeouts));
        deadline.is_some_and(|at| at <= rooms.clock.now())
    }
}

impl Drop for LiveRoom {
    fn drop(&mut self) {
        self.io.rooms.in_memory.remove_dropped(&self.io.code);
    }
}

/// Keeps a room in memory, and is the only way to change it.
#[derive(Clone)]
pub struct RoomHandle(Arc<Mutex<LiveRoom>>);

impl From<Arc<Mutex<LiveRoom>>> for RoomHandle {
    fn from(room: Arc<Mutex<LiveRoom>>) -> Self {
        Self(room)
    }
}

impl RoomHandle {
    /// Locks the room, does the work, and then runs the room's effects.
    ///
    /// The lock is held through any save, so nobody sees what is not committed.
    pub async fn update<T>(&self, work: impl AsyncFnOnce(&mut LiveRoom) -> T) -> T {
        let mut guard = RoomGuard(self.0.lock().await);
        let room = &mut *guard.0;
        let span = tracing::debug_span!("room", code = %room.io.code);
        let outcome = work(room).instrument(span).await;
        room.run_effects();
        outcome
    }

    /// The same for work that does not wait. It does nothing if the room is locked.
    pub fn try_update<T>(&self, work: impl FnOnce(&mut LiveRoom) -> T) -> Option<T> {
        let mut guard = RoomGuard(self.0.try_lock().ok()?);
        let outcome = work(&mut guard.0);
        guard.0.run_effects();
        Some(outcome)
    }
}

/// The lock on a room. A panic under it may leave the room half changed, so it then resets the
/// room: the members reconnect, and find it loaded afresh.
struct RoomGuard<'a>(MutexGuard<'a, LiveRoom>);

impl Drop for RoomGuard<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let room = &mut *self.0;
            tracing::error!(room = %room.io.code, "a room was reset after a panic");
            room.cache = CachedRoom::default();
            room.io.members.disconnect_all();
            room.remove_listing();
        }
    }
}
