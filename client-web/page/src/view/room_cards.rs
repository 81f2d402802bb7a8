//! What a room shows in place of its board.

use dots_protocol::{ClientMessage, Setup};
use dots_rules::Level;
use sycamore::prelude::*;
use sycamore::web::{GlobalProps, tags};

use super::widgets::{block, button, keyed, live};
use super::{invite, pickers};
use crate::app::App;
use crate::browser::RoomLink;
use crate::model::{Mode, Route};
use crate::text;

#[derive(Clone, Copy, PartialEq)]
pub enum Card {
    Host,
    Guest,
    Missing,
}

impl Card {
    pub fn view(self, app: App, room: RoomLink, chose_to_watch: Signal<bool>) -> View {
        let terms =
            live(move || room.read(|room| Some(text::invitation_terms(room.game().grid()))).unwrap_or_default());
        let (title, words, action): (View, View, View) = match self {
            Self::Host => (text::INVITE_TITLE.into(), text::HOST_MAY_LEAVE.into(), invite(room)),
            Self::Guest => {
                let host = move || room.read(|room| Some(text::invitation(&room.view.players.first()?.as_ref()?.name)));
                let join = move || room.act(|room| Some(ClientMessage::Join { code: room.view.code.to_string() }));
                let join = button("primary", text::JOIN, join).disabled(move || !room.link.is_up());
                let watch = button("plain", text::WATCH, move || chose_to_watch.set(true));
                (live(move || host().unwrap_or_default()), terms, block("buttons", (watch, join)).into())
            }
            Self::Missing => {
                let back = button("primary", text::BACK_TO_BOARD, move || app.go(Route::Home));
                (text::NO_ROOM_TITLE.into(), text::NO_ROOM.into(), block("buttons", back).into())
            }
        };
        block("panel", (tags::h2().children(title), tags::p().class("hint").children(words), action)).into()
    }
}

pub fn invite(room: RoomLink) -> View {
    let address = move || room.read(|state| Some((room.invite_base.get_clone(), state.view.code)));
    keyed(address, |address| address.map(|(base, code)| invite::room(&base, code)).into())
}

/// Lets the host change a room that is still waiting.
pub fn options(app: App, room: RoomLink) -> View {
    let Some(grid) = room.read(|room| Some(room.game().grid())).map(create_signal) else { return View::new() };
    let computer = create_signal(None);
    let opponents = [None].into_iter().chain(Level::ALL.iter().copied().map(Some)).collect();
    let describe = |level: Option<Level>| match level.map(Mode::Computer) {
        Some(mode) => (text::mode(mode).into(), text::mode_hint(mode)),
        None => (text::A_FRIEND.into(), text::A_FRIEND_HINT),
    };
    let apply = move || {
        room.link.send(&ClientMessage::Configure(Setup { computer: computer.get(), ..grid.get().into() }));
        app.close_sheet();
    };
    (
        pickers::grid(grid),
        pickers::choose(text::OPPONENT, computer, opponents, describe),
        block("actions", button("primary", text::APPLY, apply).disabled(move || !room.link.is_up())),
    )
        .into()
}
