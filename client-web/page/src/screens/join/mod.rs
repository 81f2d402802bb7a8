//! Finding a room or an event by its code or its link.

use dots_protocol::{EventCode, RoomCode};
use sycamore::web::tags;

use crate::model::Route;
use crate::platform::prelude::*;
use crate::screens::account;
use crate::text;
use crate::ui::App;
use crate::ui::widgets::{ask, live};

/// A field for a code, which opens what it names.
pub fn code_form(app: App) -> View {
    let wrong = create_signal(false);
    // A whole link, pasted, is as good as its code. An installed app has no other way to open one.
    let submit = move |typed: String| {
        if let Some((_, key)) = typed.split_once("#key=") {
            return account::offer(app, key.into());
        }
        let path = typed
            .split(['?', '#'])
            .next()
            .unwrap_or_default()
            .trim()
            .trim_end_matches('/');
        let code = path.rsplit('/').next().unwrap_or_default();
        match (code.parse::<RoomCode>(), code.parse::<EventCode>()) {
            (Ok(code), _) => app.go(Route::Room(code.to_string())),
            (_, Ok(code)) => app.go(Route::Event(code.to_string())),
            _ => wrong.set(true),
        }
    };
    let input = tags::input()
        .autocomplete("off")
        .autocapitalize("characters");
    let problem = live(move || if wrong.get() { text::bad_code() } else { "" }.into());
    let form = ask(
        text::code_or_link(),
        input,
        tags::button().children(text::open_room()),
        submit,
    );
    form.children(tags::p().class("problem").role("alert").children(problem))
        .into()
}
