//! The sheets in which seats are filled, freed, moved and given up.

use dots_protocol::{ClientMessage, Phase};
use dots_rules::{Level, Seat};
use sycamore::web::tags;

use super::sheets::send_and_close;
use super::state::RoomState;
use crate::model::{Mode, OnlineRoom, Route};
use crate::platform::Timer;
use crate::platform::prelude::*;
use crate::screens::account;
use crate::text;
use crate::ui::App;
use crate::ui::board::{badge, seat_class};
use crate::ui::widgets::{block, button, each, hint, inline, keyed, proper_name};

/// Acts a moment after the room comes to pass a test, so as not to tear down the screen amid a
/// message.
fn once(
    room: RoomState,
    test: impl Fn(&OnlineRoom) -> bool + Copy + 'static,
    act: impl Fn() + Copy + 'static,
) {
    let timer = Timer::new();
    create_effect(move || {
        if room.is(test) {
            timer.set(0, act);
        }
    });
}

/// The host stops waiting.
pub fn start(app: App, room: RoomState) -> View {
    once(
        room,
        |room| !room.can_start_early(),
        move || app.close_sheet(),
    );
    let start = move |computer| send_and_close(app, room, &ClientMessage::Start { computer });
    let computer = move |&level: &Level| {
        let label = (
            inline("label", text::level(level)),
            inline("hint", text::mode_hint(Mode::Computer(level))),
        );
        button("plain pool", label, move || start(Some(level)))
    };
    keyed(
        move || {
            room.read(|room| {
                let taken = room.view.allowed.start.then(|| room.seated().count());
                Some((taken, room.free_seats(), room.is_group()))
            })
        },
        move |counts| {
            let Some((taken, free, is_group)) = counts else {
                return View::new();
            };
            let levels = if is_group {
                Level::FOR_GROUPS
            } else {
                Level::ALL
            };
            (
                taken.map(|taken| {
                    View::from(button("primary", text::start_with(taken), move || {
                        start(None);
                    }))
                }),
                block(
                    "stack",
                    (
                        tags::h3().children(text::fill_seats(free)),
                        each(levels.iter().map(computer)),
                    ),
                ),
            )
                .into()
        },
    )
}

/// Whoever leaves keeps their seat or gives it up. To give it up goes home only once the server has
/// taken it back.
pub fn leave(app: App, room: RoomState) -> View {
    once(
        room,
        |room| room.view.seat.is_none(),
        move || app.go(Route::Home),
    );
    let (keep_hint, give_up_hint) = if room.is(|room| room.view.phase == Phase::Waiting) {
        (text::keep_waiting_seat_hint(), text::give_up_waiting_hint())
    } else if room.is(|room| room.time_control().is_some()) {
        (text::keep_timed_seat_hint(), text::give_up_hint())
    } else {
        (text::keep_seat_hint(), text::give_up_hint())
    };
    let keep = button("primary", text::keep_seat(), move || app.go(Route::Home));
    let give_up = button("plain", text::give_up_seat(), move || {
        room.channel.send(&ClientMessage::Leave {});
    });
    (
        block("stack", (keep, hint(keep_hint))),
        block(
            "stack",
            (give_up.disabled(room.channel.is_down()), hint(give_up_hint)),
        ),
        button("plain", text::stay(), move || app.close_sheet()),
    )
        .into()
}

/// Asks before a computer plays for someone who is away.
pub fn stand_in(app: App, room: RoomState, seat: Seat) -> View {
    once(
        room,
        move |room| room.holdup() != Some(seat),
        move || app.close_sheet(),
    );
    let name = room
        .read(|room| Some(room.player(seat)?.name.clone()))
        .unwrap_or_default();
    let request = ClientMessage::StandIn {
        round: room.read(|room| Some(room.view.round)),
        seat,
    };
    let buttons = (
        button("plain", text::keep_waiting(), move || app.close_sheet()),
        button("primary", text::stand_in_yes(), move || {
            send_and_close(app, room, &request);
        }),
    );
    (
        tags::p().children(text::stand_in_warning(&name)),
        block("buttons", buttons),
    )
        .into()
}

/// Freeing someone else's seat, changing one's name, moving one's own seat to another device, or
/// finding it again.
pub fn players(app: App, room: RoomState) -> View {
    let own = match app
        .identities
        .token()
        .filter(|_| room.is(|room| room.view.seat.is_some() || room.view.host))
    {
        Some(_) => {
            let link = (
                hint(text::private_link_hint()),
                account::private_link(app, &app.route.get_clone()),
            );
            // Folded, since a screen may be shared or watched.
            View::from(tags::details().children((
                tags::summary().children(text::move_seat()),
                block("stack", link),
            )))
        }
        None => tags::p().children(text::lost_seat()).into(),
    };
    let name = room.read(|room| {
        Some(
            room.player(room.view.seat.filter(|_| room.view.event.is_none())?)?
                .name
                .clone(),
        )
    });
    (
        freeable(app, room),
        name.map(|name| account::name_form(room.channel, name)),
        own,
    )
        .into()
}

fn freeable(app: App, room: RoomState) -> View {
    let row = move |(seat, name): (Seat, String)| {
        let free = move || send_and_close(app, room, &ClientMessage::FreeSeat { seat });
        let row = tags::div()
            .class(format!("sitter {}", seat_class(seat)))
            .role("group")
            .attr("aria-label", name.clone());
        row.children((
            badge(seat, false),
            proper_name(name).class("name"),
            button("plain", text::free_the_seat(), free),
        ))
    };
    let named = |room: &OnlineRoom| {
        let seats = room
            .view
            .allowed
            .free_seat
            .iter()
            .filter_map(|seat| Some((seat, room.player(seat)?.name.clone())));
        Some((seats.collect::<Vec<_>>(), room.is_new())).filter(|(seats, _)| !seats.is_empty())
    };
    keyed(
        move || room.read(named),
        move |named| {
            let Some((seats, is_new)) = named else {
                return View::new();
            };
            let advice = if is_new {
                text::free_new_seat_hint()
            } else {
                text::free_seat_hint()
            };
            block(
                "stack",
                (tags::p().children(advice), each(seats.into_iter().map(row))),
            )
            .into()
        },
    )
}
