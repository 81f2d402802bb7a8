//! A player's own identity: changing the name, and opening a private link, which asks before it
//! becomes that player.

use dots_protocol::{ClientMessage, Reason, ServerMessage};
use sycamore::web::tags;

use crate::model::Route;
use crate::platform::prelude::*;
use crate::platform::{self, Timer, address};
use crate::session::Channel;
use crate::text;
use crate::ui::double_tap::DOUBLE_TAP_MS;
use crate::ui::lazy::{self, Loaded, wasm_split};
use crate::ui::widgets::{ask, block, button, keyed, live, name_field};
use crate::ui::{App, invite};
use std::rc::Rc;

/// Offers the player of any private link that is opened, at the start or later.
pub fn watch_address(app: App) {
    let check = move || {
        if let Some(key) = address::take_key() {
            offer(app, key);
        }
    };
    on_mount(check);
    platform::on_window("hashchange", move |_| check());
}

/// Tells the player when this browser has become someone else.
pub fn watch_identity(app: App) {
    let token = create_selector(move || app.identity.get_clone().token);
    let mut seen = token.get_clone_untracked();
    create_effect(on(token, move || {
        let players = untrack(|| app.identities.players());
        let is_now_earlier = players
            .earlier()
            .any(|player| Some(&player.token) == seen.as_ref());
        if is_now_earlier {
            app.notify(text::another_player());
        }
        seen = token.get_clone_untracked();
    }));
}

/// Asks whether to become the player whose token this is.
pub fn offer(app: App, key: String) {
    let own = app.identities.token();
    if own.as_ref() != Some(&key) {
        app.open_sheet(text::key_title(), move || {
            let (key, had_token) = (key.clone(), own.is_some());
            lazy::part(move || load_sheet(app, key.clone(), had_token))
        });
    }
}

/// As [`offer`], without asking the server whose token it is.
pub fn offer_unchecked(app: App, key: String, name: String) {
    app.open_sheet(text::key_title(), move || {
        choices(app, key.clone(), name.clone(), None)
    });
}

#[wasm_split(sheets, fallible)]
fn load_sheet(app: App, key: String, had_token: bool) -> Loaded {
    Ok(Rc::new(move || sheet(app, key.clone(), had_token)))
}

fn sheet(app: App, key: String, had_token: bool) -> View {
    // The owner's name; or none inside, if the link is no good.
    let owner = create_signal(None::<Option<String>>);
    let (channel, token) = (app.channel(), key.clone());
    channel.ask(
        move || {
            vec![ClientMessage::Whois {
                token: token.clone(),
            }]
        },
        move |message| {
            match message {
                ServerMessage::Player(player) => owner.set(Some(Some(player.name))),
                ServerMessage::Error(refusal) if refusal.code == Reason::NoPlayer => {
                    owner.set(Some(None));
                }
                _ => return,
            }
            channel.finish();
        },
    );
    keyed(
        move || owner.get_clone(),
        move |owner| {
            let Some(Some(name)) = owner else {
                return tags::p()
                    .children(live(move || {
                        channel
                            .trouble()
                            .unwrap_or_else(|| text::key_revoked().into())
                    }))
                    .into();
            };
            // The player that this page made only in order to ask is not worth going back to.
            let unwanted = app
                .identities
                .token()
                .filter(|token| !had_token && app.identities.is_new(token));
            choices(app, key.clone(), name, unwanted)
        },
    )
}

/// `unwanted` is the present player's token, if no way back to them is to be kept.
fn choices(app: App, key: String, name: String, unwanted: Option<String>) -> View {
    let warning = unwanted
        .is_none()
        .then(|| View::from(tags::p().children(text::key_warning())));
    let (label, is_done, closing) = (text::continue_as(&name), create_signal(false), Timer::new());
    let adopt = move || {
        is_done.set(true);
        if let Some(unwanted) = &unwanted {
            app.identities.change(&|players| {
                players.identity.token.take_if(|token| token == unwanted);
                players.forget(unwanted);
            });
        }
        app.identities.switch_to(&key);
        app.identities
            .change(&|players| players.rename(&key, &name));
        app.connection.match_player();
        app.redraw();
        // Not at once, or the second half of a double tap would land on whatever lies under the
        // sheet.
        closing.set(DOUBLE_TAP_MS, move || app.close_sheet());
    };
    let buttons = (
        button("primary", label, adopt).disabled(is_done),
        button("plain", text::cancel(), move || app.close_sheet()).disabled(is_done),
    );
    (warning, block("stack", buttons)).into()
}

/// The link that makes another device this player, and opens `route` there.
pub fn private_link(app: App, route: &Route) -> View {
    let route = route.clone();
    // It follows a revocation in any tab, so that a dead link is never shown.
    keyed(
        move || app.identity.get_clone().token.unwrap_or_default(),
        move |token| {
            invite::private(address::with_key(
                &app.connection.invite_base.get_clone(),
                &route,
                &token,
            ))
        },
    )
}

/// A field that changes the player's name.
pub fn name_form(channel: Channel, name: String) -> View {
    let save = tags::button()
        .disabled(channel.is_down())
        .children(text::save_name());
    ask(text::name_label(), name_field(name), save, move |name| {
        channel.send(&ClientMessage::Rename { name });
    })
    .into()
}
