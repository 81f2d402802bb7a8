//! A finished round, line by line.

use std::rc::Rc;

use dots_protocol::{ClientMessage, Reason, Replay, ServerMessage};
use dots_rules::Seats;
use sycamore::web::{events as ev, tags};

use crate::model::{Outcome, Route, StudyMode, Table};
use crate::platform;
use crate::platform::prelude::*;
use crate::text::{self, browse};
use crate::ui::board::Picture;
use crate::ui::icons::{self, icon};
use crate::ui::stepper::Stepper;
use crate::ui::table::readouts;
use crate::ui::tables;
use crate::ui::widgets::{block, inline, keyed, live, tool};
use crate::ui::{App, frame, invite};

/// The finished round with this id.
pub fn screen(app: App, id: String) -> View {
    // The replay; or none inside, if there is no such game.
    let (channel, found) = (app.channel(), create_signal(None));
    channel.ask(
        move || vec![ClientMessage::Replay { id: id.clone() }],
        move |message| {
            match message {
                ServerMessage::Replay(replay) => found.set(Some(Some(*replay))),
                ServerMessage::Error(refusal) if refusal.code == Reason::NoGame => {
                    found.set(Some(None));
                }
                _ => return,
            }
            channel.finish();
        },
    );
    keyed(
        move || found.get_clone(),
        move |found| match found {
            Some(Some(replay)) => view(app, &replay, app.connection.invite_base.get_clone()),
            Some(None) => frame::online_page(
                app,
                text::replay(),
                channel,
                block("empty", browse::no_game()).into(),
            ),
            None => frame::online_page(app, text::replay(), channel, View::new()),
        },
    )
}

fn view(app: App, replay: &Replay, base: String) -> View {
    let whole = tables::of_record(&replay.game, replay.players.iter().map(Some), None);
    let (grid, last, outcome) = (
        whole.game.grid(),
        whole.game.ply(),
        Outcome {
            winner: replay.winner,
            reason: replay.reason,
        },
    );
    platform::set_title(&text::title(&browse::versus(
        &whole
            .players
            .iter()
            .map(|player| player.name.as_str())
            .collect::<Vec<_>>(),
    )));
    let review = (whole.game.seats() == Seats::TWO).then(|| {
        let route = tables::to_study(&Table {
            outcome: Some(outcome),
            ..whole.clone()
        })
        .route(StudyMode::Review);
        View::from(
            tool(icons::CHART, text::review(), move || app.go(route.clone()))
                .class("tool featured"),
        )
    });
    let ply = create_signal(last);
    let table = create_memo(move || Table {
        game: whole.game.rewound(ply.get()),
        outcome: (ply.get() == last).then_some(outcome),
        ..whole.clone()
    });
    let picture = Picture::still(table);

    let stepper = Stepper::new(*ply, *create_signal(last), move |to| ply.set(to));

    let ended = move |ended: fn(&Table) -> String, before: fn(&Table, usize) -> String| {
        live(move || {
            table.with(|table| {
                if table.outcome.is_some() {
                    ended(table)
                } else {
                    before(table, last)
                }
            })
        })
    };
    let latest = |table: &Table, _| {
        table
            .game
            .plies()
            .last()
            .map(|ply| text::drew(table, ply))
            .unwrap_or_default()
    };
    let dock = (
        tags::p()
            .class("status")
            .children(ended(text::status, |table, last| {
                browse::progress(table.game.ply(), last)
            })),
        tags::p()
            .class("remark")
            .attr("aria-live", "polite")
            .children(ended(|table| text::remark(table, 0), latest)),
        stepper.row(),
    );
    let path = Route::Replay(replay.id.to_string()).path();
    let export = tags::a()
        .class("tool")
        .href(format!("{path}.txt"))
        .attr("download", format!("dots-and-boxes-{}.txt", replay.id));
    let share = move || invite::link(format!("{base}{path}"), browse::replay_link(), View::new());
    let tools = (
        tool(icons::HOME, text::play(), move || app.go(Route::Home)),
        tool(icons::EYE, text::my_games(), move || app.go(Route::Me)),
        export.children((icon(icons::DOWNLOAD), inline("label", browse::export()))),
        tool(icons::FRIEND, browse::share_replay(), move || {
            app.open_sheet(browse::replay_link(), share.clone());
        }),
        review,
    );
    let main = tags::main().class("table").children((
        readouts::scores(picture, Rc::new(|_| View::new())),
        readouts::counters(table),
        block(
            "surface",
            picture
                .draw(grid, Some(&()))
                .attr("role", "img")
                .attr("aria-label", text::board(grid)),
        )
        .listen(ev::click, move |event| stepper.tap(&event)),
        block("dock", dock),
        block("tools", tools),
    ));
    let about = block(
        "facts",
        (
            inline("", text::terms(grid, replay.clock)),
            inline("", platform::date(replay.ended_at)),
        ),
    );
    (frame::header(app, None, about.into()), main).into()
}
