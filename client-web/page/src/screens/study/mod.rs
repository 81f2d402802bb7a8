//! The screens for getting better: review, the analysis board, lessons and puzzles. None of them
//! needs the server.

mod analysis;
pub mod exercise;
mod graph;
mod import;

mod notes;
mod retry;
mod review;

use dots_ai::study::{Findings, Question};
use dots_rules::Game;
use sycamore::web::tags::{self, HtmlButton};

use crate::model::{Route, Study, StudyMode};
use crate::platform::prelude::*;
use crate::platform::{Timer, address};
use crate::text::{self, study};
use crate::ui::icons::{self, Icon};
use crate::ui::navigation;
use crate::ui::widgets::{block, button, keyed, tool};
use crate::ui::{App, frame, invite};

/// Browsers refuse to change the address many times a second.
const ADDRESS_DELAY_MS: u32 = 150;

/// The game in this query, to review, try again or analyse.
pub fn screen(app: App, mode: StudyMode, query: &str) -> View {
    let Some(study) = Study::from_query(query) else {
        return dead_end(app, study::bad_link());
    };
    keyed(
        move || {
            app.unfinished
                .with(|unfinished| unfinished.under_way().cloned())
        },
        move |under_way| match (under_way, mode) {
            (Some(held), _) => {
                let why = tags::p()
                    .children(study::no_help(held.opponent.as_deref().unwrap_or_default()));
                let resume = button("primary", text::resume(), move || app.go(held.route()));
                frame::page(app, study::no_help_title(), block("empty", (why, resume)))
            }
            (None, StudyMode::Review) => review::screen(app, study.clone()),
            (None, StudyMode::Retry) => retry::screen(app, &study),
            (None, StudyMode::Analysis) => analysis::screen(app, study.clone()),
        },
    )
}

/// Says why there is nothing to show, and leads to the lessons.
pub fn dead_end(app: App, why: &'static str) -> View {
    let onward = navigation::link(app, Route::LEARN)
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
        findings.update(|findings| findings.record(question, answer));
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
        if let Some(question) = question.get() {
            ask(app, findings, question);
        }
    });
    (*findings, create_selector(move || question.get().is_some()))
}

/// So that a reload, the Back button or a copied address returns to the same place.
fn keep_in_address(app: App, mode: StudyMode, study: ReadSignal<Study>) {
    let timer = Timer::new();
    create_effect(move || {
        let route = study.with(|study| study.route(mode));
        timer.set(ADDRESS_DELAY_MS, move || app.rename_route(route));
    });
}

/// Takes the position shown to another mode.
fn mode_tool(
    app: App,
    picture: Icon,
    label: &'static str,
    mode: StudyMode,
    study: ReadSignal<Study>,
) -> HtmlButton {
    tool(picture, label, move || {
        app.go(study.with(|study| study.route(mode)));
    })
}

fn share_tool(app: App, mode: StudyMode, study: ReadSignal<Study>) -> HtmlButton {
    let sheet = move || {
        let url = format!(
            "{}{}",
            address::base(),
            study.with(|study| study.route(mode).path())
        );
        invite::link(url, study::link(), View::new())
    };
    tool(icons::FRIEND, study::share(), move || {
        app.open_sheet(study::link(), sheet);
    })
}
