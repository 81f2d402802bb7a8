//! `/learn`: the list of lessons and puzzles, and each of them.

use dots_ai::Grade;
use dots_rules::{Game, Grid, Seat};
use sycamore::web::tags;

use crate::model::lessons::LESSONS;
use crate::model::{Exercise, Goal, Progress, Route, Study, StudyMode, Table, Topic};
use crate::platform::prelude::*;
use crate::platform::{self, Stored};
use crate::screens::study::dead_end;
use crate::screens::study::exercise::ExerciseScreen;
use crate::text::{self, learn, study};
use crate::ui::icons::{self, Icon, icon};
use crate::ui::navigation;
use crate::ui::widgets::{block, each, hint, inline, keyed, rebuilt, tool};
use crate::ui::{App, frame, thumbnail};

/// The lessons before this one have not yet said what a chain is.
const FIRST_WITH_CHAINS: usize = 2;

/// The lesson or puzzle with this name, or with none the list of them.
pub fn screen(app: App, topic: &str) -> View {
    app.engine.start_now();
    // It outlives the screen, since with storage blocked it is the only copy.
    let progress = use_global_scope()
        .run_in(|| use_context_or_else(|| Stored::new("learning", Progress::default())));
    let course = Course {
        app,
        progress,
        today: platform::today(),
    };
    match Topic::parse(topic) {
        Some(Topic::Lesson { lesson, step }) => course.lesson(lesson, step),
        Some(topic @ Topic::Puzzle(grade, number)) => course.puzzle(topic, (grade, number)),
        Some(Topic::Daily) => course.puzzle(Topic::Daily, Topic::daily(course.today)),
        None if topic.is_empty() => frame::page(
            app,
            text::learn(),
            rebuilt(move || course.list(&progress.get_clone())),
        ),
        None => dead_end(app, learn::no_topic()),
    }
}

#[derive(Clone, Copy)]
struct Course {
    app: App,
    progress: Stored<Progress>,
    today: u32,
}

impl Course {
    fn list(self, progress: &Progress) -> View {
        let entry =
            |route: Route, picture: View, (title, gist): (&'static str, String), state: String| {
                let about = block("about", (inline("state", title), inline("hint", gist)));
                navigation::link(self.app, route).class("topic").children((
                    picture,
                    about,
                    inline("done", state),
                ))
            };
        let done = |is_done: bool| {
            if is_done {
                learn::done().into()
            } else {
                String::new()
            }
        };
        let emblem = |picture: Icon| View::from(block("emblem", icon(picture)));
        let lessons = LESSONS.iter().enumerate().map(|(lesson, it)| {
            let picture = thumbnail::board(*create_signal(Table::still(
                it.steps[0].exercise().game().clone(),
            )));
            let words = learn::lesson(lesson);
            let words = (words.title, words.gist.into());
            entry(
                Topic::Lesson { lesson, step: 0 }.route(),
                picture,
                words,
                done(progress.has_done(lesson)),
            )
        });
        let grades = Grade::ALL.map(|grade| {
            let (name, gist) = learn::grade(grade);
            let stars = block("emblem", "★".repeat(grade as usize + 1)).attr("aria-hidden", "true");
            entry(
                progress.next_puzzle(grade).route(),
                stars.into(),
                (name, gist.into()),
                learn::solved(progress.solved(grade)),
            )
        });
        let daily = (learn::daily(), learn::streak(progress.streak(self.today)));
        let analysis = (study::analysis(), learn::analysis_hint().into());
        let shortcuts = (
            entry(
                Topic::Daily.route(),
                emblem(icons::BULB),
                daily,
                done(progress.has_solved_daily(self.today)),
            ),
            entry(
                Study::empty(Grid::square(3)).route(StudyMode::Analysis),
                emblem(icons::LENS),
                analysis,
                String::new(),
            ),
        );
        (
            hint(learn::pitch()),
            block("topics", shortcuts),
            tags::h3().children(learn::lessons()),
            block("topics", each(lessons)),
            tags::h3().children(learn::puzzles()),
            block("topics", each(grades)),
        )
            .into()
    }

    fn lesson(self, lesson: usize, step: usize) -> View {
        let (steps, words) = (LESSONS[lesson].steps, learn::lesson(lesson));
        let (label, next) = if step + 1 < steps.len() {
            (
                learn::next(),
                Topic::Lesson {
                    lesson,
                    step: step + 1,
                },
            )
        } else if lesson + 1 < LESSONS.len() {
            (
                learn::next_lesson(),
                Topic::Lesson {
                    lesson: lesson + 1,
                    step: 0,
                },
            )
        } else {
            (
                learn::try_a_puzzle(),
                self.progress
                    .with(|progress| progress.next_puzzle(Grade::Easy)),
            )
        };
        ExerciseScreen {
            exercise: steps[step].exercise(),
            title: learn::step(words.title, step, steps.len()),
            brief: words.steps[step].0,
            praise: words.steps[step].1,
            shows_chains: lesson >= FIRST_WITH_CHAINS,
            on_solved: self.recorder(Topic::Lesson { lesson, step }),
            onward: (label, next.route()),
            exits: self.way_back(),
        }
        .view(self.app)
    }

    fn puzzle(self, topic: Topic, (grade, number): (Grade, u32)) -> View {
        let (app, found) = (self.app, create_signal(None::<Game>));
        app.engine
            .puzzle(grade, number, move |game| found.set(Some(game)));
        on_cleanup(move || app.engine.cancel());
        keyed(
            move || found.get_clone(),
            move |game| {
                let Some(game) = game else {
                    return frame::page(app, text::loading(), View::new());
                };
                let next = Topic::Puzzle(grade, number % Topic::LAST_PUZZLE + 1).route();
                let (title, onward, skip) = match topic {
                    Topic::Daily => (
                        learn::daily().into(),
                        (
                            learn::more_puzzles(),
                            self.progress.with(|it| it.next_puzzle(grade)).route(),
                        ),
                        None,
                    ),
                    _ => (
                        learn::puzzle(grade, number),
                        (learn::next_puzzle(), next.clone()),
                        Some(next),
                    ),
                };
                let skip = skip.map(|next| {
                    View::from(tool(icons::NEXT, learn::skip(), move || {
                        app.go(next.clone());
                    }))
                });
                ExerciseScreen {
                    exercise: Exercise::new(game, Seat::FIRST, Goal::Win),
                    title,
                    brief: learn::puzzle_brief(),
                    praise: learn::puzzle_praise(),
                    shows_chains: false,
                    on_solved: self.recorder(topic),
                    onward,
                    exits: (self.way_back(), skip).into(),
                }
                .view(app)
            },
        )
    }

    fn recorder(self, topic: Topic) -> Box<dyn Fn()> {
        Box::new(move || {
            self.progress
                .update(|progress| progress.solve(topic, self.today));
        })
    }

    fn way_back(self) -> View {
        tool(icons::PREVIOUS, text::learn(), move || {
            self.app.go(Route::LEARN);
        })
        .into()
    }
}
