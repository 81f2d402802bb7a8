//! What an event's organiser and entrants say.

use dots_protocol::{ClientMessage, EventCode, EventPhase, EventSetup, EventView, Pace, Setup};
use tokio::time::Instant;

use super::{Person, Role};
use crate::tally::Kind;

/// The longest there is. The run ends first.
const LENGTH_MS: i64 = 6 * 3_600_000;

impl Person {
    /// On a new socket.
    pub(super) fn attend(&mut self, now: Instant) {
        let board = self.run.plan.board;
        self.assigned = None;
        self.entering = matches!(self.role, Role::Entrant(..)).then_some((Kind::JoinEvent, now));
        self.outbox.push(match &self.role {
            Role::Entrant(code, number) => ClientMessage::JoinEvent {
                code: code.to_string(),
                name: format!("{number:x}"),
            },
            Role::Organiser(invite) => match invite.get() {
                Some(&code) => ClientMessage::VisitEvent {
                    code: EventCode(code).to_string(),
                },
                None => {
                    let (Setup { cols, rows, .. }, clock) =
                        (board.into(), Some(Pace::default().on(board)));
                    let setup = EventSetup {
                        title: None,
                        cols,
                        rows,
                        clock,
                        length_ms: LENGTH_MS,
                        computer: None,
                        request_id: None,
                    };
                    ClientMessage::CreateEvent(Box::new(setup))
                }
            },
            _ => return,
        });
    }

    pub(super) fn see_event(&mut self, event: &EventView) {
        let Role::Organiser(invite) = &self.role else {
            return;
        };
        invite.set(event.code.0).ok();
        if event.phase == EventPhase::Waiting && event.entrants == self.run.plan.entrants {
            self.outbox.push(ClientMessage::StartEvent {});
        }
    }

    pub(super) fn see_role(&mut self, role: &dots_protocol::Role, now: Instant) {
        let Some(entrant) = &role.entrant else { return };
        if matches!(self.entering, Some((Kind::JoinEvent, _))) {
            self.entered(now);
        }
        if entrant.resting {
            self.outbox.push(ClientMessage::Rest {
                entrant: None,
                resting: false,
            });
        }
        if std::mem::replace(&mut self.assigned, entrant.room) != entrant.room {
            self.go_to_game();
        }
    }

    pub(super) fn go_to_game(&mut self) {
        if let Some(code) = self
            .assigned
            .filter(|&code| self.table.is_none() && Some(code) != self.last_match)
        {
            self.outbox.push(ClientMessage::Visit { code: code.into() });
        }
    }
}
