//! Quick match. Seeks live in memory only: after a restart, those who still wait ask again.

mod pool;
mod relay;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use dots_protocol::{Pace, Reason, Refusal, RoomCode, Seek, SeekView, TimeControl};
use dots_rules::Grid;
use futures::channel::oneshot;
use pool::{Place, Pool};
use rand::seq::SliceRandom;
pub use relay::{Relay, SeekWord};
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use crate::{App, live};
use dots_core::player::{Player, PlayerId};
use dots_core::room::{Room, check_time_control};

const WIDEN_EVERY: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Matchmaker(Mutex<Queue>);

/// Only equal terms are paired, which also keeps bots among themselves.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Terms {
    grid: Grid,
    clock: TimeControl,
    bot: bool,
}

impl Terms {
    pub fn of(player: &Player, seek: Seek) -> Result<Self, Refusal> {
        let grid = Grid::new(seek.cols, seek.rows)?;
        Ok(Self {
            grid,
            clock: seek
                .clock
                .map_or(Ok(Pace::default().on(grid)), check_time_control)?,
            bot: player.bot,
        })
    }
}

#[derive(Default)]
struct Queue {
    issued: u64,
    /// By ticket number, so the longest wait comes first. People and bots are kept apart.
    seekers: [BTreeMap<u64, Seeker>; 2],
    /// A player has one seek at most, and so never meets themself.
    by_player: HashMap<PlayerId, u64>,
    pools: HashMap<Terms, Pool>,
    /// Those who have been paired, and whose game the store does not show yet. They cannot seek, so
    /// that the check for a live clock and the save that follows it never overlap with another
    /// pairing of theirs.
    starting: HashSet<PlayerId>,
}

struct Seeker {
    player: Player,
    terms: Terms,
    place: Place,
    paired: Paired,
}

/// Dropped if the seek ends without a game.
type Paired = oneshot::Sender<Result<RoomCode, Refusal>>;

/// A place in the queue, given up when dropped.
pub struct Ticket {
    app: Arc<App>,
    /// In the queue or, in a cluster, in the relay.
    number: u64,
    /// Cancelled if the seek ends without a game.
    pub paired: oneshot::Receiver<Result<RoomCode, Refusal>>,
}

impl Ticket {
    /// Leaves the queue. If it is too late for that, `paired` still brings the room.
    pub fn withdraw(&self) {
        match &self.app.cluster {
            Some(cluster) => cluster.seeks.withdraw(&self.app, cluster, self.number),
            None => drop(self.app.matchmaker.queue().take(self.number)),
        }
    }
}

impl Drop for Ticket {
    /// A game that its player will never hear of is aborted, so that the opponent need not wait for
    /// them.
    fn drop(&mut self) {
        self.withdraw();
        self.paired.close();
        if let Ok(Some(Ok(code))) = self.paired.try_recv() {
            live::abort(&self.app, code);
        }
    }
}

impl Queue {
    fn take(&mut self, number: u64) -> Option<Seeker> {
        let seeker = self
            .seekers
            .iter_mut()
            .find_map(|seekers| seekers.remove(&number))?;
        self.by_player.remove(&seeker.player.id);
        if let Some(pool) = self.pools.get_mut(&seeker.terms) {
            pool.remove(seeker.place);
            if pool.is_empty() {
                self.pools.remove(&seeker.terms);
            }
        }
        Some(seeker)
    }

    fn cancel_player(&mut self, id: PlayerId) {
        if let Some(&number) = self.by_player.get(&id) {
            self.take(number);
        }
    }

    fn pair(&mut self, app: &Arc<App>, places: [Place; 2]) {
        if let [Some(one), Some(other)] = places.map(|(_, number)| self.take(number)) {
            self.starting.extend([one.player.id, other.player.id]);
            tokio::spawn(start_game(app.clone(), [one, other]));
        }
    }
}

impl Matchmaker {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.0.lock().expect("never poisoned")
    }

    pub fn count(&self) -> usize {
        self.queue().by_player.len()
    }

    /// The people who have waited longest.
    pub fn waiting(&self, most: usize) -> Vec<SeekView> {
        let view = |Seeker {
                        player,
                        terms: Terms { grid, clock, .. },
                        ..
                    }: &Seeker| SeekView {
            player: player.view(),
            cols: grid.cols(),
            rows: grid.rows(),
            clock: *clock,
        };
        self.queue().seekers[0]
            .values()
            .take(most)
            .map(view)
            .collect()
    }
}

/// For a player who has found a game some other way.
pub fn cancel_player(app: &Arc<App>, id: PlayerId) {
    match &app.cluster {
        Some(cluster) => cluster.seeks.cancel_player(app, cluster, id),
        None => app.matchmaker.queue().cancel_player(id),
    }
}

/// Queues a player, in place of any earlier seek of theirs.
pub async fn seek(app: &Arc<App>, player: Player, terms: Terms) -> Ticket {
    let (sender, paired) = oneshot::channel();
    let number = match &app.cluster {
        Some(cluster) => {
            cluster
                .seeks
                .send(app, cluster, player, terms, sender)
                .await
        }
        None => enqueue(app, player, terms, sender),
    };
    Ticket {
        app: app.clone(),
        number,
        paired,
    }
}

fn enqueue(app: &Arc<App>, player: Player, terms: Terms, paired: Paired) -> u64 {
    let mut queue = app.matchmaker.queue();
    queue.cancel_player(player.id);
    queue.issued += 1;
    let number = queue.issued;
    if queue.starting.contains(&player.id) && !player.bot {
        paired
            .send(Err(
                Reason::NotAllowed.because("you have just been paired for another game")
            ))
            .ok();
        return number;
    }
    let place = (player.rating.map_or(0, |rating| rating.value), number);
    queue.by_player.insert(player.id, number);
    queue.seekers[usize::from(terms.bot)].insert(
        number,
        Seeker {
            player,
            terms,
            place,
            paired,
        },
    );
    if let Some(partner) = queue
        .pools
        .entry(terms)
        .or_default()
        .arrive(place, Instant::now())
    {
        queue.pair(app, [partner, place]);
    }
    number
}

pub async fn widen(app: &Arc<App>) {
    loop {
        tokio::time::sleep(WIDEN_EVERY).await;
        let (mut queue, now) = (app.matchmaker.queue(), Instant::now());
        let pairs: Vec<_> = queue
            .pools
            .values_mut()
            .flat_map(|pool| pool.widen(now))
            .collect();
        for places in pairs {
            queue.pair(app, places);
        }
    }
}

async fn start_game(app: Arc<App>, mut seekers: [Seeker; 2]) {
    seekers.shuffle(&mut rand::rng());
    let code = create_room(
        &app,
        seekers.each_ref().map(|seeker| seeker.player.clone()),
        seekers[0].terms,
    )
    .await;
    for seeker in seekers {
        app.matchmaker.queue().starting.remove(&seeker.player.id);
        deliver(&app, Some(seeker.paired), code.clone());
    }
}

async fn create_room(app: &App, players: [Player; 2], terms: Terms) -> Result<RoomCode, Refusal> {
    // Each was free when they asked, but a game of theirs may have been saved since.
    if !app
        .store
        .live_clocks(&players.each_ref().map(|player| player.id), app.clock.now())
        .await?
        .is_empty()
    {
        return Err(
            Reason::NotAllowed.because("one of you has just begun another game; please look again")
        );
    }
    live::create(
        app,
        &Room::matched(terms.grid, terms.clock, players, app.clock.now()),
        None,
    )
    .await
}

/// A game that a seeker is no longer there to hear of is aborted.
fn deliver(app: &Arc<App>, seeker: Option<Paired>, room: Result<RoomCode, Refusal>) {
    let unheard = match seeker {
        Some(seeker) => seeker.send(room).err(),
        None => Some(room),
    };
    if let Some(Ok(code)) = unheard {
        live::abort(app, code);
    }
}
