//! A message that stays on screen until it is closed: the operator's notice, or why the server
//! cannot be used.

use super::Trouble;
use crate::platform::Stored;
use crate::platform::prelude::*;

/// The page's one notice. Trouble takes the place of the operator's words while it lasts.
#[derive(Clone, Copy)]
pub struct Notice {
    from_operator: Signal<String>,
    /// The operator's words that the player has closed. They stay closed until taken down.
    closed: Stored<String>,
    trouble: Signal<Option<Trouble>>,
    is_trouble_closed: Signal<bool>,
}

impl Notice {
    /// Starts with nothing shown.
    pub fn new() -> Self {
        Self {
            from_operator: create_signal(String::new()),
            closed: Stored::new("notice", String::new()),
            trouble: create_signal(None),
            is_trouble_closed: create_signal(false),
        }
    }

    /// The words to show, if any.
    pub fn shown(self) -> Option<String> {
        let words = self.from_operator.get_clone();
        let is_open = !words.is_empty() && words != self.closed.get_clone();
        self.shown_trouble().or(is_open.then_some(words))
    }

    /// Closes whatever is shown.
    pub fn close(self) {
        if self.shown_trouble().is_some() {
            self.is_trouble_closed.set(true);
        } else {
            self.closed.replace(self.from_operator.get_clone());
        }
    }

    /// Takes in the operator's words. Empty ones take the notice down.
    pub(super) fn post(self, words: &str) {
        self.from_operator.set(words.into());
        if words.is_empty() {
            self.closed.replace(String::new());
        }
    }

    /// Hides the operator's words, and still remembers whether they were closed.
    pub(super) fn hide(self) {
        self.from_operator.set(String::new());
    }

    /// Explains a trouble, or stops doing so.
    pub(super) fn set_trouble(self, trouble: Option<Trouble>) {
        if self.trouble.get_clone_untracked() != trouble {
            self.is_trouble_closed.set_silent(false);
            self.trouble.set(trouble);
        }
    }

    fn shown_trouble(self) -> Option<String> {
        let trouble = self.trouble.get_clone()?;
        if self.is_trouble_closed.get() {
            return None;
        }
        trouble.explanation()
    }
}
