//! Events: a class or club plays game after game, for a set time.

mod entrant;
mod game;
mod make;
mod manage;
mod organiser;
mod parts;
mod projector;
mod standings;

use sycamore::prelude::*;
use sycamore::web::{GlobalProps, tags};

use super::widgets::{block, hint, keyed, live};
use super::{frame, invite};
use crate::app::App;
use crate::browser::{self, EventLink};
use crate::model::Route;
use crate::model::event::Part;
use crate::text::{self, event as words};

pub fn screen(app: App, route: Route) -> View {
    match route {
        // The projector shows this address above the code, and some will type no further.
        Route::Event(code) if code.is_empty() => frame::page(
            app,
            words::join_title(),
            block("column", invite::code_form(app)),
        ),
        Route::Event(code) => attend(app, EventLink::visit(app, code)),
        Route::Projector(code) => {
            let event = EventLink::watch(app, code);
            once_known(app, event, move || projector::screen(event))
        }
        _ => make::screen(app),
    }
}

fn attend(app: App, event: EventLink) -> View {
    let scene = move || {
        let part = event
            .role
            .get_clone()
            .map(|role| Part::of(event.phase(), &role));
        (part, event.shown().filter(|_| part != Some(Part::Removed)))
    };
    let show = move |(part, game): (Option<Part>, Option<_>)| {
        // The focus has gone with the last screen.
        on_mount(|| {
            if browser::focus_is_lost() {
                browser::focus("#arrival");
            }
        });
        match part {
            _ if game.is_some() => game::screen(app, event),
            Some(Part::Organiser) => organiser::screen(app, event),
            Some(part) => entrant::screen(app, event, part),
            None => View::new(),
        }
    };
    (
        once_known(app, event, move || keyed(scene, show)),
        game::herald(event),
    )
        .into()
}

/// Stands in for a screen until the server has described the event, and again if it is deleted.
fn once_known(app: App, event: EventLink, screen: impl Fn() -> View + 'static) -> View {
    keyed(
        move || {
            (
                event.missing.get(),
                event.view.with(Option::is_some) && event.role.with(Option::is_some),
            )
        },
        move |state| match state {
            (true, _) => {
                let back = frame::link(app, Route::Home)
                    .class("plain")
                    .children(text::back_to_board());
                let ways_on = (
                    tags::p().children(words::no_event()),
                    invite::code_form(app),
                    back,
                );
                frame::page(app, words::no_event_title(), block("column", ways_on))
            }
            (_, true) => screen(),
            _ => {
                let trouble = live(move || event.link.trouble().unwrap_or_default());
                frame::page(app, words::event(), hint(trouble).role("status"))
            }
        },
    )
}
