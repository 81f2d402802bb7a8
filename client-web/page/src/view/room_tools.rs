//! A room's buttons: the row of tools, and those of the result card.

use dots_protocol::{EndReason, EventCode, Phase};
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
    let sheet = move |picture: Icon, label, title, body: fn(App, RoomLink) -> View, shown: fn(&OnlineRoom) -> bool| {
        when(
            move || room.is(shown),
            move || tool(picture, label, move || app.open_sheet(title, move || body(app, room))),
        )
    };
    let leave = move || {
        if room.link.is_up() && room.is(OnlineRoom::leaving_frees_seat) {
            app.open_sheet(text::GIVE_UP_QUESTION, move || room_seats::give_up(app, room));
        } else if room.is(|room| room.view.seat.is_some() && room.timers.are_running() && !room.is_group()) {
            app.open_sheet(text::LEAVE_QUESTION, move || room_sheets::leave(app));
        } else {
            app.go(Route::Home);
        }
    };
    let replay = keyed(
        move || room.read(|room| room.view.result.as_ref()?.game),
        move |id| {
            let link = |id| frame::link(app, Route::Replay(format!("{id}"))).class("tool");
            id.map(|id| View::from(link(id).children((icon(icons::PLAY), inline("label", text::REPLAY))))).into()
        },
    );
    (
        tool(icons::HOME, text::LEAVE, leave),
        sheet(
            icons::HASH,
            text::ENTER_CODE,
            text::ENTER_CODE,
            |app, _| invite::code_form(app),
            OnlineRoom::is_configurable,
        ),
        sheet(
            icons::SLIDERS,
            text::ROOM_OPTIONS,
            text::ROOM_OPTIONS,
            room_sheets::options,
            OnlineRoom::is_configurable,
        ),
        sheet(icons::FLAG, text::RESIGN, text::RESIGN_QUESTION, room_sheets::resign, |room| {
            room.view.seat.is_some() && room.view.phase == Phase::Playing && !room.has_stand_in()
        }),
        replay,
        sheet(icons::SMILE, text::REACT, text::REACT, room_sheets::reactions, |room| {
            room.view.seat.is_some() && room.view.phase != Phase::Waiting
        }),
        sheet(icons::SEATS, text::SEATS, text::SEATS, room_seats::players, |room| {
            room.view.phase != Phase::Waiting || room.view.host || room.view.seat.is_some()
        }),
        sheet(icons::FRIEND, text::INVITE, text::INVITE, room_sheets::invite, |room| {
            room.view.phase != Phase::Waiting && room.view.event.is_none()
        }),
        to_event(app, room, |link| {
            link.class("tool").children((icon(icons::CUP), inline("label", text::event::EVENT)))
        }),
        when(
            move || room.is(OnlineRoom::can_step_in),
            move || tool(icons::PLAY, text::TAKE_SEAT, move || room_cards::join(room)).class("tool featured"),
        ),
    )
        .into()
}

/// A link to the event that this game belongs to, if there is one.
fn to_event(app: App, room: RoomLink, dress: fn(HtmlA) -> HtmlA) -> View {
    let link = move |code: EventCode| View::from(dress(frame::link(app, Route::Event(code.to_string()))));
    keyed(move || room.read(|room| room.view.event), move |code| code.map(link).into())
}

pub fn after_round(app: App, room: RoomLink) -> View {
    let aborted =
        move || room.is(|room| room.view.result.as_ref().is_some_and(|result| result.reason == EndReason::Aborted));
    // An event chooses who plays next.
    let seated = move || room.is(|room| room.view.seat.is_some() && room.view.event.is_none());
    let offered = move || room.is(|room| room.wants_rematch);
    let rematch = move || {
        let label = live(move || if offered() { text::REMATCH_OFFERED } else { text::REMATCH }.into());
        button("primary", label, move || room.act(|room| Some(room.offer_rematch())))
            .attr("aria-disabled", live_attr(move || offered().then_some("true")))
    };
    let seek_again = move || {
        if let Some((grid, clock)) = room.read(|room| Some((room.game().grid(), room.time_control()))) {
            matching::seek(app, grid, clock);
        }
    };
    let computer = move || {
        if let Some(setup) = room.read(|room| Some(matching::stand_in(room.game().grid(), room.time_control()))) {
            app.go(Route::NewRoom(setup));
        }
    };
    (
        to_event(app, room, |link| link.class("primary").children(text::BACK_TO_EVENT)),
        when(move || seated() && !aborted(), rematch),
        when(
            move || seated() && room.is(|room| room.view.rated),
            move || button("plain", text::NEW_OPPONENT, seek_again),
        ),
        when(move || seated() && aborted(), move || button("plain", text::PLAY_A_COMPUTER, computer)),
    )
        .into()
}
