//! A watcher's bar that shows who is winning. Nobody with a game of their own under way is offered
//! it.

use dots_ai::study::{Question, Task, Verdict};
use dots_protocol::Phase;
use dots_rules::{Game, Seats};
use sycamore::web::tags;

use super::state::RoomState;
use crate::model::Table;
use crate::platform::prelude::*;
use crate::text;
use crate::ui::lazy::{self, Loaded, wasm_split};
use crate::ui::widgets::{block, live, live_attr, tool, when};
use crate::ui::{App, icons};
use std::rc::Rc;

/// A proof goes on from where it stopped, and an estimate fills the wait.
const TASKS: &[Task] = &[
    Task::Prove,
    Task::Estimate,
    Task::Prove,
    Task::Prove,
    Task::Prove,
    Task::Prove,
];

fn is_offered(app: App, room: RoomState) -> bool {
    app.unfinished
        .with(|unfinished| unfinished.under_way().is_none())
        && room.is(|room| {
            room.view.seat.is_none()
                && room.view.phase != Phase::Waiting
                && room.game().seats() == Seats::TWO
        })
}

/// The tool that shows and hides the bar.
pub fn switch(app: App, room: RoomState) -> View {
    when(
        move || is_offered(app, room),
        move || {
            tool(icons::CHART, text::verdict::outlook_label(), move || {
                app.prefs.update(|prefs| prefs.outlook = !prefs.outlook);
            })
            .attr(
                "aria-pressed",
                live_attr(move || {
                    Some(if app.prefs.get().outlook {
                        "true"
                    } else {
                        "false"
                    })
                }),
            )
        },
    )
}

/// The bar, while it is offered and switched on.
pub fn bar(app: App, room: RoomState, table: ReadSignal<Table>) -> View {
    when(
        move || app.prefs.get().outlook && is_offered(app, room),
        move || lazy::part(move || load(app, table)),
    )
}

#[wasm_split(sheets, fallible)]
fn load(app: App, table: ReadSignal<Table>) -> Loaded {
    Ok(Rc::new(move || view(app, table)))
}

fn view(app: App, table: ReadSignal<Table>) -> View {
    let (verdict, is_current) = (create_signal(None::<Verdict>), create_signal(false));
    create_effect(move || {
        is_current.set(false);
        inquire(
            app,
            table.with(|table| table.game.clone()),
            TASKS,
            verdict,
            is_current,
        );
        on_cleanup(move || app.engine.cancel());
    });

    let share = move || {
        let [first, second] = verdict
            .get()
            .map_or([1, 1], |verdict| verdict.scores)
            .map(u32::from);
        Some(format!("M0 1h{}", 100 * first / (first + second)))
    };
    let look = move || {
        Some(verdict.get().map_or(
            "unknown",
            |verdict| if verdict.proven { "" } else { "estimate" },
        ))
    };
    let svg = tags::svg()
        .class(live_attr(look))
        .viewBox("0 0 100 2")
        .attr("preserveAspectRatio", "none");
    let strokes = (
        tags::path().class("seat-1").d("M0 1h100"),
        tags::path().class("seat-0").d(live_attr(share)),
    );
    let words = move || match is_current.get() {
        true => table.with(|table| text::study::outlook(table, verdict.get())),
        false => text::verdict::thinking().into(),
    };
    block(
        "banner outlook",
        (
            svg.attr("aria-hidden", "true").children(strokes),
            tags::p().children(live(words)),
        ),
    )
    .into()
}

fn inquire(
    app: App,
    game: Game,
    tasks: &'static [Task],
    verdict: Signal<Option<Verdict>>,
    is_current: Signal<bool>,
) {
    let Some((&task, later)) = tasks.split_first() else {
        return;
    };
    app.engine.assess(
        Question {
            board: *game.board(),
            task,
        },
        move |answer| {
            if answer.is_some() || task == Task::Estimate {
                verdict.set(answer.map(|answer| Verdict::new(&game, task, answer)));
                is_current.set(true);
            }
            if answer.is_none() || task == Task::Estimate {
                inquire(app, game, later, verdict, is_current);
            }
        },
    );
}
