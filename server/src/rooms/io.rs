//! Connects one room to the store, to its members' sockets and to other nodes.

use std::sync::Arc;
use std::time::Duration;

use dots_core::room::{Changes, Room, Situation};
use dots_protocol::{GameId, Phase, Rating, RoomCode, ServerMessage};
use dots_rules::Seats;
use metrics::counter;

use super::commit::Environment;
use super::members::{Member, Members};
use super::presence::RoomPresence;
use super::remote::{Remote, RoomMessage};
use super::{Rooms, no_room};
use crate::base::metrics::label;
use crate::notify::{Frames, broadcast};
use crate::store::{RoomRow, RoomSave, StoreError, Write};

/// After losing a save, how long to leave the winner to commit and publish.
const RACE_PAUSE: Duration = Duration::from_millis(15);
/// How many of the players' sockets are written to at once, and not in the background.
const MAX_DIRECT_WRITES: usize = 2 * Seats::MAX;

/// The real [`Environment`] of a room.
pub struct RoomIo {
    pub rooms: Arc<Rooms>,
    pub code: RoomCode,
    pub members: Members,
    /// In a cluster, from the moment that a socket enters.
    pub remote: Option<Box<Remote>>,
    /// All that has been announced since the room's effects last ran.
    pub announced: Changes,
    /// By seat, whether this node has known it to be online since loading the room.
    was_online: [bool; Seats::MAX],
}

impl RoomIo {
    /// For a room with no members yet.
    pub fn new(rooms: Arc<Rooms>, code: RoomCode) -> Self {
        Self {
            rooms,
            code,
            members: Members::default(),
            remote: None,
            announced: Changes::empty(),
            was_online: [false; Seats::MAX],
        }
    }

    /// Who is in the room, on any node.
    pub fn presence(&self) -> RoomPresence {
        let here = self.members.presence();
        match &self.remote {
            Some(remote) => here.merge(remote.presence()),
            None => here,
        }
    }

    /// Sends the same messages to every member on this node.
    pub fn send_to_all(&self, messages: &[ServerMessage]) {
        let mut frames = Frames::new(messages);
        // A player with socket upon socket open hears on the older ones when the watchers do.
        let players = self.members.players();
        let (oldest, newest) = players.split_at(players.len().saturating_sub(MAX_DIRECT_WRITES));
        for player in newest {
            player.outbox.send_if_following(player.id, &mut frames);
        }
        let others = oldest.iter().chain(self.members.watchers());
        broadcast(&mut frames, others.map(Member::reader));
    }

    /// Sends every member the whole room, as that member sees it.
    fn send_snapshots(&mut self, room: &Room) {
        self.members.reseat(room);
        let situation = self.situation();
        for player in self.members.players_mut() {
            player.send_snapshot(room, self.code, &situation);
        }
        if self.members.watchers().next().is_some() {
            let snapshot = room.snapshot(self.code, None, &situation);
            let watchers = self.members.watchers().map(Member::reader);
            broadcast(&mut Frames::new(&snapshot), watchers);
        }
    }

    /// Whoever sees a round begin here must not be pulled out of it by a seek in another tab.
    fn report_players(&self, room: &Room) {
        let online = self.members.presence().online;
        for (seat, player) in room.people() {
            if online[seat.index()] {
                (self.rooms.on_playing)(player.id);
            }
        }
    }

    /// Makes this the node that thinks for the room's computer seats.
    pub fn take_over_computers(&mut self) {
        if let Some(remote) = &mut self.remote {
            remote.runs_computers = true;
        }
    }
}

impl Environment for RoomIo {
    fn situation(&mut self) -> Situation {
        let mut presence = self.presence();
        let mut presence_known = !self.rooms.cluster.is_shared();
        if let Some(remote) = &self.remote {
            presence = presence.merge(remote.unread_presence());
            presence_known = remote.is_complete(&self.rooms.cluster);
        }

        let now = self.rooms.clock.now();
        // A room hears at once when someone leaves. Anyone it never saw was lost in a restart.
        let mut last_online = [self.rooms.clock.started_at(); Seats::MAX];
        for (seat, was_online) in self.was_online.iter_mut().enumerate() {
            *was_online |= presence.online[seat];
            if *was_online {
                last_online[seat] = now;
            }
        }
        Situation {
            now,
            timeouts: self.rooms.timeouts,
            online: presence.online,
            looking: std::array::from_fn(|seat| presence.is_looking(seat)),
            last_online,
            presence_known,
            game_id: GameId(rand::random()),
        }
    }

    async fn save(&mut self, save: RoomSave) -> Result<bool, StoreError> {
        self.rooms.health.check_can_publish()?;
        let has_won = self.rooms.store.save(save).await?;
        if !has_won {
            Box::pin(tokio::time::sleep(RACE_PAUSE)).await;
        }
        Ok(has_won)
    }

    fn publish(&mut self, row: &RoomRow) {
        self.take_over_computers();
        self.rooms
            .cluster
            .publish_to_room(self.code, || RoomMessage::Saved(row.pack()));
        if row.changes.contains(Changes::MOVED) {
            counter!("dots_moves_total").increment(1);
        }
        if row.changes.contains(Changes::ENDED)
            && let Some(result) = row.room.result()
        {
            counter!("dots_rounds_total", "reason" => label(result.reason)).increment(1);
        }
    }

    fn announce(&mut self, RoomRow { room, .. }: &RoomRow, changes: Changes) {
        self.announced |= changes;
        if changes.contains(Changes::SNAPSHOT) {
            self.send_snapshots(room);
            if room.phase() == Phase::Playing {
                self.report_players(room);
            }
        } else {
            self.send_to_all(&room.updates(changes, &self.rooms.timeouts, self.rooms.clock.now()));
        }
    }

    fn announce_deleted(&mut self) {
        self.announced |= Changes::SEATS;
        self.send_to_all(&[ServerMessage::Error(no_room())]);
        self.members = Members::default();
    }

    async fn load(&mut self) -> Result<Option<RoomRow>, StoreError> {
        self.take_over_computers();
        self.rooms.store.room(self.code).await
    }

    async fn delete(&mut self, id: i64, version: i64) {
        if let Ok(true) = self
            .rooms
            .store
            .write(Write::DeleteRoom { id, version })
            .await
        {
            self.rooms
                .cluster
                .publish_to_room(self.code, || RoomMessage::Deleted);
        }
    }

    async fn ratings(&mut self, game: GameId) -> Option<Vec<Option<Rating>>> {
        let replay = self.rooms.store.replay(game).await.ok().flatten()?;
        Some(replay.players.iter().map(|player| player.rating).collect())
    }

    fn is_shared(&self) -> bool {
        self.rooms.cluster.is_shared()
    }

    fn next_remote_version(&mut self) -> Option<RoomRow> {
        self.remote.as_mut()?.next_version()
    }

    async fn wait_for_remote_versions(&mut self) {
        if self.remote.is_some() {
            tokio::time::sleep(2 * RACE_PAUSE).await;
        }
    }
}
