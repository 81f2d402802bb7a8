//! The sheets that a room's tools open.

use dots_protocol::{ClientMessage, Pace, Setup};
use dots_rules::Level;
use sycamore::web::tags;

use super::cards;
use super::seats;
use super::state::RoomState;
use crate::model::{Mode, OnlineRoom, Route};
use crate::platform::prelude::*;
use crate::screens::join;
use crate::text;
use crate::ui::lazy::{self, Loaded, wasm_split};
use crate::ui::widgets::{block, button, each, inline, live};
use crate::ui::{App, pickers};
use dots_rules::Seat;
use std::rc::Rc;

/// A sheet about the room.
#[derive(Clone, Copy)]
pub enum RoomSheet {
    /// Goes to another room.
    EnterCode,
    /// The host's settings.
    Options,
    /// The host stops waiting.
    StartEarly,
    /// The room's link.
    Invite,
    /// Seats and names.
    Players,
    /// Things to say.
    Reactions,
    /// Asks before resigning.
    Resign,
    /// Asks before leaving a running clock.
    LeaveGame,
    /// Asks whether whoever leaves keeps their seat.
    LeaveSeat,
    /// Asks before a computer plays this seat.
    StandIn(Seat),
}

impl RoomSheet {
    /// Its heading.
    pub fn title(self) -> &'static str {
        match self {
            Self::EnterCode => text::enter_code(),
            Self::Options => text::room_options(),
            Self::StartEarly => text::start_now(),
            Self::Invite => text::invite(),
            Self::Players => text::seats(),
            Self::Reactions => text::react(),
            Self::Resign => text::resign_question(),
            Self::LeaveGame => text::leave_question(),
            Self::LeaveSeat => text::leave_room_question(),
            Self::StandIn(_) => text::stand_in_question(),
        }
    }

    /// Opens it.
    pub fn open(self, app: App, room: RoomState) {
        app.open_sheet(self.title(), move || {
            lazy::part(move || load(app, room, self))
        });
    }
}

#[wasm_split(sheets, fallible)]
fn load(app: App, room: RoomState, sheet: RoomSheet) -> Loaded {
    Ok(Rc::new(move || match sheet {
        RoomSheet::EnterCode => join::code_form(app),
        RoomSheet::Options => options(app, room),
        RoomSheet::StartEarly => seats::start(app, room),
        RoomSheet::Invite => invite(app, room),
        RoomSheet::Players => seats::players(app, room),
        RoomSheet::Reactions => reactions(app, room),
        RoomSheet::Resign => resign(app, room),
        RoomSheet::LeaveGame => leave(app, room),
        RoomSheet::LeaveSeat => seats::leave(app, room),
        RoomSheet::StandIn(seat) => seats::stand_in(app, room, seat),
    }))
}

/// A message is not kept for later, since by then it may no longer be meant.
pub(super) fn send_and_close(app: App, room: RoomState, message: &ClientMessage) {
    if room.channel.is_up() {
        room.channel.send(message);
        app.close_sheet();
    } else {
        app.notify(text::link_down());
    }
}

/// Lets the host change a room that nobody has joined.
fn options(app: App, room: RoomState) -> View {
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
            button("primary", text::apply(), apply).disabled(room.channel.is_down()),
        ),
    )
        .into()
}

/// The link, once the game has begun.
fn invite(app: App, room: RoomState) -> View {
    let purpose = live(move || text::link_purpose(room.is(|room| room.view.vacancy)));
    (tags::p().children(purpose), cards::invite(app, room)).into()
}

fn resign(app: App, room: RoomState) -> View {
    let round = room.read(|room| Some(room.view.round));
    let resign = button("primary", text::resign_yes(), move || {
        send_and_close(app, room, &ClientMessage::Resign { round });
    });
    let buttons = (
        button("plain", text::resign_no(), move || app.close_sheet()),
        resign.disabled(room.channel.is_down()),
    );
    let warning = match (
        room.is(OnlineRoom::is_group),
        room.is(|room| room.view.event.is_some()),
    ) {
        (true, _) => text::resign_in_group(),
        (_, true) => text::resign_in_event(),
        _ => text::resign_warning(),
    };
    (tags::p().children(warning), block("buttons", buttons)).into()
}

fn leave(app: App, room: RoomState) -> View {
    let warning = if room.allowed().abort {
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

fn reactions(app: App, room: RoomState) -> View {
    let choice = |reaction| {
        let (emoji, words) = text::reaction(reaction);
        let label = (
            inline("emoji", emoji).attr("aria-hidden", "true"),
            inline("hint", words),
        );
        button("plain pool", label, move || {
            send_and_close(app, room, &ClientMessage::React { reaction });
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
