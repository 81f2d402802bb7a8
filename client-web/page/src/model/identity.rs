//! Who this browser is to the server.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    pub token: Option<String>,
    /// Whom it replaced. A server that forgot a player may only have been started on the wrong data.
    pub former: Option<String>,
}

impl Identity {
    /// Becomes another player by choice.
    pub fn replace(&mut self, token: &str) {
        self.former = self.token.replace(token.into());
    }

    /// Takes the token that the server gives. The first player to be lost this way is the one worth keeping.
    pub fn accept(&mut self, token: &str) {
        let lost = self.token.replace(token.into()).filter(|old| old != token);
        self.former = self.former.take().or(lost);
    }
}
