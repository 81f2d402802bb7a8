//! An event for a whole room to read. It fills the screen, and never needs scrolling.

use dots_protocol::{EntrantView, EventPhase, Listing};
use sycamore::web::tags;

use super::parts;
use super::standings::{self, Row};
use super::state::EventState;
use crate::model::Table;
use crate::model::event::takes_entrants;
use crate::platform::display;
use crate::platform::prelude::*;
use crate::text::event as words;
use crate::ui::tables;
use crate::ui::widgets::{
    block, classes, each, hint, icon_button, inline, keyed, live, live_attr, verbatim, when,
};
use crate::ui::{icons, invite, thumbnail};

/// How many names each layout holds. The style sheet has a grid for each, in which more names leave
/// fewer boards.
const LAYOUTS: [usize; 4] = [10, 20, 36, 60];
const BOARDS: usize = 6;

/// The way in, the standings and some of the games.
pub fn screen(event: EventState) -> View {
    let may_sleep = display::stay_awake();
    let count = move || event.read(|view| view.entrants).unwrap_or(0);
    let room = create_selector(move || {
        LAYOUTS
            .into_iter()
            .find(|&room| room >= count())
            .unwrap_or(LAYOUTS[3])
    });
    let entrants = create_selector(move || {
        event
            .standings
            .get_clone()
            .into_iter()
            .take(room.get())
            .collect()
    });
    let footnote = move || match (count(), event.phase()) {
        _ if may_sleep.get() => words::tap_to_stay_awake().into(),
        (0, _) => words::nobody_yet().into(),
        (count, _) if count > room.get() => words::more(count - room.get()),
        (_, EventPhase::Waiting) => event.read(words::terms).unwrap_or_default(),
        _ => words::scoring().into(),
    };
    let names = tags::section()
        .class("names")
        .attr("aria-label", words::standings())
        .children((
            standings::list(event, entrants, move |line| row(event, line)),
            hint(live(footnote)),
        ));

    let state = move || {
        event
            .channel
            .trouble()
            .or_else(|| event.read(words::activity))
            .unwrap_or_default()
    };
    let is_late = move || event.phase() != EventPhase::Waiting && takes_entrants(event.phase());
    let top = (
        block(
            "about",
            (tags::h1().children(parts::title(event)), hint(live(state))),
        ),
        when(is_late, move || {
            way_in(event, "way-in late", words::join_at())
        }),
        parts::progress(event),
    );
    let stage = keyed(
        move || {
            (
                event.phase() == EventPhase::Waiting,
                event.phase() == EventPhase::Ended,
            )
        },
        move |moment| match moment {
            (true, _) => way_in(event, "way-in", words::go_to()),
            (_, true) => standings::podium(event),
            _ => boards(event),
        },
    );
    let fill = display::can_fill().then(|| {
        View::from(icon_button(
            icons::EXPAND,
            words::full_screen(),
            display::fill,
        ))
    });
    tags::main()
        .class("projector")
        .attr(
            "data-names",
            live_attr(move || Some(room.get().to_string())),
        )
        .children((block("masthead", top), block("stage", stage), names, fill))
        .into()
}

fn row(event: EventState, line: Row) -> View {
    let is_absent = move |entrant: &EntrantView| {
        takes_entrants(event.phase()) && (entrant.resting || !entrant.online)
    };
    keyed(
        move || {
            line.get_clone()
                .map(|entrant| (is_absent(&entrant), entrant))
        },
        |line| {
            let row = |(is_absent, entrant): (bool, EntrantView)| {
                let why =
                    is_absent.then(|| View::from(inline("unseen", words::whereabouts(&entrant))));
                View::from(block(
                    if is_absent {
                        "entrant absent"
                    } else {
                        "entrant"
                    },
                    standings::cells(&entrant, why),
                ))
            };
            line.map(row).into()
        },
    )
}

fn way_in(event: EventState, class: &'static str, lead: &'static str) -> View {
    let (url, code) = (parts::url(event), parts::code(event));
    // Browsers find the scheme for themselves.
    let site = url
        .split_once("://")
        .and_then(|(_, rest)| rest.strip_suffix(&code))
        .unwrap_or_default()
        .to_owned();
    let address = (
        inline("hint", lead),
        verbatim("site", site),
        tags::b().attr("translate", "no").children(code),
    );
    block(class, (invite::qr_code(&url), tags::p().children(address))).into()
}

fn boards(event: EventState) -> View {
    let slot = move |index: usize| {
        let listing =
            create_selector(move || event.boards.with(|boards| boards.get(index).cloned()));
        keyed(
            move || listing.with(|listing| listing.as_ref().map(|listing| listing.code)),
            move |code| code.map(|_| board(listing)).into(),
        )
    };
    let none = when(
        move || event.boards.with(Vec::is_empty),
        || hint(words::no_boards()),
    );
    tags::section()
        .class("boards")
        .attr("aria-label", words::live_boards())
        .children((each((0..BOARDS).map(slot)), none))
        .into()
}

fn board(listing: ReadSignal<Option<Listing>>) -> View {
    let table = create_selector(move || match listing.get_clone() {
        Some(listing) => tables::of_listing(&listing),
        None => Table::blank(String::new()),
    });
    let is_over =
        move || listing.with(|listing| listing.as_ref().is_some_and(|listing| listing.over));
    let game = tags::div().class(classes(move || [("game", true), ("over", is_over())]));
    game.children((thumbnail::board(table), thumbnail::scores(table)))
        .into()
}
