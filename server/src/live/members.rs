//! The sockets in one room. None of this is ever saved.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use dots_protocol::ServerMessage;
use dots_rules::{Seat, Seats};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::net::socket::{Frames, Outbox, broadcast};
use dots_core::player::PlayerId;
use dots_core::room::{Messages, Room};

/// One stay of one socket in one room. A player's new socket often comes before the old one is
/// known dead.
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
    /// Whether its page is out of sight.
    hidden: bool,
    pub outbox: Arc<Outbox>,
}

impl Member {
    pub fn new(player: Option<PlayerId>, hidden: bool, outbox: Arc<Outbox>) -> Self {
        Self {
            id: MemberId::next(),
            player,
            seat: None,
            answering: true,
            hidden,
            outbox,
        }
    }

    pub fn tell(&self, messages: &[ServerMessage]) {
        self.outbox.relay(self.id, &mut Frames::new(messages));
    }
}

/// Who is in a room.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Company {
    pub online: [bool; Seats::MAX],
    /// Online, but only on pages that are out of sight. A node of the first release does not say.
    #[serde(default)]
    pub hidden: [bool; Seats::MAX],
    pub watchers: usize,
    /// Whether a player or the host is there, and answering.
    pub attended: bool,
}

impl Company {
    /// Whether that seat has the room on screen.
    pub fn is_looking(&self, seat: usize) -> bool {
        self.online[seat] && !self.hidden[seat]
    }

    pub fn with(self, other: Self) -> Self {
        let online = std::array::from_fn(|seat| self.online[seat] || other.online[seat]);
        Self {
            online,
            hidden: std::array::from_fn(|seat| {
                online[seat] && !self.is_looking(seat) && !other.is_looking(seat)
            }),
            watchers: self.watchers + other.watchers,
            attended: self.attended || other.attended,
        }
    }
}

/// Players and the host are kept apart, so that they hear first, and so that presence costs nothing
/// per watcher.
#[derive(Default)]
pub struct Members {
    principals: SmallVec<[Member; 2]>,
    crowd: HashMap<MemberId, Member>,
}

impl Members {
    pub fn is_empty(&self) -> bool {
        self.principals.is_empty() && self.crowd.is_empty()
    }

    /// Sends a newcomer the room.
    pub fn admit(&mut self, member: Member, room: &Room, snapshot: &[ServerMessage]) {
        member.outbox.follow(member.id);
        member.tell(snapshot);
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
        let seat = self
            .principals
            .remove(self.principals.iter().position(|member| member.id == id)?)
            .seat;
        seat.filter(|_| self.principals.iter().all(|member| member.seat != seat))
    }

    pub fn set_answering(&mut self, id: MemberId, answering: bool) {
        if let Some(member) = self.principals.iter_mut().find(|member| member.id == id) {
            member.answering = answering;
        }
    }

    pub fn set_hidden(&mut self, id: MemberId, hidden: bool) {
        if let Some(member) = self
            .principals
            .iter_mut()
            .find(|member| member.id == id)
            .or(self.crowd.get_mut(&id))
        {
            member.hidden = hidden;
        }
    }

    pub fn principal(&self, id: MemberId) -> Option<&Member> {
        self.principals.iter().find(|member| member.id == id)
    }

    pub fn company(&self) -> Company {
        let mut company = Company {
            watchers: self.crowd.len(),
            ..Company::default()
        };
        for member in &self.principals {
            company.attended |= member.answering;
            match member.seat {
                Some(seat) if member.answering => {
                    company.hidden[seat.index()] =
                        member.hidden && !company.is_looking(seat.index());
                    company.online[seat.index()] = true;
                }
                Some(_) => {}
                None => company.watchers += 1,
            }
        }
        company
    }

    pub fn tell_all(&self, messages: &[ServerMessage]) {
        let mut frames = Frames::new(messages);
        // Players hear at once. Whoever has opened socket upon socket hears on the older ones with
        // the crowd.
        let (surplus, newest) = self
            .principals
            .split_at(self.principals.len().saturating_sub(2 * Seats::MAX));
        newest
            .iter()
            .for_each(|member| member.outbox.relay(member.id, &mut frames));
        tell_crowd(&mut frames, surplus.iter().chain(self.crowd.values()));
    }

    /// Sends everyone the whole room as they see it, after seating them anew: a seat may have
    /// changed hands.
    pub fn tell_snapshot(&mut self, room: &Room, snapshot: impl Fn(Option<PlayerId>) -> Messages) {
        let newly_seated = self
            .crowd
            .extract_if(|_, member| member.player.is_some_and(|id| room.seat_of(id).is_some()));
        let movers: Vec<_> = self
            .principals
            .drain(..)
            .chain(newly_seated.map(|(_, member)| member))
            .collect();
        movers
            .into_iter()
            .for_each(|member| self.place(member, room));
        self.principals
            .iter()
            .for_each(|member| member.tell(&snapshot(member.player)));
        if !self.crowd.is_empty() {
            tell_crowd(&mut Frames::new(&snapshot(None)), self.crowd.values());
        }
    }

    /// Makes everyone reconnect.
    pub fn disconnect(&self) {
        self.principals
            .iter()
            .chain(self.crowd.values())
            .for_each(|member| member.outbox.abandon());
    }
}

fn tell_crowd<'a>(frames: &mut Frames, crowd: impl Iterator<Item = &'a Member>) {
    broadcast(
        frames,
        crowd.map(|member| (Some(member.id), &member.outbox)),
    );
}
