//! The screen for an exercise: an ordinary table, with a coach above it.

use std::rc::Rc;

use dots_ai::study::Findings;
use dots_protocol::EndReason;
use dots_rules::{Level, Seat};
use sycamore::web::tags;

use super::ask;
use super::notes::{Note, Notes};
use crate::model::{Action, Exercise, Goal, Mode, Outcome, Player, Route, Stage, Table, Viewer};
use crate::platform;
use crate::platform::prelude::*;
use crate::text::{self, learn, study};
use crate::ui::computer_delay::ComputerDelay;
use crate::ui::table::TableScreen;
use crate::ui::tables;
use crate::ui::widgets::{button, classes, keyed, live, tool};
use crate::ui::{App, icons};

/// What a lesson, a puzzle or a second try puts on the screen.
pub struct ExerciseScreen {
    pub exercise: Exercise,
    pub title: String,
    /// What the coach says at first, and once it is solved.
    pub brief: &'static str,
    pub praise: &'static str,
    pub shows_chains: bool,
    pub on_solved: Box<dyn Fn()>,
    /// Where the result card leads, once it is solved.
    pub onward: (&'static str, Route),
    /// Ways out, before the exercise's own tools.
    pub exits: View,
}

impl ExerciseScreen {
    /// Draws it, and plays the computer's side.
    pub fn view(self, app: App) -> View {
        let Self {
            title,
            brief,
            praise,
            shows_chains,
            on_solved,
            onward: (onward_label, onward),
            ..
        } = self;
        platform::set_title(&text::title(&title));
        let grid = self.exercise.game().grid();
        let (exercise, findings) = (
            create_signal(self.exercise),
            create_signal(Findings::default()),
        );
        drive(app, exercise, findings);
        let stage = derive(exercise, findings, Exercise::stage);
        let slip = derive(exercise, findings, Exercise::slip);
        let target = derive(exercise, findings, Exercise::take_back_target);
        let verdict = derive(exercise, findings, |exercise, findings| {
            findings.verdict(exercise.game())
        });
        let table = derive(exercise, findings, |exercise, findings| {
            table(exercise, exercise.stage(findings))
        });
        create_effect(move || {
            if stage.get() == Stage::Solved {
                untrack(&on_solved);
            }
        });

        let best = create_selector(move || {
            verdict
                .get()
                .filter(|_| table.with(Table::can_move))
                .and_then(|it| Some((it.best?, it.proven)))
        });
        let hinted_in = create_signal(None);
        let board = create_selector(move || exercise.with(|exercise| *exercise.game().board()));
        let hint =
            create_selector(move || best.get().filter(|_| hinted_in.get() == Some(board.get())));
        let marks = move || {
            let slip = slip.get().and_then(|(slip, _)| {
                exercise.with(|it| Some(it.game().plies().get(slip.ply)?.line))
            });
            slip.map(|line| (line, Note::Mistake))
                .into_iter()
                .chain(hint.get().map(|(line, _)| (line, Note::Better)))
                .collect()
        };

        let coaching = move || {
            let voice = table.with(tables::voice);
            match (stage.get(), slip.get()) {
                (Stage::Solved, ..) => praise.into(),
                (_, Some((slip, reason))) => study::slipped(
                    &voice.fault(slip.seat, reason),
                    &voice.verdict(Some(slip.after)),
                ),
                (Stage::Failed, ..) => study::retry_failed().into(),
                _ => brief.into(),
            }
        };
        let mood = move || {
            [
                ("banner coach", true),
                ("pleased", stage.get() == Stage::Solved),
                ("worried", slip.get().is_some()),
            ]
        };
        let words = tags::p()
            .tabindex("-1")
            .attr("aria-live", "polite")
            .children(live(coaching));
        on_mount(|| platform::focus(".coach p"));

        let rewind = move |ply| exercise.update(|exercise| exercise.rewind(ply));
        let after_round = keyed(
            move || stage.get() == Stage::Solved,
            move |solved| {
                let onward = onward.clone();
                match solved {
                    true => button("primary", onward_label, move || app.go(onward.clone())).into(),
                    false => button("primary", study::try_again(), move || {
                        rewind(slip.get().map_or(0, |(it, _)| it.ply));
                    })
                    .into(),
                }
            },
        );
        let news = move || match hint.get() {
            Some((line, proven)) => Some(study::hint(grid, line, proven)),
            None if table.with(|table| table.game.turn().is_none()) => None,
            None => (stage.get() == Stage::Solved)
                .then(|| table.with(tables::voice).verdict(verdict.get())),
        };
        let draw = Rc::new(move |line| exercise.update(|exercise| exercise.draw(line)));
        TableScreen {
            notes: Rc::new(Notes::new(grid, marks, move || {
                shows_chains.then(|| board.get())
            })),
            news: create_selector(move || news().map(Into::into)),

            banner: tags::div()
                .class(classes(mood))
                .children((tags::h2().children(title), words))
                .into(),

            after_round,
            tools: (
                self.exits,
                tool(icons::RESTART, study::start_again(), move || rewind(0)),
                tool(icons::UNDO, text::take_back(), move || {
                    if let Some(ply) = target.get() {
                        rewind(ply);
                    }
                })
                .disabled(move || target.get().is_none()),
                tool(icons::BULB, study::hint_label(), move || {
                    hinted_in.set(Some(board.get()));
                })
                .disabled(move || best.get().is_none()),
            )
                .into(),
            ..TableScreen::new(table, draw)
        }
        .view(app)
    }
}

fn derive<T: PartialEq + 'static>(
    exercise: Signal<Exercise>,
    findings: Signal<Findings>,
    read: fn(&Exercise, &Findings) -> T,
) -> ReadSignal<T> {
    create_selector(move || {
        exercise.with(|exercise| findings.with(|findings| read(exercise, findings)))
    })
}

/// Any change drops whatever was on its way.
fn drive(app: App, exercise: Signal<Exercise>, findings: Signal<Findings>) {
    let seed = platform::random();
    create_effect(move || {
        let now = exercise.get_clone();
        let delay = ComputerDelay::before_next_line(now.game());
        let draw = move |line| delay.then(move || exercise.update(|exercise| exercise.draw(line)));
        match findings.with(|findings| now.action(findings)) {
            Some(Action::Ask(question)) => ask(app, findings, question),
            Some(Action::Draw(line)) => draw(line),
            Some(Action::Think(level)) => {
                app.engine.choose(level, seed, now.game(), draw);
                on_cleanup(move || app.engine.cancel());
            }
            None => {}
        }
    });
}

fn table(exercise: &Exercise, stage: Stage) -> Table {
    let (game, you) = (exercise.game(), exercise.you);
    let level = match exercise.goal {
        Goal::Beat(level) => level,
        Goal::KeyLine | Goal::Win => Level::Master,
    };
    let player = |seat| {
        let name = match exercise.goal {
            _ if seat == you => text::local_name(Mode::Classic, Seat::FIRST),
            Goal::Beat(level) => text::level(level),
            Goal::KeyLine | Goal::Win => learn::opponent(),
        };
        Player {
            name: name.into(),
            computer: (seat != you).then_some(level),
            ..Player::default()
        }
    };
    let (winner, pause) = match stage {
        Stage::Playing => (None, None),
        Stage::Refuting => (None, Some(study::refuting())),
        Stage::Finishing => (None, Some(study::finishing())),
        Stage::Solved => (Some(Some(you)), game.turn().map(|_| study::solved())),
        Stage::Failed => (Some(game.leader()), None),
    };
    Table {
        round: 1,
        players: game.seats().iter().map(player).collect(),
        viewer: Viewer::Seat(you),
        outcome: winner.map(|winner| Outcome {
            winner,
            reason: EndReason::Complete,
        }),
        pause: pause.map(Into::into),
        ..Table::still(game.clone())
    }
}
