//! The organiser's screen.

use dots_protocol::{ClientMessage, EventPhase};
use sycamore::prelude::*;
use sycamore::web::{GlobalProps, tags};

use super::parts;
use super::{entrant, manage, standings};
use crate::app::App;
use crate::browser::EventLink;
use crate::model::Route;
use crate::model::event::takes_entrants;
use crate::text::{self, event as words};
use crate::view::widgets::{block, button, hint, live, when};
use crate::view::{frame, invite, key};

pub fn screen(app: App, event: EventLink) -> View {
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
            words::LINK,
            invite::spelled(words::CODE, code.clone()),
        );
        let is_waiting = create_selector(move || event.phase() == EventPhase::Waiting);
        tags::details()
            .class("panel")
            .bool_attr("open", is_waiting)
            .children((tags::summary().children(words::INVITE), ways))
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
        parts::rename_form(app, event, [text::NAME, text::JOIN], name, move |name| {
            parts::join(event, name)
        })
    };
    let desk = (
        controls(app, event),
        when(is_over, move || standings::podium(event)),
        projector.children(words::PROJECTOR),
        when(
            move || event.entrant().is_some(),
            move || entrant::own_card(app, event),
        ),
        when(is_open, invitation),
    );
    let extras = (
        when(may_enter, move || {
            button("plain", words::PLAY_TOO, move || {
                app.open_sheet(words::PLAY_TOO, enter)
            })
        }),
        csv.children(words::CSV)
            .hidden(move || event.phase() == EventPhase::Waiting),
        button("plain", text::MOVE_SEAT, move || {
            app.open_sheet(text::PRIVATE_LINK, move || private_link(app, event))
        }),
        when(is_over, move || {
            frame::link(app, Route::NewEvent)
                .class("plain")
                .children(words::HOST_ANOTHER)
        }),
    );
    let body = (
        block("stack desk", desk),
        manage::roll(app, event),
        block("stack extras", extras),
    );
    parts::page(app, event, "organising", body)
}

/// Two buttons whose words follow the phase, so that the focus stays on them.
pub fn controls(app: App, event: EventLink) -> View {
    let label = move || match event.phase() {
        EventPhase::Waiting => words::START,
        EventPhase::Running => words::PAUSE,
        _ => text::RESUME,
    };
    let toggle = move || match event.phase() {
        EventPhase::Running => event.order(&ClientMessage::PauseEvent {}),
        _ => event.order(&ClientMessage::StartEvent {}),
    };
    let is_finishing = move || event.phase() == EventPhase::Finishing;
    let end = move || {
        let now = is_finishing();
        let (question, warning) = if now {
            (words::END_NOW_QUESTION, words::END_NOW_WARNING)
        } else if event.phase() == EventPhase::Paused {
            (words::END_QUESTION, words::END_PAUSED_WARNING)
        } else {
            (words::END_QUESTION, words::END_WARNING)
        };
        let order = ClientMessage::EndEvent { now: Some(now) };
        app.open_sheet(question, move || {
            manage::confirmation(app, event, warning.into(), words::END_YES, order.clone())
        });
    };
    let end_label = live(move || {
        if is_finishing() {
            words::END_NOW
        } else {
            words::END
        }
        .into()
    });
    let buttons = (
        button("primary", live(move || label().into()), toggle)
            .disabled(event.link.is_down())
            .hidden(is_finishing),
        button("plain", end_label, end).disabled(event.link.is_down()),
    );
    block("buttons", buttons)
        .hidden(move || event.phase() == EventPhase::Ended)
        .into()
}

fn private_link(app: App, event: EventLink) -> View {
    (
        hint(words::MOVE_HINT),
        key::private_link(app, event.link, &Route::Event(parts::code(event))),
    )
        .into()
}
