//! A game in an event: a room's own table, with the event around it.

use sycamore::web::tags;

use super::state::EventState;
use super::{entrant, entrant_list, organiser, parts, standings};
use crate::model::Table;
use crate::model::event::{LastGame, Wait};
use crate::platform;
use crate::platform::prelude::*;
use crate::screens::room::sheets::RoomSheet;
use crate::screens::room::{self, tools};
use crate::text::{self, event as words};
use crate::ui::table::TableScreen;
use crate::ui::tables;
use crate::ui::widgets::{block, inline, live, tool};
use crate::ui::{App, icons, pickers};

/// The entrant's present game.
pub fn screen(app: App, event: EventState) -> View {
    let (game, channel) = (event.game, event.channel);
    // Keeps to its own game, since the next one reaches this screen just before it is replaced.
    let (code, mut last) = (event.shown(), Table::blank(String::new()));
    let table = create_selector(move || {
        if let Some(table) = game.read(|room| {
            (Some(room.view.code) == code).then(|| tables::of_room(room, channel.trouble()))
        }) {
            last = table;
        }
        // An opponent who has gone on to the next game is not offline.
        if last.outcome.is_some() {
            for player in &mut last.players {
                player.offline = false;
            }
        }
        last.clone()
    });
    create_effect(move || platform::set_title(&text::title(&table.with(text::status))));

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
            inline("hint", text::event_link()),
            parts::progress(event),
        ),
    );
    TableScreen {
        banner: banner.id("arrival").tabindex("-1").into(),

        after_round: inline("up-next", live(next)).into(),
        tools: (
            tool(icons::CUP, words::standings(), move || {
                app.open_sheet(words::standings(), move || sheet(app, event));
            }),
            tools::give_up(app, game),
            tool(icons::SMILE, text::react(), move || {
                RoomSheet::Reactions.open(app, game);
            }),
        )
            .into(),
        aside: (
            tags::h2().children(words::leaders()),
            standings::leaders(event),
        )
            .into(),
        ..room::table_screen(game, table)
    }
    .view(app)
}

fn sheet(app: App, event: EventState) -> View {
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
            entrant_list::view(app, event),
        )
            .into(),
        false => (rest, standings::leaders(event)).into(),
    }
}

/// Tells a screen reader of each new game. The table's own narrator arrives with it, too late for
/// that.
pub fn announcer(event: EventState) -> View {
    let game = create_selector(move || event.shown());
    let news = move || {
        game.track();
        let table = untrack(|| event.game.read(|room| Some(tables::of_room(room, None))))?;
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
