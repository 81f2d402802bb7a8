//! Quick match. Seeks live in memory only: after a restart, those who still wait ask again.

mod pool;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use dots_protocol::{Pace, Refusal, RoomCode, Seek, SeekView, TimeControl};
use dots_rules::Grid;
use futures::channel::oneshot;
use pool::{Place, Pool};
use rand::seq::SliceRandom;
use tokio::time::Instant;

use crate::player::{Player, PlayerId};
use crate::room::{Room, check_time_control};
use crate::{App, live};

const WIDEN_EVERY: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Matchmaker(Mutex<Queue>);

/// Only equal terms are paired, which also keeps bots among themselves.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Terms {
    grid: Grid,
    clock: TimeControl,
    bot: bool,
}

impl Terms {
    pub fn of(player: &Player, seek: Seek) -> Result<Self, Refusal> {
        let grid = Grid::new(seek.cols, seek.rows)?;
        Ok(Self { grid, clock: seek.clock.map_or(Ok(Pace::default().on(grid)), check_time_control)?, bot: player.bot })
    }
}

#[derive(Default)]
struct Queue {
    issued: u64,
    /// By ticket number, so the longest wait comes first. People and bots are kept apart.
    seekers: [BTreeMap<u64, Seeker>; 2],
    /// A player has one seek at most, and so never meets themself.
    by_player: HashMap<PlayerId, (bool, u64)>,
    pools: HashMap<Terms, Pool>,
}

struct Seeker {
    player: Player,
    terms: Terms,
    place: Place,
    paired: oneshot::Sender<Result<RoomCode, Refusal>>,
}

/// A place in the queue, given up when dropped.
pub struct Ticket {
    app: Arc<App>,
    bot: bool,
    number: u64,
    /// Cancelled if the seek ends without a game.
    pub paired: oneshot::Receiver<Result<RoomCode, Refusal>>,
}

impl Ticket {
    /// Leaves the queue. If it is too late for that, `paired` still brings the room.
    pub fn withdraw(&self) {
        self.app.matchmaker.queue().take(self.bot, self.number);
    }
}

impl Drop for Ticket {
    /// A game that its player will never hear of is aborted, so that the opponent need not wait for them.
    fn drop(&mut self) {
        self.withdraw();
        self.paired.close();
        if let Ok(Some(Ok(code))) = self.paired.try_recv() {
            live::abort(&self.app, code);
        }
    }
}

impl Queue {
    fn take(&mut self, bot: bool, number: u64) -> Option<Seeker> {
        let seeker = self.seekers[usize::from(bot)].remove(&number)?;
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
        if let Some(&(bot, number)) = self.by_player.get(&id) {
            self.take(bot, number);
        }
    }

    fn pair(&mut self, app: &Arc<App>, terms: Terms, places: [Place; 2]) {
        if let [Some(one), Some(other)] = places.map(|(_, number)| self.take(terms.bot, number)) {
            tokio::spawn(start_game(app.clone(), [one, other]));
        }
    }
}

impl Matchmaker {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.0.lock().expect("never poisoned")
    }

    /// For a player who has found a game some other way.
    pub fn cancel_player(&self, id: PlayerId) {
        self.queue().cancel_player(id);
    }

    pub fn count(&self) -> usize {
        self.queue().by_player.len()
    }

    /// The people who have waited longest.
    pub fn waiting(&self, most: usize) -> Vec<SeekView> {
        let view = |Seeker { player, terms: Terms { grid, clock, .. }, .. }: &Seeker| SeekView {
            player: player.view(),
            cols: grid.cols(),
            rows: grid.rows(),
            clock: *clock,
        };
        self.queue().seekers[0].values().take(most).map(view).collect()
    }
}

/// Queues a player, in place of any earlier seek of theirs.
pub fn seek(app: &Arc<App>, player: Player, terms: Terms) -> Ticket {
    let mut queue = app.matchmaker.queue();
    queue.cancel_player(player.id);
    queue.issued += 1;
    let number = queue.issued;
    let place = (player.rating.map_or(0, |rating| rating.value), number);
    let (sender, paired) = oneshot::channel();
    queue.by_player.insert(player.id, (terms.bot, number));
    queue.seekers[usize::from(terms.bot)].insert(number, Seeker { player, terms, place, paired: sender });
    if let Some(partner) = queue.pools.entry(terms).or_default().arrive(place, Instant::now()) {
        queue.pair(app, terms, [partner, place]);
    }
    Ticket { app: app.clone(), bot: terms.bot, number, paired }
}

pub async fn widen(app: &Arc<App>) {
    loop {
        tokio::time::sleep(WIDEN_EVERY).await;
        let (mut queue, now) = (app.matchmaker.queue(), Instant::now());
        let pools = queue.pools.iter_mut();
        let pairs: Vec<_> =
            pools.flat_map(|(&terms, pool)| pool.widen(now).into_iter().map(move |pair| (terms, pair))).collect();
        for (terms, places) in pairs {
            queue.pair(app, terms, places);
        }
    }
}

async fn start_game(app: Arc<App>, mut seekers: [Seeker; 2]) {
    seekers.shuffle(&mut rand::rng());
    let Terms { grid, clock, .. } = seekers[0].terms;
    let room = Room::matched(grid, clock, seekers.each_ref().map(|seeker| seeker.player.clone()), app.clock.now());
    let code = live::create(&app, &room).await;
    for seeker in seekers {
        if let Err(Ok(code)) = seeker.paired.send(code.clone()) {
            live::abort(&app, code);
        }
    }
}
