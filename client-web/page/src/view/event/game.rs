//! A game in an event: a room's own table, with the event around it.

use std::rc::Rc;

use sycamore::prelude::*;
use sycamore::web::{GlobalProps, tags};

use super::{entrant, manage, organiser, parts, standings};
use crate::app::App;
use crate::browser::{self, EventLink};
use crate::model::event::{LastGame, Wait};
use crate::model::{OnlineRoom, Table};
use crate::text::{self, event as words};
use crate::view::table::TableScreen;
use crate::view::widgets::{block, inline, live, tool};
use crate::view::{icons, pickers, room, room_clock, room_sheets, room_tools};

pub fn screen(app: App, event: EventLink) -> View {
    let (game, link) = (event.game, event.link);
    // Keeps to its own game, since the next one reaches this screen just before it is replaced.
    let (code, mut last) = (event.shown(), Table::blank(String::new()));
    let table = create_selector(move || {
        if let Some(table) =
            game.read(|room| (Some(room.view.code) == code).then(|| room.table(link.trouble())))
        {
            last = table;
        }
        // An opponent who has gone on to the next game is not offline.
        if last.outcome.is_some() {
            last.players
                .iter_mut()
                .for_each(|player| player.offline = false);
        }
        last.clone()
    });
    create_effect(move || browser::set_title(&text::title(&table.with(text::status))));

    let next = move || {
        let result = game.read(LastGame::of);
        event
            .entrant()
            .map_or("", |own| {
                words::next(Wait::of(event.phase(), &own, result.as_ref()))
            })
            .into()
    };
    let standing = move || {
        entrant::own_place(event)
            .or_else(|| event.read(words::title))
            .unwrap_or_default()
    };
    let banner = block(
        "banner standing",
        (
            tags::p().children(tags::bdi().children(live(standing))),
            inline("hint", words::event()),
            parts::progress(event),
        ),
    );
    let news = move |room: &OnlineRoom| room::news(room, link.is_up(), game.now_ms.get());
    TableScreen {
        table,
        draw: Rc::new(move |line| game.act(|room| room.draw(line))),
        notes: Rc::new(()),
        news: create_selector(move || game.read(news)),
        on_card: Rc::new(move |seat| {
            (room_clock::view(game, seat), room::reaction(game, seat)).into()
        }),
        chip: room::chip(game),
        banner: banner.id("arrival").tabindex("-1").into(),
        cover: View::new(),
        covered: *create_signal(false),
        after_round: inline("up-next", live(next)).into(),
        tools: (
            tool(icons::CUP, words::standings(), move || {
                app.open_sheet(words::standings(), move || sheet(app, event))
            }),
            room_tools::give_up(app, game),
            tool(icons::SMILE, text::react(), move || {
                app.open_sheet(text::react(), move || room_sheets::reactions(app, game));
            }),
        )
            .into(),
        aside: (
            tags::h2().children(words::leaders()),
            standings::leaders(event),
        )
            .into(),
    }
    .view(app)
}

fn sheet(app: App, event: EventLink) -> View {
    let resting = create_selector(move || event.entrant().is_some_and(|own| own.resting));
    let rest = Box::new(move |on| parts::rest(event, on));
    let rest = pickers::switch(
        words::sit_out_next(),
        words::sit_out_hint(),
        resting,
        false,
        rest,
    );
    match event.is_organiser() {
        true => (
            organiser::controls(app, event),
            rest,
            manage::roll(app, event),
        )
            .into(),
        false => (rest, standings::leaders(event)).into(),
    }
}

/// Tells a screen reader of each new game. The table's own narrator arrives with it, too late for
/// that.
pub fn herald(event: EventLink) -> View {
    let game = create_selector(move || event.shown());
    let news = move || {
        game.track();
        let table = untrack(|| event.game.read(|room| Some(room.table(None))))?;
        let opponent = table.game.seats().iter().find(|&seat| !table.is_me(seat))?;
        Some(words::new_game(
            &table.player(opponent).name,
            &text::status(&table),
        ))
    };
    tags::p()
        .class("unseen herald")
        .role("status")
        .children(live(move || news().unwrap_or_default()))
        .into()
}
