//! A room on the server, for its players and its watchers.

mod cards;
mod clock;
pub mod header;
mod news;
mod outlook;
mod seats;
pub mod sheets;
mod state;
pub mod tools;
mod waiting;

use std::rc::Rc;

use dots_protocol::Phase;
use dots_rules::Seat;

use self::cards::Card;
pub use self::state::{Entry, RoomState};
use crate::model::{OnlineRoom, Table};
use crate::platform::prelude::*;
use crate::ui::table::{TableScreen, review_button};
use crate::ui::widgets::{inline, keyed, live, tool};
use crate::ui::{App, icons, tables};
use crate::{platform, text};

/// A room's own screen.
pub fn screen(app: App, entry: Entry) -> View {
    app.engine.warm_up();
    let room = RoomState::open(app, entry);
    let table = create_selector(move || {
        let trouble = room.channel.trouble();
        room.read(|room| Some(tables::of_room(room, trouble.clone())))
            .unwrap_or_else(|| Table::blank(trouble.unwrap_or_else(|| text::connecting().into())))
    });
    create_effect(move || {
        let status = match room.missing.get() {
            true => text::no_room_title().into(),
            false => table.with(text::status),
        };
        platform::set_title(&text::title(&status));
    });

    let due = create_selector(move || match room.missing.get() {
        true => Some(Card::Missing),
        false => room.read(|state| card(state, room.now_ms.get())),
    });
    let dismissed = create_signal(false);
    create_effect(on(due, move || dismissed.set(false)));
    let card = create_selector(move || due.get().filter(|_| !dismissed.get()));
    let reopen = move |picture, label| tool(picture, label, move || dismissed.set(false));
    let way_back = keyed(
        move || due.get().filter(|_| dismissed.get()),
        move |card| match card {
            Some(Card::Absent) => reopen(icons::FLAG, text::decide())
                .class("tool featured")
                .into(),
            Some(_) => reopen(icons::PLAY, text::take_seat()).into(),
            None => View::new(),
        },
    );

    TableScreen {
        banner: outlook::bar(app, room, table),
        cover: keyed(
            move || card.get(),
            move |card| card.map(|card| card.view(app, room, dismissed)).into(),
        ),
        covered: create_selector(move || card.get().is_some()),
        after_round: (tools::after_round(app, room), review_button(app, table)).into(),
        tools: (tools::row(app, room), outlook::switch(app, room), way_back).into(),
        ..table_screen(room, table)
    }
    .view(app)
}

/// What every online game has, in a room of its own or in an event.
pub fn table_screen(room: RoomState, table: ReadSignal<Table>) -> TableScreen {
    let draw = Rc::new(move |line| room.act(|room| room.draw(line)));
    TableScreen {
        news: create_selector(move || news::current(room)),
        on_card: Rc::new(move |seat| (clock::view(room, seat), reaction(room, seat)).into()),
        chip: header::chip(room),
        ..TableScreen::new(table, draw)
    }
}

fn card(room: &OnlineRoom, now_ms: f64) -> Option<Card> {
    let view = &room.view;
    if view.phase == Phase::Waiting {
        let is_guest = view.seat.is_none() && !view.host;
        return Some(if is_guest { Card::Guest } else { Card::Waiting });
    }
    let has_run_out = room.timers.countdown(now_ms)?.left_ms == 0;
    (view.allowed.claim && has_run_out).then_some(Card::Absent)
}

fn reaction(room: RoomState, seat: Seat) -> View {
    let words = move || {
        let (_, reaction) = room.reaction.get().filter(|&(sender, _)| sender == seat)?;
        let (emoji, words) = text::reaction(reaction);
        Some(format!("{emoji} {words}"))
    };
    inline("bubble", live(move || words().unwrap_or_default()))
        .attr("aria-live", "polite")
        .into()
}
