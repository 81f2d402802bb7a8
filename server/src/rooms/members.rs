//! The sockets on this node that are in one room.

use std::collections::HashMap;
use std::sync::Arc;

use dots_core::player::PlayerId;
use dots_core::room::{Room, Situation};
use dots_protocol::{Allowed, RoomCode, ServerMessage};
use dots_rules::Seat;
use smallvec::SmallVec;

use super::presence::RoomPresence;
use crate::notify::{Frames, Outbox, SubscriptionId};

/// One socket in one room. A player's new socket often comes before the old one is known dead, so
/// a seat can have several.
pub struct Member {
    pub id: SubscriptionId,
    /// None for someone who asked only to watch.
    pub player: Option<PlayerId>,
    pub seat: Option<Seat>,
    /// False while the socket does not answer pings.
    pub is_responsive: bool,
    /// Whether its page is out of sight.
    pub is_hidden: bool,
    pub outbox: Arc<Outbox>,
    /// What it was last told that it may do.
    allowed: Allowed,
}

impl Member {
    /// A member who has not been seated, or sent anything, yet.
    pub fn new(player: Option<PlayerId>, is_hidden: bool, outbox: Arc<Outbox>) -> Self {
        Self {
            id: SubscriptionId::next(),
            player,
            seat: None,
            is_responsive: true,
            is_hidden,
            outbox,
            allowed: Allowed::default(),
        }
    }

    /// This member as a reader for [`crate::notify::broadcast`].
    pub fn reader(&self) -> (Option<SubscriptionId>, &Arc<Outbox>) {
        (Some(self.id), &self.outbox)
    }

    /// Sends messages to this member alone.
    pub fn send(&self, messages: &[ServerMessage]) {
        self.outbox
            .send_if_following(self.id, &mut Frames::new(messages));
    }

    /// Sends the whole room, as this member sees it.
    pub fn send_snapshot(&mut self, room: &Room, code: RoomCode, situation: &Situation) {
        self.allowed = room.allowed(self.player, situation);
        self.send(&room.snapshot(code, self.player, situation));
    }

    /// Tells this member what it may do, if that has changed.
    pub fn update_allowed(&mut self, room: &Room, situation: &Situation) {
        let allowed = room.allowed(self.player, situation);
        if allowed != self.allowed {
            self.allowed = allowed;
            self.send(&[ServerMessage::Allowed(allowed)]);
        }
    }
}

/// Players are kept apart from watchers so that they hear first, and so that working out presence
/// costs nothing for each watcher.
#[derive(Default)]
pub struct Members {
    /// The sockets of those who have a seat, and of the host. The newest comes last.
    players: SmallVec<[Member; 2]>,
    watchers: HashMap<SubscriptionId, Member>,
}

impl Members {
    /// Whether no socket on this node is in the room.
    pub fn is_empty(&self) -> bool {
        self.players.is_empty() && self.watchers.is_empty()
    }

    /// The sockets of those who have a seat, and of the host.
    pub fn players(&self) -> &[Member] {
        &self.players
    }

    /// The same, for changing.
    pub fn players_mut(&mut self) -> &mut [Member] {
        &mut self.players
    }

    /// Every other socket.
    pub fn watchers(&self) -> impl Iterator<Item = &Member> {
        self.watchers.values()
    }

    /// That member, if it is one of [`Members::players`].
    pub fn player(&self, id: SubscriptionId) -> Option<&Member> {
        self.players.iter().find(|member| member.id == id)
    }

    /// That member, whether player or watcher.
    pub fn get_mut(&mut self, id: SubscriptionId) -> Option<&mut Member> {
        let player = self.players.iter_mut().find(|member| member.id == id);
        player.or(self.watchers.get_mut(&id))
    }

    /// Adds a member, as a player or as a watcher.
    pub fn add(&mut self, mut member: Member, room: &Room) {
        member.seat = member.player.and_then(|player| room.seat_of(player));
        let is_host = member.player.is_some_and(|player| room.is_host(player));
        if member.seat.is_some() || is_host {
            self.players.push(member);
        } else {
            self.watchers.insert(member.id, member);
        }
    }

    /// Removes a member. Returns its seat, if that was the seat's last socket.
    pub fn remove(&mut self, id: SubscriptionId) -> Option<Seat> {
        self.watchers.remove(&id);
        let index = self.players.iter().position(|member| member.id == id)?;
        let seat = self.players.remove(index).seat;
        let has_another_socket = self.players.iter().any(|member| member.seat == seat);
        if has_another_socket { None } else { seat }
    }

    /// Sorts the members into players and watchers again, since a seat may have changed hands.
    pub fn reseat(&mut self, room: &Room) {
        let has_seat = |member: &Member| member.player.is_some_and(|id| room.seat_of(id).is_some());
        let mut members = std::mem::take(&mut self.players);
        let newly_seated = self.watchers.extract_if(|_, member| has_seat(member));
        members.extend(newly_seated.map(|(_, member)| member));
        for member in members {
            self.add(member, room);
        }
    }

    /// Who is in the room on this node.
    pub fn presence(&self) -> RoomPresence {
        let mut presence = RoomPresence {
            watchers: self.watchers.len(),
            ..RoomPresence::default()
        };
        for member in &self.players {
            presence.attended |= member.is_responsive;
            match member.seat.map(Seat::index) {
                Some(seat) if member.is_responsive => {
                    presence.hidden[seat] = member.is_hidden && !presence.is_looking(seat);
                    presence.online[seat] = true;
                }
                Some(_) => {}
                // A host who has no seat.
                None => presence.watchers += 1,
            }
        }
        presence
    }

    /// Removes every member, and makes each reconnect.
    pub fn disconnect_all(&mut self) {
        let Self { players, watchers } = std::mem::take(self);
        for member in players.into_iter().chain(watchers.into_values()) {
            member.outbox.disconnect();
        }
    }
}
