//! Quick match.
//!
//! The leader's queue serves every node (`leader.rs`), and a server on its own is its own leader.
//! Each node repeats its seeks to the leader for as long as they last, so neither a lost message
//! nor a new leader needs any recovery. Seeks are never stored: after a restart, clients ask again.

mod leader;
mod pool;
mod queue;
mod room_jobs;

use std::collections::BTreeMap;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use dots_core::player::{Player, PlayerId};
use dots_core::room::check_time_control;
use dots_protocol::{Pace, Refusal, RoomCode, Seek};
use dots_rules::Grid;
use leader::Leader;
use room_jobs::RoomJob;
pub use room_jobs::RoomJobs;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, sleep, timeout};

use crate::base::lock;
use crate::cluster::{Cluster, NodeId, NodeMessage, SeekMessage, SeekTerms};

const REPEAT_EVERY: Duration = Duration::from_secs(1);
/// How long the leader keeps a seek that is not repeated.
const SEEK_LIFETIME: Duration = Duration::from_secs(3);

/// How a seek ended: with a room, with a failure to make one, or with no game at all.
pub type SeekOutcome = Option<Result<RoomCode, Refusal>>;

/// Checks what a client has asked for.
pub fn seek_terms(player: &Player, seek: Seek) -> Result<SeekTerms, Refusal> {
    let grid = Grid::new(seek.cols, seek.rows).map_err(dots_text::bad_board)?;
    let clock = match seek.clock {
        Some(clock) => check_time_control(clock)?,
        None => Pace::default().on(grid),
    };
    Ok(SeekTerms {
        grid,
        clock,
        bot: player.bot,
    })
}

/// This node's own seeks and, while it is the leader, everyone's queue.
pub struct Matchmaker {
    cluster: Arc<Cluster>,
    next_number: AtomicU64,
    /// By number, so the oldest comes first.
    own_seeks: Mutex<BTreeMap<u64, OwnSeek>>,
    leader: Mutex<Leader>,
    room_jobs: mpsc::UnboundedSender<RoomJob>,
}

/// The seek of a socket on this node.
struct OwnSeek {
    player: Player,
    terms: SeekTerms,
    /// Dropped if the seek ends with no game.
    room: oneshot::Sender<Result<RoomCode, Refusal>>,
    /// Dropped once the leader has the seek.
    until_queued: Option<oneshot::Sender<()>>,
    withdrawn_at: Option<Instant>,
}

impl OwnSeek {
    /// What the leader must hear of it.
    fn message(&self, number: u64) -> SeekMessage {
        match self.withdrawn_at {
            Some(_) => SeekMessage::Withdraw(number),
            None => SeekMessage::Seek {
                number,
                player: self.player.clone(),
                terms: self.terms,
            },
        }
    }
}

impl Matchmaker {
    /// Also returns the jobs that it will have for rooms, which the caller must run.
    pub fn new(cluster: Arc<Cluster>) -> (Self, RoomJobs) {
        let (room_jobs, receiver) = mpsc::unbounded_channel();
        let matchmaker = Self {
            cluster,
            next_number: AtomicU64::new(1),
            own_seeks: Mutex::default(),
            leader: Mutex::new(Leader::new()),
            room_jobs,
        };
        (matchmaker, RoomJobs(receiver))
    }

    /// Queues a player, in place of any earlier seek of theirs.
    pub async fn seek(self: &Arc<Self>, player: Player, terms: SeekTerms) -> PendingSeek {
        let number = self.next_number.fetch_add(1, Relaxed);
        let (room_sender, room) = oneshot::channel();
        let (until_queued, queued) = oneshot::channel();
        let seek = OwnSeek {
            player,
            terms,
            room: room_sender,
            until_queued: Some(until_queued),
            withdrawn_at: None,
        };
        let message = seek.message(number);
        lock(&self.own_seeks).insert(number, seek);
        self.send(self.cluster.leader(), message);
        // So that the seek is in the queue before the socket's next message is handled.
        timeout(REPEAT_EVERY, queued).await.ok();
        PendingSeek {
            matchmaker: self.clone(),
            number,
            room,
        }
    }

    /// Ends the seek, on any node, of a player who has found a game some other way.
    pub fn cancel_seek_of(&self, player: PlayerId) {
        self.send(self.cluster.leader(), SeekMessage::CancelPlayer(player));
    }

    /// Handles a message from a node, which may be this one.
    pub fn handle(&self, from: NodeId, message: SeekMessage) {
        match message {
            // After a freeze these are old, and the next leader may have paired their players.
            SeekMessage::Seek { .. } if !self.cluster.hears_all_nodes() => {}
            SeekMessage::Seek {
                number,
                player,
                terms,
            } => {
                self.as_leader(|leader| leader.add((from, number), player, terms));
                self.send(from, SeekMessage::Queued(number));
            }
            SeekMessage::Withdraw(number) => {
                self.as_leader(|leader| leader.withdraw((from, number)));
            }
            SeekMessage::CancelPlayer(player) => {
                self.as_leader(|leader| leader.cancel_seek_of(player));
            }
            SeekMessage::Queued(number) => {
                if let Some(seek) = lock(&self.own_seeks).get_mut(&number) {
                    seek.until_queued = None;
                }
            }
            SeekMessage::Ended { number, room } => self.end_own_seek(number, room),
        }
    }

    fn end_own_seek(&self, number: u64, outcome: SeekOutcome) {
        let seek = lock(&self.own_seeks).remove(&number);
        let Some(room) = outcome else { return };
        let undelivered = match seek {
            Some(seek) => seek.room.send(room).err(),
            None => Some(room),
        };
        if let Some(Ok(code)) = undelivered {
            self.abort_match(code);
        }
    }

    /// Aborts a game that one of its players will never come to, so that the other need not wait.
    pub fn abort_match(&self, code: RoomCode) {
        self.room_jobs.send(RoomJob::Abort(code)).ok();
    }

    /// Never call this while holding one of the matchmaker's locks: the node may be this one.
    fn send(&self, node: NodeId, message: SeekMessage) {
        if node == self.cluster.id() {
            self.handle(node, message);
        } else {
            self.cluster.send(node, &NodeMessage::Seek(message));
        }
    }

    /// Repeats this node's seeks, and does the leader's periodic work.
    pub async fn run(&self) {
        tokio::join!(self.repeat_own_seeks(), self.run_as_leader());
    }

    async fn repeat_own_seeks(&self) {
        loop {
            sleep(REPEAT_EVERY).await;
            let messages: Vec<_> = {
                let mut seeks = lock(&self.own_seeks);
                // By now the leader has dropped a withdrawn seek, even if it never heard.
                seeks.retain(|_, seek| {
                    seek.withdrawn_at
                        .is_none_or(|at| at.elapsed() < SEEK_LIFETIME)
                });
                seeks
                    .iter()
                    .map(|(&number, seek)| seek.message(number))
                    .collect()
            };
            for message in messages {
                self.send(self.cluster.leader(), message);
            }
            // After the repeats, so that a leader that was frozen does not expire its own seeks.
            self.as_leader(Leader::expire_seeks);
        }
    }
}

/// A socket's wait for a match. If the socket goes first, call [`PendingSeek::abandon`].
#[must_use]
pub struct PendingSeek {
    matchmaker: Arc<Matchmaker>,
    number: u64,
    room: oneshot::Receiver<Result<RoomCode, Refusal>>,
}

impl PendingSeek {
    /// Waits for the seek to end. It may be cancelled and called again, until it has returned.
    pub async fn outcome(&mut self) -> SeekOutcome {
        (&mut self.room).await.ok()
    }

    /// Asks to leave the queue. If it is too late for that, the outcome is still a room.
    pub fn withdraw(&self) {
        let matchmaker = &self.matchmaker;
        match lock(&matchmaker.own_seeks).get_mut(&self.number) {
            Some(seek) => seek.withdrawn_at.get_or_insert_with(Instant::now),
            None => return,
        };
        matchmaker.send(
            matchmaker.cluster.leader(),
            SeekMessage::Withdraw(self.number),
        );
    }

    /// Leaves the queue, and aborts any game that the seek has found or is about to.
    pub fn abandon(mut self) {
        self.withdraw();
        self.room.close();
        if let Ok(Ok(code)) = self.room.try_recv() {
            self.matchmaker.abort_match(code);
        }
    }
}
