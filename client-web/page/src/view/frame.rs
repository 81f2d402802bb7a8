//! What surrounds every screen: the header, the sheet, the toast and the operator's notice.

use sycamore::prelude::*;
use sycamore::web::tags::{self, HtmlA, HtmlNav};
use sycamore::web::{GlobalProps, events as ev};
use wasm_bindgen::JsCast;
use web_sys::{HtmlDialogElement, MouseEvent};

use super::widgets::{block, each, icon_button, inline, live, rebuilt};
use super::{help, icons, settings};
use crate::app::{App, Sheet};
use crate::browser::{self, Notice};
use crate::model::{Route, Table};
use crate::text;

pub fn header(app: App, table: Option<ReadSignal<Table>>, chip: View) -> View {
    // Every screen that can make a sound has a header.
    app.sound
        .unlock_on_gestures(move || app.prefs.get_untracked().sound);
    let brand = link(app, Route::Home)
        .attr("aria-label", text::home())
        .children((icons::logo(), inline("name", text::brand())));
    tags::header()
        .children((
            tags::h1().class("brand").children(brand),
            places(app).class("places wide"),
            chip,
            icon_button(icons::HELP, text::help::title(), move || {
                app.open_sheet(text::help::title(), help::view)
            }),
            icon_button(icons::SLIDERS, text::menu(), move || {
                app.open_sheet(text::menu(), move || {
                    (settings::view(app, table), host_event(app)).into()
                });
            }),
        ))
        .into()
}

/// A scrolling page under the header.
pub fn page(app: App, title: &'static str, body: impl Into<View>) -> View {
    browser::set_title(&text::title(title));
    let main = tags::main()
        .class("page")
        .children((tags::h2().children(title), body.into()));
    (
        header(app, None, View::new()),
        places(app).class("places narrow"),
        main,
    )
        .into()
}

/// Links to the screens that are not a game.
pub fn places(app: App) -> HtmlNav {
    let place = |(route, name): (Route, &'static str)| {
        let here = app.route.with_untracked(|current| *current == route);
        link(app, route)
            .attr("aria-current", here.then_some("page"))
            .children(name)
    };
    let places = [
        (Route::Home, text::play()),
        (Route::LEARN, text::learn()),
        (Route::Watch, text::live_games()),
        (Route::Leaderboard, text::leaderboard()),
        (Route::Me, text::my_games()),
    ];
    tags::nav().children(each(places.map(place)))
}

pub fn host_event(app: App) -> View {
    let label = (
        icons::icon(icons::CUP),
        inline("label", text::host_event()),
        inline("hint terms", text::host_event_hint()),
    );
    link(app, Route::NewEvent)
        .class("row")
        .children(label)
        .into()
}

/// A link to another screen.
pub fn link(app: App, route: Route) -> HtmlA {
    tags::a()
        .href(route.path())
        .on(ev::click, move |event: MouseEvent| {
            if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
                event.prevent_default();
                app.go(route.clone());
            }
        })
}

pub fn sheet(app: App) -> View {
    let dialog = create_node_ref();
    let content = rebuilt(move || {
        let content = |Sheet { title, body }| {
            let heading = tags::h2().id("sheet-title").children(title);
            let close = icon_button(icons::CLOSE, text::close(), move || app.close_sheet());
            View::from((
                block("top", (heading, close)),
                block("body", untrack(|| body())).tabindex("0"),
            ))
        };
        app.sheet.get_clone().map(content).into()
    });
    create_effect(move || {
        let wanted = app.sheet.with(Option::is_some);
        on_mount(move || {
            let dialog: HtmlDialogElement = dialog.get().unchecked_into();
            if wanted {
                drop(dialog.show_modal())
            } else {
                dialog.close()
            }
        });
    });
    // Escape and the back gesture close it without asking.
    on_mount(move || browser::on(&dialog.get(), "cancel", move |_| app.close_sheet()));
    tags::dialog()
        .class("sheet")
        .attr("aria-labelledby", "sheet-title")
        .r#ref(dialog)
        // The backdrop is the only part that is the dialog itself.
        .on(ev::click, move |event: MouseEvent| {
            if event.target() == event.current_target() {
                app.close_sheet();
            }
        })
        .children((content, toast(app, true)))
        .into()
}

/// A sheet makes the rest of the page inert, so it has a toast of its own.
pub fn toast(app: App, in_sheet: bool) -> View {
    let words = move || {
        if app.sheet.with(Option::is_some) == in_sheet {
            app.toast.get_clone()
        } else {
            String::new()
        }
    };
    tags::p()
        .class("toast")
        .role("status")
        .children(live(words))
        .into()
}

pub fn notice(notice: Notice) -> View {
    let card = move |words| {
        let close = icon_button(icons::CLOSE, text::close(), move || notice.close());
        View::from(block("toast notice", (inline("", words), close)))
    };
    block("notices", rebuilt(move || notice.shown().map(card).into()))
        .role("status")
        .into()
}
