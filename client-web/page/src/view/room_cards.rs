//! What a room shows in place of its board.

use dots_protocol::{Claim, ClientMessage};
use sycamore::prelude::*;
use sycamore::web::{GlobalProps, tags};

use super::widgets::{block, button, hint, keyed, live, when};
use super::{invite, room_waiting};
use crate::app::App;
use crate::browser::RoomLink;
use crate::model::{OnlineRoom, Route};
use crate::text;

#[derive(Clone, Copy, PartialEq)]
pub enum Card {
    /// For the host, and for those who have joined.
    Waiting,
    Guest,
    /// The opponent's countdown has run out.
    Absent,
    Missing,
}

impl Card {
    /// `dismissed` is set when the reader would rather see the board.
    pub fn view(self, app: App, room: RoomLink, dismissed: Signal<bool>) -> View {
        let terms = live(move || {
            room.read(|room| {
                Some(text::invitation_terms(
                    room.game().grid(),
                    room.time_control(),
                ))
            })
            .unwrap_or_default()
        });
        let (title, words, action): (View, View, View) = match self {
            Self::Waiting => return room_waiting::card(app, room),
            Self::Absent => {
                let name = room
                    .read(|room| Some(room.opponent()?.name.clone()))
                    .unwrap_or_default();
                let claim = move |choice| {
                    room.act(|room| {
                        Some(ClientMessage::Claim {
                            round: Some(room.view.round),
                            choice,
                        })
                    })
                };
                let choices = (
                    button("primary", text::claim_win(), move || claim(Claim::Win))
                        .disabled(room.link.is_down()),
                    button("plain", text::computer_finishes(), move || {
                        claim(Claim::Computer)
                    })
                    .disabled(room.link.is_down()),
                    button("plain", text::keep_waiting(), move || dismissed.set(true)),
                );
                (
                    text::has_left(&name).into(),
                    text::absent_hint().into(),
                    block("stack", choices).into(),
                )
            }
            Self::Guest => {
                let host =
                    move || room.read(|room| Some(text::invitation(&room.people().next()?.1.name)));
                let join = button("primary", text::join(), move || join(room))
                    .disabled(room.link.is_down());
                let roster = when(
                    move || room.is(OnlineRoom::is_group),
                    move || room_waiting::roster(room),
                );
                let watch = button("plain", text::watch(), move || dismissed.set(true));
                (
                    live(move || host().unwrap_or_else(|| text::you_are_invited().into())),
                    terms,
                    (roster, block("buttons", (watch, join))).into(),
                )
            }
            Self::Missing => {
                let back = button("primary", text::back_to_board(), move || {
                    app.go(Route::Home)
                });
                (
                    text::no_room_title().into(),
                    text::no_room().into(),
                    block("buttons", back).into(),
                )
            }
        };
        block("panel", (tags::h2().children(title), hint(words), action)).into()
    }
}

pub fn join(room: RoomLink) {
    room.act(|room| {
        Some(ClientMessage::Join {
            code: room.view.code.to_string(),
        })
    });
}

pub fn invite(room: RoomLink) -> View {
    let address =
        move || room.read(|state| Some((room.link.invite_base.get_clone(), state.view.code)));
    keyed(address, |address| {
        address.map(|(base, code)| invite::room(&base, code)).into()
    })
}
