//! The behaviour of an event's organiser and entrants.

use dots_protocol::{ClientMessage, EventCode, EventPhase, EventSetup, EventView, Pace};
use dots_rules::Grid;
use tokio::time::Instant;

use super::{Role, User};
use crate::stats::LatencyKind;

/// The longest event that the server allows, so that it outlasts the run.
const EVENT_LENGTH_MS: i64 = 6 * 3_600_000;

impl User {
    /// Creates, joins or returns to the event. Users in other roles send nothing.
    pub(super) fn enter_event(&mut self, now: Instant) {
        self.assigned_room = None;
        self.pending_entry = None;
        let request = match &self.role {
            Role::Entrant(code, number) => {
                self.pending_entry = Some((LatencyKind::JoinEvent, now));
                ClientMessage::JoinEvent {
                    code: code.to_string(),
                    name: format!("{number:x}"),
                }
            }
            Role::Organiser(shared_code) => match shared_code.get() {
                Some(&code) => ClientMessage::VisitEvent {
                    code: EventCode(code).to_string(),
                },
                None => ClientMessage::CreateEvent(Box::new(event_setup(self.run.options.board))),
            },
            _ => return,
        };
        self.outgoing.push(request);
    }

    /// The organiser shares the event's code, and starts the event once every entrant has joined.
    pub(super) fn on_event(&mut self, event: &EventView) {
        let Role::Organiser(shared_code) = &self.role else {
            return;
        };
        shared_code.set(event.code.0).ok();
        if event.phase == EventPhase::Waiting && event.entrants == self.run.options.entrants {
            self.outgoing.push(ClientMessage::StartEvent {});
        }
    }

    /// An entrant comes back if it has been made to sit out, and goes to its game when it is
    /// paired.
    pub(super) fn on_role(&mut self, role: &dots_protocol::Role, now: Instant) {
        let Some(entrant) = &role.entrant else { return };
        if matches!(self.pending_entry, Some((LatencyKind::JoinEvent, _))) {
            self.finish_entry(now);
        }
        if entrant.resting {
            self.outgoing.push(ClientMessage::Rest {
                entrant: None,
                resting: false,
            });
        }
        if self.assigned_room != entrant.room {
            self.assigned_room = entrant.room;
            self.visit_assigned_room();
        }
    }

    /// Goes to the next game, if there is one and the last game is over.
    pub(super) fn visit_assigned_room(&mut self) {
        if let Some(code) = self.assigned_room
            && self.room.is_none()
            && self.previous_room != Some(code)
        {
            self.outgoing
                .push(ClientMessage::Visit { code: code.into() });
        }
    }
}

fn event_setup(board: Grid) -> EventSetup {
    EventSetup {
        title: None,
        cols: board.cols().into(),
        rows: board.rows().into(),
        clock: Some(Pace::default().on(board)),
        length_ms: EVENT_LENGTH_MS,
        computer: None,
        request_id: None,
    }
}
