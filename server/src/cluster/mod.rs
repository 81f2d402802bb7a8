//! Several nodes as one service: who else is running, and how to reach them.
//!
//! A server on its own is a cluster of one. It publishes to nobody, gets no answers and is always
//! the leader, so callers seldom need to know which kind they have. `docs/scaling.md` gives the
//! guarantees.

mod bus;
mod messages;
mod peers;
mod soft_state;

use std::sync::Mutex;
use std::time::Duration;

use bus::{Bus, Subject};
pub use bus::{Inbox, NodeId};
use dashmap::DashMap;
use dots_protocol::RoomCode;
use futures::StreamExt;
pub use messages::{
    Answer, EventReport, LobbyPart, NodeMessage, Question, Rank, RoomSummary, SeekMessage,
    SeekTerms,
};
pub use peers::HEARTBEAT;
use peers::Peers;
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use soft_state::{Leases, Report, Shared, SharedState};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, timeout};
use url::Url;

use crate::base::lock;

/// How long a starting node listens for the others.
const DISCOVERY_TIME: Duration = Duration::from_millis(150);
const ANSWER_TIMEOUT: Duration = Duration::from_millis(500);

/// This node's view of all the nodes.
pub struct Cluster {
    id: NodeId,
    /// None for a server on its own.
    bus: Option<Bus>,
    peers: Mutex<Peers>,
    /// Where the answers to this node's open questions go, by the question's serial number.
    open_questions: DashMap<u64, mpsc::UnboundedSender<Answer>>,
}

impl Cluster {
    /// A cluster of one node, with an inbox to which nothing ever comes.
    pub fn single() -> (Self, Inbox<NodeMessage>) {
        let cluster = Self::new(NodeId::generate(), None);
        (cluster, futures::stream::pending().boxed())
    }

    /// Connects to NATS and finds the other nodes of the named service. Also returns the inbox for
    /// what they send from then on.
    pub async fn join(urls: &[Url], service: &str) -> anyhow::Result<(Self, Inbox<NodeMessage>)> {
        let id = NodeId::generate();
        let bus = Bus::connect(urls, service, id).await?;
        let to_all = bus.subscribe(Subject::AllNodes).await?;
        let to_this_node = bus.subscribe(Subject::Node(id)).await?;
        let mut inbox = futures::stream::select(to_all, to_this_node).boxed();

        let cluster = Self::new(id, Some(bus));
        cluster.publish(&NodeMessage::Hello);
        let mut replies = inbox.by_ref().take_until(Box::pin(sleep(DISCOVERY_TIME)));
        while let Some((node, message)) = replies.next().await {
            if let NodeMessage::Heartbeat { ready } = message {
                cluster.handle_heartbeat(node, ready);
            }
        }
        Ok((cluster, inbox))
    }

    fn new(id: NodeId, bus: Option<Bus>) -> Self {
        Self {
            id,
            bus,
            peers: Mutex::new(Peers::new()),
            open_questions: DashMap::new(),
        }
    }

    /// Tells the other nodes that this one is stopping.
    pub async fn leave(&self) {
        self.publish(&NodeMessage::Farewell);
        if let Some(bus) = &self.bus {
            bus.flush().await;
        }
    }

    /// This node's id.
    pub fn id(&self) -> NodeId {
        self.id
    }

    /// Whether other nodes may be using the same database.
    pub fn is_shared(&self) -> bool {
        self.bus.is_some()
    }

    /// Whether what this node publishes can reach the others.
    pub fn is_connected(&self) -> bool {
        self.bus.as_ref().is_none_or(Bus::is_connected)
    }

    /// Whether silence from another node means that it has nothing to say. False while this node
    /// is disconnected or has just been frozen, and for a while after.
    pub fn hears_all_nodes(&self) -> bool {
        !self.is_shared() || self.is_connected() && lock(&self.peers).is_up_to_date()
    }

    /// When this node recovered, or will recover, from the last time that it missed messages.
    pub fn recovers_at(&self) -> Instant {
        lock(&self.peers).recovers_at()
    }

    /// How many nodes are running, this one included.
    pub fn node_count(&self) -> usize {
        lock(&self.peers).count() + 1
    }

    /// Whether that other node still sends heartbeats.
    pub fn is_alive(&self, node: NodeId) -> bool {
        lock(&self.peers).contains(node)
    }

    /// Whether some other node can save.
    pub fn is_another_ready(&self) -> bool {
        lock(&self.peers).oldest_ready().is_some()
    }

    /// The oldest node that is ready. It pairs quick matches and acts on stored deadlines.
    pub fn leader(&self) -> NodeId {
        match lock(&self.peers).oldest_ready() {
            Some(other) => other.min(self.id),
            None => self.id,
        }
    }

    /// Sends a message to all other nodes. It may be lost.
    pub fn publish(&self, message: &NodeMessage) {
        if let Some(bus) = &self.bus {
            bus.publish(Subject::AllNodes, message);
        }
    }

    /// Sends a message to one other node. It may be lost.
    pub fn send(&self, node: NodeId, message: &NodeMessage) {
        if let Some(bus) = &self.bus {
            bus.publish(Subject::Node(node), message);
        }
    }

    /// Sends a message to the other nodes that follow a room. It is built only if there may be any.
    pub fn publish_to_room<T: Serialize>(&self, code: RoomCode, message: impl FnOnce() -> T) {
        if let Some(bus) = &self.bus {
            bus.publish(Subject::Room(code), &message());
        }
    }

    /// What other nodes publish to a room from now on. None for a server on its own.
    pub async fn subscribe_to_room<T: DeserializeOwned + Send + 'static>(
        &self,
        code: RoomCode,
    ) -> anyhow::Result<Option<Inbox<T>>> {
        match &self.bus {
            Some(bus) => Ok(Some(bus.subscribe(Subject::Room(code)).await?)),
            None => Ok(None),
        }
    }

    /// Asks all other nodes, and returns the answers that come in time.
    pub async fn ask(&self, question: Question) -> Vec<Answer> {
        let serial = rand::random();
        let (sender, mut receiver) = mpsc::unbounded_channel();
        self.open_questions.retain(|_, sender| !sender.is_closed());
        self.open_questions.insert(serial, sender);
        self.publish(&NodeMessage::Ask { serial, question });

        let expected = self.node_count() - 1;
        let mut answers = Vec::new();
        let collect = async {
            while answers.len() < expected
                && let Some(answer) = receiver.recv().await
            {
                answers.push(answer);
            }
        };
        timeout(ANSWER_TIMEOUT, collect).await.ok();
        answers
    }

    /// Like [`Cluster::ask`], but none unless every other node has answered.
    pub async fn ask_all(&self, question: Question) -> Option<Vec<Answer>> {
        let answers = self.ask(question).await;
        let is_complete = self.hears_all_nodes() && answers.len() + 1 >= self.node_count();
        is_complete.then_some(answers)
    }

    /// Passes another node's answer to whoever is waiting in [`Cluster::ask`].
    pub fn handle_answer(&self, serial: u64, answer: Answer) {
        if let Some(sender) = self.open_questions.get(&serial) {
            sender.send(answer).ok();
        }
    }

    /// Notes that another node is alive, and whether it can save.
    pub fn handle_heartbeat(&self, node: NodeId, ready: bool) {
        lock(&self.peers).renew(node, ready);
    }

    /// Forgets a node that has said that it is stopping.
    pub fn handle_farewell(&self, node: NodeId) {
        lock(&self.peers).remove(node);
    }

    /// Forgets the nodes that have fallen silent. It must be called once every [`HEARTBEAT`].
    pub fn check_peers(&self) {
        lock(&self.peers).check(self.is_connected());
    }
}
