//! Seeks in a cluster. The eldest node's queue serves all, and each node repeats its seeks to it
//! for as long as they last, so that neither a lost word nor a new eldest needs any recovery.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use dots_protocol::{Refusal, RoomCode};
use futures::channel::oneshot;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::{Paired, Terms, deliver, enqueue};
use crate::App;
use crate::cluster::{Cluster, NodeId, Word};
use dots_core::player::{Player, PlayerId};

const REPEAT_EVERY: Duration = Duration::from_secs(1);
const LAPSE: Duration = Duration::from_secs(3);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SeekWord {
    Seek {
        number: u64,
        player: Player,
        terms: Terms,
    },
    Queued(u64),
    Withdraw(u64),
    Sat(PlayerId),
    Ended {
        number: u64,
        room: Option<Result<RoomCode, Refusal>>,
    },
}

#[derive(Default)]
pub struct Relay(Mutex<Seeks>);

#[derive(Default)]
struct Seeks {
    issued: u64,
    /// This node's own, the oldest first.
    sent: BTreeMap<u64, Sent>,
    /// Those that it holds as the eldest, by their node and their number there.
    held: HashMap<(NodeId, u64), Held>,
}

struct Sent {
    player: Player,
    terms: Terms,
    paired: Paired,
    /// Dropped once the eldest has the seek.
    awaiting_receipt: Option<oneshot::Sender<()>>,
    withdrawn: Option<Instant>,
}

struct Held {
    /// Its number in the queue. None once it has ended: it is kept a while, so that a late repeat
    /// does not revive it.
    place: Option<u64>,
    heard: Instant,
}

impl Sent {
    fn word(&self, number: u64) -> SeekWord {
        match self.withdrawn {
            Some(_) => SeekWord::Withdraw(number),
            None => SeekWord::Seek {
                number,
                player: self.player.clone(),
                terms: self.terms,
            },
        }
    }
}

impl Relay {
    fn seeks(&self) -> MutexGuard<'_, Seeks> {
        self.0.lock().expect("never poisoned")
    }

    fn tell(&self, app: &Arc<App>, cluster: &Cluster, node: NodeId, word: SeekWord) {
        if node == cluster.bus.node {
            self.heed(app, cluster, node, word);
        } else {
            cluster.bus.tell_node(Some(node), &Word::Seek(word));
        }
    }

    pub(super) async fn send(
        &self,
        app: &Arc<App>,
        cluster: &Cluster,
        player: Player,
        terms: Terms,
        paired: Paired,
    ) -> u64 {
        let (awaiting, receipt) = oneshot::channel();
        let (number, word) = {
            let (mut seeks, sent) = (
                self.seeks(),
                Sent {
                    player,
                    terms,
                    paired,
                    awaiting_receipt: Some(awaiting),
                    withdrawn: None,
                },
            );
            seeks.issued += 1;
            let number = seeks.issued;
            (
                number,
                seeks.sent.entry(number).or_insert(sent).word(number),
            )
        };
        self.tell(app, cluster, cluster.eldest(), word);
        // So that, as on one node, the seek is in the queue before the socket's next message is
        // served.
        tokio::time::timeout(REPEAT_EVERY, receipt).await.ok();
        number
    }

    pub(super) fn withdraw(&self, app: &Arc<App>, cluster: &Cluster, number: u64) {
        let is_open = self
            .seeks()
            .sent
            .get_mut(&number)
            .map(|sent| sent.withdrawn.get_or_insert_with(Instant::now))
            .is_some();
        if is_open {
            self.tell(app, cluster, cluster.eldest(), SeekWord::Withdraw(number));
        }
    }

    pub(super) fn cancel_player(&self, app: &Arc<App>, cluster: &Cluster, id: PlayerId) {
        self.tell(app, cluster, cluster.eldest(), SeekWord::Sat(id));
    }

    pub fn heed(&self, app: &Arc<App>, cluster: &Cluster, from: NodeId, word: SeekWord) {
        match word {
            // After a freeze these are old, and their players may have been paired by the next
            // eldest.
            SeekWord::Seek { .. } if !cluster.hears_everyone() => {}
            SeekWord::Seek {
                number,
                player,
                terms,
            } => {
                self.hold(app, (from, number), player, terms);
                self.tell(app, cluster, from, SeekWord::Queued(number));
            }
            SeekWord::Queued(number) => {
                drop(
                    self.seeks()
                        .sent
                        .get_mut(&number)
                        .map(|sent| sent.awaiting_receipt.take()),
                );
            }
            SeekWord::Sat(id) => app.matchmaker.queue().cancel_player(id),
            SeekWord::Withdraw(number) => {
                let place = self
                    .seeks()
                    .held
                    .get(&(from, number))
                    .map(|held| held.place);
                match place {
                    Some(place) => drop(place.and_then(|place| app.matchmaker.queue().take(place))),
                    None => self.tell(app, cluster, from, SeekWord::Ended { number, room: None }),
                }
            }
            SeekWord::Ended { number, room } => {
                let seeker = self.seeks().sent.remove(&number).map(|sent| sent.paired);
                if let Some(room) = room {
                    deliver(app, seeker, room);
                }
            }
        }
    }

    fn hold(
        &self,
        app: &Arc<App>,
        key @ (node, number): (NodeId, u64),
        player: Player,
        terms: Terms,
    ) {
        let mut seeks = self.seeks();
        if let Some(held) = seeks.held.get_mut(&key) {
            held.place.inspect(|_| held.heard = Instant::now());
            return;
        }
        let (app, (sender, paired)) = (app.clone(), oneshot::channel());
        seeks.held.insert(
            key,
            Held {
                place: Some(enqueue(&app, player, terms, sender)),
                heard: Instant::now(),
            },
        );
        tokio::spawn(async move {
            let (room, Some(cluster)) = (paired.await.ok(), &app.cluster) else {
                return;
            };
            let ended = Held {
                place: None,
                heard: Instant::now(),
            };
            let has_lapsed = cluster
                .seeks
                .seeks()
                .held
                .get_mut(&key)
                .map(|held| *held = ended)
                .is_none();
            // A seek that has merely lapsed here may live on with another eldest.
            if room.is_some() || !has_lapsed {
                cluster
                    .seeks
                    .tell(&app, cluster, node, SeekWord::Ended { number, room });
            }
        });
    }

    pub async fn repeat(&self, app: &Arc<App>, cluster: &Cluster) {
        loop {
            tokio::time::sleep(REPEAT_EVERY).await;
            let mut seeks = self.seeks();
            for (_, held) in seeks
                .held
                .extract_if(|_, held| held.heard.elapsed() > LAPSE)
            {
                held.place
                    .and_then(|place| app.matchmaker.queue().take(place));
            }
            seeks
                .sent
                .retain(|_, sent| sent.withdrawn.is_none_or(|at| at.elapsed() < LAPSE));
            let words: Vec<_> = seeks
                .sent
                .iter()
                .map(|(&number, sent)| sent.word(number))
                .collect();
            drop(seeks);
            words
                .into_iter()
                .for_each(|word| self.tell(app, cluster, cluster.eldest(), word));
        }
    }
}
