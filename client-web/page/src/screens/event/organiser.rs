//! The organiser's screen.

use dots_protocol::{ClientMessage, EventPhase};
use sycamore::web::tags;

use super::state::EventState;
use super::{entrant, entrant_list, parts, standings};
use crate::model::Route;
use crate::model::event::takes_entrants;
use crate::platform::prelude::*;
use crate::screens::account;
use crate::text::{self, event as words};
use crate::ui::navigation;
use crate::ui::widgets::{block, button, hint, live, when};
use crate::ui::{App, invite};

/// The controls, the invitation and the entrants.
pub fn screen(app: App, event: EventState) -> View {
    let (code, is_open) = (parts::code(event), move || takes_entrants(event.phase()));
    let is_over = move || event.phase() == EventPhase::Ended;
    let projector = tags::a()
        .class("plain")
        .href(Route::Projector(code.clone()).path())
        .target("_blank");
    let csv = tags::a()
        .class("plain")
        .href(Route::Event(format!("{code}.csv")).path())
        .attr("download", "");
    let invitation = move || {
        let ways = invite::link(
            parts::url(event),
            words::link(),
            invite::spelled(words::code(), code.clone()),
        );
        let is_waiting = create_selector(move || event.phase() == EventPhase::Waiting);
        tags::details()
            .class("panel")
            .bool_attr("open", is_waiting)
            .children((tags::summary().children(words::invite()), ways))
    };
    let may_enter = move || {
        is_open()
            && event.role.with(|role| {
                role.as_ref()
                    .is_some_and(|role| role.entrant.is_none() && !role.removed)
            })
    };
    let enter = move || {
        let name = move || event.entrant().map(|own| own.name);
        parts::rename_form(
            app,
            event,
            [text::name_label(), text::join()],
            name,
            move |name| parts::join(event, name),
        )
    };
    let overview = (
        controls(app, event),
        when(is_over, move || standings::podium(event)),
        projector.children(words::projector()),
        when(
            move || event.entrant().is_some(),
            move || entrant::own_card(app, event),
        ),
        when(is_open, invitation),
    );
    let extras = (
        when(may_enter, move || {
            button("plain", words::play_too(), move || {
                app.open_sheet(words::play_too(), enter);
            })
        }),
        csv.children(words::csv())
            .hidden(move || event.phase() == EventPhase::Waiting),
        button("plain", text::move_seat(), move || {
            app.open_sheet(text::private_link(), move || private_link(app, event));
        }),
        when(is_over, move || {
            navigation::link(app, Route::NewEvent)
                .class("plain")
                .children(words::host_another())
        }),
    );
    let body = (
        block("stack desk", overview),
        entrant_list::view(app, event),
        block("stack extras", extras),
    );
    parts::page(app, event, "organising", body)
}

/// Two buttons whose words follow the phase, so that the focus stays on them.
pub fn controls(app: App, event: EventState) -> View {
    let label = move || match event.phase() {
        EventPhase::Waiting => words::start(),
        EventPhase::Running => words::pause(),
        _ => text::resume(),
    };
    let toggle = move || match event.phase() {
        EventPhase::Running => event.order(&ClientMessage::PauseEvent {}),
        _ => event.order(&ClientMessage::StartEvent {}),
    };
    let is_finishing = move || event.phase() == EventPhase::Finishing;
    let end = move || {
        let now = is_finishing();
        let (question, warning) = if now {
            (words::end_now_question(), words::end_now_warning())
        } else if event.phase() == EventPhase::Paused {
            (words::end_question(), words::end_paused_warning())
        } else {
            (words::end_question(), words::end_warning())
        };
        let order = ClientMessage::EndEvent { now: Some(now) };
        app.open_sheet(question, move || {
            entrant_list::confirmation(app, event, warning.into(), words::end_yes(), order.clone())
        });
    };
    let end_label = live(move || {
        if is_finishing() {
            words::end_now()
        } else {
            words::end()
        }
        .into()
    });
    let buttons = (
        button("primary", live(move || label().into()), toggle)
            .disabled(event.channel.is_down())
            .hidden(is_finishing),
        button("plain", end_label, end).disabled(event.channel.is_down()),
    );
    block("buttons", buttons)
        .hidden(move || event.phase() == EventPhase::Ended)
        .into()
}

fn private_link(app: App, event: EventState) -> View {
    (
        hint(words::move_hint()),
        account::private_link(app, &Route::Event(parts::code(event))),
    )
        .into()
}
