//! The leader's side of quick match: it holds every node's seeks, and tells each how it ended.

use std::time::Duration;

use dots_core::player::{Player, PlayerId};
use dots_protocol::{Reason, Refusal, RoomCode, SeekView};
use dots_text::refusal;

use super::queue::{Queue, SeekId, Seeker};
use super::room_jobs::RoomJob;
use super::{Matchmaker, SEEK_LIFETIME, SeekOutcome};
use crate::base::lock;
use crate::cluster::{Leases, SeekMessage, SeekTerms};

/// How often the leader looks for seekers whom waiting has brought within reach of each other.
const PAIR_EVERY: Duration = Duration::from_millis(500);

pub(super) struct Leader {
    queue: Queue,
    known: Leases<SeekId, SeekState>,
    /// What must be done once the lock on this is released.
    ended: Vec<(SeekId, SeekOutcome)>,
    paired: Vec<[Seeker; 2]>,
}

#[derive(Clone, Copy)]
enum SeekState {
    /// It is in the queue under this ticket, or its room is being made.
    Open { ticket: u64 },
    /// It is remembered for a while, so that a late repeat does not revive it.
    Ended,
}

impl Leader {
    pub fn new() -> Self {
        Self {
            queue: Queue::default(),
            known: Leases::new(SEEK_LIFETIME),
            ended: Vec::new(),
            paired: Vec::new(),
        }
    }

    /// Queues a new seek, or renews one that is repeated.
    pub fn add(&mut self, id: SeekId, player: Player, terms: SeekTerms) {
        match self.known.get(&id) {
            None => {}
            Some(SeekState::Ended) => return,
            Some(&open) => {
                self.known.renew(id, open);
                return;
            }
        }
        self.cancel_seek_of(player.id);
        if self.queue.is_starting(player.id) && !player.bot {
            let refusal = Reason::NotAllowed.because(refusal::paired_elsewhere());
            return self.end(id, Some(Err(refusal)));
        }
        let (ticket, pair) = self.queue.add(Seeker { id, player, terms });
        self.known.renew(id, SeekState::Open { ticket });
        self.paired.extend(pair);
    }

    pub fn withdraw(&mut self, id: SeekId) {
        match self.known.get(&id) {
            // If it has left the queue, it has been paired, and it is too late.
            Some(&SeekState::Open { ticket }) => {
                if self.queue.remove(ticket).is_some() {
                    self.end(id, None);
                }
            }
            Some(SeekState::Ended) => {}
            None => self.ended.push((id, None)),
        }
    }

    pub fn cancel_seek_of(&mut self, player: PlayerId) {
        if let Some(seeker) = self.queue.remove_player(player) {
            self.end(seeker.id, None);
        }
    }

    /// Ends a paired seek, now that its room has been made or has failed to be.
    pub fn finish_pairing(&mut self, seeker: &Seeker, room: Result<RoomCode, Refusal>) {
        self.queue.finish_starting(seeker.player.id);
        self.end(seeker.id, Some(room));
    }

    fn end(&mut self, id: SeekId, outcome: SeekOutcome) {
        self.known.renew(id, SeekState::Ended);
        self.ended.push((id, outcome));
    }

    pub fn expire_seeks(&mut self) {
        // Nobody is told: a seek that is no longer repeated here may live on with another leader.
        for state in self.known.expire() {
            if let SeekState::Open { ticket } = state {
                self.queue.remove(ticket);
            }
        }
    }

    fn pair_within_reach(&mut self) {
        self.paired.extend(self.queue.widen());
    }
}

impl Matchmaker {
    /// Changes the leader's state, and then sends the messages and jobs that follow from that.
    pub(super) fn as_leader(&self, change: impl FnOnce(&mut Leader)) {
        let mut leader = lock(&self.leader);
        change(&mut leader);
        let ended = std::mem::take(&mut leader.ended);
        let paired = std::mem::take(&mut leader.paired);
        drop(leader);

        for ((node, number), room) in ended {
            self.send(node, SeekMessage::Ended { number, room });
        }
        for seekers in paired {
            self.room_jobs.send(RoomJob::Create(Box::new(seekers))).ok();
        }
    }

    /// On any other node than the leader, the queue is empty and this does nothing.
    pub(super) async fn run_as_leader(&self) {
        loop {
            tokio::time::sleep(PAIR_EVERY).await;
            self.as_leader(Leader::pair_within_reach);
        }
    }

    /// How many players are in this node's queue.
    pub fn count(&self) -> usize {
        lock(&self.leader).queue.count()
    }

    /// The people in this node's queue who have waited longest.
    pub fn longest_waiting(&self, count: usize) -> Vec<SeekView> {
        let leader = lock(&self.leader);
        let view = |Seeker { player, terms, .. }: &Seeker| SeekView {
            player: player.view(),
            cols: terms.grid.cols(),
            rows: terms.grid.rows(),
            clock: terms.clock,
        };
        leader.queue.people().take(count).map(view).collect()
    }
}
