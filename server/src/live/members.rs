//! The sockets in one room. None of this is ever saved.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use dots_protocol::{Presence, ServerMessage};
use dots_rules::{Seat, Seats};

use crate::player::PlayerId;
use crate::room::Room;
use crate::socket::{Frames, Outbox};

/// One stay of one socket in one room. A player's new socket often comes before the old one is known dead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemberId(u64);

impl MemberId {
    pub fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

pub struct Member {
    pub id: MemberId,
    /// None for someone who asked only to watch.
    pub player: Option<PlayerId>,
    pub seat: Option<Seat>,
    answering: bool,
    outbox: Arc<Outbox>,
}

impl Member {
    pub fn new(player: Option<PlayerId>, outbox: Arc<Outbox>) -> Self {
        Self { id: MemberId::next(), player, seat: None, answering: true, outbox }
    }

    pub fn tell(&self, frames: &mut Frames) {
        self.outbox.relay(self.id, frames);
    }
}

/// The whole room, as one reader sees it.
pub type Snapshot<'a> = &'a dyn Fn(Option<PlayerId>) -> Vec<ServerMessage>;

/// Players and the host are kept apart, so that they hear first, and so that presence costs nothing per watcher.
#[derive(Default)]
pub struct Members {
    principals: Vec<Member>,
    crowd: HashMap<MemberId, Member>,
}

impl Members {
    pub fn is_empty(&self) -> bool {
        self.principals.is_empty() && self.crowd.is_empty()
    }

    /// Sends a newcomer the room.
    pub fn admit(&mut self, member: Member, room: &Room, snapshot: Snapshot) {
        member.outbox.follow(member.id);
        snapshot(member.player).into_iter().for_each(|message| member.outbox.send(message));
        self.place(member, room);
    }

    fn place(&mut self, mut member: Member, room: &Room) {
        member.seat = member.player.and_then(|player| room.seat_of(player));
        if member.seat.is_some() || member.player.is_some_and(|player| room.is_host(player)) {
            self.principals.push(member);
        } else {
            self.crowd.insert(member.id, member);
        }
    }

    /// Returns the seat that has thereby lost its last socket.
    pub fn remove(&mut self, id: MemberId) -> Option<Seat> {
        self.crowd.remove(&id);
        let seat = self.principals.extract_if(.., |member| member.id == id).next()?.seat;
        seat.filter(|_| self.principals.iter().all(|member| member.seat != seat))
    }

    pub fn set_answering(&mut self, id: MemberId, answering: bool) {
        if let Some(member) = self.principals.iter_mut().find(|member| member.id == id) {
            member.answering = answering;
        }
    }

    pub fn principal(&self, id: MemberId) -> Option<&Member> {
        self.principals.iter().find(|member| member.id == id)
    }

    pub fn online(&self) -> [bool; Seats::MAX] {
        let mut online = [false; Seats::MAX];
        for seat in self.principals.iter().filter(|member| member.answering).filter_map(|member| member.seat) {
            online[seat.index()] = true;
        }
        online
    }

    pub fn any_principal_answers(&self) -> bool {
        self.principals.iter().any(|member| member.answering)
    }

    pub fn presence(&self, room: &Room) -> Presence {
        let online = self.online();
        let online = room.game().seats().iter().map(|seat| online[seat.index()] || room.computer_in(seat).is_some());
        let watching_hosts = self.principals.iter().filter(|member| member.seat.is_none()).count();
        Presence { online: online.collect(), watchers: self.crowd.len() + watching_hosts }
    }

    pub fn tell_all(&self, message: ServerMessage) {
        let mut frames = Frames::from(message);
        self.principals.iter().chain(self.crowd.values()).for_each(|member| member.tell(&mut frames));
    }

    /// Sends everyone the whole room, after seating them anew: a seat may have changed hands.
    pub fn tell_snapshot(&mut self, room: &Room, snapshot: Snapshot) {
        let everyone: Vec<_> = self.principals.drain(..).chain(self.crowd.drain().map(|(_, member)| member)).collect();
        for member in everyone {
            self.place(member, room);
        }
        for member in &self.principals {
            snapshot(member.player).into_iter().for_each(|message| member.tell(&mut message.into()));
        }
        if !self.crowd.is_empty() {
            for mut frames in snapshot(None).into_iter().map(Frames::from) {
                self.crowd.values().for_each(|member| member.tell(&mut frames));
            }
        }
    }

    /// Makes everyone reconnect.
    pub fn disconnect(&self) {
        self.principals.iter().chain(self.crowd.values()).for_each(|member| member.outbox.abandon());
    }
}
