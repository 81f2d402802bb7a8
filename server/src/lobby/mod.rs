//! The public view of the service. Viewers get the best of the listed rooms twice a second.

mod listings;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use dots_protocol::{Listing, ServerMessage};
pub use listings::{Digest, Post, digest};
use listings::{Listings, Rank, lock};
use tokio::time::Instant;

use crate::App;
use crate::cluster::{Answer, Question};
use crate::live::MemberId;
use crate::net::socket::{self, Frames, Outbox};

const PERIOD: Duration = Duration::from_millis(500);
/// However many viewers come, other nodes are asked for their part at most this often.
const ASKING_SPACING: Duration = Duration::from_millis(100);
/// The length of each list.
const SHOWN: usize = 12;

type View = Arc<[ServerMessage; 1]>;

#[derive(Default)]
pub struct Lobby {
    pub listings: Listings,
    viewers: Mutex<HashMap<MemberId, Viewer>>,
    /// With when work on it began. All who ask meanwhile share the next one.
    latest: tokio::sync::Mutex<Option<(Instant, View)>>,
}

struct Viewer {
    outbox: Arc<Outbox>,
    /// Whether they came since the last broadcast, and so may have seen a state that came and went.
    is_new: bool,
}

async fn view(app: &App) -> View {
    let asked = Instant::now();
    let mut latest = app.lobby.latest.lock().await;
    if let Some((_, view)) = latest.as_ref().filter(|(began, _)| *began > asked) {
        return view.clone();
    }
    if let Some((began, _)) = latest.as_ref().filter(|_| app.cluster.is_some()) {
        tokio::time::sleep_until(*began + ASKING_SPACING).await;
    }
    let began = Instant::now();
    let mut digests = vec![digest(app)];
    for answer in app.ask_other_nodes(Question::Lobby).await {
        let Answer::Lobby(theirs) = answer else {
            continue;
        };
        digests.push(*theirs);
    }
    latest
        .insert((
            began,
            Arc::new([ServerMessage::Lobby(Box::new(merge(digests)))]),
        ))
        .1
        .clone()
}

/// The game that has been featured longest keeps that place.
fn merge(digests: Vec<Digest>) -> dots_protocol::Lobby {
    let (mut lobby, mut featured, mut games, mut open) = (
        dots_protocol::Lobby::default(),
        Vec::new(),
        Vec::new(),
        Vec::new(),
    );
    for digest in digests {
        featured.extend(digest.featured);
        games.extend(digest.games);
        open.extend(digest.open);
        lobby.seeks.extend(digest.seeks);
        lobby.playing += digest.playing;
        lobby.rooms += digest.rooms;
        lobby.sockets += digest.sockets;
    }
    lobby.seeks.truncate(SHOWN);
    let featured = featured
        .into_iter()
        .min_by_key(|&(since, _)| since)
        .map(|(_, listing)| listing);
    dots_protocol::Lobby {
        games: best(featured, games),
        open: best(None, open),
        ..lobby
    }
}

fn best(first: Option<Listing>, mut ranked: Vec<(Rank, Listing)>) -> Vec<Listing> {
    ranked.sort_by_key(|&(rank, _)| rank);
    let mut shown = HashSet::new();
    let listings = first
        .into_iter()
        .chain(ranked.into_iter().map(|(_, listing)| listing));
    listings
        .filter(|listing| shown.insert(listing.code))
        .take(SHOWN)
        .collect()
}

pub async fn broadcast(app: &App) {
    let mut last = None;
    loop {
        tokio::time::sleep(PERIOD).await;
        if lock(&app.lobby.viewers).is_empty() {
            continue;
        }
        let lobby = view(app).await;
        let changed = last.as_ref() != Some(&lobby);
        let mut viewers = lock(&app.lobby.viewers);
        let due = viewers
            .iter_mut()
            .filter_map(|(&id, Viewer { outbox, is_new })| {
                (std::mem::take(is_new) || changed).then_some((Some(id), &*outbox))
            });
        socket::broadcast(&mut Frames::new(&**last.insert(lobby)), due);
    }
}

/// A socket's place among the lobby's viewers, given up when dropped.
pub struct Viewing {
    app: Arc<App>,
    id: MemberId,
}

impl Viewing {
    pub async fn begin(app: &Arc<App>, outbox: &Arc<Outbox>) -> Self {
        let (id, lobby) = (MemberId::next(), view(app).await);
        outbox.follow(id);
        outbox.send(&*lobby);
        lock(&app.lobby.viewers).insert(
            id,
            Viewer {
                outbox: outbox.clone(),
                is_new: true,
            },
        );
        Self {
            app: app.clone(),
            id,
        }
    }
}

impl Drop for Viewing {
    fn drop(&mut self) {
        lock(&self.app.lobby.viewers).remove(&self.id);
    }
}
