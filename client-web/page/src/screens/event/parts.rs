//! What several of an event's screens have in common.

use dots_protocol::{ClientMessage, EventPhase, EventView};
use sycamore::web::tags;

use super::state::EventState;
use crate::model::Route;
use crate::model::event::takes_entrants;
use crate::platform;
use crate::platform::prelude::*;
use crate::screens::room;
use crate::text::{self, event as words};
use crate::ui::widgets::{ask, block, classes, hint, inline, live, name_field, proper_name};
use crate::ui::{App, frame};

/// Text that follows the event.
pub fn event_text(event: EventState, word: impl Fn(&EventView) -> String + 'static) -> View {
    live(move || event.read(&word).unwrap_or_default())
}

/// The event's code.
pub fn code(event: EventState) -> String {
    untrack(|| event.read(|view| view.code.to_string())).unwrap_or_default()
}

/// The address that players join at.
pub fn url(event: EventState) -> String {
    event.app.connection.invite_base.get_clone_untracked() + &Route::Event(code(event)).path()
}

/// Names the tab as well.
pub fn title(event: EventState) -> View {
    let title = create_selector(move || event.read(words::title).unwrap_or_default());
    create_effect(move || platform::set_title(&text::title(&title.get_clone())));
    proper_name(live(move || title.get_clone())).into()
}

/// The phase and the time left.
pub fn progress(event: EventState) -> View {
    let phase = move || words::phase(event.phase());
    let is_running = move || event.phase() == EventPhase::Running;
    let time = inline("time", live(move || words::time(event.left_ms.get())))
        .role("timer")
        .attr("aria-label", words::time_left())
        .hidden(move || !takes_entrants(event.phase()));
    let phase = tags::span()
        .class(classes(move || {
            [("phase", true), ("running", is_running())]
        }))
        .children(live(move || phase().into()));
    block("progress", (phase, time)).into()
}

/// A screen between games.
pub fn page(app: App, event: EventState, class: &'static str, body: impl Into<View>) -> View {
    let title = tags::h2()
        .id("arrival")
        .tabindex("-1")
        .children(title(event));
    let top = block(
        "masthead",
        (
            block("about", (title, hint(event_text(event, words::terms)))),
            progress(event),
        ),
    );
    let trouble = tags::p()
        .class("outage")
        .role("status")
        .children(live(move || event.channel.trouble().unwrap_or_default()));
    let main =
        tags::main()
            .class(format!("page event {class}"))
            .children((top, trouble, body.into()));
    (
        frame::header(app, None, room::header::chip(event.game)),
        main,
    )
        .into()
}

/// Asks for a name, and says why one is refused.
pub fn name_form(
    event: EventState,
    [label, action]: [&'static str; 2],
    name: String,
    send: impl Fn(String) + 'static,
) -> View {
    event.bad_name.set_silent(String::new());
    let submit = move |name| {
        event.bad_name.set(String::new());
        send(name);
    };
    let button = tags::button()
        .disabled(event.channel.is_down())
        .children(action);
    let problem = tags::p().id("bad-name").class("problem").role("alert");
    let form = ask(
        label,
        name_field(name).attr("aria-describedby", "bad-name"),
        button,
        submit,
    );
    form.children(problem.children(live(move || event.bad_name.get_clone())))
        .into()
}

/// A sheet's form, which closes it once the name is another or is left as it was.
pub fn rename_form(
    app: App,
    event: EventState,
    labels: [&'static str; 2],
    name: impl Fn() -> Option<String> + 'static,
    send: impl Fn(String) + 'static,
) -> View {
    let (name, closer) = (create_selector(name), platform::Timer::new());
    let before = name.get_clone_untracked();
    let old = before.clone().unwrap_or_default();
    create_effect(move || {
        if name.get_clone() != before {
            // Later, since an effect cannot outlive its own sheet.
            closer.set(0, move || app.close_sheet());
        }
    });
    name_form(event, labels, old.clone(), move |typed| {
        if typed == old {
            app.close_sheet();
        } else {
            send(typed);
        }
    })
}

/// Enters the event under this name, or changes the name.
pub fn join(event: EventState, name: String) {
    event.order(&ClientMessage::JoinEvent {
        code: code(event),
        name,
    });
}

/// Sits the reader out, or brings them back.
pub fn rest(event: EventState, resting: bool) {
    event.last_game.set(None);
    event.order(&ClientMessage::Rest {
        entrant: None,
        resting,
    });
}
