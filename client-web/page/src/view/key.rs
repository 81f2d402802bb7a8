//! A player's own identity: changing the name, and opening a private link, which asks before it becomes that player.

use dots_protocol::{ClientMessage, Reason, ServerMessage};
use sycamore::prelude::*;
use sycamore::web::{GlobalProps, tags};

use super::invite;
use super::widgets::{ask, block, button, keyed, live, name_field};
use crate::app::App;
use crate::browser::{self, Link, address};
use crate::model::Route;
use crate::text;

pub fn watch_address(app: App) {
    on_fragment(move || address::take_key().into_iter().for_each(|key| offer(app, key)));
}

/// Runs at the start, and whenever the address gets another fragment.
pub fn on_fragment(check: impl Fn() + Copy + 'static) {
    on_mount(check);
    browser::on_window("hashchange", move |_| check());
}

pub fn watch_identity(app: App) {
    let former = create_selector(move || app.identity.with(|identity| identity.former.clone()));
    let mut known = former.get_clone_untracked();
    create_effect(move || {
        if std::mem::replace(&mut known, former.get_clone()) != known && known.is_some() {
            untrack(|| app.notify(text::ANOTHER_PLAYER));
        }
    });
}

pub fn offer(app: App, key: String) {
    let own = app.token();
    if own.as_ref() != Some(&key) {
        app.open_sheet(text::KEY_TITLE, move || sheet(app, key.clone(), own.is_some()));
    }
}

fn sheet(app: App, key: String, has_player: bool) -> View {
    // The owner's name; or none inside, if the link is no good.
    let owner = create_signal(None::<Option<String>>);
    let (link, token) = (Link::new(app.identity), key.clone());
    link.open(
        move || vec![ClientMessage::Whois { token: token.clone() }],
        move |message| {
            match message {
                ServerMessage::Player(player) => owner.set(Some(Some(player.name))),
                ServerMessage::Error(refusal) if refusal.code == Reason::NoPlayer => owner.set(Some(None)),
                _ => return,
            }
            link.finish();
        },
    );
    keyed(
        move || owner.get_clone(),
        move |owner| {
            let Some(Some(name)) = owner else {
                return tags::p()
                    .children(live(move || link.trouble().unwrap_or_else(|| text::KEY_REVOKED.into())))
                    .into();
            };
            let key = key.clone();
            let adopt = move || {
                app.identity.update(|identity| {
                    identity.replace(&key);
                    // The player that this page made only in order to ask is not worth going back to.
                    identity.former.take_if(|_| !has_player);
                });
                app.unfinished.update(|unfinished| *unfinished = Default::default());
                app.show(app.route.get_clone());
            };
            let warning = has_player.then(|| View::from(tags::p().children(text::KEY_WARNING)));
            let choices = (
                button("primary", text::continue_as(&name), adopt),
                button("plain", text::CANCEL, move || app.close_sheet()),
            );
            (warning, block("stack", choices)).into()
        },
    )
}

/// The link that makes another device this player, and opens `route` there.
pub fn private_link(app: App, link: Link, route: &Route) -> View {
    let url = address::with_key(&link.invite_base.get_clone(), route, &app.token().unwrap_or_default());
    invite::link(url, text::PRIVATE_LINK, View::new())
}

pub fn name_form(link: Link, name: String) -> View {
    let save = tags::button().disabled(link.is_down()).children(text::SAVE_NAME);
    ask(text::NAME, name_field(name), save, move |name| link.send(&ClientMessage::Rename { name })).into()
}
