//! The operator's word to everyone who is here, or comes.

use std::sync::RwLock;

use dots_protocol::ServerMessage;

use crate::App;
use crate::socket::{Frames, Outbox, broadcast};
use crate::store::{StoreError, Write};

/// Empty while there is none.
pub struct Notice(RwLock<String>);

impl Notice {
    pub fn new(text: String) -> Self {
        Self(RwLock::new(text))
    }

    pub fn greet(&self, outbox: &Outbox) {
        let text = self.0.read().expect("never poisoned");
        if !text.is_empty() {
            outbox.send(&[ServerMessage::Notice { text: text.clone() }]);
        }
    }
}

pub async fn post(app: &App, text: String) -> Result<(), StoreError> {
    app.store.write(Write::Notice(text.clone())).await?;
    app.notice.0.write().expect("never poisoned").clone_from(&text);
    let everyone = app.signed_in.outboxes();
    broadcast(&mut Frames::new(&[ServerMessage::Notice { text }]), everyone.iter().map(|outbox| (None, outbox)));
    Ok(())
}
