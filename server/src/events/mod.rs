//! Running events. The rules of an event are in `dots_core::event`.
//!
//! An event has a task (`task.rs`) for as long as anyone on this node follows it. No node owns an
//! event: each works on a copy, and the store's compare-and-swap settles every race.

mod live_event;
mod presence;
mod projector;
mod snapshot;
mod subscribers;
mod subscription;
mod task;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use dots_core::event::{Command, Event};
use dots_core::player::PlayerId;
use dots_protocol::{EventCode, Reason, Refusal};
use dots_text::refusal;
use live_event::LiveEvent;
pub use snapshot::Snapshot;
pub use subscription::Subscription;

use crate::base::Registry;
use crate::cluster::{Cluster, EventReport, NodeId};
use crate::limits::Limits;
use crate::lobby::Matchmaker;
use crate::rooms::{Codes, RequestId, Rooms};
use crate::service::{Health, ServiceClock};
use crate::store::{EventSave, Store, Write};

/// The events in use on this node, and what they share.
pub struct Events {
    pub store: Arc<Store>,
    pub cluster: Arc<Cluster>,
    pub clock: Arc<ServiceClock>,
    pub health: Arc<Health>,
    pub limits: Arc<Limits>,
    pub rooms: Arc<Rooms>,
    pub matchmaker: Arc<Matchmaker>,
    /// How long an event is kept after its last change.
    pub lifetime: Duration,
    pub in_memory: Registry<EventCode, LiveEvent>,
}

impl Events {
    /// How many events are in memory.
    pub fn count(&self) -> usize {
        self.in_memory.count()
    }

    /// The event with this code. Its first request loads it, or finds that there is no such event.
    fn find(self: &Arc<Self>, code: EventCode) -> Arc<LiveEvent> {
        self.in_memory.get_or_create(code, |this| {
            LiveEvent::start(self.clone(), code, this.clone())
        })
    }

    /// Stores a new event. If the request is a repeat, returns the event that it made before.
    pub async fn create(
        &self,
        event: &Event,
        request: Option<RequestId>,
    ) -> Result<EventCode, Refusal> {
        let mut codes = Codes::new(request);
        loop {
            let code = EventCode(codes.next());
            let expires_at = self.clock.now() + self.lifetime;
            let players = Vec::from_iter(event.organiser());
            let save = EventSave::new(code, 1, event, expires_at, players, Vec::new());
            if self.store.write(Write::SaveEvent(Box::new(save))).await? {
                return Ok(code);
            }
            if let Some(request) = request
                && self.store.is_in_event(request.player, Some(code)).await?
            {
                return Ok(code);
            }
        }
    }

    /// The event with every finished game counted, for someone at this address.
    pub async fn snapshot(
        self: &Arc<Self>,
        code: EventCode,
        address: IpAddr,
    ) -> Result<Arc<Snapshot>, Refusal> {
        self.find(code).request(None, Some(address)).await
    }

    /// Lets an event that nobody follows notice the time, and count its finished games.
    pub async fn sweep(self: &Arc<Self>, code: EventCode) -> Result<(), Refusal> {
        self.find(code).request(None, None).await?;
        Ok(())
    }

    /// Takes a player, and their name, out of every event.
    pub async fn erase_player(self: &Arc<Self>, player: PlayerId) -> Result<(), Refusal> {
        for code in self.store.readable_events_of(player).await? {
            match self
                .find(code)
                .request(Some((player, Command::Erase)), None)
                .await
            {
                Err(refusal) if refusal.code != Reason::NoEvent => return Err(refusal),
                _ => {}
            }
        }
        Ok(())
    }

    /// Deletes an event. Its games under way are left to finish.
    pub async fn delete(self: &Arc<Self>, code: EventCode) -> Result<(), Refusal> {
        if !self.store.write(Write::DeleteEvent(code)).await? {
            return Err(no_event());
        }
        // This tells its subscribers here. Other nodes find out by themselves.
        self.sweep(code).await.ok();
        Ok(())
    }

    /// Takes in another node's report, if this node follows that event.
    pub fn handle_report(&self, from: NodeId, report: EventReport) {
        if let Some(event) = self.in_memory.get(&report.code) {
            event.handle_report(from, report);
        }
    }
}

/// The refusal for a code that names no event.
pub fn no_event() -> Refusal {
    Reason::NoEvent.because(refusal::no_event())
}
