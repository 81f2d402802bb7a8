//! The lobby: public games, open rooms and who is seeking. `matchmaker` pairs the seekers.

mod matchmaker;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use dots_protocol::{Listing, ServerMessage};
pub use matchmaker::{Matchmaker, PendingSeek, RoomJobs, SeekOutcome, seek_terms};
use tokio::time::{Instant, sleep, sleep_until};

use crate::base::lock;
use crate::cluster::{Answer, Cluster, LobbyPart, Question, Rank};
use crate::limits::Limits;
use crate::notify::{Frames, Outbox, SubscriptionId, broadcast};
use crate::rooms::Rooms;
use crate::service::ServiceClock;

const BROADCAST_EVERY: Duration = Duration::from_millis(500);
/// However many viewers come, other nodes are asked for their part at most this often.
const ASK_INTERVAL: Duration = Duration::from_millis(100);
const LIST_LENGTH: usize = 12;

/// A `lobby` message, in the form in which it is sent.
type View = Arc<[ServerMessage; 1]>;

/// Sends the best of every node's listed rooms to whoever follows the lobby.
pub struct Lobby {
    cluster: Arc<Cluster>,
    clock: Arc<ServiceClock>,
    limits: Arc<Limits>,
    rooms: Arc<Rooms>,
    matchmaker: Arc<Matchmaker>,
    viewers: Mutex<HashMap<SubscriptionId, Viewer>>,
    /// The latest view, and when work on it began. All who ask meanwhile share the next one.
    latest: tokio::sync::Mutex<Option<(Instant, View)>>,
}

struct Viewer {
    outbox: Arc<Outbox>,
    /// Whether they came since the last broadcast, and so may have seen a state that came and went.
    is_new: bool,
}

impl Lobby {
    /// A lobby with no viewers.
    pub fn new(
        cluster: Arc<Cluster>,
        clock: Arc<ServiceClock>,
        limits: Arc<Limits>,
        rooms: Arc<Rooms>,
        matchmaker: Arc<Matchmaker>,
    ) -> Self {
        Self {
            cluster,
            clock,
            limits,
            rooms,
            matchmaker,
            viewers: Mutex::default(),
            latest: tokio::sync::Mutex::default(),
        }
    }

    /// Sends a socket the lobby, and makes it follow that instead of any room.
    #[must_use = "it must be given to `unsubscribe`"]
    pub async fn subscribe(&self, outbox: &Arc<Outbox>) -> SubscriptionId {
        let view = self.view().await;
        let id = SubscriptionId::next();
        outbox.follow(Some(id));
        outbox.send(&*view);
        lock(&self.viewers).insert(
            id,
            Viewer {
                outbox: outbox.clone(),
                is_new: true,
            },
        );
        id
    }

    /// Stops sending to a viewer.
    pub fn unsubscribe(&self, id: SubscriptionId) {
        lock(&self.viewers).remove(&id);
    }

    /// Twice a second, sends the viewers the lobby if it has changed.
    pub async fn run(&self) {
        let mut last_sent = None;
        loop {
            sleep(BROADCAST_EVERY).await;
            if lock(&self.viewers).is_empty() {
                continue;
            }
            let view = self.view().await;
            let has_changed = last_sent.as_ref() != Some(&view);
            let mut viewers = lock(&self.viewers);
            let due = viewers
                .iter()
                .filter(|(_, viewer)| has_changed || viewer.is_new);
            let readers = due.map(|(&id, viewer)| (Some(id), &viewer.outbox));
            broadcast(&mut Frames::new(&*view), readers);
            for viewer in viewers.values_mut() {
                viewer.is_new = false;
            }
            last_sent = Some(view);
        }
    }

    /// What this node adds to the lobby.
    pub fn own_part(&self) -> LobbyPart {
        LobbyPart {
            seeks: self.matchmaker.longest_waiting(LIST_LENGTH),
            rooms: self.rooms.count(),
            sockets: self.limits.socket_count(),
            ..self.rooms.listings.best(LIST_LENGTH, self.clock.now())
        }
    }

    /// The lobby of all nodes, as it was at some moment after this call began.
    async fn view(&self) -> View {
        let asked_at = Instant::now();
        let mut latest = self.latest.lock().await;
        if let Some((began_at, view)) = &*latest {
            if *began_at > asked_at {
                return view.clone();
            }
            if self.cluster.is_shared() {
                sleep_until(*began_at + ASK_INTERVAL).await;
            }
        }

        let began_at = Instant::now();
        let mut parts = vec![self.own_part()];
        for answer in self.cluster.ask(Question::Lobby).await {
            if let Answer::Lobby(part) = answer {
                parts.push(*part);
            }
        }
        let view = Arc::new([ServerMessage::Lobby(Box::new(merge(parts)))]);
        *latest = Some((began_at, view.clone()));
        view
    }
}

fn merge(parts: Vec<LobbyPart>) -> dots_protocol::Lobby {
    let mut lobby = dots_protocol::Lobby::default();
    let (mut featured, mut games, mut open) = (Vec::new(), Vec::new(), Vec::new());
    for part in parts {
        featured.extend(part.featured);
        games.extend(part.games);
        open.extend(part.open);
        lobby.seeks.extend(part.seeks);
        lobby.playing += part.playing;
        lobby.rooms += part.rooms;
        lobby.sockets += part.sockets;
    }
    lobby.seeks.truncate(LIST_LENGTH);
    // The game that has been featured longest keeps that place.
    let featured = featured.into_iter().min_by_key(|&(since, _)| since);
    lobby.games = best(featured.map(|(_, listing)| listing), games);
    lobby.open = best(None, open);
    lobby
}

/// `first`, and then the best of the rest, with no room twice.
fn best(first: Option<Listing>, mut ranked: Vec<(Rank, Listing)>) -> Vec<Listing> {
    ranked.sort_by_key(|&(rank, _)| rank);
    let mut shown = HashSet::new();
    first
        .into_iter()
        .chain(ranked.into_iter().map(|(_, listing)| listing))
        .filter(|listing| shown.insert(listing.code))
        .take(LIST_LENGTH)
        .collect()
}
