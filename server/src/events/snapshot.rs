//! An event as it is after one step of its task, ready to be sent.

use dots_core::event::Standings;
use dots_protocol::{EventView, Listing, ServerMessage};

/// The most entrants or results in one message.
pub const MAX_LIST_LENGTH: usize = 100;
/// Pages run the event's time down by themselves, and are corrected this often.
const CORRECT_TIME_EVERY_MS: u32 = 10_000;

/// Snapshots are numbered, so that a subscriber is sent only what has changed since their last.
pub struct Snapshot {
    pub view: EventView,
    pub standings: Standings,
    pub(super) number: u64,
    /// The number of the snapshot in which the phase last changed.
    pub(super) phase_changed_in: u64,
    /// The `event`, `standings` and `boards` messages.
    pub(super) parts: [Part; 3],
}

/// One message of a snapshot.
pub(super) struct Part {
    pub message: ServerMessage,
    /// Whether entrants get it too, and not only the organiser and watchers.
    pub is_for_entrants: bool,
    /// The number of the snapshot in which it last changed.
    pub changed_in: u64,
}

impl Snapshot {
    /// The snapshot that follows `previous`. `games` are those that a projector shows.
    pub(super) fn new(
        previous: Option<&Self>,
        view: EventView,
        standings: Standings,
        games: Vec<Listing>,
    ) -> Self {
        let number = previous.map_or(1, |previous| previous.number + 1);
        let part = |message, is_for_entrants| Part {
            message,
            is_for_entrants,
            changed_in: number,
        };
        let entrants = standings
            .rows
            .iter()
            .take(MAX_LIST_LENGTH)
            .cloned()
            .collect();
        let mut parts = [
            part(ServerMessage::Event(Box::new(view.clone())), true),
            part(ServerMessage::Standings { entrants }, false),
            part(ServerMessage::Boards { games }, false),
        ];

        let mut phase_changed_in = number;
        if let Some(previous) = previous {
            if previous.view.phase == view.phase {
                phase_changed_in = previous.phase_changed_in;
            }
            for (part, old) in parts.iter_mut().zip(&previous.parts) {
                if says_the_same(&part.message, &old.message) {
                    part.changed_in = old.changed_in;
                }
            }
        }
        Self {
            view,
            standings,
            number,
            phase_changed_in,
            parts,
        }
    }
}

/// Equality, but for a small change in the time that is left.
fn says_the_same(new: &ServerMessage, old: &ServerMessage) -> bool {
    let rounded = |view: &EventView| EventView {
        left_ms: view.left_ms / CORRECT_TIME_EVERY_MS,
        ..view.clone()
    };
    match (new, old) {
        (ServerMessage::Event(new), ServerMessage::Event(old)) => rounded(new) == rounded(old),
        _ => new == old,
    }
}
