//! Lists of entrants, and the podium.

use dots_protocol::EntrantView;
use sycamore::web::tags::{self, HtmlOl};

use super::state::EventState;
use crate::model::event::{self, PodiumStep};
use crate::platform::prelude::*;
use crate::text::event as words;
use crate::ui::widgets::{block, classes, each, hint, inline, keyed, proper_name};

/// Whoever is at one place in a list.
pub type Row = ReadSignal<Option<EntrantView>>;

/// A row keeps its place while entrants move through it, so that the keyboard's focus is never
/// lost.
pub fn list(
    event: EventState,
    entrants: ReadSignal<Vec<EntrantView>>,
    row: impl Fn(Row) -> View + 'static,
) -> HtmlOl {
    let count = create_selector(move || entrants.with(Vec::len));
    let places = move || (0..count.get()).collect::<Vec<_>>();
    let row = move |index: usize| {
        tags::li().children(row(create_selector(move || {
            entrants.with(|entrants| entrants.get(index).cloned())
        })))
    };
    // Until a game has counted, everyone is first.
    let is_ranked = move || event.read(|view| view.played > 0) == Some(true);
    let list = tags::ol().class(classes(move || {
        [("standings", true), ("unranked", !is_ranked())]
    }));
    list.children(view! { Indexed(list = places, view = row) })
}

/// A place, a name and points, with anything else after the name.
pub fn cells(entrant: &EntrantView, more: impl Into<View>) -> View {
    let points = inline(
        "points",
        (
            entrant.points.to_string(),
            inline("unseen", words::unit(entrant.points)),
        ),
    );
    let name = proper_name(entrant.name.clone()).class("name");
    let place = if event::has_played(entrant) {
        entrant.place.to_string()
    } else {
        String::new()
    };
    (inline("rank", place), name, more.into(), points).into()
}

/// The head of the standings, and the reader under it if they are further down.
pub fn leaders(event: EventState) -> View {
    let own = create_selector(move || event.entrant().map(|own| own.number));
    let entrants = create_selector(move || {
        let mut leaders = event.read(|view| view.leaders.clone()).unwrap_or_default();
        let below = event
            .entrant()
            .filter(|own| leaders.iter().all(|leader| leader.number != own.number));
        leaders.extend(below);
        leaders
    });
    let row = move |line: Row| {
        keyed(
            move || (line.get_clone(), own.get()),
            |(line, own)| {
                let row = |entrant: EntrantView| match Some(entrant.number) == own {
                    true => View::from(block(
                        "entrant own",
                        cells(&entrant, inline("hint", words::you())),
                    )),
                    false => block("entrant", cells(&entrant, View::new())).into(),
                };
                line.map(row).into()
            },
        )
    };
    block(
        "stack",
        (list(event, entrants, row), hint(words::scoring())),
    )
    .into()
}

/// The first three places.
pub fn podium(event: EventState) -> View {
    let step = |PodiumStep {
                    place,
                    points,
                    boxes,
                    names,
                    crowded,
                }| {
        let names = each(names.into_iter().map(proper_name));
        let others = crowded.then(|| View::from(inline("others", words::and_others())));
        let plinth = block(
            "plinth",
            (
                tags::b().children(crate::text::ordinal(place)),
                inline("", words::points(points)),
                inline("boxes", words::boxes(boxes)),
            ),
        );
        tags::li()
            .attr("data-place", place.to_string())
            .children((block("winners", (names, others)), plinth))
    };
    keyed(
        move || {
            event
                .read(|view| event::podium(&view.leaders))
                .unwrap_or_default()
        },
        move |steps| match steps.is_empty() {
            true => block("empty", words::no_winner()).into(),
            false => {
                let steps = each(steps.into_iter().map(step));
                tags::ol()
                    .class("podium")
                    .attr("aria-label", words::podium())
                    .children(steps)
                    .into()
            }
        },
    )
}
