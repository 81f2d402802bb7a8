//! A room's link to its copies on other nodes.
//!
//! These messages only make things quick. Any of them may be lost, and `reconcile.rs` then finds
//! out from the store.

use std::sync::{Arc, Mutex};

use dots_core::room::Command;
use dots_protocol::{Reaction, RoomCode, ServerMessage};
use dots_rules::Seat;
use futures::StreamExt;
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;
use tokio::time::sleep_until;

use super::live_room::{LiveRoom, RoomHandle};
use super::presence::RoomPresence;
use crate::base::lock;
use crate::cluster::{Cluster, NodeId, Report, SharedState};
use crate::store::{PackedRow, RoomRow, StoreError};

/// What nodes publish to a room's subject. Older releases read these, so the wire names stay.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RoomMessage {
    /// The sender has committed this version.
    Saved(PackedRow),
    /// The sender has deleted the room.
    #[serde(rename = "gone")]
    Deleted,
    /// Who is in the room on the sender.
    #[serde(rename = "company")]
    Presence {
        #[serde(rename = "company")]
        presence: RoomPresence,
        #[serde(rename = "wants_yours")]
        wants_reply: bool,
    },
    /// A player on the sender has sent a reaction.
    Reacted { seat: Seat, reaction: Reaction },
}

/// Messages that the room has not handled yet.
///
/// It is filled without the room's lock, so that a command which has just lost a race finds the
/// winner's version here.
type Unread = Arc<Mutex<Vec<(NodeId, RoomMessage)>>>;

/// What a room knows of other nodes.
pub struct Remote {
    unread: Unread,
    presence: SharedState<RoomPresence>,
    /// Whether this node thinks for the computer seats. The one that saved the last version does.
    pub runs_computers: bool,
    /// Dropping this ends the subscription.
    _unsubscribe: oneshot::Sender<()>,
}

impl Remote {
    /// Takes the next version that another node has sent, if one is waiting.
    pub fn next_version(&mut self) -> Option<RoomRow> {
        let is_version = |(_, message): &mut _| matches!(message, RoomMessage::Saved(_));
        let next = lock(&self.unread).extract_if(.., is_version).next();
        let Some((_, RoomMessage::Saved(row))) = next else {
            return None;
        };
        self.runs_computers = false;
        row.unpack().ok()
    }

    /// Who is in the room on other nodes.
    pub fn presence(&self) -> RoomPresence {
        let others = self.presence.others().map(|(_, presence)| *presence);
        others.fold(RoomPresence::default(), RoomPresence::merge)
    }

    /// Who else has been reported, while the room was too busy to take it in.
    pub fn unread_presence(&self) -> RoomPresence {
        let mut all = RoomPresence::default();
        for (_, message) in lock(&self.unread).iter() {
            if let RoomMessage::Presence { presence, .. } = message {
                all = all.merge(*presence);
            }
        }
        all
    }

    /// Whether a seat that no node has reported can be taken to be offline.
    pub fn is_complete(&self, cluster: &Cluster) -> bool {
        self.presence.is_complete(cluster)
    }

    /// Whether a player or the host is online on a node that is older than this one.
    pub fn is_attended_on_node_older_than(&self, this_node: NodeId) -> bool {
        self.presence
            .others()
            .any(|(node, presence)| presence.attended && node < this_node)
    }

    /// Publishes who is in the room on this node, if the others are due to hear it.
    pub fn report(&mut self, cluster: &Cluster, code: RoomCode, presence: RoomPresence) {
        if let Some(Report { wants_reply }) = self.presence.report(cluster, &presence) {
            cluster.publish_to_room(code, || RoomMessage::Presence {
                presence,
                wants_reply,
            });
        }
    }
}

impl LiveRoom {
    /// Call this before the room is loaded, so that no version falls between the two.
    pub async fn subscribe_to_other_nodes(&mut self) -> Result<(), StoreError> {
        if self.io.remote.is_some() {
            return Ok(());
        }
        let cluster = &self.io.rooms.cluster;
        let inbox = cluster
            .subscribe_to_room(self.io.code)
            .await
            .map_err(|_| StoreError)?;
        let Some(inbox) = inbox else { return Ok(()) };

        let (unsubscribe, unsubscribed) = oneshot::channel();
        let mut remote = Box::new(Remote {
            unread: Unread::default(),
            presence: SharedState::new(),
            runs_computers: true,
            _unsubscribe: unsubscribe,
        });
        let (unread, this) = (remote.unread.clone(), self.this.clone());
        tokio::spawn(async move {
            let mut inbox = inbox.take_until(unsubscribed);
            while let Some(message) = inbox.next().await {
                lock(&unread).push(message);
                if let Some(room) = this.upgrade().map(RoomHandle::from) {
                    tokio::spawn(async move {
                        room.update(async |room| room.handle_unread().await).await;
                    });
                }
            }
        });
        // The first report asks the others for theirs.
        remote.report(cluster, self.io.code, RoomPresence::default());
        self.io.remote = Some(remote);
        Ok(())
    }

    /// Takes in all that other nodes have sent.
    async fn handle_unread(&mut self) {
        self.cache.apply_remote_versions(&mut self.io);
        let Some(remote) = &self.io.remote else {
            return;
        };
        // A version that has only just come is left for the task that comes with it.
        let is_not_version = |(_, message): &mut _| !matches!(message, RoomMessage::Saved(_));
        let messages: Vec<_> = lock(&remote.unread)
            .extract_if(.., is_not_version)
            .collect();

        let mut presence_changed = false;
        for (node, message) in messages {
            match message {
                RoomMessage::Saved(_) => {}
                RoomMessage::Deleted => self.cache.invalidate(),
                RoomMessage::Reacted { seat, reaction } => {
                    self.io
                        .send_to_all(&[ServerMessage::Reacted { seat, reaction }]);
                }
                RoomMessage::Presence {
                    presence,
                    wants_reply,
                } => {
                    if let Some(remote) = &mut self.io.remote {
                        presence_changed |= remote.presence.receive(node, presence, wants_reply);
                    }
                }
            }
        }
        self.effects.presence_changed |= presence_changed;
        // A rematch or a clock may have been waiting for someone whom only this node knows of.
        if presence_changed || !self.cache.is_valid() || !self.io.announced.is_only_progress() {
            self.execute(Command::Tick).await.ok();
        }
    }

    /// In a room that this node has only just loaded, waits for the others to say who is online.
    pub async fn wait_for_remote_presence(&mut self) {
        let remote = self.io.remote.as_ref();
        if let Some(due_at) = remote.and_then(|remote| remote.presence.replies_due_at()) {
            sleep_until(due_at).await;
            self.handle_unread().await;
            self.effects.presence_changed |= self.expire_remote_presence();
        }
    }

    /// Forgets the nodes that have fallen silent. Returns whether presence may have changed.
    pub fn expire_remote_presence(&mut self) -> bool {
        let remote = self.io.remote.as_mut();
        remote.is_some_and(|remote| remote.presence.expire(&self.io.rooms.cluster))
    }
}
