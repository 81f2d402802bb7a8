//! A finished round, line by line.

use std::rc::Rc;

use dots_protocol::{ClientMessage, Reason, Replay, ServerMessage};
use dots_rules::Seats;
use sycamore::prelude::*;
use sycamore::web::{GlobalProps, events as ev, tags};

use super::{mini, page};
use crate::app::App;
use crate::browser::{self, Link};
use crate::model::{Desk, Outcome, Route, Study, Table};
use crate::text::{self, browse};
use crate::view::board::Picture;
use crate::view::icons::{self, icon};
use crate::view::stepper::Stepper;
use crate::view::widgets::{block, inline, keyed, live, tool};
use crate::view::{frame, invite, readouts};

pub fn screen(app: App, id: String) -> View {
    // The replay; or none inside, if there is no such game.
    let (link, found) = (Link::new(app.identity), create_signal(None));
    link.open(
        move || vec![ClientMessage::Replay { id: id.clone() }],
        move |message| {
            match message {
                ServerMessage::Replay(replay) => found.set(Some(Some(*replay))),
                ServerMessage::Error(refusal) if refusal.code == Reason::NoGame => {
                    found.set(Some(None))
                }
                _ => return,
            }
            link.finish();
        },
    );
    keyed(
        move || found.get_clone(),
        move |found| match found {
            Some(Some(replay)) => view(app, &replay, link.invite_base.get_clone()),
            Some(None) => page(
                app,
                text::replay(),
                link,
                block("empty", browse::no_game()).into(),
            ),
            None => page(app, text::replay(), link, View::new()),
        },
    )
}

fn view(app: App, replay: &Replay, base: String) -> View {
    let whole = mini::table(&replay.game, replay.players.iter().map(Some), None);
    let (grid, last, outcome) = (
        whole.game.grid(),
        whole.game.ply(),
        Outcome {
            winner: replay.winner,
            reason: replay.reason,
        },
    );
    browser::set_title(&text::title(&browse::versus(
        &whole
            .players
            .iter()
            .map(|player| player.name.as_str())
            .collect::<Vec<_>>(),
    )));
    let review = (whole.game.seats() == Seats::TWO).then(|| {
        let route = Study::of(&Table {
            outcome: Some(outcome),
            ..whole.clone()
        })
        .route(Desk::Review);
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
            app.open_sheet(browse::replay_link(), share.clone())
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
        .on(ev::click, move |event| stepper.tap(&event)),
        block("dock", dock),
        block("tools", tools),
    ));
    let about = block(
        "facts",
        (
            inline("", text::terms(grid, replay.clock)),
            inline("", browser::date(replay.ended_at)),
        ),
    );
    (frame::header(app, None, about.into()), main).into()
}
