//! A room's buttons: the row of tools, and those of the result card.

use dots_protocol::{ClientMessage, EndReason, EventCode, Phase};
use dots_rules::Seat;
use sycamore::web::tags::HtmlA;

use super::sheets::RoomSheet;
use super::state::RoomState;
use super::{cards, sheets};
use crate::model::{OnlineRoom, Route};
use crate::platform::prelude::*;
use crate::screens::quick_match;
use crate::text;
use crate::ui::App;
use crate::ui::icons::{self, icon};
use crate::ui::navigation;
use crate::ui::widgets::{button, inline, keyed, live, live_attr, tool, when};
use dots_protocol::TimeControl;
use dots_rules::Grid;

/// The tools under the board.
pub fn row(app: App, room: RoomState) -> View {
    let sheet_tool = move |picture, sheet: RoomSheet, is_shown: fn(&OnlineRoom) -> bool| {
        when(
            move || room.is(is_shown),
            move || tool(picture, sheet.title(), move || sheet.open(app, room)),
        )
    };
    let leave = move || {
        let is_on_the_clock = |room: &OnlineRoom| {
            room.view.seat.is_some() && room.timers.are_running() && !room.is_group()
        };
        if room.channel.is_up() && room.is(OnlineRoom::can_give_up_seat) {
            RoomSheet::LeaveSeat.open(app, room);
        } else if room.is(is_on_the_clock) {
            RoomSheet::LeaveGame.open(app, room);
        } else {
            app.go(Route::Home);
        }
    };
    let replay = keyed(
        move || room.read(|room| room.view.result.as_ref()?.game),
        move |id| {
            let link = |id| navigation::link(app, Route::Replay(format!("{id}"))).class("tool");
            id.map(|id| {
                View::from(link(id).children((icon(icons::PLAY), inline("label", text::replay()))))
            })
            .into()
        },
    );
    (
        tool(icons::HOME, text::leave(), leave),
        sheet_tool(
            icons::HASH,
            RoomSheet::EnterCode,
            OnlineRoom::is_configurable,
        ),
        sheet_tool(
            icons::SLIDERS,
            RoomSheet::Options,
            OnlineRoom::is_configurable,
        ),
        when(move || room.allowed().resign, move || give_up(app, room)),
        replay,
        sheet_tool(icons::SMILE, RoomSheet::Reactions, |room| {
            room.view.allowed.react && room.view.phase != Phase::Waiting
        }),
        sheet_tool(icons::SEATS, RoomSheet::Players, |room| {
            room.view.phase != Phase::Waiting || room.view.host || room.view.seat.is_some()
        }),
        sheet_tool(icons::FRIEND, RoomSheet::Invite, |room| {
            room.view.phase != Phase::Waiting && room.view.event.is_none()
        }),
        to_event(app, room, |link| {
            link.class("tool")
                .children((icon(icons::CUP), inline("label", text::event_link())))
        }),
        seat_offers(app, room),
    )
        .into()
}

/// Abort while that costs nothing, and Resign from then on.
pub fn give_up(app: App, room: RoomState) -> View {
    let abort = move || {
        let round = room.read(|room| Some(room.view.round));
        sheets::send_and_close(app, room, &ClientMessage::Abort { round });
    };
    let resign = move || RoomSheet::Resign.open(app, room);
    keyed(
        move || room.allowed().abort,
        move |is_abortable| match is_abortable {
            true => tool(icons::CLOSE, text::abort(), abort).into(),
            false => tool(icons::FLAG, text::resign(), resign)
                .disabled(move || !room.allowed().resign)
                .into(),
        },
    )
}

/// What can be done about a seat that nobody is playing: take it, or have a computer stand in.
fn seat_offers(app: App, room: RoomState) -> View {
    let take = move || {
        tool(icons::PLAY, text::take_seat(), move || cards::join(room)).class("tool featured")
    };
    let stand_in = move |seat: Seat| {
        let ask = move || RoomSheet::StandIn(seat).open(app, room);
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
fn to_event(app: App, room: RoomState, dress: fn(HtmlA) -> HtmlA) -> View {
    let link = move |code: EventCode| {
        View::from(dress(navigation::link(app, Route::Event(code.to_string()))))
    };
    keyed(
        move || room.read(|room| room.view.event),
        move |code| code.map(link).into(),
    )
}

/// The result card's buttons.
pub fn after_round(app: App, room: RoomState) -> View {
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
            room.act(|room| Some(room.offer_rematch()));
        })
        .attr(
            "aria-disabled",
            live_attr(move || offered().then_some("true")),
        )
    };
    let on_same_terms = move |play: fn(App, Grid, Option<TimeControl>)| {
        let terms = room.read(|room| Some((room.game().grid(), room.time_control())));
        if let Some((grid, clock)) = terms {
            play(app, grid, clock);
        }
    };
    let seek_again = move || on_same_terms(quick_match::seek);
    let computer = move || on_same_terms(quick_match::play_computer);
    (
        to_event(app, room, |link| {
            link.class("primary").children(text::back_to_event())
        }),
        when(move || room.allowed().rematch && !aborted(), rematch),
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
