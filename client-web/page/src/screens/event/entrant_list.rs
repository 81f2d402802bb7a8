//! The standings as the organiser has them: each entrant can be found, renamed, sat out or removed,
//! or have a result voided.

use dots_protocol::{ClientMessage, EntrantResult, EntrantView, EventPhase};
use sycamore::web::{events as ev, tags};
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;

use super::parts::{self, event_text};
use super::standings::{self, Row};
use super::state::EventState;
use crate::model::Route;
use crate::model::event::{self, takes_entrants};
use crate::platform::Timer;
use crate::platform::prelude::*;
use crate::text::{self, event as words};
use crate::ui::App;
use crate::ui::widgets::{block, button, each, hint, inline, keyed, live, when};

/// A shorter list is taken in at a glance.
const SEARCH_FROM: usize = 13;
const TYPING_MS: u32 = 300;
const ASK_AGAIN_MS: u32 = 2000;

/// The list, with a search field once it is long.
pub fn view(app: App, event: EventState) -> View {
    let (typed, field) = (create_signal(String::new()), create_node_ref());
    let count = move || event.read(|view| view.entrants).unwrap_or(0);
    let unlisted = move || count().saturating_sub(event.standings.with(Vec::len));
    // Only the server can search among those whom it has not listed.
    let query = create_selector(move || {
        Some(typed.get_clone()).filter(|typed| !typed.trim().is_empty() && unlisted() > 0)
    });
    let timer = Timer::new();
    create_effect(on(query, move || match query.get_clone_untracked() {
        Some(name) => timer.set(TYPING_MS, move || keep_finding(event, name, timer)),
        None => timer.cancel(),
    }));
    let entrants = create_selector(move || {
        let source = if query.with(Option::is_some) {
            event.found
        } else {
            event.standings
        };
        event::named(&source.get_clone(), &typed.get_clone())
    });

    let row = move |line: Row| {
        let open = move || {
            if let Some(EntrantView { number, .. }) = line.get_clone() {
                app.open_sheet(words::player(), move || sheet(app, event, number));
            }
        };
        let content = keyed(
            move || (line.get_clone(), event.phase()),
            |(line, phase)| line.map(|line| facts(&line, phase)).into(),
        );
        button("entrant", content, open)
            .attr("aria-haspopup", "dialog")
            .into()
    };
    let search = tags::input()
        .class("field")
        .r#type("search")
        .attr("aria-label", words::search())
        .attr("placeholder", words::search())
        .r#ref(field)
        .listen(ev::input, move |_| {
            typed.set(field.get().unchecked_into::<HtmlInputElement>().value());
        })
        .hidden(move || count() < SEARCH_FROM && typed.with(String::is_empty));
    let footnote = move || match (
        entrants.with(Vec::is_empty),
        typed.with(String::is_empty),
        unlisted(),
    ) {
        (true, true, _) => words::nobody_yet().into(),
        (true, false, _) => words::nobody_found().into(),
        (_, true, more @ 1..) => words::more(more),
        _ => words::pick_hint().into(),
    };
    let heading = event_text(event, |view| {
        if view.played > 0 {
            words::standings()
        } else {
            words::players()
        }
        .into()
    });
    tags::section()
        .class("stack roll")
        .children((
            block(
                "line-up",
                (
                    tags::h3().children(heading),
                    hint(event_text(event, words::activity)),
                ),
            ),
            search,
            standings::list(event, entrants, row),
            hint(live(footnote)),
            hint(words::scoring()),
        ))
        .into()
}

/// What is found is not kept current by the server.
fn keep_finding(event: EventState, name: String, timer: Timer) {
    event
        .channel
        .send(&ClientMessage::FindEntrants { name: name.clone() });
    timer.set(ASK_AGAIN_MS, move || keep_finding(event, name, timer));
}

fn facts(entrant: &EntrantView, phase: EventPhase) -> View {
    let class = if entrant.online && !entrant.resting {
        "whereabouts"
    } else {
        "whereabouts absent"
    };
    let whereabouts = (phase != EventPhase::Ended)
        .then(|| View::from(inline(class, words::whereabouts(entrant))));
    standings::cells(
        entrant,
        (inline("hint record", words::record(entrant)), whereabouts),
    )
}

fn sheet(app: App, event: EventState, number: u32) -> View {
    let entrant = create_selector(move || {
        let find = |list: Signal<Vec<EntrantView>>| {
            list.with(|list| list.iter().find(|line| line.number == number).cloned())
        };
        find(event.standings).or_else(|| find(event.found))
    });
    let name = move || entrant.get_clone().map(|entrant| entrant.name);
    let rename = move |name| {
        event.order(&ClientMessage::RenameEntrant {
            entrant: number,
            name,
        });
    };
    let is_resting = move || entrant.get_clone().is_some_and(|entrant| entrant.resting);
    let rest = move || {
        let label = live(move || {
            if is_resting() {
                words::bring_back()
            } else {
                words::sit_out()
            }
            .into()
        });
        button("plain", label, move || {
            event.order(&ClientMessage::Rest {
                entrant: Some(number),
                resting: !is_resting(),
            });
            app.close_sheet();
        })
    };
    let watch = keyed(
        move || entrant.get_clone()?.room,
        |room| {
            let link = |path| {
                tags::a()
                    .class("plain")
                    .href(path)
                    .target("_blank")
                    .children(words::watch_game())
            };
            room.map(|code| View::from(link(Route::Room(code.to_string()).path())))
                .into()
        },
    );
    let remove = move || {
        let (warning, order) = (
            words::remove_warning(&name().unwrap_or_default()),
            ClientMessage::RemoveEntrant { entrant: number },
        );
        app.open_sheet(words::remove_question(), move || {
            confirmation(
                app,
                event,
                warning.clone(),
                words::remove_yes(),
                order.clone(),
            )
        });
    };
    (
        parts::rename_form(app, event, [words::name(), words::rename()], name, rename),
        block(
            "stack",
            (
                when(move || takes_entrants(event.phase()), rest),
                watch,
                button("plain", words::remove(), remove),
            ),
        ),
        results(app, event, number, entrant),
    )
        .into()
}

/// An entrant's games, asked for again whenever their record changes.
fn results(app: App, event: EventState, number: u32, entrant: Row) -> View {
    let record = create_selector(move || {
        (
            entrant
                .get_clone()
                .map(|line| (line.wins, line.ties, line.losses, line.boxes)),
            event.channel.is_up(),
        )
    });
    create_effect(on(record, move || {
        event
            .channel
            .send(&ClientMessage::EntrantResults { entrant: number });
    }));
    let row = move |game: EntrantResult| {
        let (summary, is_void) = (words::result(&game), game.void);
        let ask = move || {
            let name = entrant
                .get_clone()
                .map(|line| line.name)
                .unwrap_or_default();
            let (warning, order) = (
                words::void_warning(&name, &game),
                ClientMessage::VoidResult { room: game.room },
            );
            app.open_sheet(words::void_question(), move || {
                confirmation(
                    app,
                    event,
                    warning.clone(),
                    words::void_yes(),
                    order.clone(),
                )
            });
        };
        let action = if is_void {
            View::from(inline("hint", words::voided()))
        } else {
            button("plain", words::void(), ask).into()
        };
        let row = tags::li().class(if is_void { "counted void" } else { "counted" });
        row.children((inline("summary", summary), action))
    };
    let games = move || {
        event
            .results
            .get_clone()
            .filter(|(of, games)| *of == number && !games.is_empty())
    };
    keyed(games, move |games| {
        let Some((_, games)) = games else {
            return View::new();
        };
        let list = tags::ul()
            .class("results")
            .children(each(games.into_iter().map(row)));
        block("stack", (tags::h3().children(words::results()), list)).into()
    })
}

/// A sheet's last word before an order that cannot be undone.
pub fn confirmation(
    app: App,
    event: EventState,
    warning: String,
    yes: &'static str,
    order: ClientMessage,
) -> View {
    let confirm = button("primary", yes, move || {
        event.order(&order);
        app.close_sheet();
    });
    let buttons = (
        button("plain", text::cancel(), move || app.close_sheet()),
        confirm.disabled(event.channel.is_down()),
    );
    (tags::p().children(warning), block("buttons", buttons)).into()
}
