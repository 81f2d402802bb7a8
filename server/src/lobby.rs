//! The public view of the server. Listed rooms post themselves here, and viewers get the best of them twice a second.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use dots_protocol::{Listing, Phase, RoomCode, ServerMessage};
use tokio::time::Instant;

use crate::App;
use crate::live::MemberId;
use crate::room::Room;
use crate::socket::{Frames, Outbox};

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
    viewers: Mutex<HashMap<MemberId, Arc<Outbox>>>,
}

/// The best rated first, then the oldest room.
type Rank = (Reverse<i32>, i64);

#[derive(Default)]
struct Board {
    playing: BTreeMap<Rank, Posted>,
    open: BTreeMap<Rank, Posted>,
    /// The featured game keeps its place to the end, and for a moment after.
    featured: Option<Featured>,
    /// Whether someone may have seen a state that came and went between two broadcasts.
    newcomers: bool,
}

/// Made into a [`Listing`] only if it is among those shown.
#[derive(Clone)]
struct Posted {
    code: RoomCode,
    room: Arc<Room>,
}

struct Featured {
    rank: Rank,
    posted: Posted,
    until: Option<Instant>,
}

/// A room's entry in the lobby, if it has one.
#[derive(Default)]
pub struct Post(Option<Rank>);

impl Lobby {
    fn board(&self) -> MutexGuard<'_, Board> {
        self.board.lock().expect("never poisoned")
    }

    fn viewers(&self) -> MutexGuard<'_, HashMap<MemberId, Arc<Outbox>>> {
        self.viewers.lock().expect("never poisoned")
    }

    /// Shows a room as it now is, or with none takes it down.
    pub fn post(&self, post: &mut Post, code: RoomCode, room: Option<(i64, &Room)>) {
        let room = room.filter(|(_, room)| room.is_listed());
        if post.0.is_none() && room.is_none() {
            return;
        }
        let mut board = self.board();
        if let Some(rank) = post.0.take() {
            board.playing.remove(&rank);
            board.open.remove(&rank);
        }
        let Some((id, room)) = room else { return };
        let ratings = room.people().filter_map(|(_, player)| player.rating).map(|rating| rating.value);
        let (rank, posted) =
            ((Reverse(ratings.min().unwrap_or(UNRATED)), id), Posted { code, room: Arc::new(room.clone()) });
        if let Some(featured) =
            board.featured.as_mut().filter(|featured| featured.posted.code == code && featured.until.is_none())
        {
            featured.posted = posted.clone();
        }
        post.0 = Some(rank);
        match room.phase() {
            Phase::Waiting => board.open.insert(rank, posted),
            Phase::Playing => board.playing.insert(rank, posted),
            Phase::Ended => None,
        };
    }
}

impl Board {
    fn roll_featured(&mut self, now: Instant) {
        if let Some(featured) = self.featured.as_mut().filter(|featured| !self.playing.contains_key(&featured.rank)) {
            let linger = if featured.posted.room.result().is_some() { LINGER } else { Duration::ZERO };
            featured.until.get_or_insert(now + linger);
        }
        if self.featured.as_ref().is_none_or(|featured| featured.until.is_some_and(|until| now >= until)) {
            let best = self.playing.first_key_value();
            self.featured = best.map(|(&rank, posted)| Featured { rank, posted: posted.clone(), until: None });
        }
    }
}

fn view(app: &App) -> ServerMessage {
    let listing = |Posted { code, room }: &Posted| room.listing(*code, None);
    let mut board = app.lobby.board();
    board.roll_featured(Instant::now());
    let featured = board.featured.as_ref().map(|featured| &featured.posted);
    let others = board.playing.values().filter(|posted| featured.is_none_or(|featured| featured.code != posted.code));
    let games: Vec<Listing> = featured.into_iter().chain(others).take(SHOWN).map(listing).collect();
    let (open, playing) = (board.open.values().take(SHOWN).map(listing).collect(), board.playing.len());
    drop(board);
    let (seeks, rooms, sockets) = (app.matchmaker.waiting(SHOWN), app.rooms.count(), app.limits.sockets());
    ServerMessage::Lobby(Box::new(dots_protocol::Lobby { games, open, seeks, playing, rooms, sockets }))
}

pub async fn broadcast(app: &App) {
    let mut last = None;
    loop {
        tokio::time::sleep(PERIOD).await;
        let viewers = app.lobby.viewers();
        if viewers.is_empty() {
            last = None;
            continue;
        }
        let lobby = view(app);
        let newcomers = std::mem::take(&mut app.lobby.board().newcomers);
        if newcomers || last.as_ref() != Some(&lobby) {
            let mut frames = Frames::from(last.insert(lobby).clone());
            viewers.iter().for_each(|(&id, outbox)| outbox.relay(id, &mut frames));
        }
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
        outbox.send(view(app));
        app.lobby.viewers().insert(id, outbox.clone());
        app.lobby.board().newcomers = true;
        Self { app: app.clone(), id }
    }
}

impl Drop for Viewing {
    fn drop(&mut self) {
        self.app.lobby.viewers().remove(&self.id);
    }
}
