//! A seat's clock, on its score card.

use dots_rules::Seat;
use sycamore::prelude::*;
use sycamore::web::{GlobalProps, tags};

use super::widgets::{classes, live, when};
use crate::browser::RoomLink;
use crate::model::OnlineRoom;
use crate::text;

/// Below this, a clock warns.
const LOW_CLOCK_MS: u32 = 10_000;

pub fn view(room: RoomLink, seat: Seat) -> View {
    // In a group, a computer's clock never runs.
    let is_timed =
        move |room: &OnlineRoom| !room.is_group() || room.player(seat).is_none_or(|player| player.computer.is_none());
    let left_ms = create_selector(move || {
        room.read(|state| state.timers.clock_ms(seat, room.now_ms.get()).filter(|_| is_timed(state)))
    });
    when(
        move || left_ms.get().is_some(),
        move || {
            tags::span()
                .class(classes(move || {
                    [("clock", true), ("low", left_ms.get().is_some_and(|left| left < LOW_CLOCK_MS))]
                }))
                .role("timer")
                .children(live(move || text::clock(left_ms.get().unwrap_or(0))))
        },
    )
}
