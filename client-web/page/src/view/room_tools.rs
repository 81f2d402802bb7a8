//! A room's buttons: the row of tools, and those of the result card.

use dots_protocol::{ClientMessage, EndReason, EventCode, Phase};
use dots_rules::Seat;
use sycamore::prelude::*;
use sycamore::web::GlobalProps;
use sycamore::web::tags::HtmlA;

use super::icons::{self, Icon, icon};
use super::widgets::{button, inline, keyed, live, live_attr, tool, when};
use super::{frame, invite, matching, room_cards, room_seats, room_sheets};
use crate::app::App;
use crate::browser::RoomLink;
use crate::model::{OnlineRoom, Route};
use crate::text;

pub fn row(app: App, room: RoomLink) -> View {
    let sheet = move |picture: Icon,
                      label,
                      title,
                      body: fn(App, RoomLink) -> View,
                      shown: fn(&OnlineRoom) -> bool| {
        when(
            move || room.is(shown),
            move || {
                tool(picture, label, move || {
                    app.open_sheet(title, move || body(app, room))
                })
            },
        )
    };
    let leave = move || {
        if room.link.is_up() && room.is(OnlineRoom::can_give_up_seat) {
            app.open_sheet(text::leave_room_question(), move || {
                room_seats::leave(app, room)
            });
        } else if room
            .is(|room| room.view.seat.is_some() && room.timers.are_running() && !room.is_group())
        {
            app.open_sheet(text::leave_question(), move || {
                room_sheets::leave(app, room)
            });
        } else {
            app.go(Route::Home);
        }
    };
    let replay = keyed(
        move || room.read(|room| room.view.result.as_ref()?.game),
        move |id| {
            let link = |id| frame::link(app, Route::Replay(format!("{id}"))).class("tool");
            id.map(|id| {
                View::from(link(id).children((icon(icons::PLAY), inline("label", text::replay()))))
            })
            .into()
        },
    );
    (
        tool(icons::HOME, text::leave(), leave),
        sheet(
            icons::HASH,
            text::enter_code(),
            text::enter_code(),
            |app, _| invite::code_form(app),
            OnlineRoom::is_configurable,
        ),
        sheet(
            icons::SLIDERS,
            text::room_options(),
            text::room_options(),
            room_sheets::options,
            OnlineRoom::is_configurable,
        ),
        when(
            move || {
                room.is(|room| {
                    room.view.seat.is_some()
                        && room.view.phase == Phase::Playing
                        && !room.has_stand_in()
                })
            },
            move || give_up(app, room),
        ),
        replay,
        sheet(
            icons::SMILE,
            text::react(),
            text::react(),
            room_sheets::reactions,
            |room| room.view.seat.is_some() && room.view.phase != Phase::Waiting,
        ),
        sheet(
            icons::SEATS,
            text::seats(),
            text::seats(),
            room_seats::players,
            |room| room.view.phase != Phase::Waiting || room.view.host || room.view.seat.is_some(),
        ),
        sheet(
            icons::FRIEND,
            text::invite(),
            text::invite(),
            room_sheets::invite,
            |room| room.view.phase != Phase::Waiting && room.view.event.is_none(),
        ),
        to_event(app, room, |link| {
            link.class("tool")
                .children((icon(icons::CUP), inline("label", text::event::event())))
        }),
        seat_offers(app, room),
    )
        .into()
}

/// Abort while that costs nothing, and Resign from then on.
pub fn give_up(app: App, room: RoomLink) -> View {
    let abort = move || {
        let round = room.read(|room| Some(room.view.round));
        room_sheets::send_and_close(app, room, &ClientMessage::Abort { round });
    };
    let resign = move || {
        app.open_sheet(text::resign_question(), move || {
            room_sheets::resign(app, room)
        })
    };
    let is_over = move || !room.is(|room| room.view.phase == Phase::Playing);
    keyed(
        move || room.is(OnlineRoom::is_abortable),
        move |is_abortable| match is_abortable {
            true => tool(icons::CLOSE, text::abort(), abort).into(),
            false => tool(icons::FLAG, text::resign(), resign)
                .disabled(is_over)
                .into(),
        },
    )
}

/// What can be done about a seat that nobody is playing: take it, or have a computer stand in.
fn seat_offers(app: App, room: RoomLink) -> View {
    let take = move || {
        tool(icons::PLAY, text::take_seat(), move || {
            room_cards::join(room)
        })
        .class("tool featured")
    };
    let stand_in = move |seat: Seat| {
        let ask = move || {
            app.open_sheet(text::stand_in_question(), move || {
                room_seats::stand_in(app, room, seat)
            })
        };
        View::from(tool(icons::PLAY, text::stand_in(), ask).class("tool featured"))
    };
    (
        when(move || room.is(OnlineRoom::can_step_in), take),
        keyed(
            move || room.read(OnlineRoom::holdup),
            move |seat| seat.map(stand_in).into(),
        ),
    )
        .into()
}

/// A link to the event that this game belongs to, if there is one.
fn to_event(app: App, room: RoomLink, dress: fn(HtmlA) -> HtmlA) -> View {
    let link =
        move |code: EventCode| View::from(dress(frame::link(app, Route::Event(code.to_string()))));
    keyed(
        move || room.read(|room| room.view.event),
        move |code| code.map(link).into(),
    )
}

pub fn after_round(app: App, room: RoomLink) -> View {
    let aborted = move || {
        room.is(|room| {
            room.view
                .result
                .as_ref()
                .is_some_and(|result| result.reason == EndReason::Aborted)
        })
    };
    // An event chooses who plays next.
    let seated = move || room.is(|room| room.view.seat.is_some() && room.view.event.is_none());
    let offered = move || room.is(|room| room.wants_rematch);
    let rematch = move || {
        let label = live(move || {
            if offered() {
                text::rematch_offered()
            } else {
                text::rematch()
            }
            .into()
        });
        button("primary", label, move || {
            room.act(|room| Some(room.offer_rematch()))
        })
        .attr(
            "aria-disabled",
            live_attr(move || offered().then_some("true")),
        )
    };
    let seek_again = move || {
        if let Some((grid, clock)) =
            room.read(|room| Some((room.game().grid(), room.time_control())))
        {
            matching::seek(app, grid, clock);
        }
    };
    let computer = move || {
        if let Some(setup) =
            room.read(|room| Some(matching::stand_in(room.game().grid(), room.time_control())))
        {
            app.go(Route::NewRoom(setup));
        }
    };
    (
        to_event(app, room, |link| {
            link.class("primary").children(text::back_to_event())
        }),
        when(move || seated() && !aborted(), rematch),
        when(
            move || seated() && room.is(|room| room.view.rated),
            move || button("plain", text::new_opponent(), seek_again),
        ),
        when(
            move || seated() && aborted(),
            move || button("plain", text::play_a_computer(), computer),
        ),
    )
        .into()
}
