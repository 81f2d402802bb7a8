//! Tasks that wait for something on a room's behalf, and then wake it.

use dots_core::room::Command;
use tokio::sync::oneshot;

use super::live_room::{LiveRoom, RoomHandle};

/// A waiting task. Dropping this cancels the wait, but not work that has begun after it.
pub struct TaskHandle {
    _cancel: oneshot::Sender<()>,
}

/// Why a room is woken.
pub enum Wake {
    /// Its deadline has come.
    Deadline,
    /// Its members may be sent presence again.
    Presence,
    /// Its computer has finished thinking: with a move, unless the search failed.
    Computer(Option<Command>),
}

impl LiveRoom {
    /// Wakes the room when `wait` is ready, if the room is still in memory then.
    pub fn wake_after(&self, wait: impl Future<Output = Wake> + Send + 'static) -> TaskHandle {
        self.spawn_wait(wait, None)
    }

    /// The same, but the room stays in memory until then, even with no members.
    pub fn keep_and_wake_after(
        &self,
        wait: impl Future<Output = Wake> + Send + 'static,
    ) -> TaskHandle {
        self.spawn_wait(wait, self.this.upgrade().map(RoomHandle::from))
    }

    fn spawn_wait(
        &self,
        wait: impl Future<Output = Wake> + Send + 'static,
        kept: Option<RoomHandle>,
    ) -> TaskHandle {
        let (cancel, cancelled) = oneshot::channel();
        let this = self.this.clone();
        tokio::spawn(async move {
            let wake = tokio::select! {
                wake = wait => wake,
                _ = cancelled => return,
            };
            if let Some(room) = kept.or_else(|| this.upgrade().map(RoomHandle::from)) {
                // Boxed, so that a task which is only waiting stays small.
                Box::pin(room.update(async |room| room.handle_wake(wake).await)).await;
            }
        });
        TaskHandle { _cancel: cancel }
    }
}
