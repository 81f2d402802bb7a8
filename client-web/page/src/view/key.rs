//! Opening a private link: the page asks before it becomes that player.

use dots_protocol::{ClientMessage, Reason, ServerMessage};
use sycamore::prelude::*;
use sycamore::web::{GlobalProps, tags};

use super::widgets::{block, button, keyed};
use crate::app::App;
use crate::browser::{self, Link, address};
use crate::text;

pub fn watch_address(app: App) {
    let check = move || {
        if let Some(key) = address::take_key().filter(|key| app.token.with(|own| own.as_ref() != Some(key))) {
            let has_player = app.token.with(Option::is_some);
            app.open_sheet(text::KEY_TITLE, move || sheet(app, key.clone(), has_player));
        }
    };
    on_mount(check);
    browser::on_window("hashchange", move |_| check());
}

fn sheet(app: App, key: String, has_player: bool) -> View {
    // The owner's name; or none inside, if the link is no good.
    let owner = create_signal(None::<Option<String>>);
    let (link, token) = (Link::new(app.token), key.clone());
    link.open(
        move || vec![ClientMessage::Whois { token: token.clone() }],
        move |message| {
            match message {
                ServerMessage::Player(player) => owner.set(Some(Some(player.name))),
                ServerMessage::Error(refusal) if refusal.code == Reason::NoPlayer => owner.set(Some(None)),
                _ => return,
            }
            link.close();
        },
    );
    keyed(
        move || owner.get_clone(),
        move |owner| {
            let Some(Some(name)) = owner else {
                return tags::p().children(if owner.is_some() { text::KEY_REVOKED } else { text::KEY_CHECKING }).into();
            };
            let key = key.clone();
            let adopt = move || {
                app.token.update(|token| *token = Some(key.clone()));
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
