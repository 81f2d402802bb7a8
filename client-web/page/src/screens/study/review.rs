//! A game's review. It opens at the deciding line as soon as that is found, and shows each line
//! before it is drawn.

use std::rc::Rc;

use dots_ai::study::{Mistake, Review};
use dots_rules::Line;
use sycamore::web::{events as ev, tags};

use super::notes::{Note, Notes};
use super::{graph, inquire, keep_in_address, mode_tool, share_tool};
use crate::model::{Outcome, Route, Study, StudyMode, Table, Topic, lessons};
use crate::platform;
use crate::platform::prelude::*;
use crate::text::{self, study};
use crate::ui::board::{Picture, badge, seat_class};
use crate::ui::stepper::{BACK, FORWARD, Stepper};
use crate::ui::table::readouts;
use crate::ui::tables;
use crate::ui::widgets::{
    block, button, classes, each, hint, inline, keyed, live, proper_name, tool,
};
use crate::ui::{App, frame, icons};

/// The review of this game.
pub fn screen(app: App, study: Study) -> View {
    platform::set_title(&text::title(text::review()));
    let (game, voice) = (
        study.game().clone(),
        tables::voice(&tables::of_study(&study)),
    );
    let (grid, last, stopped_early) = (game.grid(), game.ply(), game.turn().is_some());
    let early_end = study.early_end().filter(|_| study.chosen() == 0);
    let (findings, busy) = inquire(app, *create_signal(game.clone()), Review::next_question);
    let review = create_selector(move || findings.with(|findings| Review::new(&game, findings)));

    let asked_for = create_signal(study);
    keep_in_address(app, StudyMode::Review, *asked_for);
    let ply = create_selector(move || {
        let deciding = review.with(Review::deciding).map(|mistake| mistake.ply);
        asked_for
            .with(|study| study.ply)
            .or(deciding)
            .unwrap_or(last)
    });
    let stepper = Stepper::new(ply, *create_signal(last), move |ply| {
        asked_for.update(|study| study.ply = Some(ply));
    });
    let shown = create_selector(move || asked_for.get_clone().at(ply.get()));
    let table = create_selector(move || shown.with(tables::of_study));
    let commentary = create_selector(move || {
        let (table, busy) = (table.get_clone(), busy.get());
        review.with(|review| Commentary::new(review, &table, early_end, busy))
    });

    let notes = Notes::new(
        grid,
        move || commentary.with(|commentary| commentary.notes.clone()),
        move || Some(table.with(|table| *table.game.board())),
    );
    let picture = Picture {
        preview: create_selector(move || commentary.with(|commentary| commentary.dashed)),
        ..Picture::still(table)
    };
    let board = picture
        .draw(grid, Some(&notes))
        .attr("role", "img")
        .attr("aria-label", text::board(grid));

    let verdict = create_selector(move || {
        let ply = ply.get();
        study::verdict_so_far(
            &voice,
            review.with(|review| review.verdicts()[ply]),
            busy.get(),
            stopped_early,
        )
    });
    let key = (
        inline("swatch proven", study::proven()),
        inline("swatch estimate", study::estimate()),
    );
    let guide = (
        graph::view(review, stepper, move || {
            study::graph_position(ply.get(), last, &verdict.get_clone())
        }),
        tags::p()
            .class(classes(move || [("verdict", true), ("busy", busy.get())]))
            .children(live(move || verdict.get_clone())),
        tags::p()
            .class("key")
            .attr("aria-hidden", "true")
            .children(key),
    );

    let say = move |part: fn(&Commentary) -> &String| {
        live(move || commentary.with(|commentary| part(commentary).clone()))
    };
    let story = (
        tags::p()
            .class("status")
            .children(say(|commentary| &commentary.heading)),
        tags::p().class("story").children((
            say(|commentary| &commentary.story),
            inline("unseen", say(|commentary| &commentary.unseen)),
        )),
    );
    // A full board has nothing to try again, so there the button leads to the line that is most
    // worth it.
    let is_over = move || table.with(|table| table.outcome.is_some());
    let chief = create_selector(move || {
        review
            .with(Review::chief_mistake)
            .map(|mistake| mistake.ply)
    });
    let onward = move || match (is_over(), chief.get()) {
        (false, _) => app.go(shown.with(|study| study.route(StudyMode::Retry))),
        (true, chief) => stepper.go(chief.unwrap_or(last)),
    };
    let label = live(move || {
        if is_over() {
            study::show_mistake()
        } else {
            study::try_again_here()
        }
        .into()
    });
    let retry =
        button("primary", label, onward).disabled(move || is_over() && chief.get().is_none());
    let dock = (
        block("telling", story)
            .attr("aria-live", "polite")
            .attr("aria-atomic", "true"),
        block(
            "buttons stepper",
            (stepper.button(BACK), retry, stepper.button(FORWARD)),
        ),
    );

    let learn = move || {
        let lesson = commentary.with(|commentary| commentary.lesson);
        app.go(lesson.map_or(Route::LEARN, |lesson| {
            Topic::Lesson { lesson, step: 0 }.route()
        }));
    };
    let list = move || mistakes(app, review, table, stepper);
    let tools = (
        tool(icons::HOME, text::play(), move || app.go(Route::Home)),
        tool(icons::FLAG, study::mistakes(), move || {
            app.open_sheet(study::mistakes(), list);
        })
        .class("tool beside"),
        tool(icons::BULB, study::lesson(), learn),
        mode_tool(
            app,
            icons::LENS,
            study::analyse(),
            StudyMode::Analysis,
            shown,
        ),
        share_tool(app, StudyMode::Review, shown),
    );
    let main = tags::main().class("table study review").children((
        readouts::scores(picture, Rc::new(|_| View::new())),
        block("guide", guide),
        block("surface", board).listen(ev::click, move |event| stepper.tap(&event)),
        block("dock", dock),
        block("tools", tools),
        block("aside", (tags::h2().children(study::mistakes()), list())),
    ));
    (
        frame::header(app, None, block("facts", text::review()).into()),
        main,
    )
        .into()
}

/// What is said and marked at one place in the game.
#[derive(Clone, Default, PartialEq)]
struct Commentary {
    heading: String,
    story: String,
    unseen: String,
    dashed: Option<Line>,
    notes: Vec<(Line, Note)>,
    lesson: Option<usize>,
}

impl Commentary {
    fn new(review: &Review, table: &Table, early_end: Option<Outcome>, busy: bool) -> Self {
        let (game, ply, voice) = (review.game(), table.game.ply(), tables::voice(table));
        let Some(next) = game.plies().get(ply) else {
            let story = if busy && review.deciding().is_none() {
                study::searching().into()
            } else {
                voice.summary(review)
            };
            let heading = early_end.map_or(study::end().into(), |outcome| {
                study::early_end(table, outcome)
            });
            return Self {
                heading,
                story,
                ..Self::default()
            };
        };
        let Some(mistake) = review.mistake(ply) else {
            return Self {
                heading: text::browse::progress(ply + 1, game.ply()),
                story: study::next_line(
                    table,
                    next,
                    review.proven_from().is_some_and(|from| from <= ply),
                ),
                unseen: study::marked_lines(game.grid(), next.line, None),
                dashed: Some(next.line),
                ..Self::default()
            };
        };
        let reason = review.reason(&mistake);
        Self {
            heading: heading(review, &mistake),
            story: study::explanation(&voice, review, &mistake),
            unseen: study::marked_lines(game.grid(), next.line, Some(mistake.better)),
            dashed: None,
            notes: vec![(next.line, Note::Mistake), (mistake.better, Note::Better)],
            lesson: Some(lessons::about(reason)),
        }
    }
}

fn heading(review: &Review, mistake: &Mistake) -> String {
    study::mistake_heading(
        mistake,
        review.is_played_out() && review.deciding().as_ref() == Some(mistake),
    )
}

/// The latest first, as they are found, so that none moves under a finger.
fn mistakes(
    app: App,
    review: ReadSignal<Review>,
    table: ReadSignal<Table>,
    stepper: Stepper,
) -> View {
    let rows = move || {
        review.with(|review| {
            review
                .mistakes()
                .rev()
                .map(|it| (it, heading(review, &it)))
                .collect()
        })
    };
    let row = move |(Mistake { ply, seat, .. }, heading): (Mistake, String)| {
        let name = proper_name(table.with(|table| table.player(seat).name.clone())).class("name");
        let show = move || {
            stepper.go(ply);
            app.close_sheet();
        };
        button(
            "row",
            (
                block(seat_class(seat), badge(seat, false)),
                name,
                inline("terms", heading),
            ),
            show,
        )
    };
    keyed(rows, move |rows: Vec<_>| match rows.is_empty() {
        true => hint(study::no_mistakes()).into(),
        false => block("mistakes", each(rows.into_iter().map(row))).into(),
    })
}
