//! The form that makes an event. Its defaults suit a class.

use dots_protocol::{ClientMessage, EventSetup, Pace, ServerMessage};
use dots_rules::{Grid, Level};
use sycamore::web::{events as ev, tags};
use wasm_bindgen::JsCast;
use web_sys::{HtmlInputElement, SubmitEvent};

use crate::model::Route;
use crate::platform;
use crate::platform::prelude::*;
use crate::text::{self, event as words};
use crate::ui::widgets::{block, hint, live};
use crate::ui::{App, frame, pickers};

const LENGTHS_MIN: [u32; 6] = [5, 15, 30, 45, 60, 120];

/// The form, which leads on to the new event.
pub fn screen(app: App) -> View {
    // Short games, so that nobody waits long and everyone meets several opponents.
    let (grid, pace) = (
        create_signal(Grid::square(3)),
        create_signal(Some(Pace::Normal)),
    );
    let (minutes, computer, title) = (
        create_signal(15),
        create_signal(Level::Classic),
        create_node_ref(),
    );
    let (channel, asking) = (app.channel(), create_signal(false));

    let submit = move |submit: SubmitEvent| {
        submit.prevent_default();
        let title = title.get().unchecked_into::<HtmlInputElement>().value();
        let request = ClientMessage::CreateEvent(Box::new(EventSetup {
            title: Some(title).filter(|title| !title.trim().is_empty()),
            cols: grid.get().cols().into(),
            rows: grid.get().rows().into(),
            clock: pace.get().map(|pace| pace.on(grid.get())),
            length_ms: i64::from(minutes.get()) * 60_000,
            computer: Some(computer.get()),
            request_id: Some(platform::random()),
        }));
        asking.set(true);
        channel.follow(
            move || vec![request.clone()],
            move |message| match message {
                ServerMessage::Event(event) => app.go(Route::Event(event.code.to_string())),
                ServerMessage::Error(refusal) => {
                    channel.close();
                    asking.set(false);
                    app.notify(words::refusal(&refusal));
                }
                _ => {}
            },
        );
    };
    let field = tags::input()
        .class("field")
        .attr("placeholder", words::title_example())
        .attr("dir", "auto");
    let length = |minutes: u32| (minutes.to_string(), words::minutes().into());
    let level = |level: Level| (text::level(level).into(), String::new());
    let trouble = live(move || {
        channel
            .trouble()
            .filter(|_| asking.get())
            .unwrap_or_default()
    });
    let form = tags::form()
        .class("column planner")
        .listen(ev::submit, submit)
        .children((
            hint(words::pitch()),
            tags::label().children((
                tags::b().children(words::title_label()),
                field.attr("maxlength", "40").r#ref(title),
            )),
            pickers::choose(words::length(), minutes, LENGTHS_MIN.into(), length).class("in-a-row"),
            pickers::grid(grid),
            pickers::pace(pace, grid, true),
            pickers::choose(words::computer(), computer, Level::FOR_GROUPS.into(), level)
                .class("in-a-row"),
            block(
                "actions",
                (
                    hint(trouble).role("status"),
                    tags::button()
                        .class("primary")
                        .disabled(asking)
                        .children(words::create()),
                ),
            ),
        ));
    frame::page(app, text::host_event(), form)
}
