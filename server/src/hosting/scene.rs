//! What there is to tell of an event after a turn.

use dots_protocol::{EventView, Listing, ServerMessage};

use dots_core::event::Standings;

/// The most lines in one message.
pub const LONGEST_LIST: usize = 100;
/// Pages run the event's time down by themselves, and are put right this often.
const CORRECT_TIME_EVERY_MS: u32 = 10_000;

pub struct Scene {
    pub view: EventView,
    pub standings: Standings,
    pub(super) serial: u64,
    /// The scene in which the phase last changed.
    pub(super) phase_since: u64,
    /// The view, which is for everyone, and then what only the organiser and watchers get.
    pub(super) parts: [Part; 3],
}

pub(super) struct Part {
    pub message: [ServerMessage; 1],
    /// The scene in which it last changed.
    pub since: u64,
}

impl Scene {
    pub(super) fn after(
        last: Option<&Self>,
        view: EventView,
        standings: Standings,
        games: Vec<Listing>,
    ) -> Self {
        let serial = last.map_or(1, |last| last.serial + 1);
        let entrants = standings.lines.iter().take(LONGEST_LIST).cloned().collect();
        let messages = [
            ServerMessage::Event(Box::new(view.clone())),
            ServerMessage::Standings { entrants },
            ServerMessage::Boards { games },
        ];
        let mut scene = Self {
            view,
            standings,
            serial,
            phase_since: serial,
            parts: messages.map(|message| Part {
                message: [message],
                since: serial,
            }),
        };
        let Some(last) = last else { return scene };

        if last.view.phase == scene.view.phase {
            scene.phase_since = last.phase_since;
        }
        let roughly = |view: &EventView| EventView {
            left_ms: view.left_ms / CORRECT_TIME_EVERY_MS,
            ..view.clone()
        };
        for (part, old) in scene.parts.iter_mut().zip(&last.parts) {
            let is_same = match (&part.message, &old.message) {
                ([ServerMessage::Event(new)], [ServerMessage::Event(old)]) => {
                    roughly(new) == roughly(old)
                }
                (new, old) => new == old,
            };
            if is_same {
                part.since = old.since;
            }
        }
        scene
    }
}
