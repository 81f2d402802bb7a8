//! The sockets in one room. None of this is ever saved.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use dots_protocol::{Presence, RoomCode, ServerMessage};
use dots_rules::{Seat, Seats};

use crate::player::PlayerId;
use crate::room::Room;
use crate::socket::{Frames, Outbox};

/// One stay of one socket in one room. A player's new socket often comes before the old one is known dead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemberId(u64);

pub struct Member {
    pub id: MemberId,
    /// None for someone who asked only to watch.
    player: Option<PlayerId>,
    seat: Option<Seat>,
    answering: bool,
    outbox: Arc<Outbox>,
}

impl Member {
    pub fn new(player: Option<PlayerId>, outbox: Arc<Outbox>) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { id: MemberId(NEXT.fetch_add(1, Relaxed)), player, seat: None, answering: true, outbox }
    }

    pub fn tell(&self, frames: &mut Frames) {
        self.outbox.relay(self.id, frames);
    }
}

/// The seated are kept apart so that they hear first, and so that presence costs nothing per watcher.
#[derive(Default)]
pub struct Members {
    seated: Vec<Member>,
    crowd: HashMap<MemberId, Member>,
}

impl Members {
    pub fn is_empty(&self) -> bool {
        self.seated.is_empty() && self.crowd.is_empty()
    }

    /// Sends a newcomer the room, and returns their seat.
    pub fn admit(&mut self, member: Member, code: RoomCode, room: &Room) -> Option<Seat> {
        let (id, outbox) = (member.id, member.outbox.clone());
        let seat = self.place(member, room);
        outbox.follow(id);
        snapshot(code, room, seat).for_each(|message| outbox.send(message));
        seat
    }

    fn place(&mut self, mut member: Member, room: &Room) -> Option<Seat> {
        let seat = member.player.and_then(|player| room.seat_of(player));
        member.seat = seat;
        if seat.is_some() {
            self.seated.push(member);
        } else {
            self.crowd.insert(member.id, member);
        }
        seat
    }

    /// Returns the seat that has thereby lost its last socket.
    pub fn remove(&mut self, id: MemberId) -> Option<Seat> {
        self.crowd.remove(&id);
        let seat = self.seated.extract_if(.., |member| member.id == id).next()?.seat;
        seat.filter(|_| self.seated.iter().all(|member| member.seat != seat))
    }

    pub fn set_answering(&mut self, id: MemberId, answering: bool) {
        if let Some(member) = self.seated.iter_mut().find(|member| member.id == id) {
            member.answering = answering;
        }
    }

    pub fn seated(&self, id: MemberId) -> Option<(Seat, &Member)> {
        let member = self.seated.iter().find(|member| member.id == id)?;
        Some((member.seat?, member))
    }

    pub fn online(&self) -> [bool; Seats::MAX] {
        let mut online = [false; Seats::MAX];
        for seat in self.seated.iter().filter(|member| member.answering).filter_map(|member| member.seat) {
            online[seat.index()] = true;
        }
        online
    }

    pub fn presence(&self, room: &Room) -> Presence {
        let online = self.online();
        let online = room.game().seats().iter().map(|seat| online[seat.index()] || room.computer_in(seat).is_some());
        Presence { online: online.collect(), watchers: self.crowd.len() }
    }

    pub fn tell_all(&self, message: ServerMessage) {
        let mut frames = Frames::from(message);
        self.seated.iter().chain(self.crowd.values()).for_each(|member| member.tell(&mut frames));
    }

    /// Sends everyone the whole room, after seating them anew: a seat may have changed hands.
    pub fn tell_snapshot(&mut self, code: RoomCode, room: &Room) {
        let everyone: Vec<_> = self.seated.drain(..).chain(self.crowd.drain().map(|(_, member)| member)).collect();
        for member in everyone {
            self.place(member, room);
        }
        for member in &self.seated {
            snapshot(code, room, member.seat).for_each(|message| member.tell(&mut message.into()));
        }
        if !self.crowd.is_empty() {
            for mut frames in snapshot(code, room, None).map(Frames::from) {
                self.crowd.values().for_each(|member| member.tell(&mut frames));
            }
        }
    }

    /// Makes everyone reconnect.
    pub fn disconnect(&self) {
        self.seated.iter().chain(self.crowd.values()).for_each(|member| member.outbox.abandon());
    }
}

fn snapshot(code: RoomCode, room: &Room, seat: Option<Seat>) -> impl Iterator<Item = ServerMessage> {
    let offers = (!room.rematch_offers().is_empty()).then(|| offers(room));
    [ServerMessage::Room(Box::new(room.view(code, seat)))].into_iter().chain(offers)
}

pub fn offers(room: &Room) -> ServerMessage {
    ServerMessage::Offers { rematch: room.rematch_offers().into() }
}
