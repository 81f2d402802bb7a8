//! In a cluster, makes up for messages that were lost, or that a node died before sending.

use std::sync::{Arc, Weak};
use std::time::Duration;

use dots_core::room::Command;
use tokio::sync::Mutex;

use super::live_room::{LiveRoom, RoomHandle};
use super::{Rooms, contain_panic};

const PERIOD: Duration = Duration::from_secs(1);

/// The version of a room that this node has.
struct CachedVersion {
    id: i64,
    version: i64,
    room: Weak<Mutex<LiveRoom>>,
}

impl Rooms {
    /// Once a second, expires other nodes' presence, and reloads each room that has a later
    /// version in the store.
    pub async fn reconcile(&self) {
        loop {
            tokio::time::sleep(PERIOD).await;
            let mut cached = Vec::new();
            for room in self.in_memory.values() {
                tokio::task::consume_budget().await;
                contain_panic(|| cached.extend(check_presence(room)));
            }

            let ids: Vec<_> = cached.iter().map(|cached| cached.id).collect();
            let Ok(stored) = self.store.room_versions(&ids).await else {
                continue;
            };
            for CachedVersion { id, version, room } in cached {
                // A room that has been deleted counts as newer than any copy.
                let latest = stored.get(&id).copied().unwrap_or(i64::MAX);
                if latest > version
                    && let Some(room) = room.upgrade()
                {
                    tokio::spawn(reload_if_behind(room.into(), latest));
                }
            }
        }
    }
}

/// A room that is locked is passed over. It is saving or loading, which finds out as much.
fn check_presence(room: Arc<Mutex<LiveRoom>>) -> Option<CachedVersion> {
    let handle = RoomHandle::from(room);
    let check = |live: &mut LiveRoom| {
        let cached = live.cache.row().map(|row| CachedVersion {
            id: row.id,
            version: row.version,
            room: live.this.clone(),
        });
        (cached, live.expire_remote_presence())
    };
    let (cached, presence_changed) = handle.try_update(check)?;
    if presence_changed {
        tokio::spawn(async move {
            handle
                .update(async |room| room.presence_changed(Command::Tick).await)
                .await;
        });
    }
    cached
}

async fn reload_if_behind(room: RoomHandle, latest: i64) {
    let reload = async |room: &mut LiveRoom| {
        if room.cache.row().is_some_and(|row| row.version < latest) {
            room.cache.invalidate();
            room.execute(Command::Tick).await.ok();
        }
    };
    room.update(reload).await;
}
