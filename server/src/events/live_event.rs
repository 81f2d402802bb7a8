//! An event in memory: its subscribers, and the way to its task.

use std::net::IpAddr;
use std::sync::{Arc, Mutex, Weak};

use dots_core::event::Command;
use dots_core::player::PlayerId;
use dots_protocol::{EventCode, Refusal};
use tokio::sync::{mpsc, oneshot};
use tracing::Instrument;

use super::presence::EventPresence;
use super::subscribers::Subscribers;
use super::task::{EventTask, Request};
use super::{Events, Snapshot};
use crate::base::lock;
use crate::cluster::{EventReport, NodeId};
use crate::store::StoreError;

/// One event on this node. Its task ends when nobody holds this any longer.
pub struct LiveEvent {
    events: Arc<Events>,
    pub(super) code: EventCode,
    /// Bounded by its senders, each of which has one request in it at a time.
    requests: mpsc::UnboundedSender<Request>,
    pub(super) subscribers: Mutex<Subscribers>,
    presence: Arc<Mutex<EventPresence>>,
}

impl LiveEvent {
    /// Spawns the event's task too.
    pub(super) fn start(events: Arc<Events>, code: EventCode, this: Weak<Self>) -> Self {
        let (requests, receiver) = mpsc::unbounded_channel();
        let presence = Arc::new(Mutex::new(EventPresence::new(code)));
        let task = EventTask::new(events.clone(), code, presence.clone());
        let span = tracing::debug_span!(parent: None, "event", %code);
        tokio::spawn(task.run(this, receiver).instrument(span));
        Self {
            events,
            code,
            requests,
            subscribers: Mutex::default(),
            presence,
        }
    }

    /// Returns the event once it is up to date and the command, if any, is on disk. `address` is
    /// the asker's, unless the server itself asks.
    pub(super) async fn request(
        &self,
        command: Option<(PlayerId, Command)>,
        address: Option<IpAddr>,
    ) -> Result<Arc<Snapshot>, Refusal> {
        let (reply, replied) = oneshot::channel();
        self.requests
            .send(Request {
                command,
                address,
                reply: Some(reply),
            })
            .ok();
        replied.await.unwrap_or(Err(StoreError.into()))
    }

    pub(super) fn handle_report(&self, from: NodeId, report: EventReport) {
        let has_newer_version = lock(&self.presence).receive(from, report);
        if has_newer_version {
            self.requests.send(Request::default()).ok();
        }
    }
}

impl Drop for LiveEvent {
    fn drop(&mut self) {
        self.events.in_memory.remove_dropped(&self.code);
    }
}
