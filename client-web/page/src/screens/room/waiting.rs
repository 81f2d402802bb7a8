//! The card of a room that waits for its players, for the host and for those who have joined.

use std::rc::Rc;

use dots_protocol::{ClientMessage, Setup};
use dots_rules::{Level, Seats};
use sycamore::web::tags;

use super::cards;
use super::sheets::RoomSheet;
use super::state::RoomState;
use crate::model::OnlineRoom;
use crate::platform::prelude::*;
use crate::text;
use crate::ui::tables;
use crate::ui::widgets::{block, button, hint, keyed, live, when};
use crate::ui::{App, pickers};

/// The terms, the seats and the invitation.
pub fn card(app: App, room: RoomState) -> View {
    let words = move |words: fn(&OnlineRoom) -> String| {
        live(move || room.read(|room| Some(words(room))).unwrap_or_default())
    };
    let title = words(|room| {
        if room.view.host {
            text::invite_title(room.is_group())
        } else {
            text::seated_title()
        }
        .into()
    });
    let terms = words(|room| {
        let terms = text::terms(room.game().grid(), room.time_control());
        if room.view.host {
            text::hosting(&terms)
        } else {
            terms
        }
    });
    let start = move || {
        button("plain", text::start_now(), move || {
            RoomSheet::StartEarly.open(app, room);
        })
    };
    let attendance = move || {
        block(
            "muster",
            (
                roster(room),
                when(move || room.is(OnlineRoom::can_start_early), start),
            ),
        )
    };
    let parts = (
        tags::h2().children(title),
        hint(terms),
        when(
            move || room.is(OnlineRoom::is_configurable),
            move || seat_form(room),
        ),
        when(
            move || room.is(|room| room.is_group() || !room.is_configurable()),
            attendance,
        ),
        cards::invite(app, room),
    );
    block("panel", parts).into()
}

/// Who is here, and how many seats are free.
pub fn roster(room: RoomState) -> View {
    let words = move || {
        room.read(|room| {
            let here: Vec<_> = room.people().map(|(seat, _)| seat).collect();
            Some(text::roster(
                &tables::of_room(room, None),
                &here,
                room.free_seats(),
            ))
        })
    };
    tags::p()
        .class("roster")
        .role("status")
        .children(live(move || words().unwrap_or_default()))
        .into()
}

/// Each choice takes effect at once, and shows what the server has made of it.
fn seat_form(room: RoomState) -> View {
    let seats = move || room.read(|room| Some(room.view.players.len())).unwrap_or(2);
    let computers = move || {
        room.read(|room| Some(room.computers().count()))
            .unwrap_or(0)
    };
    let reseat = move |seats, computers| {
        room.act(|room| Some(ClientMessage::Configure(room.reseated(seats, computers))));
    };
    let how_many_computers = keyed(seats, move |seats| {
        let picker = move || {
            pickers::count(text::computers(), 0..=seats - 2, computers, move |count| {
                reseat(seats, count);
            })
        };
        (seats > 2).then(|| View::from(picker())).into()
    });
    let level = move || {
        let choices = Level::FOR_GROUPS
            .iter()
            .map(|&level| (text::level(level).into(), String::new()))
            .collect();
        let chosen = move || {
            room.read(|room| {
                Level::FOR_GROUPS
                    .iter()
                    .position(|&level| room.computers().next() == Some(level))
            })
        };
        let pick = move |index: usize| {
            room.act(|room| {
                Some(ClientMessage::Configure(Setup {
                    computer: Some(Level::FOR_GROUPS[index]),
                    ..room.setup()
                }))
            });
        };
        pickers::radios(
            text::computer_level(),
            choices,
            Rc::new(chosen),
            Rc::new(pick),
        )
        .class("in-a-row level")
    };
    let pickers = (
        pickers::count(text::seats(), 2..=Seats::MAX, seats, move |seats| {
            reseat(seats, computers());
        }),
        how_many_computers,
        when(move || seats() > 2 && computers() > 0, level),
    );
    tags::fieldset()
        .class("seat-form")
        .bool_attr("disabled", room.channel.is_down())
        .children(pickers)
        .into()
}
