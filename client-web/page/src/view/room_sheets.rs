//! The sheets that a room's tools open.

use dots_protocol::{ClientMessage, Pace, Setup};
use dots_rules::Level;
use sycamore::prelude::*;
use sycamore::web::{GlobalProps, tags};

use super::widgets::{block, button, each, inline, live};
use super::{pickers, room_cards};
use crate::app::App;
use crate::browser::RoomLink;
use crate::model::{Mode, OnlineRoom, Route};
use crate::text;

pub(super) fn send_and_close(app: App, room: RoomLink, message: &ClientMessage) {
    if room.link.is_up() {
        room.link.send(message);
        app.close_sheet();
    } else {
        app.notify(text::link_down());
    }
}

/// Lets the host change a room that nobody has joined.
pub fn options(app: App, room: RoomLink) -> View {
    let Some(state) = room.room.get_clone() else {
        return View::new();
    };
    let grid = create_signal(state.game().grid());
    let pace = create_signal(
        Pace::ALL
            .into_iter()
            .find(|pace| Some(pace.on(state.game().grid())) == state.time_control()),
    );
    let (setup, is_group) = (state.setup(), state.is_group());
    let computer = create_signal(setup.computer);
    let (listed, only_watch) = (
        create_signal(state.view.listed),
        create_signal(state.view.seat.is_none()),
    );

    let opponents = [None]
        .into_iter()
        .chain(Level::ALL.iter().copied().map(Some))
        .collect();
    let describe = |level: Option<Level>| match level.map(Mode::Computer) {
        Some(mode) => (text::mode(mode).into(), text::mode_hint(mode).into()),
        None => (text::a_friend().into(), text::a_friend_hint().into()),
    };
    let apply = move || {
        let (clock, listed, sit) = (
            pace.get().map(|pace| pace.on(grid.get())),
            Some(listed.get()),
            Some(!only_watch.get()),
        );
        // A group's seats and computers are chosen on the waiting card.
        let (seats, computers) = (setup.seats, setup.computers.filter(|_| is_group));
        let setup = Setup {
            seats,
            computer: computer.get(),
            computers,
            clock,
            listed,
            sit,
            ..grid.get().into()
        };
        send_and_close(app, room, &ClientMessage::Configure(setup));
    };
    (
        pickers::grid(grid),
        pickers::pace(pace, grid, true),
        (!is_group).then(|| {
            View::from(pickers::choose(
                text::opponent(),
                computer,
                opponents,
                describe,
            ))
        }),
        pickers::toggle(text::listed(), text::listed_hint(), listed),
        pickers::toggle(text::only_watch(), text::only_watch_hint(), only_watch),
        block(
            "actions",
            button("primary", text::apply(), apply).disabled(room.link.is_down()),
        ),
    )
        .into()
}

/// The link, once the game has begun.
pub fn invite(_: App, room: RoomLink) -> View {
    let purpose = live(move || text::link_purpose(room.is(|room| room.view.vacancy)).into());
    (tags::p().children(purpose), room_cards::invite(room)).into()
}

pub fn resign(app: App, room: RoomLink) -> View {
    let round = room.read(|room| Some(room.view.round));
    let resign = button("primary", text::resign_yes(), move || {
        send_and_close(app, room, &ClientMessage::Resign { round })
    });
    let buttons = (
        button("plain", text::resign_no(), move || app.close_sheet()),
        resign.disabled(room.link.is_down()),
    );
    let warning = match (
        room.is(OnlineRoom::is_group),
        room.is(|room| room.view.event.is_some()),
    ) {
        (true, _) => text::resign_in_group(),
        (_, true) => text::event::resign_warning(),
        _ => text::resign_warning(),
    };
    (tags::p().children(warning), block("buttons", buttons)).into()
}

pub fn leave(app: App, room: RoomLink) -> View {
    let warning = if room.is(OnlineRoom::is_abortable) {
        text::leave_unstarted_warning()
    } else {
        text::leave_warning()
    };
    let buttons = (
        button("plain", text::resign_no(), move || app.close_sheet()),
        button("primary", text::leave_yes(), move || app.go(Route::Home)),
    );
    (tags::p().children(warning), block("buttons", buttons)).into()
}

pub fn reactions(app: App, room: RoomLink) -> View {
    let choice = |reaction| {
        let (emoji, words) = text::reaction(reaction);
        let label = (
            inline("emoji", emoji).attr("aria-hidden", "true"),
            inline("hint", words),
        );
        button("plain pool", label, move || {
            send_and_close(app, room, &ClientMessage::React { reaction })
        })
    };
    let muted = create_selector(move || app.prefs.get().mute_reactions);
    let mute = move |on| app.prefs.update(|prefs| prefs.mute_reactions = on);
    (
        block("pools", each(text::REACTIONS.map(choice))),
        pickers::switch(
            text::mute(),
            text::mute_hint(),
            muted,
            false,
            Box::new(mute),
        ),
    )
        .into()
}
