//! The word to everyone who is here, or comes: the operator's, or that play is paused.

use std::sync::RwLock;

use dots_protocol::ServerMessage;

use crate::App;
use crate::cluster::Question;
use crate::net::socket::{Frames, Outbox, broadcast};
use crate::store::{StoreError, Write};

const PAUSED: &str = "The server has trouble, so online play is paused. Nothing is lost, and the clocks stand still.";

pub struct Notice(RwLock<Board>);

pub struct Board {
    /// Empty while there is none.
    pub posted: String,
    pub paused: bool,
}

impl Board {
    fn message(&self) -> [ServerMessage; 1] {
        [ServerMessage::Notice {
            text: if self.paused { PAUSED } else { &self.posted }.into(),
        }]
    }
}

impl Notice {
    pub fn new(posted: String) -> Self {
        Self(RwLock::new(Board {
            posted,
            paused: false,
        }))
    }

    pub fn greet(&self, outbox: &Outbox) {
        let board = self.0.read().expect("never poisoned");
        if board.paused || !board.posted.is_empty() {
            outbox.send(&board.message());
        }
    }

    pub fn change(&self, app: &App, change: impl FnOnce(&mut Board)) {
        let mut board = self.0.write().expect("never poisoned");
        let before = board.message();
        change(&mut board);
        if board.message() != before {
            let everyone = app.signed_in.outboxes();
            broadcast(
                &mut Frames::new(&board.message()),
                everyone.iter().map(|outbox| (None, outbox)),
            );
        }
    }
}

pub async fn post(app: &App, text: String) -> Result<(), StoreError> {
    app.store.write(Write::Notice(text.clone())).await?;
    app.ask_other_nodes(Question::Post(text.clone())).await;
    app.notice.change(app, |board| board.posted = text);
    Ok(())
}
