//! The sockets on this node that follow one event.

use std::collections::{HashMap, HashSet};
use std::net::IpAddr;
use std::sync::Arc;

use dots_protocol::{EntrantView, EventView, Listing, Refusal, Role, ServerMessage};
use tokio::time::Instant;

use super::Scene;
use super::host::TICK;
use crate::App;
use crate::live::MemberId;
use crate::net::socket::{Frames, Outbox, broadcast};
use dots_core::event::Standings;
use dots_core::player::PlayerId;

/// A larger audience takes turns to hear the latest scores, this many at a time.
const READERS_PER_TICK: usize = 300;

#[derive(Default)]
pub struct Audience {
    attendees: HashMap<MemberId, Attendee>,
    scene: Option<Arc<Scene>>,
    /// How many ticks have passed, and when the last one did.
    ticks: usize,
    ticked: Option<Instant>,
    arrivals: usize,
    /// Whether they have been told that the event is waiting for a limit.
    is_limited: bool,
}

pub struct Attendee {
    /// None for someone who asked only to watch.
    player: Option<PlayerId>,
    address: IpAddr,
    outbox: Arc<Outbox>,
    pub answering: bool,
    /// Picks the ticks on which it is this one's turn.
    ticket: usize,
    /// What they were last told: their role, and the serial of the scene.
    pub role: Role,
    seen: u64,
}

impl Attendee {
    pub fn new(player: Option<PlayerId>, address: IpAddr, outbox: Arc<Outbox>) -> Self {
        Self {
            player,
            address,
            outbox,
            answering: true,
            ticket: 0,
            role: Role::default(),
            seen: 0,
        }
    }

    fn sees_all(&self) -> bool {
        self.player.is_none() || self.role.organiser
    }
}

/// In a large event nearly every result moves nearly everyone's place, which can therefore wait.
fn but_for_place(role: &Role) -> Role {
    Role {
        entrant: role.entrant.clone().map(|entrant| EntrantView {
            place: 0,
            ..entrant
        }),
        ..*role
    }
}

impl Audience {
    pub fn admit(&mut self, id: MemberId, attendee: Attendee) {
        self.arrivals += 1;
        self.attendees.insert(
            id,
            Attendee {
                ticket: self.arrivals,
                ..attendee
            },
        );
    }

    pub fn attendee(&mut self, id: MemberId) -> Option<&mut Attendee> {
        self.attendees.get_mut(&id)
    }

    pub fn remove(&mut self, id: MemberId) {
        self.attendees.remove(&id);
    }

    pub fn dismiss(&mut self, why: &Refusal) {
        self.attendees
            .drain()
            .for_each(|(_, attendee)| attendee.outbox.refuse(why.clone()));
    }

    /// Whose allowance the next turn comes out of.
    pub fn sponsor(
        &mut self,
        app: &App,
        askers: impl Iterator<Item = IpAddr>,
    ) -> Result<Option<IpAddr>, Refusal> {
        let sponsor = app
            .limits
            .event_sponsor(askers.chain(self.attendees.values().map(|attendee| attendee.address)));
        if let (false, Err(refusal)) = (
            std::mem::replace(&mut self.is_limited, sponsor.is_err()),
            &sponsor,
        ) {
            self.attendees
                .values()
                .for_each(|attendee| attendee.outbox.refuse(refusal.clone()));
        }
        sponsor
    }

    /// Those who could start a game now.
    pub fn present(&self) -> HashSet<PlayerId> {
        self.attendees
            .values()
            .filter(|attendee| attendee.answering)
            .filter_map(|attendee| attendee.player)
            .collect()
    }

    pub fn is_watched(&self) -> bool {
        self.attendees.values().any(Attendee::sees_all)
    }

    /// Tells one attendee everything, in answer to a message.
    pub fn brief(&mut self, id: MemberId) {
        let (Some(attendee), Some(scene)) = (self.attendees.get_mut(&id), &self.scene) else {
            return;
        };
        attendee.role = scene.standings.role(attendee.player);
        let [view, details @ ..] = &scene.parts;
        let mut messages = vec![
            view.message[0].clone(),
            ServerMessage::Role(Box::new(attendee.role.clone())),
        ];
        messages.extend(
            details
                .iter()
                .filter(|_| attendee.sees_all())
                .flat_map(|part| part.message.clone()),
        );
        attendee.outbox.send(&messages);
        attendee.seen = scene.serial;
    }

    /// A new phase, or news of their own, reaches people at once. The rest waits for their turn.
    pub fn show(
        &mut self,
        view: EventView,
        standings: Standings,
        boards: Vec<Listing>,
    ) -> Arc<Scene> {
        let scene = Arc::new(Scene::after(self.scene.as_deref(), view, standings, boards));
        let is_tick = self.ticked.is_none_or(|at| at.elapsed() >= TICK * 3 / 4);
        if is_tick {
            (self.ticks, self.ticked) = (self.ticks + 1, Some(Instant::now()));
        }
        // Counted apart, so that no number of entrants slows the projector.
        let screens = self
            .attendees
            .values()
            .filter(|attendee| attendee.sees_all())
            .count();
        let crowds = [self.attendees.len() - screens, screens];

        let (mut due, mut new_roles) = (Vec::new(), Vec::new());
        for attendee in self.attendees.values_mut() {
            let role = scene.standings.role(attendee.player);
            let groups = crowds[usize::from(attendee.sees_all())].div_ceil(READERS_PER_TICK);
            let is_their_turn =
                is_tick && (role.organiser || attendee.ticket % groups == self.ticks % groups);
            let is_urgent = scene.phase_since > attendee.seen
                || but_for_place(&role) != but_for_place(&attendee.role);
            if is_their_turn || is_urgent {
                due.push((
                    std::mem::replace(&mut attendee.seen, scene.serial),
                    attendee.sees_all(),
                    attendee.outbox.clone(),
                ));
                if role != attendee.role {
                    attendee.role = role.clone();
                    new_roles.push((role, attendee.outbox.clone()));
                }
            }
        }
        for (index, part) in scene.parts.iter().enumerate() {
            let readers = due
                .iter()
                .filter(|&&(seen, sees_all, _)| part.since > seen && (index == 0 || sees_all));
            broadcast(
                &mut Frames::new(&part.message),
                readers.map(|(.., outbox)| (None, outbox)),
            );
        }
        for (role, outbox) in new_roles {
            broadcast(
                &mut Frames::new(&[ServerMessage::Role(Box::new(role))]),
                [(None, &outbox)].into_iter(),
            );
        }
        self.scene.insert(scene).clone()
    }
}
