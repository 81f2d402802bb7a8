//! Live public games.

use dots_protocol::{ClientMessage, Lobby, RoomCode, ServerMessage};
use sycamore::web::tags;

use crate::model::{Route, Table};
use crate::platform::prelude::*;
use crate::text::{self, browse};
use crate::ui::navigation;
use crate::ui::tables;
use crate::ui::widgets::{block, each, hint, inline, keyed, live, when};
use crate::ui::{App, frame, thumbnail};

/// As many as the server sends.
const SLOTS: usize = 12;

/// The games under way, as small boards.
pub fn screen(app: App) -> View {
    let (channel, lobby) = (app.channel(), create_signal(None::<Lobby>));
    let slots = create_signal([None; SLOTS]);
    channel.follow(
        || vec![ClientMessage::Lobby {}],
        move |message| {
            if let ServerMessage::Lobby(fresh) = message {
                slots.set(arrange(
                    slots.get(),
                    &fresh.games.iter().map(|game| game.code).collect::<Vec<_>>(),
                ));
                lobby.set(Some(*fresh));
            }
        },
    );
    // A gap keeps its place for as long as any game comes after it.
    let content = move |index: usize| {
        slots.with(|slots| (slots[index], slots[index..].iter().any(Option::is_some)))
    };
    let slot = move |index: usize| {
        keyed(
            move || content(index),
            move |content| match content {
                (Some(code), _) => game(app, *lobby, code, index == 0),
                (None, true) => block("game", View::new()).into(),
                (None, false) => View::new(),
            },
        )
    };
    let nothing = move || {
        let invitation = navigation::link(app, Route::Home)
            .class("primary")
            .children(browse::start_one());
        block(
            "empty",
            (tags::p().children(browse::no_games()), invitation),
        )
    };
    let body = (
        hint(live(move || {
            lobby.with(|lobby| lobby.as_ref().map(browse::activity).unwrap_or_default())
        })),
        when(
            move || lobby.with(|lobby| lobby.as_ref().is_some_and(|lobby| lobby.games.is_empty())),
            nothing,
        ),
        block("games", each((0..SLOTS).map(slot))),
    );
    frame::online_page(app, text::live_games(), channel, body.into())
}

/// The featured game takes the first slot. The others keep theirs, so that none moves under a
/// finger.
fn arrange(mut slots: [Option<RoomCode>; SLOTS], games: &[RoomCode]) -> [Option<RoomCode>; SLOTS] {
    let others = games.get(1..).unwrap_or_default();
    slots[0] = games.first().copied();
    for slot in &mut slots[1..] {
        slot.take_if(|code| !others.contains(code));
    }
    for &code in others {
        if !slots.contains(&Some(code))
            && let Some(free) = slots[1..].iter_mut().find(|slot| slot.is_none())
        {
            *free = Some(code);
        }
    }
    slots
}

fn game(app: App, lobby: ReadSignal<Option<Lobby>>, code: RoomCode, featured: bool) -> View {
    let listing = create_selector(move || {
        lobby.with(|lobby| {
            lobby
                .as_ref()?
                .games
                .iter()
                .find(|game| game.code == code)
                .cloned()
        })
    });
    let table = create_selector(move || match listing.get_clone() {
        Some(listing) => tables::of_listing(&listing),
        None => Table::blank(String::new()),
    });
    let terms = move || {
        listing
            .with(|listing| {
                listing
                    .as_ref()
                    .map(|listing| browse::state(listing, featured))
            })
            .unwrap_or_default()
    };
    let link = navigation::link(app, Route::Room(code.to_string())).class(if featured {
        "game featured"
    } else {
        "game"
    });
    link.children((
        thumbnail::board(table),
        thumbnail::scores(table),
        inline("hint", live(terms)),
    ))
    .into()
}
