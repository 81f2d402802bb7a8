//! What a room puts in the page's header.

use dots_protocol::Phase;
use dots_rules::Seat;
use sycamore::web::tags;

use super::RoomState;
use crate::platform::prelude::*;
use crate::session::Trouble;
use crate::text;
use crate::ui::board::{badge, seat_class};
use crate::ui::icons::{self, icon};
use crate::ui::widgets::{block, classes, each, inline, keyed, live, when};

/// The state of this page's own connection, the size of the crowd, and the series.
pub fn chip(room: RoomState) -> View {
    let up = move || room.channel.is_up();
    let state = move || {
        if up() {
            text::connected()
        } else if room.channel.has(&Trouble::Connecting) {
            text::connecting()
        } else {
            text::not_connected()
        }
    };
    let watchers = move || {
        room.read(|room| {
            (up() && room.view.phase != Phase::Waiting).then_some(room.presence.watchers)
        })
        .unwrap_or(0)
    };
    let crowd = move || {
        inline(
            "crowd",
            (icon(icons::EYE), live(move || text::crowd(watchers()))),
        )
    };
    let link = tags::span()
        .class(classes(move || [("link", true), ("up", up())]))
        .children(live(move || state().into()));
    let facts = (
        inline("series", series(room)),
        link,
        when(move || watchers() > 0, crowd),
    );
    block("facts", facts).hidden(room.missing).into()
}

/// A row of three or four numbers would not say whose each is, so those stand beside their seats'
/// badges.
fn series(room: RoomState) -> View {
    let wins = move || {
        room.read(|room| {
            room.view
                .series
                .iter()
                .any(|&won| won > 0)
                .then(|| (room.game().seats(), room.view.series.clone()))
        })
    };
    let entry = |(seat, won): (Seat, u32)| {
        tags::span()
            .class(format!("wins {}", seat_class(seat)))
            .children((badge(seat, false), format!(" {won} ")))
    };
    keyed(wins, move |wins| match wins {
        Some((seats, wins)) if seats.is_group() => (
            inline("word", text::series_label()),
            each(seats.iter().zip(wins).map(entry)),
        )
            .into(),
        Some((_, wins)) => text::series(&wins).into(),
        None => View::new(),
    })
}
