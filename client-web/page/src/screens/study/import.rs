//! The sheet where a written game is pasted.

use dots_rules::Transcript;
use sycamore::web::tags;
use wasm_bindgen::JsCast;
use web_sys::HtmlTextAreaElement;

use crate::model::{Study, StudyMode};
use crate::platform::prelude::*;
use crate::text::{self, study};
use crate::ui::App;
use crate::ui::widgets::{block, button, inline, live};

/// The sheet's body.
pub fn sheet(app: App) -> View {
    let (field, problem) = (create_node_ref(), create_signal(String::new()));
    let open = move |mode| match field
        .get()
        .unchecked_into::<HtmlTextAreaElement>()
        .value()
        .parse()
    {
        Ok(Transcript {
            game,
            names,
            size_assumed,
        }) => {
            if size_assumed {
                app.notify(study::size_assumed(game.grid()));
            }
            app.go(Study::new(game, names).route(mode));
        }
        Err(cause) => problem.set(study::bad_record(&cause)),
    };
    let record = tags::textarea()
        .class("field")
        .attr("rows", "6")
        .attr("spellcheck", "false")
        .autocapitalize("off");
    let choices = (
        button("plain", text::review(), move || open(StudyMode::Review)),
        button("primary", study::analyse(), move || {
            open(StudyMode::Analysis);
        }),
    );
    let form = (
        tags::label()
            .class("stack")
            .children((inline("hint", study::import_label()), record.r#ref(field))),
        tags::p()
            .class("problem")
            .role("alert")
            .children(live(move || problem.get_clone())),
        block("buttons", choices),
    );
    block("stack", form).into()
}
