//! What a room shows in place of its board.

use dots_protocol::{Claim, ClientMessage};
use sycamore::web::tags;

use super::state::RoomState;
use super::waiting;
use crate::model::{OnlineRoom, Route};
use crate::platform::prelude::*;
use crate::text;
use crate::ui::lazy::{self, Loaded, wasm_split};
use crate::ui::widgets::{block, button, hint, keyed, live, when};
use crate::ui::{App, invite};
use std::rc::Rc;

/// Which card is shown.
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
    pub fn view(self, app: App, room: RoomState, dismissed: Signal<bool>) -> View {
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
            Self::Waiting => return lazy::part(move || load_waiting_card(app, room)),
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
                    });
                };
                let choices = (
                    button("primary", text::claim_win(), move || claim(Claim::Win))
                        .disabled(room.channel.is_down()),
                    button("plain", text::computer_finishes(), move || {
                        claim(Claim::Computer);
                    })
                    .disabled(room.channel.is_down()),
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
                    .disabled(room.channel.is_down());
                let roster = when(
                    move || room.is(OnlineRoom::is_group),
                    move || waiting::roster(room),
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
                    app.go(Route::Home);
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

#[wasm_split(sheets, fallible)]
fn load_waiting_card(app: App, room: RoomState) -> Loaded {
    Ok(Rc::new(move || waiting::card(app, room)))
}

/// Asks for a seat.
pub fn join(room: RoomState) {
    room.act(|room| {
        Some(ClientMessage::Join {
            code: room.view.code.to_string(),
        })
    });
}

/// The room's link, its QR code and its code.
pub fn invite(app: App, room: RoomState) -> View {
    let address =
        move || room.read(|state| Some((app.connection.invite_base.get_clone(), state.view.code)));
    keyed(address, |address| {
        address.map(|(base, code)| invite::room(&base, code)).into()
    })
}
