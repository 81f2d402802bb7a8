//! A room on the server, for its players and its watchers.

use std::rc::Rc;

use dots_protocol::{ClientMessage, Phase};
use sycamore::prelude::*;
use sycamore::web::{GlobalProps, tags};

use super::icons::{self, icon};
use super::room_cards::{self, Card};
use super::table::TableScreen;
use super::widgets::{block, button, classes, inline, keyed, live, tool, when};
use crate::app::App;
use crate::browser::{self, Entrance, RoomLink};
use crate::model::{OnlineRoom, Route, Table};
use crate::text;

pub fn screen(app: App, entrance: Entrance) -> View {
    let room = RoomLink::open(app, entrance);
    let link = room.link;
    let table = create_selector(move || {
        room.read(|room| Some(room.table(link.trouble())))
            .unwrap_or_else(|| Table::blank(link.trouble().unwrap_or_else(|| text::CONNECTING.into())))
    });
    create_effect(move || {
        browser::set_title(&text::title(&if room.missing.get() {
            text::NO_ROOM_TITLE.into()
        } else {
            table.with(text::status)
        }));
    });
    let seated = move || room.is(|room| room.view.seat.is_some());
    let in_phase = move |phase| room.is(|room| room.view.phase == phase);

    let chose_to_watch = create_signal(false);
    let card = create_selector(move || match () {
        () if room.missing.get() => Some(Card::Missing),
        () if !in_phase(Phase::Waiting) => None,
        () if seated() => Some(Card::Host),
        () => (!chose_to_watch.get()).then_some(Card::Guest),
    });

    let invite = move || app.open_sheet(text::INVITE, move || room_cards::invite(room));
    let resign = move || {
        tool(icons::FLAG, text::RESIGN, move || app.open_sheet(text::RESIGN_QUESTION, move || resign_sheet(app, room)))
            .disabled(move || !(in_phase(Phase::Playing) && link.is_up()))
    };
    let options = move || {
        tool(icons::SLIDERS, text::ROOM_OPTIONS, move || {
            app.open_sheet(text::ROOM_OPTIONS, move || room_cards::options(app, room))
        })
    };
    TableScreen {
        table,
        draw: Rc::new(move |line| room.act(|room| room.draw(line))),
        news: create_selector(move || room.read(|state| news(state, link.is_up(), chose_to_watch.get()))),
        chip: chip(room),
        banner: View::new(),
        cover: keyed(move || card.get(), move |card| card.map(|card| card.view(app, room, chose_to_watch)).into()),
        covered: create_selector(move || card.get().is_some()),
        after_round: when(seated, move || rematch(room)),
        tools: (
            tool(icons::HOME, text::LEAVE, move || app.go(Route::Home)),
            when(move || card.get() == Some(Card::Host), options),
            when(move || card.get().is_none() && seated(), resign),
            when(move || card.get().is_none() && room.is(|_| true), move || tool(icons::FRIEND, text::INVITE, invite)),
        )
            .into(),
        aside: View::new(),
    }
    .view(app)
}

fn news(room: &OnlineRoom, link_is_up: bool, chose_to_watch: bool) -> Option<String> {
    let mut seats = room.view.players.iter().zip(room.game().seats().iter());
    let absent = seats.find_map(|(player, seat)| player.as_ref().filter(|_| room.is_offline(seat)));
    match (room.view.phase, room.view.seat) {
        _ if !link_is_up => Some(text::LINK_DOWN_REMARK.into()),
        (Phase::Ended, _) => room.challenger().map(|player| text::wants_rematch(&player.name)),
        (Phase::Playing, _) if absent.is_some() => absent.map(|player| text::is_offline(&player.name)),
        (_, None) if room.game().ply() < 2 => None,
        (_, None) => Some(if chose_to_watch { text::WATCHING } else { text::WATCHING_BECAUSE_FULL }.into()),
        _ => None,
    }
}

/// The state of this page's own link, and the size of the crowd.
fn chip(room: RoomLink) -> View {
    let up = move || room.link.is_up();
    let state = move || match room.link.trouble() {
        None => text::CONNECTED,
        Some(trouble) if trouble == text::CONNECTING => text::CONNECTING,
        Some(_) => text::NOT_CONNECTED,
    };
    let watchers = move || {
        room.read(|room| (up() && room.view.phase != Phase::Waiting).then_some(room.presence.watchers)).unwrap_or(0)
    };
    let crowd = move || inline("crowd", (icon(icons::EYE), live(move || text::crowd(watchers()))));
    let link =
        tags::span().class(classes(move || [("link", true), ("up", up())])).children(live(move || state().into()));
    block("chip still", (link, when(move || watchers() > 0, crowd))).hidden(room.missing).into()
}

fn rematch(room: RoomLink) -> View {
    let offered = move || room.is(|room| room.wants_rematch);
    let label = live(move || if offered() { text::REMATCH_OFFERED } else { text::REMATCH }.into());
    button("primary", label, move || room.act(|room| Some(room.offer_rematch())))
        .attr("aria-disabled", super::widgets::live_attr(move || offered().then_some("true")))
        .into()
}

fn resign_sheet(app: App, room: RoomLink) -> View {
    let round = room.read(|room| Some(room.view.round));
    let resign = move || {
        room.link.send(&ClientMessage::Resign { round });
        app.close_sheet();
    };
    let buttons =
        (button("plain", text::RESIGN_NO, move || app.close_sheet()), button("primary", text::RESIGN_YES, resign));
    (tags::p().children(text::RESIGN_WARNING), block("buttons", buttons)).into()
}
