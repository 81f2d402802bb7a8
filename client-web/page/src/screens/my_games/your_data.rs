//! The "Your data" part of My games: the private channel, earlier players, and erasing.

use dots_protocol::{ClientMessage, ServerMessage, Welcome};
use sycamore::web::tags;

use crate::model::{KnownPlayer, Route};
use crate::platform::Timer;
use crate::platform::prelude::*;
use crate::screens::account;
use crate::screens::join;
use crate::session::Channel;
use crate::text::{self, browse};
use crate::ui::double_tap::DOUBLE_TAP_MS;
use crate::ui::widgets::{
    block, button, each, hint, icon_button, inline, keyed, proper_name, when,
};
use crate::ui::{App, icons};

/// How often a request is sent before the player is told that it has failed.
const MOST_TRIES: u8 = 4;

/// Revokes or erases over a channel, and sees the request through lost answers and reconnections.
#[derive(Clone, Copy)]
pub struct YourData {
    app: App,
    channel: Channel,
    /// What is under way, and the token that it ends.
    pending: Signal<Option<(Change, String)>>,
    tries: Signal<u8>,
}

#[derive(Clone, Copy, PartialEq)]
enum Change {
    Revoke,
    Erase,
}

impl YourData {
    /// Starts with nothing under way.
    pub fn new(app: App, channel: Channel) -> Self {
        // The channel must always speak for the player that the page shows, whichever tab changes
        // that.
        create_effect(on(*app.identity, move || app.connection.match_player()));
        Self {
            app,
            channel,
            pending: create_signal(None),
            tries: create_signal(0),
        }
    }

    /// Takes in every message of the channel.
    pub fn receive(self, message: &ServerMessage) {
        let identities = self.app.identities;
        if let (ServerMessage::MyGames(mine), Some(token)) = (message, self.app.connection.token())
        {
            identities.change(&|players| players.rename(&token, &mine.player.name));
        }
        let Some((change, old)) = self.pending.get_clone() else {
            return;
        };
        match message {
            ServerMessage::Token { token } => {
                identities.change(&|players| players.begin_revoking(&old, token));
            }
            ServerMessage::Erased {} => {
                identities.forget_rooms();
                identities.change(&|players| players.erased(&old));
            }
            ServerMessage::Welcome(welcome) if welcome.token == old => self.send(change),
            ServerMessage::Welcome(welcome) => self.finish(change, &old, welcome),
            ServerMessage::Error(_) => self.give_up(),
            _ => {}
        }
    }

    fn begin(self, change: Change) {
        let Some(token) = self.app.connection.token() else {
            return;
        };
        if change == Change::Erase {
            self.app
                .identities
                .change(&|players| players.identity.erasing = players.is(&token));
        }
        self.pending.set(Some((change, token)));
        self.tries.set(0);
        self.send(change);
    }

    fn give_up(self) {
        self.pending.set(None);
        self.app
            .identities
            .change(&|players| players.identity.erasing = false);
    }

    fn send(self, change: Change) {
        if self.tries.get() == MOST_TRIES {
            self.app.notify(browse::failed());
            return self.give_up();
        }
        self.tries.set(self.tries.get() + 1);
        self.channel.send(&match change {
            Change::Revoke => ClientMessage::NewToken {},
            Change::Erase => ClientMessage::Erase {},
        });
    }

    fn finish(self, change: Change, old: &str, welcome: &Welcome) {
        let (app, identities) = (self.app, self.app.identities);
        self.pending.set(None);
        // A token is forgotten only once the server has shown that it is dead.
        if identities.players().knows(old) {
            return;
        }
        match change {
            Change::Revoke => app.notify(browse::revoked()),
            Change::Erase => {
                identities.forget_rooms();
                app.notify(browse::erased(
                    (!identities.is_new(&welcome.token)).then_some(&welcome.name),
                ));
            }
        }
    }

    fn is_busy(self) -> bool {
        !self.channel.is_up() || self.pending.with(Option::is_some)
    }

    /// The section. Until `is_loaded`, it offers only the way back to earlier players, which needs
    /// no server.
    pub fn view(self, is_loaded: ReadSignal<bool>) -> View {
        let app = self.app;
        let links = move || {
            (
                tags::h3().children(browse::your_data()),
                hint(if app.identity.is_kept() {
                    browse::backup_hint()
                } else {
                    browse::not_kept()
                }),
                button("plain", browse::show_link(), move || {
                    app.open_sheet(text::private_link(), move || self.private_link());
                }),
                button("plain", browse::open_link(), move || {
                    app.open_sheet(browse::open_link(), move || join::code_form(app));
                }),
            )
        };
        let former = keyed(
            move || app.identity.get_clone().former,
            move |former| {
                former
                    .map(|token| {
                        View::from(button("plain", browse::former(), move || {
                            self.go_back(&token);
                        }))
                    })
                    .into()
            },
        );
        let earlier = when(
            move || app.identities.players().earlier().next().is_some(),
            move || button("plain", browse::earlier(), move || self.show_earlier()),
        );
        let erase = move || {
            button("plain", browse::erase(), move || {
                app.open_sheet(browse::erase_question(), move || self.erase());
            })
        };
        let parts = (
            when(move || is_loaded.get(), links),
            former,
            earlier,
            when(move || is_loaded.get(), erase),
        );
        tags::section().class("stack").children(parts).into()
    }

    fn private_link(self) -> View {
        let is_early = just_opened();
        let revoke = button("plain", browse::revoke(), move || {
            self.begin(Change::Revoke);
        })
        .disabled(move || is_early.get() || self.is_busy());
        (
            hint(text::private_link_hint()),
            account::private_link(self.app, &Route::Me),
            block("stack", (revoke, hint(browse::revoke_hint()))),
        )
            .into()
    }

    fn erase(self) -> View {
        let is_early = just_opened();
        let erase = button("primary", browse::erase_yes(), move || {
            self.begin(Change::Erase);
        })
        .disabled(move || is_early.get() || self.is_busy());
        let cancel = button("plain", text::cancel(), move || self.app.close_sheet())
            .disabled(move || self.pending.with(Option::is_some));
        (
            tags::p().children(browse::erase_warning()),
            block("buttons", (cancel, erase)),
        )
            .into()
    }

    fn go_back(self, token: &str) {
        if self.channel.is_up() {
            return account::offer(self.app, token.into());
        }
        // With no channel, as when the present player is banned, the server cannot be asked about the
        // token first.
        let players = self.app.identities.players();
        let name = players
            .earlier()
            .find(|player| player.token == token)
            .and_then(|player| player.name.clone());
        account::offer_unchecked(
            self.app,
            token.into(),
            name.unwrap_or_else(|| browse::nameless().into()),
        );
    }

    fn show_earlier(self) {
        let row = move |player: &KnownPlayer| {
            let name = player
                .name
                .clone()
                .unwrap_or_else(|| browse::nameless().into());
            let note = inline(
                "hint terms",
                if player.refused {
                    browse::refused()
                } else {
                    ""
                },
            );
            let label = (proper_name(name.clone()).class("name"), note);
            let (token, unwanted) = (player.token.clone(), player.token.clone());
            let forget = icon_button(icons::CLOSE, browse::forget(), move || {
                let (token, name) = (unwanted.clone(), name.clone());
                self.app.open_sheet(browse::forget_question(), move || {
                    self.forget(token.clone(), &name)
                });
            });
            block(
                "earlier",
                (button("row", label, move || self.go_back(&token)), forget),
            )
        };
        self.app.open_sheet(browse::earlier(), move || {
            (
                hint(browse::earlier_hint()),
                block(
                    "stack",
                    each(self.app.identities.players().earlier().map(row)),
                ),
            )
                .into()
        });
    }

    fn forget(self, token: String, name: &str) -> View {
        let app = self.app;
        let forget = move || {
            app.identities.change(&|players| players.forget(&token));
            app.close_sheet();
        };
        let choices = (
            button("plain", text::cancel(), move || self.show_earlier()),
            button("primary", browse::forget_yes(), forget).disabled(just_opened()),
        );
        (
            tags::p().children(browse::forget_warning(name)),
            block("buttons", choices),
        )
            .into()
    }
}

/// True for a moment, so that the second half of a double tap cannot press a button of the sheet
/// that the first opened.
fn just_opened() -> ReadSignal<bool> {
    let is_early = create_signal(true);
    Timer::new().set(DOUBLE_TAP_MS, move || is_early.set(false));
    *is_early
}
