//! Running rooms. The rules of a room are in `dots_core::room`; this layer loads and saves rooms,
//! keeps their timers, and tells their members.
//!
//! A room in use is a [`LiveRoom`] behind a lock, so it takes one command at a time. It leaves
//! memory when nobody needs it, and is loaded again on demand.

mod codes;
mod commit;
mod computers;
mod effects;
mod io;
mod listings;
mod live_clock;
mod live_room;
mod members;
mod membership;
mod presence;
mod reconcile;
mod remote;
#[cfg(test)]
mod simulation;
mod timers;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Weak};

pub use codes::{Codes, RequestId};
pub use computers::{Computers, searches};
use dots_core::player::PlayerId;
use dots_core::room::{Changes, Command, Room, Timeouts};
use dots_protocol::{Presence, Reason, Refusal, RoomCode};
use dots_text::refusal;
use futures::future::join_all;
pub use listings::Listings;
use live_room::{LiveRoom, RoomHandle};
pub use membership::{Accepted, Entry, Membership, SeatStatus};
use tokio::sync::Mutex;

use crate::base::Registry;
use crate::cluster::Cluster;
use crate::service::{Health, ServiceClock};
use crate::store::{NewRoom, Store, Write};

/// How many rooms [`Rooms::execute_in`] works on at once.
const BATCH_SIZE: usize = 256;

/// The rooms in use on this node, and what they share.
pub struct Rooms {
    store: Arc<Store>,
    cluster: Arc<Cluster>,
    clock: Arc<ServiceClock>,
    health: Arc<Health>,
    timeouts: Timeouts,
    on_playing: Box<dyn Fn(PlayerId) + Send + Sync>,
    in_memory: Registry<RoomCode, Mutex<LiveRoom>>,
    /// The threads in which computer seats think.
    pub computers: Computers,
    /// The rooms that the lobby shows.
    pub listings: Listings,
}

/// A room in use, as it is now.
pub struct RoomInUse {
    pub code: RoomCode,
    pub room: Room,
    pub presence: Presence,
}

impl Rooms {
    /// `on_playing` is called for each player on this node who sees a round of theirs begin.
    pub fn new(
        store: Arc<Store>,
        cluster: Arc<Cluster>,
        clock: Arc<ServiceClock>,
        health: Arc<Health>,
        timeouts: Timeouts,
        on_playing: impl Fn(PlayerId) + Send + Sync + 'static,
    ) -> Self {
        Self {
            store,
            cluster,
            clock,
            health,
            timeouts,
            on_playing: Box::new(on_playing),
            in_memory: Registry::new(),
            computers: Computers::new(),
            listings: Listings::default(),
        }
    }

    /// How many rooms are in memory.
    pub fn count(&self) -> usize {
        self.in_memory.count()
    }

    /// The room with this code. Its first command loads it, or finds that there is no such room.
    fn find(self: &Arc<Self>, code: RoomCode) -> RoomHandle {
        let create = |this: &Weak<_>| Mutex::new(LiveRoom::new(self.clone(), code, this.clone()));
        RoomHandle::from(self.in_memory.get_or_create(code, create))
    }

    /// A new room, ready to be stored.
    pub fn prepare(&self, code: RoomCode, room: &Room) -> NewRoom {
        NewRoom::new(code, room, room.wake_at(&self.timeouts, self.clock.now()))
    }

    /// Stores a new room. If the request is a repeat, returns the room that it made before.
    pub async fn create(
        &self,
        room: &Room,
        request: Option<RequestId>,
    ) -> Result<RoomCode, Refusal> {
        let mut codes = Codes::new(request);
        loop {
            let code = codes.next();
            if self
                .store
                .write(Write::NewRoom(self.prepare(code, room)))
                .await?
            {
                return Ok(code);
            }
            if let Some(request) = request
                && self.store.is_in_room(request.player, Some(code)).await?
            {
                return Ok(code);
            }
        }
    }

    /// Executes a command that comes from no member. A room that no longer exists is skipped.
    pub async fn execute_in(
        self: &Arc<Self>,
        codes: &[RoomCode],
        command: Command,
    ) -> Result<(), Refusal> {
        for batch in codes.chunks(BATCH_SIZE) {
            let work = batch
                .iter()
                .map(|&code| self.execute(code, command.clone()));
            for outcome in join_all(work).await {
                outcome?;
            }
        }
        Ok(())
    }

    async fn execute(self: &Arc<Self>, code: RoomCode, command: Command) -> Result<(), Refusal> {
        let room = self.find(code);
        ignore_missing_room(room.update(async |room| room.execute(command).await).await)
    }

    /// Lets a room act on its stored deadline.
    pub async fn sweep(self: &Arc<Self>, code: RoomCode) -> Result<(), Refusal> {
        let room = self.find(code);
        ignore_missing_room(room.update(async |room| room.sweep().await).await)
    }

    /// Every room in memory, for the operator.
    pub async fn in_use(&self) -> Vec<RoomInUse> {
        let mut in_use = Vec::new();
        for live in self.in_memory.values() {
            let live = live.lock().await;
            if let Some(room) = live.cache.room() {
                in_use.push(RoomInUse {
                    code: live.io.code,
                    room: room.clone(),
                    presence: live.io.presence().view(room),
                });
            }
        }
        in_use
    }

    /// Tells everyone in a timed game how its clocks stand. Pages run the clocks on by themselves,
    /// which is wrong while service time stands still.
    pub async fn resend_clocks(&self) {
        for live in self.in_memory.values() {
            tokio::task::consume_budget().await;
            if let Ok(live) = live.try_lock()
                && let Some(room) = live.cache.room()
                && room.running_clock().is_some()
            {
                contain_panic(|| {
                    let messages = room.updates(Changes::TIMERS, &self.timeouts, self.clock.now());
                    live.io.send_to_all(&messages);
                });
            }
        }
    }
}

/// For work on one room in a task that serves them all: a bug in that room must not end the task.
fn contain_panic(work: impl FnOnce()) {
    catch_unwind(AssertUnwindSafe(work)).ok();
}

/// The refusal for a code that names no room.
pub fn no_room() -> Refusal {
    Reason::NoRoom.because(refusal::no_room())
}

fn ignore_missing_room(outcome: Result<(), Refusal>) -> Result<(), Refusal> {
    match outcome {
        Err(refusal) if refusal.code == Reason::NoRoom => Ok(()),
        other => other,
    }
}
