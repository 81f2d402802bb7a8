//! Words from the server that stay on screen: the operator's notice, or why a link is refused.

use sycamore::prelude::*;

use super::Stored;

/// One for the whole page, which every link finds in its context.
#[derive(Clone, Copy)]
pub struct Notice {
    posted: Signal<String>,
    /// What the player has closed does not come again, until it has been taken down.
    closed: Stored<String>,
}

impl Notice {
    pub fn new() -> Self {
        Self {
            posted: create_signal(String::new()),
            closed: Stored::new("notice", String::new()),
        }
    }

    pub fn shown(self) -> Option<String> {
        Some(self.posted.get_clone())
            .filter(|words| !words.is_empty() && *words != self.closed.get_clone())
    }

    /// No words take it down.
    pub fn post(self, words: &str) {
        if self.posted.get_clone_untracked() != words {
            self.posted.set(words.into());
        }
        if words.is_empty() {
            self.close();
        }
    }

    pub fn hide(self) {
        self.posted.set(String::new());
    }

    pub fn close(self) {
        self.closed
            .update(|closed| *closed = self.posted.get_clone_untracked());
    }
}
