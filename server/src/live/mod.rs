//! The rooms in use. Each takes its requests one at a time, and leaves memory when nobody needs it.

mod chores;
mod codes;
mod hall;
mod ledger;
mod members;
mod membership;
mod one_clock;
mod patrol;
mod remote;
mod room;
#[cfg(test)]
mod simulation;

use std::sync::{Arc, Weak};

use chores::Held;
pub use codes::{Codes, RequestId};
use dashmap::DashMap;
use dots_protocol::{Presence, Reason, Refusal, RoomCode};
pub use members::MemberId;
pub use membership::{Entry, Membership, Stay};
pub use one_clock::expect_no_live_clock;
pub use patrol::patrol;
use room::LiveRoom;
use tokio::sync::Mutex;

use crate::App;
use crate::store::{NewRoom, Write};
use dots_core::room::{Changes, Command, Room};

#[derive(Default)]
pub struct Rooms(DashMap<RoomCode, Weak<Mutex<LiveRoom>>>);

impl Rooms {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    fn all(&self) -> impl Iterator<Item = Arc<Mutex<LiveRoom>>> + use<> {
        Vec::from_iter(self.0.iter().map(|entry| entry.clone()))
            .into_iter()
            .filter_map(|room| room.upgrade())
    }

    /// Every room in use, as it is now.
    pub async fn census(&self) -> Vec<(RoomCode, Room, Presence)> {
        let mut census = Vec::new();
        for room in self.all() {
            let LiveRoom { ledger, hall, .. } = &*room.lock().await;
            census.extend(
                ledger
                    .row()
                    .map(|row| (hall.code, row.room.clone(), hall.presence(&row.room))),
            );
        }
        census
    }

    /// Tells everyone in a timed game how its clocks stand, since pages run them on by themselves.
    pub async fn repeat_clocks(&self) {
        for room in self.all() {
            tokio::task::consume_budget().await;
            if let Ok(LiveRoom { ledger, hall, .. }) = room.try_lock().as_deref()
                && let Some(row) = ledger
                    .row()
                    .filter(|row| row.room.running_clock().is_some())
            {
                let (timeouts, now) = (hall.app.settings.timeouts(), hall.app.clock.now());
                contain_panic(|| {
                    hall.members
                        .tell_all(&row.room.updates(Changes::TIMERS, &timeouts, now))
                });
            }
        }
    }
}

/// For work on one room in a task that serves them all: a bug in that room must not end the
/// process.
fn contain_panic(work: impl FnOnce()) {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).ok();
}

fn find(app: &Arc<App>, code: RoomCode) -> Arc<Mutex<LiveRoom>> {
    let mut entry = app.rooms.0.entry(code).or_default();
    entry.upgrade().unwrap_or_else(|| {
        let room =
            Arc::new_cyclic(|this| Mutex::new(LiveRoom::new(app.clone(), code, this.clone())));
        *entry = Arc::downgrade(&room);
        room
    })
}

pub fn no_room() -> Refusal {
    Reason::NoRoom.because("there is no room with this code; it may have expired or been closed")
}

/// Stores a new room. If the request is a repeat, returns the room that it made before.
pub async fn create(
    app: &App,
    room: &Room,
    request: Option<RequestId>,
) -> Result<RoomCode, Refusal> {
    let wake_at = room.wake_at(&app.settings.timeouts(), app.clock.now());
    let mut codes = Codes::new(request);
    loop {
        let code = codes.next();
        if app
            .store
            .write(Write::NewRoom(NewRoom::new(code, room, wake_at)))
            .await?
        {
            return Ok(code);
        }
        if let Some(request) = request
            && app.store.belongs(request.player, Some(code)).await?
        {
            return Ok(code);
        }
    }
}

/// Gives rooms a command that comes from no member. A room that is gone has obeyed.
pub async fn tell(app: &Arc<App>, codes: &[RoomCode], command: Command) -> Result<(), Refusal> {
    const AT_ONCE: usize = 256;
    let tell = async |&code: &RoomCode| {
        unless_gone(
            Held::wait_for(&find(app, code))
                .await
                .run(command.clone())
                .await,
        )
    };
    for codes in codes.chunks(AT_ONCE) {
        futures::future::join_all(codes.iter().map(&tell))
            .await
            .into_iter()
            .collect::<Result<(), _>>()?;
    }
    Ok(())
}

/// Lets a room act on its deadline.
pub async fn sweep(app: &Arc<App>, code: RoomCode) -> Result<(), Refusal> {
    unless_gone(Held::wait_for(&find(app, code)).await.sweep().await)
}

pub fn abort(app: &Arc<App>, code: RoomCode) {
    let room = find(app, code);
    tokio::spawn(async move { Held::wait_for(&room).await.run(Command::Abort).await });
}

fn unless_gone(outcome: Result<(), Refusal>) -> Result<(), Refusal> {
    outcome.or_else(|refusal| {
        if refusal.code == Reason::NoRoom {
            Ok(())
        } else {
            Err(refusal)
        }
    })
}
