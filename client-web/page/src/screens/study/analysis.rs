//! The analysis board: move for both sides, with the value of every open line shown.

use std::rc::Rc;

use dots_ai::study::Analysis;
use dots_rules::{Game, Grid, Line};
use sycamore::web::tags;

use super::notes::{Note, Notes};
use super::{import, inquire, keep_in_address, mode_tool, share_tool};
use crate::model::{Study, StudyMode, Table, Viewer};
use crate::platform;
use crate::platform::prelude::*;
use crate::text::{self, study};
use crate::ui::input::Input;
use crate::ui::reveal::Reveal;
use crate::ui::stepper::Stepper;
use crate::ui::table::dock::Remark;
use crate::ui::table::{narrator, readouts};
use crate::ui::tables;
use crate::ui::widgets::{
    block, button, classes, each, hint, icon_button, keyed, live, live_attr, tool, when,
};
use crate::ui::{App, frame, icons, pickers};

/// The analysis board, starting from this study.
pub fn screen(app: App, study: Study) -> View {
    platform::set_title(&text::title(study::analysis()));
    let (grid, voice) = (
        study.game().grid(),
        create_signal(tables::voice(&tables::of_study(&study))),
    );
    let study = create_signal(study);
    keep_in_address(app, StudyMode::Analysis, *study);
    let table = create_selector(move || Table {
        viewer: Viewer::Everyone,
        ..study.with(tables::of_study)
    });
    let position = create_selector(move || study.with(Study::position));
    let (findings, busy) = inquire(app, position, Analysis::next_question);
    let analysis = create_selector(move || {
        let position = position.get_clone();
        findings.with(|findings| Analysis::new(&position, findings))
    });

    let draw = move |line| {
        if study.update(|study| study.draw(line)).is_err() {
            app.notify(study::too_many_variations(Study::MAX_VARIATIONS));
        }
    };
    // Any line can be stepped back over, so none needs confirming.
    let input = Input::new(
        table,
        Reveal::at_once(app, table),
        *create_signal(false),
        Rc::new(draw),
    );
    let notes = Notes::new(
        grid,
        move || values(&position.get_clone(), &analysis.get_clone()),
        move || Some(position.with(|game| *game.board())),
    );

    let stopped_early = study.with(Study::early_end).is_some();
    let verdict = move || {
        study::verdict_so_far(
            &voice.get_clone(),
            analysis.with(|it| it.verdict),
            busy.get(),
            stopped_early,
        )
    };
    let control = move || study::control(&voice.get_clone(), &analysis.get_clone());
    let guide = (
        tags::p()
            .class(classes(move || [("verdict", true), ("busy", busy.get())]))
            .children(live(verdict)),
        hint(live(control)),
    );
    let settled = create_selector(move || Remark {
        news: if busy.get() { String::new() } else { verdict() }.into(),
        class: "",
    });

    let last = create_selector(move || study.with(|study| study.game().ply()));
    let ply = create_selector(move || position.with(Game::ply));
    let stepper = Stepper::new(ply, last, move |ply| {
        study.update(|study| study.ply = Some(ply));
    });
    let from_the_deciding_line = create_selector(move || study.with(Study::unplaced));
    let tools = (
        tool(icons::RESTART, study::new_board(), move || {
            app.open_sheet(study::new_board(), move || new_board(app, grid));
        }),
        tool(icons::DOWNLOAD, study::import(), move || {
            app.open_sheet(study::import_title(), move || import::sheet(app));
        }),
        mode_tool(
            app,
            icons::CHART,
            text::review(),
            StudyMode::Review,
            from_the_deciding_line,
        )
        .disabled(move || last.get() == 0),
        mode_tool(app, icons::PLAY, study::play_on(), StudyMode::Retry, *study)
            .disabled(move || position.with(Game::turn).is_none()),
        share_tool(app, StudyMode::Analysis, *study),
    );
    let main = tags::main().class("table study analysis").children((
        readouts::scores(input.picture(), Rc::new(|_| View::new())),
        block("guide", guide),
        input.view(Rc::new(notes)),
        block("dock", (variations(study, grid), stepper.row())),
        block("tools", tools),
        block(
            "aside",
            (
                tags::h2().children(study::key_title()),
                tags::p().children(study::full_key()),
            ),
        ),
        narrator::view(table, settled),
    ));
    (
        frame::header(app, None, block("facts", study::analysis()).into()),
        main,
    )
        .into()
}

fn values(position: &Game, analysis: &Analysis) -> Vec<(Line, Note)> {
    let Some(mover) = position.turn() else {
        return Vec::new();
    };
    let best = analysis
        .verdict
        .filter(|verdict| verdict.proven)
        .map(|verdict| verdict.scores);
    let lines = analysis.lines.iter();
    lines
        .map(|&(line, verdict)| {
            (
                line,
                Note::Value {
                    verdict,
                    mover,
                    is_best: Some(verdict.scores) == best,
                },
            )
        })
        .collect()
}

/// Until there is a variation, their row explains the numbers.
fn variations(study: Signal<Study>, grid: Grid) -> View {
    let chosen = move || study.with(Study::chosen);
    let chip = move |(index, branch): (usize, Option<(usize, Line)>)| {
        let name = branch.map_or(study::main_line().into(), |(ply, line)| {
            study::variation(grid, ply, line)
        });
        button("chip", name, move || {
            study.update(|study| study.choose(index));
        })
        .attr(
            "aria-current",
            live_attr(move || (chosen() == index).then_some("true")),
        )
    };
    let remove = move || {
        icon_button(icons::CLOSE, study::drop_variation(), move || {
            study.update(Study::drop_variation);
            platform::focus(".stepper input");
        })
    };
    keyed(
        move || study.with(Study::branches),
        move |branches| match branches.len() {
            1 => hint(study::key()).into(),
            _ => {
                let chips = block("chips", each(branches.into_iter().enumerate().map(chip)));
                let row = block("variations", (chips, when(move || chosen() > 0, remove)));
                row.role("group")
                    .attr("aria-label", study::variations())
                    .into()
            }
        },
    )
}

fn new_board(app: App, grid: Grid) -> View {
    let grid = create_signal(grid);
    let start = move || app.go(Study::empty(grid.get()).route(StudyMode::Analysis));
    (
        pickers::grid(grid),
        block("actions", button("primary", text::start(), start)),
    )
        .into()
}
