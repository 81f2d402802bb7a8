//! The listed rooms of this node, in the order in which the lobby shows them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use dots_protocol::{Listing, Phase, RoomCode, SeekView};
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::SHOWN;
use crate::App;
use crate::store::RoomRow;
use dots_core::room::Changes;
use dots_core::time::Moment;

/// How long a finished game stays, for its result to be seen.
const LINGER: Duration = Duration::from_secs(4);
/// Where an unrated game stands among the rated.
const UNRATED: i32 = 1400;

#[derive(Default)]
pub struct Listings(Mutex<Board>);

/// The best rated first, then the oldest room.
pub type Rank = (Reverse<i32>, i64);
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
    since: Moment,
    until: Option<Instant>,
}

/// A room's entry in the lobby, if it has one.
#[derive(Default)]
pub struct Post(Option<(Rank, Posted)>);

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("never poisoned")
}

impl Listings {
    /// Shows a room as it is after this news.
    pub fn post(
        &self,
        post: &mut Post,
        code: RoomCode,
        RoomRow { id, room, .. }: &RoomRow,
        news: Changes,
    ) {
        if let Some((_, posted)) = post.0.as_ref().filter(|_| news.is_only_progress()) {
            let moves = &mut lock(posted).game.moves;
            return moves.extend(
                room.game().plies()[moves.len()..]
                    .iter()
                    .map(|ply| ply.line.number()),
            );
        }

        let mut board = lock(&self.0);
        let listing = room.listing(code, None);
        // A finished round keeps its own entry, which may be lingering.
        let posted = match board.remove(post).filter(|posted| !lock(posted).over) {
            Some(posted) => {
                *lock(&posted) = listing;
                posted
            }
            None => Arc::new(Mutex::new(listing)),
        };
        let ratings = room
            .people()
            .filter_map(|(_, player)| player.rating)
            .map(|rating| rating.value);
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
            lock(&self.0).remove(post);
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

    fn roll_featured(&mut self, since: Moment) {
        let now = Instant::now();
        let is_live = |featured: &Featured| {
            self.playing
                .get(&featured.rank)
                .is_some_and(|live| Arc::ptr_eq(live, &featured.posted))
        };
        if let Some(featured) = self.featured.as_mut().filter(|featured| !is_live(featured)) {
            let linger = if lock(&featured.posted).over {
                LINGER
            } else {
                Duration::ZERO
            };
            featured.until.get_or_insert(now + linger);
        }
        if self
            .featured
            .as_ref()
            .is_none_or(|featured| featured.until.is_some_and(|until| now >= until))
        {
            let best = self.playing.first_key_value();
            self.featured = best.map(|(&rank, posted)| Featured {
                rank,
                posted: posted.clone(),
                since,
                until: None,
            });
        }
    }
}

/// One node's part of the lobby.
#[derive(Serialize, Deserialize)]
pub struct Digest {
    /// With when it was chosen.
    pub featured: Option<(Moment, Listing)>,
    pub games: Vec<(Rank, Listing)>,
    pub open: Vec<(Rank, Listing)>,
    pub seeks: Vec<SeekView>,
    pub playing: usize,
    pub rooms: usize,
    pub sockets: usize,
}

pub fn digest(app: &App) -> Digest {
    let (seeks, rooms, sockets) = (
        app.matchmaker.waiting(SHOWN),
        app.rooms.count(),
        app.limits.sockets.count(),
    );
    let best = |list: &BTreeMap<Rank, Posted>| {
        list.iter()
            .take(SHOWN)
            .map(|(&rank, posted)| (rank, lock(posted).clone()))
            .collect()
    };
    let mut board = lock(&app.lobby.listings.0);
    board.roll_featured(app.clock.now());
    let featured = board
        .featured
        .as_ref()
        .map(|featured| (featured.since, lock(&featured.posted).clone()));
    Digest {
        featured,
        games: best(&board.playing),
        open: best(&board.open),
        seeks,
        playing: board.playing.len(),
        rooms,
        sockets,
    }
}
