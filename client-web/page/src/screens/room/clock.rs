//! A seat's clock, on its score card.

use dots_protocol::Phase;
use dots_rules::Seat;
use sycamore::web::tags;

use super::state::RoomState;
use crate::model::OnlineRoom;
use crate::platform::display;
use crate::platform::prelude::*;
use crate::text;
use crate::ui::widgets::{classes, live, when};

/// Below this, a clock warns.
const LOW_CLOCK_MS: u32 = 10_000;

/// The player's own clock also keeps their screen on, since a phone that sleeps loses on time.
pub fn view(room: RoomState, seat: Seat) -> View {
    let is_on_the_clock = create_selector(move || room.is(|room| plays_against_clock(room, seat)));
    create_effect(on(is_on_the_clock, move || {
        if is_on_the_clock.get() {
            display::stay_awake();
        }
    }));

    // In a group, a computer's clock never runs.
    let is_timed = move |room: &OnlineRoom| {
        !room.is_group()
            || room
                .player(seat)
                .is_none_or(|player| player.computer.is_none())
    };
    let left_ms = create_selector(move || {
        room.read(|state| {
            state
                .timers
                .clock_ms(seat, room.now_ms.get())
                .filter(|_| is_timed(state))
        })
    });
    when(
        move || left_ms.get().is_some(),
        move || {
            tags::span()
                .class(classes(move || {
                    [
                        ("clock", true),
                        ("low", left_ms.get().is_some_and(|left| left < LOW_CLOCK_MS)),
                    ]
                }))
                .role("timer")
                .attr("translate", "no")
                .children(live(move || text::clock(left_ms.get().unwrap_or(0))))
        },
    )
}

/// Whether this page plays the seat, in a round in which someone's clock is running.
fn plays_against_clock(room: &OnlineRoom, seat: Seat) -> bool {
    let is_playing =
        room.view.phase == Phase::Playing && room.view.seat == Some(seat) && !room.has_stand_in();
    is_playing
        && room
            .timers
            .clock
            .as_ref()
            .is_some_and(|clock| clock.running.is_some())
}
