//! An event between games, for everyone but its organiser.

use dots_protocol::EventPhase;
use sycamore::web::tags;

use super::parts::{self, event_text};
use super::standings;
use super::state::EventState;
use crate::model::Route;
use crate::model::event::{self, Participation, Wait};
use crate::platform::prelude::*;
use crate::text::{self, event as words};
use crate::ui::App;
use crate::ui::navigation;
use crate::ui::widgets::{block, button, classes, hint, live, proper_name, when};

/// What the reader sees while they have no game.
pub fn screen(app: App, event: EventState, part: Participation) -> View {
    let home = move || {
        navigation::link(app, Route::Home)
            .class("primary")
            .children(text::back_to_board())
    };
    let closed = |title: &'static str, why: &'static str| {
        View::from(block("panel", (tags::h3().children(title), hint(why), home())).role("status"))
    };
    let is_over = move || event.phase() == EventPhase::Ended;
    let leaders = move || {
        let heading = event_text(event, |view| {
            if view.played > 0 {
                words::leaders()
            } else {
                words::players()
            }
            .into()
        });
        let heading = block(
            "line-up",
            (
                tags::h3().children(heading),
                hint(event_text(event, words::activity)),
            ),
        );
        View::from((
            when(is_over, move || standings::podium(event)),
            heading,
            standings::leaders(event),
        ))
    };
    let body: View = match part {
        Participation::Newcomer => entrance(event),
        Participation::Removed => closed(words::removed_title(), words::removed()),
        Participation::TooLate => (
            closed(words::too_late_title(), words::too_late()),
            leaders(),
        )
            .into(),
        Participation::Entrant | Participation::Organiser => {
            (own_card(app, event), leaders(), when(is_over, home)).into()
        }
    };
    parts::page(app, event, "attending", body)
}

fn entrance(event: EventState) -> View {
    let form = parts::name_form(
        event,
        [text::name_label(), text::join()],
        String::new(),
        move |name| parts::join(event, name),
    );
    let late = when(
        move || event.phase() != EventPhase::Waiting,
        || tags::p().children(words::under_way()),
    );
    block("panel entrance", (late, form, hint(words::name_hint()))).into()
}

/// What the reader waits for, and how they stand.
pub fn own_card(app: App, event: EventState) -> View {
    let wait = create_selector(move || {
        let last = event.last_game.get_clone();
        event.entrant().map_or(Wait::Nothing, |own| {
            Wait::of(event.phase(), &own, last.as_ref())
        })
    });
    let last = move || {
        event
            .last_game
            .get_clone()
            .filter(|_| wait.get() != Wait::Missed)
            .map(|last| words::last_game(&last))
    };
    let name = move || event.entrant().map(|own| own.name);
    let record = move || {
        event
            .entrant()
            .filter(event::has_played)
            .map(|own| words::record(&own))
    };
    let is_resting = move || matches!(wait.get(), Wait::Return | Wait::Missed);

    let rename = move || {
        parts::rename_form(
            app,
            event,
            [text::name_label(), text::save_name()],
            name,
            move |name| parts::join(event, name),
        )
    };
    let rest = live(move || {
        if is_resting() {
            words::im_back()
        } else {
            words::sit_out()
        }
        .into()
    });
    let rest =
        button("", rest, move || parts::rest(event, !is_resting())).class(classes(move || {
            [("primary", is_resting()), ("plain", !is_resting())]
        }));
    let rename = button("plain", words::change_name(), move || {
        app.open_sheet(words::change_name(), rename);
    });
    let headline = (
        tags::h3().children(live(move || words::wait(wait.get()).0.into())),
        hint(live(move || words::wait(wait.get()).1.into())),
    );
    tags::section()
        .class(classes(move || {
            [
                ("panel own-card", true),
                ("seeks", wait.get() == Wait::Opponent),
            ]
        }))
        .children((
            tags::p()
                .class("last-game")
                .children(live(move || last().unwrap_or_default())),
            block("headline", headline).role("status"),
            block(
                "own-place",
                (
                    proper_name(live(move || name().unwrap_or_default())).class("name"),
                    tags::b().children(live(move || own_place(event).unwrap_or_default())),
                    hint(live(move || record().unwrap_or_default())),
                ),
            ),
            block("buttons", (rename.hidden(is_resting), rest))
                .hidden(move || !event::takes_entrants(event.phase())),
        ))
        .into()
}

/// None until the reader has played.
pub fn own_place(event: EventState) -> Option<String> {
    let own = event.entrant().filter(event::has_played)?;
    event.read(|view| words::own_place(&own, view.entrants))
}
