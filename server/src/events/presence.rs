//! What nodes tell each other of an event: who follows it there, and which version they have.

use std::collections::HashSet;
use std::time::Duration;

use dots_core::player::PlayerId;
use dots_protocol::EventCode;

use crate::cluster::{Cluster, EventReport, NodeId, NodeMessage, Report, Shared, SharedState};

/// One node's part.
#[derive(Clone, Default, PartialEq)]
struct NodeState {
    version: i64,
    present: HashSet<PlayerId>,
}

impl Shared for NodeState {
    const REPLY_TIME: Duration = Duration::from_secs(1);
    const REPEAT_EVERY: Duration = Duration::from_secs(2);
    const LIFETIME: Duration = Duration::from_secs(7);
}

/// What this node knows of the others that follow an event.
pub struct EventPresence {
    code: EventCode,
    nodes: SharedState<NodeState>,
    /// The latest version that this node has, or has heard of.
    latest_version: i64,
}

impl EventPresence {
    /// Knows nothing yet.
    pub fn new(code: EventCode) -> Self {
        Self {
            code,
            nodes: SharedState::new(),
            latest_version: 0,
        }
    }

    /// Takes in another node's report. Returns whether there is a newer version to load.
    pub fn receive(&mut self, from: NodeId, report: EventReport) -> bool {
        let EventReport {
            version,
            present,
            wants_reply,
            ..
        } = report;
        self.nodes
            .receive(from, NodeState { version, present }, wants_reply);
        let is_newer = version > self.latest_version;
        self.latest_version = self.latest_version.max(version);
        is_newer
    }

    /// Who is present, `here` or on any other node.
    pub fn everyone(&mut self, cluster: &Cluster, here: &HashSet<PlayerId>) -> HashSet<PlayerId> {
        self.nodes.expire(cluster);
        let elsewhere = self.nodes.others().flat_map(|(_, node)| &node.present);
        elsewhere.chain(here).copied().collect()
    }

    /// Whether [`EventPresence::everyone`] can be taken to leave nobody out.
    pub fn is_complete(&self, cluster: &Cluster) -> bool {
        self.nodes.is_complete(cluster)
    }

    /// Publishes this node's version and who is here, if the others are due to hear it.
    pub fn report(&mut self, cluster: &Cluster, version: i64, present: HashSet<PlayerId>) {
        self.latest_version = self.latest_version.max(version);
        let state = NodeState { version, present };
        if let Some(Report { wants_reply }) = self.nodes.report(cluster, &state) {
            let report = EventReport {
                code: self.code,
                version,
                present: state.present,
                wants_reply,
            };
            cluster.publish(&NodeMessage::Event(report));
        }
    }

    /// Tells the others that nobody is here any longer, if they have heard from this node at all.
    pub fn report_departure(&mut self, cluster: &Cluster) {
        if self.nodes.replies_due_at().is_some() {
            self.report(cluster, self.latest_version, HashSet::new());
        }
    }
}
