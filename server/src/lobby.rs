//! The public view of the server. Listed rooms post themselves here, and viewers get the best of them twice a second.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use dots_protocol::{Listing, Phase, RoomCode, ServerMessage};
use tokio::time::Instant;

use crate::App;
use crate::live::MemberId;
use crate::room::News;
use crate::socket::{self, Frames, Outbox};
use crate::store::RoomRow;

const PERIOD: Duration = Duration::from_millis(500);
/// The length of each list.
const SHOWN: usize = 12;
/// How long a finished game stays, for its result to be seen.
const LINGER: Duration = Duration::from_secs(4);
/// Where an unrated game stands among the rated.
const UNRATED: i32 = 1400;

#[derive(Default)]
pub struct Lobby {
    board: Mutex<Board>,
    viewers: Mutex<HashMap<MemberId, Viewer>>,
}

struct Viewer {
    outbox: Arc<Outbox>,
    /// Whether they came since the last broadcast, and so may have seen a state that came and went.
    is_new: bool,
}

/// The best rated first, then the oldest room.
type Rank = (Reverse<i32>, i64);
/// Shared with its room, so that a move need not take the whole board's lock.
type Posted = Arc<Mutex<Listing>>;

#[derive(Default)]
struct Board {
    playing: BTreeMap<Rank, Posted>,
    open: BTreeMap<Rank, Posted>,
    /// The featured game keeps its place to the end, and for a moment after.
    featured: Option<Featured>,
}

struct Featured {
    rank: Rank,
    posted: Posted,
    until: Option<Instant>,
}

/// A room's entry in the lobby, if it has one.
#[derive(Default)]
pub struct Post(Option<(Rank, Posted)>);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("never poisoned")
}

impl Lobby {
    /// Shows a room as it is after this news.
    pub fn post(&self, post: &mut Post, code: RoomCode, RoomRow { id, room, .. }: &RoomRow, news: News) {
        if let Some((_, posted)) = post.0.as_ref().filter(|_| news.is_only_progress()) {
            let moves = &mut lock(posted).game.moves;
            return moves.extend(room.game().plies()[moves.len()..].iter().map(|ply| ply.line.number()));
        }

        let mut board = lock(&self.board);
        let listing = room.listing(code, None);
        // A finished round keeps its own entry, which may be lingering.
        let posted = match board.remove(post).filter(|posted| !lock(posted).over) {
            Some(posted) => {
                *lock(&posted) = listing;
                posted
            }
            None => Arc::new(Mutex::new(listing)),
        };
        let ratings = room.people().filter_map(|(_, player)| player.rating).map(|rating| rating.value);
        let rank = (Reverse(ratings.min().unwrap_or(UNRATED)), *id);
        post.0 = Some((rank, posted.clone()));
        match room.phase() {
            Phase::Waiting => board.open.insert(rank, posted),
            Phase::Playing => board.playing.insert(rank, posted),
            Phase::Ended => None,
        };
    }

    pub fn take_down(&self, post: &mut Post) {
        if post.0.is_some() {
            lock(&self.board).remove(post);
        }
    }
}

impl Board {
    fn remove(&mut self, post: &mut Post) -> Option<Posted> {
        let (rank, posted) = post.0.take()?;
        self.playing.remove(&rank);
        self.open.remove(&rank);
        Some(posted)
    }

    fn roll_featured(&mut self, now: Instant) {
        let is_live = |featured: &Featured| {
            self.playing.get(&featured.rank).is_some_and(|live| Arc::ptr_eq(live, &featured.posted))
        };
        if let Some(featured) = self.featured.as_mut().filter(|featured| !is_live(featured)) {
            let linger = if lock(&featured.posted).over { LINGER } else { Duration::ZERO };
            featured.until.get_or_insert(now + linger);
        }
        if self.featured.as_ref().is_none_or(|featured| featured.until.is_some_and(|until| now >= until)) {
            let best = self.playing.first_key_value();
            self.featured = best.map(|(&rank, posted)| Featured { rank, posted: posted.clone(), until: None });
        }
    }
}

fn view(app: &App) -> [ServerMessage; 1] {
    let listing = |posted: &Posted| lock(posted).clone();
    let mut board = lock(&app.lobby.board);
    board.roll_featured(Instant::now());
    let featured = board.featured.as_ref().map(|featured| listing(&featured.posted));
    let featured_code = featured.as_ref().map(|featured| featured.code);
    let others = board.playing.values().map(listing).filter(|listing| Some(listing.code) != featured_code);
    let games = featured.into_iter().chain(others).take(SHOWN).collect();
    let (open, playing) = (board.open.values().take(SHOWN).map(listing).collect(), board.playing.len());
    drop(board);
    let (seeks, rooms, sockets) = (app.matchmaker.waiting(SHOWN), app.rooms.count(), app.limits.sockets.count());
    [ServerMessage::Lobby(Box::new(dots_protocol::Lobby { games, open, seeks, playing, rooms, sockets }))]
}

pub async fn broadcast(app: &App) {
    let mut last = None;
    loop {
        tokio::time::sleep(PERIOD).await;
        let mut viewers = lock(&app.lobby.viewers);
        if viewers.is_empty() {
            continue;
        }
        let lobby = view(app);
        let changed = last.as_ref() != Some(&lobby);
        let due = viewers.iter_mut().filter_map(|(&id, Viewer { outbox, is_new })| {
            (std::mem::take(is_new) || changed).then_some((Some(id), &*outbox))
        });
        socket::broadcast(&mut Frames::new(last.insert(lobby)), due);
    }
}

/// A socket's place among the lobby's viewers, given up when dropped.
pub struct Viewing {
    app: Arc<App>,
    id: MemberId,
}

impl Viewing {
    pub fn begin(app: &Arc<App>, outbox: &Arc<Outbox>) -> Self {
        let id = MemberId::next();
        outbox.follow(id);
        outbox.send(&view(app));
        lock(&app.lobby.viewers).insert(id, Viewer { outbox: outbox.clone(), is_new: true });
        Self { app: app.clone(), id }
    }
}

impl Drop for Viewing {
    fn drop(&mut self) {
        lock(&self.app.lobby.viewers).remove(&self.id);
    }
}
