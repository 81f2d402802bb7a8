//! Keeps this browser's players in storage, with a copy in a cookie that the server sets.
//!
//! Safari erases storage after a week with no visit, and a Home Screen app starts with none; the
//! cookie survives both. Storage has the last word, so the cookie is read only where storage has no
//! token.

use std::rc::Rc;

use dots_protocol::Welcome;
use wasm_bindgen::prelude::*;

use crate::model::{Identity, Players, Roster, Unfinished};
use crate::platform::prelude::*;
use crate::platform::request::{Reply, Request};
use crate::platform::{self, Stored, address};

const COOKIE_TIMEOUT_MS: u32 = 10_000;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["navigator", "storage"], js_name = persist)]
    fn persist_storage() -> Result<JsValue, JsValue>;
}

/// The players that this browser is and has been. There is one for the whole page.
#[derive(Clone, Copy)]
pub struct Identities {
    /// The present player.
    pub identity: Stored<Identity>,
    roster: Stored<Roster>,
    unfinished: Stored<Unfinished>,
    /// The player that the server made for this page, until another is chosen.
    created: Signal<Option<String>>,
    cookie_was_read: Signal<bool>,
    /// What this page last saved in the cookie.
    cookie_saved: Signal<Option<String>>,
    upload: Request,
}

impl Identities {
    /// `unfinished` is emptied whenever the player changes.
    pub fn new(unfinished: Stored<Unfinished>) -> Self {
        // The roster comes first here and in `change`, so that no tab sees a new identity beside an
        // old roster.
        let roster = Stored::new("players", Roster::default());
        let identities = Self {
            identity: Stored::new(
                "identity",
                Identity {
                    token: address::kept_token(),
                    ..Identity::default()
                },
            ),
            roster,
            unfinished,
            created: create_signal(None),
            cookie_was_read: create_signal(false),
            cookie_saved: create_signal(None),
            upload: Request::new(),
        };
        // This runs at the start too, so each visit renews the cookie.
        let cookie = create_selector(move || identities.players().cookie());
        create_effect(on(cookie, move || identities.save_cookie()));
        identities
    }

    /// The present player's token.
    pub fn token(self) -> Option<String> {
        self.identity.get_clone_untracked().token
    }

    /// The present and earlier players, as this tab last saw them.
    pub fn players(self) -> Players {
        Players::new(self.identity.get_clone(), self.roster.get_clone())
    }

    /// Changes the players, starting from what any tab last stored.
    pub fn change(self, change: &dyn Fn(&mut Players)) {
        self.roster.refresh();
        self.identity.refresh();
        let mut players = untrack(|| self.players());
        change(&mut players);
        let Players { identity, roster } = players;
        let token = identity.token.clone();
        batch(|| {
            self.roster.replace(roster);
            self.identity.replace(identity);
        });
        if !self.identity.is_kept() {
            address::keep_token(token.as_deref());
        }
    }

    /// Becomes another player by choice.
    pub fn switch_to(self, token: &str) {
        self.created.set_silent(None);
        self.change(&|players| players.switch_to(token));
        self.forget_rooms();
    }

    /// Drops the reminders of unfinished games, which were another player's.
    pub fn forget_rooms(self) {
        self.unfinished
            .update(|unfinished| *unfinished = Unfinished::default());
    }

    /// Takes in the answer to a hello, and returns whether the socket speaks for the present
    /// player.
    pub fn welcome(self, offered: Option<&str>, Welcome { token, name, .. }: &Welcome) -> bool {
        if offered != Some(token) {
            self.created.set_silent(Some(token.clone()));
        }
        self.change(&|players| players.welcome(offered, token, name));
        // An earlier try may have met a dead network.
        if !self.upload.is_pending() {
            self.save_cookie();
        }
        self.identity
            .with_untracked(|identity| identity.token.as_ref() == Some(token))
    }

    /// Whether the server made this player for this page.
    pub fn is_new(self, token: &str) -> bool {
        self.created
            .with_untracked(|created| created.as_deref() == Some(token))
    }

    /// Whether the cookie may know better than this page who the player is.
    pub fn needs_cookie(self) -> bool {
        let is_stored = self.identity.is_kept()
            && self
                .identity
                .with_untracked(|identity| identity.token.is_some());
        !is_stored && self.unsaved_cookie().is_none()
    }

    /// Takes up what the server has read from the cookie.
    pub fn restore(self, cookie: &str) {
        self.identity.refresh();
        let is_still_needed = self.needs_cookie();
        self.cookie_was_read.set_silent(true);
        if is_still_needed {
            self.change(&|players| players.restore(cookie));
        }
    }

    /// Asks the browser never to evict this site's storage. Firefox puts the question to the
    /// player, so it is asked only once, when they have something to lose.
    pub fn ask_to_persist(self) {
        if !self.roster.with_untracked(|roster| roster.asked_to_persist) {
            self.roster.update(|roster| roster.asked_to_persist = true);
            // Plain http has no such call.
            persist_storage().ok();
        }
    }

    fn unsaved_cookie(self) -> Option<String> {
        // A token from the tab's history may be older than the cookie.
        let is_current = self.identity.is_kept() || self.cookie_was_read.get_untracked();
        let cookie = untrack(|| self.players().cookie());
        cookie.filter(|cookie| {
            is_current && self.cookie_saved.get_clone_untracked().as_ref() != Some(cookie)
        })
    }

    fn save_cookie(self) {
        if !platform::PRESENT {
            return;
        }
        let Some(cookie) = self.unsaved_cookie() else {
            return;
        };
        self.cookie_saved.set_silent(None);
        let saved = cookie.clone();
        let on_reply = move |reply| {
            if let Reply::Answered { ok: true, .. } = reply {
                self.cookie_saved.set_silent(Some(saved.clone()));
            }
        };
        self.upload.send(
            "session",
            Some(&cookie),
            COOKIE_TIMEOUT_MS,
            Rc::new(on_reply),
        );
    }
}
