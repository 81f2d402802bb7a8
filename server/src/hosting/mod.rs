//! The events in use. Each has a task that keeps it going, for as long as anyone on this node
//! follows it. No node owns an event: each works on a copy, and the store's compare-and-swap
//! settles every race.

mod attendance;
mod audience;
mod boards;
mod host;
mod remote;
mod scene;

use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, Weak};

pub use attendance::Attendance;
use audience::Audience;
use dashmap::DashMap;
use dots_protocol::{EventCode, Reason, Refusal};
use host::{Host, Job};
pub use remote::EventWord;
use remote::Remote;
pub use scene::Scene;
use tokio::sync::{mpsc, oneshot};

use crate::App;
use crate::cluster::NodeId;
use crate::live::{Codes, RequestId};
use crate::store::{EventSave, StoreError, Write};
use dots_core::event::{Command as Order, Event};
use dots_core::player::PlayerId;

#[derive(Default)]
pub struct Events(DashMap<EventCode, Weak<Venue>>);

/// One event on this node. Its task ends when this is dropped.
struct Venue {
    app: Arc<App>,
    code: EventCode,
    /// Bounded by its senders, each of which has one job in it at a time.
    jobs: mpsc::UnboundedSender<Job>,
    audience: Mutex<Audience>,
    remote: Mutex<Remote>,
}

impl Events {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn hear(&self, from: NodeId, word: EventWord) {
        let venue = self.0.get(&word.code).and_then(|venue| venue.upgrade());
        if let Some(venue) = venue.filter(|venue| venue.remote().hear(from, word)) {
            venue.jobs.send(Job::default()).ok();
        }
    }
}

impl Venue {
    fn find(app: &Arc<App>, code: EventCode) -> Arc<Self> {
        let mut entry = app.events.0.entry(code).or_default();
        entry.upgrade().unwrap_or_else(|| {
            let (jobs, queue) = mpsc::unbounded_channel();
            let (audience, remote) = Default::default();
            let venue = Arc::new(Self {
                app: app.clone(),
                code,
                jobs,
                audience,
                remote,
            });
            *entry = Arc::downgrade(&venue);
            tokio::spawn(Host::default().run(entry.clone(), queue));
            venue
        })
    }

    /// Returns the event once it is up to date, and the order, if any, is on disk.
    async fn ask(
        &self,
        order: Option<(PlayerId, Order)>,
        address: Option<IpAddr>,
    ) -> Result<Arc<Scene>, Refusal> {
        let (answer, answered) = oneshot::channel();
        self.jobs
            .send(Job {
                order,
                address,
                answer: Some(answer),
            })
            .ok();
        answered.await.unwrap_or(Err(StoreError.into()))
    }

    fn audience(&self) -> MutexGuard<'_, Audience> {
        self.audience.lock().expect("never poisoned")
    }

    fn remote(&self) -> MutexGuard<'_, Remote> {
        self.remote.lock().expect("never poisoned")
    }
}

impl Drop for Venue {
    fn drop(&mut self) {
        self.remote().take_leave(&self.app, self.code);
        self.app
            .events
            .0
            .remove_if(&self.code, |_, venue| venue.strong_count() == 0);
    }
}

pub fn no_event() -> Refusal {
    Reason::NoEvent.because("there is no event with this code; it may have expired or been closed")
}

/// Stores a new event. If the request is a repeat, returns the event that it made before.
pub async fn create(
    app: &App,
    event: &Event,
    request: Option<RequestId>,
) -> Result<EventCode, Refusal> {
    let mut codes = Codes::new(request);
    loop {
        let code = EventCode(codes.next());
        let expires_at = app.clock.now() + app.settings.room_lifetime;
        let save = EventSave::new(
            code,
            1,
            event,
            expires_at,
            Vec::from_iter(event.organiser()),
            Vec::new(),
        );
        if app.store.write(Write::Event(Box::new(save))).await? {
            return Ok(code);
        }
        if let Some(request) = request
            && app.store.attends(request.player, Some(code)).await?
        {
            return Ok(code);
        }
    }
}

/// With every finished game counted.
pub async fn look(app: &Arc<App>, code: EventCode, address: IpAddr) -> Result<Arc<Scene>, Refusal> {
    Venue::find(app, code).ask(None, Some(address)).await
}

/// Lets an event that nobody follows notice the time, and count its finished games.
pub async fn sweep(app: &Arc<App>, code: EventCode) -> Result<(), Refusal> {
    Venue::find(app, code).ask(None, None).await.map(drop)
}

/// Takes a player, and their name, out of every event.
pub async fn erase(app: &Arc<App>, player: PlayerId) -> Result<(), Refusal> {
    for code in app.store.readable_events_of(player).await? {
        match Venue::find(app, code)
            .ask(Some((player, Order::Erase)), None)
            .await
        {
            Err(refusal) if refusal.code != Reason::NoEvent => return Err(refusal),
            _ => {}
        }
    }
    Ok(())
}

/// Deletes an event. Its games under way are left to finish.
pub async fn close(app: &Arc<App>, code: EventCode) -> Result<(), Refusal> {
    app.store
        .write(Write::DeleteEvent(code))
        .await?
        .then_some(())
        .ok_or_else(no_event)?;
    // This tells its audience here. Other nodes find out by themselves.
    Venue::find(app, code).ask(None, None).await.ok();
    Ok(())
}
