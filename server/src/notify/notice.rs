//! The line of text that everyone sees: the operator's notice, or that play is paused.

use std::sync::{Arc, Mutex};

use dots_protocol::ServerMessage;

use super::{Connections, Frames, Outbox, broadcast};
use crate::base::lock;

/// This node's copy of the notice. A change goes to every socket at once.
pub struct Notice {
    connections: Arc<Connections>,
    state: Mutex<State>,
}

struct State {
    /// The operator's. Empty while there is none.
    text: String,
    is_paused: bool,
}

impl State {
    fn message(&self) -> ServerMessage {
        let text = if self.is_paused {
            dots_text::connection::paused()
        } else {
            &self.text
        };
        ServerMessage::Notice {
            text: text.into(),
            paused: self.is_paused,
        }
    }
}

impl Notice {
    /// Starts with the stored text.
    pub fn new(connections: Arc<Connections>, text: String) -> Self {
        Self {
            connections,
            state: Mutex::new(State {
                text,
                is_paused: false,
            }),
        }
    }

    /// Sends a new socket the notice, if there is one.
    pub fn send_to(&self, outbox: &Outbox) {
        let state = lock(&self.state);
        if state.is_paused || !state.text.is_empty() {
            outbox.send(&[state.message()]);
        }
    }

    /// Shows the operator's text. An empty one takes the notice down.
    pub fn set_text(&self, text: String) {
        self.change(|state| state.text = text);
    }

    /// While play is paused, the notice says so instead of showing the operator's text.
    pub fn set_paused(&self, is_paused: bool) {
        self.change(|state| state.is_paused = is_paused);
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        let mut state = lock(&self.state);
        let before = state.message();
        change(&mut state);
        let after = state.message();
        if after != before {
            let everyone = self.connections.outboxes();
            let readers = everyone.iter().map(|outbox| (None, outbox));
            broadcast(&mut Frames::new(&[after]), readers);
        }
    }
}
