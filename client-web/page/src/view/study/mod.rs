//! The screens for getting better: review, the analysis board, lessons and puzzles. None of them
//! needs the server.

mod analysis;
mod exercise;
mod graph;
mod import;
mod learn;
mod notes;
mod retry;
mod review;

use dots_ai::study::{Findings, Question};
use dots_rules::Game;
use sycamore::prelude::*;
use sycamore::web::GlobalProps;
use sycamore::web::tags::{self, HtmlButton};

pub use self::learn::screen as learn;
use super::icons::{self, Icon};
use super::widgets::{block, button, keyed, tool};
use super::{frame, invite};
use crate::app::App;
use crate::browser::{Timer, address};
use crate::model::{Desk, Route, Study};
use crate::text::{self, study};

/// Browsers refuse to change the address many times a second.
const ADDRESS_DELAY_MS: u32 = 150;

pub fn at_desk(app: App, desk: Desk, query: &str) -> View {
    app.engine.start_now();
    let Some(study) = Study::from_query(query) else {
        return dead_end(app, study::bad_link());
    };
    keyed(
        move || {
            app.unfinished
                .with(|unfinished| unfinished.under_way().cloned())
        },
        move |under_way| match (under_way, desk) {
            (Some(held), _) => {
                let why = tags::p()
                    .children(study::no_help(held.opponent.as_deref().unwrap_or_default()));
                let resume = button("primary", text::resume(), move || app.go(held.route()));
                frame::page(app, study::no_help_title(), block("empty", (why, resume)))
            }
            (None, Desk::Review) => review::screen(app, study.clone()),
            (None, Desk::Retry) => retry::screen(app, &study),
            (None, Desk::Analysis) => analysis::screen(app, study.clone()),
        },
    )
}

fn dead_end(app: App, why: &'static str) -> View {
    let onward = frame::link(app, Route::LEARN)
        .class("primary")
        .children(text::learn::lessons());
    frame::page(
        app,
        text::learn(),
        block("empty", (tags::p().children(why), onward)),
    )
}

/// Puts a question to the oracle, unless the present effect runs again first.
fn ask(app: App, findings: Signal<Findings>, question: Question) {
    app.engine.assess(question, move |answer| {
        findings.update(|findings| findings.record(question, answer))
    });
    on_cleanup(move || app.engine.cancel());
}

/// Keeps the oracle at work on a game. Returns its findings, and whether more are coming.
fn inquire(
    app: App,
    game: ReadSignal<Game>,
    next_question: fn(&Game, &Findings) -> Option<Question>,
) -> (ReadSignal<Findings>, ReadSignal<bool>) {
    let findings = create_signal(Findings::default());
    let question = create_memo(move || {
        let game = game.get_clone();
        findings.with(|findings| next_question(&game, findings))
    });
    create_effect(move || {
        question
            .get()
            .into_iter()
            .for_each(|question| ask(app, findings, question))
    });
    (*findings, create_selector(move || question.get().is_some()))
}

/// So that a reload, the Back button or a copied address returns to the same place.
fn keep_in_address(app: App, desk: Desk, study: ReadSignal<Study>) {
    let timer = Timer::new();
    create_effect(move || {
        let route = study.with(|study| study.route(desk));
        timer.set(ADDRESS_DELAY_MS, move || app.rename_route(route));
    });
}

/// Takes the position shown to another desk.
fn desk_tool(
    app: App,
    picture: Icon,
    label: &'static str,
    desk: Desk,
    study: ReadSignal<Study>,
) -> HtmlButton {
    tool(picture, label, move || {
        app.go(study.with(|study| study.route(desk)))
    })
}

fn share_tool(app: App, desk: Desk, study: ReadSignal<Study>) -> HtmlButton {
    let sheet = move || {
        let url = format!(
            "{}{}",
            address::base(),
            study.with(|study| study.route(desk).path())
        );
        invite::link(url, study::link(), View::new())
    };
    tool(icons::FRIEND, study::share(), move || {
        app.open_sheet(study::link(), sheet)
    })
}
