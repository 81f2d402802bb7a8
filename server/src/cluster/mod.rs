//! Several nodes as one service. `docs/scaling.md` has the guarantees.

mod bus;
mod words;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

pub use bus::{Bus, NodeId};
use dashmap::DashMap;
use futures::StreamExt;
use futures::stream::BoxStream;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, timeout};
use url::Url;
pub use words::{Answer, Question, Word};

use crate::matchmaker::Relay;
use crate::{App, live, player};

const HEARTBEAT: Duration = Duration::from_millis(500);
const PRESUMED_DEAD: Duration = Duration::from_millis(2500);
/// After this node has been deaf, the time for the others to reconnect and say again who is with
/// them.
const RECOVERY: Duration = Duration::from_secs(5);
/// How long a starting node listens for the others.
const INTRODUCTION: Duration = Duration::from_millis(150);
const ANSWER_PATIENCE: Duration = Duration::from_millis(500);

pub struct Cluster {
    pub bus: Bus,
    pub seeks: Relay,
    nodes: Mutex<Nodes>,
    /// Where the answers to this node's open questions go.
    asking: DashMap<u64, mpsc::UnboundedSender<Answer>>,
}

struct Nodes {
    /// When each was last heard, and whether it was ready.
    others: HashMap<NodeId, (Instant, bool)>,
    last_beat: Instant,
    deaf_until: Instant,
}

pub type Words = BoxStream<'static, (NodeId, Word)>;

impl Cluster {
    pub async fn join(urls: &[Url], service: &str) -> anyhow::Result<(Self, Words)> {
        let bus = Bus::connect(urls, service).await?;
        let mut words = futures::stream::select(
            bus.hear_nodes(None).await?,
            bus.hear_nodes(Some(bus.node)).await?,
        )
        .boxed();
        let nodes = Nodes {
            others: HashMap::new(),
            last_beat: Instant::now(),
            deaf_until: Instant::now(),
        };
        let cluster = Self {
            bus,
            seeks: Relay::default(),
            nodes: Mutex::new(nodes),
            asking: DashMap::new(),
        };

        cluster.bus.tell_node(None, &Word::Hello);
        let mut replies = words.by_ref().take_until(Box::pin(sleep(INTRODUCTION)));
        while let Some((node, word)) = replies.next().await {
            if let Word::Heartbeat { ready } = word {
                cluster.note_heartbeat(node, ready);
            }
        }
        Ok((cluster, words))
    }

    fn nodes(&self) -> MutexGuard<'_, Nodes> {
        self.nodes.lock().expect("never poisoned")
    }

    fn note_heartbeat(&self, node: NodeId, ready: bool) {
        self.nodes().others.insert(node, (Instant::now(), ready));
    }

    /// This one too.
    pub fn node_count(&self) -> usize {
        self.nodes().others.len() + 1
    }

    pub fn is_alive(&self, node: NodeId) -> bool {
        self.nodes().others.contains_key(&node)
    }

    pub fn another_is_ready(&self) -> bool {
        self.nodes().others.values().any(|&(_, ready)| ready)
    }

    /// False while this node is cut off or has just been frozen, and for a while after.
    pub fn hears_everyone(&self) -> bool {
        let nodes = self.nodes();
        self.bus.is_up()
            && Instant::now() >= nodes.deaf_until
            && nodes.last_beat.elapsed() < 3 * HEARTBEAT
    }

    /// The oldest node that is ready. It does the pairing and the sweeping.
    pub fn eldest(&self) -> NodeId {
        self.nodes()
            .others
            .iter()
            .filter(|(_, (_, ready))| *ready)
            .fold(self.bus.node, |eldest, (&node, _)| eldest.min(node))
    }

    /// The answers of the other nodes that give one in time.
    pub async fn ask(&self, question: Question) -> Vec<Answer> {
        let (serial, (sender, mut arriving), mut answers) =
            (rand::random(), mpsc::unbounded_channel(), Vec::new());
        self.asking.retain(|_, asker| !asker.is_closed());
        self.asking.insert(serial, sender);
        self.bus.tell_node(None, &Word::Ask { serial, question });
        let expected = self.node_count() - 1;
        let gather = async {
            while answers.len() < expected && arriving.recv_many(&mut answers, expected).await > 0 {
            }
        };
        timeout(ANSWER_PATIENCE, gather).await.ok();
        answers
    }

    async fn beat(&self, app: &App) {
        loop {
            self.bus.tell_node(
                None,
                &Word::Heartbeat {
                    ready: app.is_ready(),
                },
            );
            app.store.set_node_count(self.node_count());
            sleep(HEARTBEAT).await;
            let (mut nodes, now) = (self.nodes(), Instant::now());
            if !self.bus.is_up() || now > nodes.last_beat + 3 * HEARTBEAT {
                nodes.deaf_until = now + RECOVERY;
            }
            nodes.last_beat = now;
            nodes
                .others
                .retain(|_, (heard, _)| now < *heard + PRESUMED_DEAD);
        }
    }

    /// What is said to all nodes is said once, so a node that has been deaf reads it from the store
    /// instead.
    async fn make_up_for_deafness(&self, app: &Arc<App>) {
        let mut made_up_to = self.nodes().deaf_until;
        loop {
            sleep(HEARTBEAT).await;
            let deaf_until = self.nodes().deaf_until;
            if deaf_until > made_up_to
                && self.hears_everyone()
                && let Ok((_, notice)) = app.store.service().await
            {
                made_up_to = deaf_until;
                app.notice.change(app, |board| board.posted = notice);
                for id in app.signed_in.ids() {
                    player::recheck(app.clone(), id).await;
                }
            }
        }
    }

    /// All that a node does because it is one of several.
    pub async fn run(&self, app: &Arc<App>, words: Words) {
        tokio::join!(
            words
                .map(|(node, word)| self.heed(app, node, word))
                .collect::<()>(),
            self.beat(app),
            self.make_up_for_deafness(app),
            self.seeks.repeat(app, self),
            live::patrol(app),
        );
    }

    pub async fn leave(&self) {
        self.bus.tell_node(None, &Word::Farewell);
        self.bus.flush().await;
    }
}
