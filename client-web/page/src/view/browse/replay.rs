//! A finished round, line by line.

use std::rc::Rc;

use dots_protocol::{ClientMessage, Reason, Replay, ServerMessage};
use sycamore::prelude::*;
use sycamore::web::{GlobalProps, events as ev, tags};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, Event, HtmlInputElement, KeyboardEvent, MouseEvent};

use super::{mini, page};
use crate::app::App;
use crate::browser::{self, Link, address};
use crate::model::{Outcome, Route, Table};
use crate::text::{self, browse};
use crate::view::board::Picture;
use crate::view::icons::{self, icon};
use crate::view::widgets::{block, each, icon_button, inline, keyed, live, tool};
use crate::view::{frame, invite, readouts};

pub fn screen(app: App, id: String) -> View {
    // The replay; or none inside, if there is no such game.
    let (link, found, base) = (Link::new(app.identity), create_signal(None), create_signal(String::new()));
    link.open(
        move || vec![ClientMessage::Replay { id: id.clone() }],
        move |message| {
            match message {
                ServerMessage::Welcome(welcome) => return base.set(welcome.invite_base.unwrap_or_else(address::base)),
                ServerMessage::Replay(replay) => found.set(Some(Some(*replay))),
                ServerMessage::Error(refusal) if refusal.code == Reason::NoGame => found.set(Some(None)),
                _ => return,
            }
            link.finish();
        },
    );
    keyed(
        move || found.get_clone(),
        move |found| match found {
            Some(Some(replay)) => view(app, &replay, base.get_clone()),
            Some(None) => page(app, text::REPLAY, link, block("empty", browse::NO_GAME).into()),
            None => page(app, text::REPLAY, link, View::new()),
        },
    )
}

fn view(app: App, replay: &Replay, base: String) -> View {
    let whole = mini::table(&replay.game, replay.players.iter().map(Some), None);
    let (grid, last, outcome) =
        (whole.game.grid(), whole.game.ply(), Outcome { winner: replay.winner, reason: replay.reason });
    browser::set_title(&text::title(&browse::versus(
        &whole.players.iter().map(|player| player.name.as_str()).collect::<Vec<_>>(),
    )));
    let ply = create_signal(last);
    let table = create_memo(move || Table {
        game: whole.game.rewound(ply.get()),
        outcome: (ply.get() == last).then_some(outcome),
        ..whole.clone()
    });
    let picture = Picture::still(table);

    let step = move |by: isize| ply.set(ply.get().saturating_add_signed(by).min(last));
    browser::on_window("keydown", move |event| {
        let event: &KeyboardEvent = event.unchecked_ref();
        let in_a_control = |target: Element| target.closest("input, dialog").is_ok_and(|found| found.is_some());
        if !(event.alt_key() || event.target().and_then(|target| target.dyn_into().ok()).is_some_and(in_a_control)) {
            let keys = [("Home", isize::MIN), ("ArrowLeft", -1), ("ArrowRight", 1), ("End", isize::MAX)];
            keys.into_iter().filter(|(key, _)| *key == event.key()).for_each(|(_, by)| step(by));
        }
    });
    let tap = move |event: MouseEvent| {
        if let Some(frame) =
            event.current_target().map(|target| target.unchecked_into::<Element>().get_bounding_client_rect())
        {
            step(if f64::from(event.client_x()) < frame.x() + frame.width() / 2.0 { -1 } else { 1 });
        }
    };
    let slide = move |event: Event| {
        ply.set(
            event.target().map_or(0, |slider| slider.unchecked_into::<HtmlInputElement>().value_as_number() as usize),
        );
    };
    let slider = tags::input().r#type("range").attr("max", last.to_string()).attr("aria-label", browse::POSITION);
    let mut steps = [(icons::FIRST, isize::MIN), (icons::PREVIOUS, -1), (icons::NEXT, 1), (icons::LAST, isize::MAX)]
        .into_iter()
        .zip(browse::STEPS)
        .map(|((picture, by), name)| icon_button(picture, name, move || step(by)));
    let stepper = (
        each(steps.by_ref().take(2)),
        slider.prop("value", move || JsValue::from(ply.get() as u32)).on(ev::input, slide),
        each(steps),
    );

    let ended = move |ended: fn(&Table) -> String, before: fn(&Table, usize) -> String| {
        live(move || table.with(|table| if table.outcome.is_some() { ended(table) } else { before(table, last) }))
    };
    let latest = |table: &Table, _| table.game.plies().last().map(|ply| text::drew(table, ply)).unwrap_or_default();
    let dock = (
        tags::p().class("status").children(ended(text::status, |table, last| browse::progress(table.game.ply(), last))),
        tags::p().class("remark").attr("aria-live", "polite").children(ended(|table| text::remark(table, 0), latest)),
        block("buttons stepper", stepper),
    );
    let path = Route::Replay(replay.id.to_string()).path();
    let export = tags::a()
        .class("tool")
        .href(format!("{path}.txt"))
        .attr("download", format!("dots-and-boxes-{}.txt", replay.id));
    let share = move || invite::link(format!("{base}{path}"), browse::REPLAY_LINK, View::new());
    let tools = (
        tool(icons::HOME, text::PLAY, move || app.go(Route::Home)),
        tool(icons::EYE, text::MY_GAMES, move || app.go(Route::Me)),
        export.children((icon(icons::DOWNLOAD), inline("label", browse::EXPORT))),
        tool(icons::FRIEND, browse::SHARE_REPLAY, move || app.open_sheet(browse::REPLAY_LINK, share.clone())),
    );
    let main = tags::main().class("table").children((
        readouts::scores(picture, Rc::new(|_| View::new())),
        readouts::counters(table),
        block("surface", picture.draw(grid, Some(&())).attr("role", "img").attr("aria-label", text::board(grid)))
            .on(ev::click, tap),
        block("dock", dock),
        block("tools", tools),
    ));
    let about =
        block("facts", (inline("", text::terms(grid, replay.clock)), inline("", browser::date(replay.ended_at))));
    (frame::header(app, None, about.into()), main).into()
}
