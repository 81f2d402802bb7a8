//! Events: a class or club plays game after game, for a set time.

mod create;
mod entrant;
mod entrant_list;
mod game;
mod organiser;
mod parts;
mod projector;
mod standings;
mod state;

pub use create::screen as create_screen;
use sycamore::web::tags;

use self::state::EventState;
use crate::model::Route;
use crate::model::event::Participation;
use crate::platform;
use crate::platform::prelude::*;
use crate::screens::join;
use crate::text::{self, event as words};
use crate::ui::navigation;
use crate::ui::widgets::{block, hint, keyed, live};
use crate::ui::{App, frame};

/// An event, for its entrants and its organiser.
pub fn screen(app: App, code: String) -> View {
    // The projector shows this address above the code, and some will type no further.
    if code.is_empty() {
        let form = block("column", join::code_form(app));
        return frame::page(app, words::join_title(), form);
    }
    attend(app, EventState::visit(app, code))
}

/// An event, for a whole room to read.
pub fn projector_screen(app: App, code: String) -> View {
    let event = EventState::watch(app, code);
    once_known(app, event, move || projector::screen(event))
}

fn attend(app: App, event: EventState) -> View {
    let scene = move || {
        let part = event
            .role
            .get_clone()
            .map(|role| Participation::of(event.phase(), &role));
        (
            part,
            event
                .shown()
                .filter(|_| part != Some(Participation::Removed)),
        )
    };
    let show = move |(part, game): (Option<Participation>, Option<_>)| {
        // The focus has gone with the last screen.
        on_mount(|| {
            if platform::focus_is_lost() {
                platform::focus("#arrival");
            }
        });
        match part {
            _ if game.is_some() => game::screen(app, event),
            Some(Participation::Organiser) => organiser::screen(app, event),
            Some(part) => entrant::screen(app, event, part),
            None => View::new(),
        }
    };
    (
        once_known(app, event, move || keyed(scene, show)),
        game::announcer(event),
    )
        .into()
}

/// Stands in for a screen until the server has described the event, and again if it is deleted.
fn once_known(app: App, event: EventState, screen: impl Fn() -> View + 'static) -> View {
    keyed(
        move || {
            (
                event.missing.get(),
                event.view.with(Option::is_some) && event.role.with(Option::is_some),
            )
        },
        move |state| match state {
            (true, _) => {
                let back = navigation::link(app, Route::Home)
                    .class("plain")
                    .children(text::back_to_board());
                let ways_on = (
                    tags::p().children(words::no_event()),
                    join::code_form(app),
                    back,
                );
                frame::page(app, words::no_event_title(), block("column", ways_on))
            }
            (_, true) => screen(),
            _ => {
                let trouble = live(move || event.channel.trouble().unwrap_or_default());
                frame::page(app, text::event_link(), hint(trouble).role("status"))
            }
        },
    )
}
