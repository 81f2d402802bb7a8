//! What surrounds every screen: the header, the sheet, the toast and the operator's notice.

use sycamore::web::events as ev;
use sycamore::web::tags::{self, HtmlNav};
use wasm_bindgen::JsCast;
use web_sys::{HtmlDialogElement, MouseEvent};

use super::menus;
use super::navigation::link;
use super::widgets::{block, each, icon_button, inline, live, rebuilt};
use super::{App, Sheet, icons};
use crate::model::{Route, Table};
use crate::platform;
use crate::platform::prelude::*;
use crate::session::Channel;
use crate::text;

/// The top of a screen. `chip` is the screen's own part of it.
pub fn header(app: App, table: Option<ReadSignal<Table>>, chip: View) -> View {
    let brand = link(app, Route::Home)
        .attr("aria-label", text::home())
        .children((icons::logo(), inline("name", text::brand())));
    tags::header()
        .children((
            tags::h1().class("brand").children(brand),
            navigation_links(app).class("places wide"),
            chip,
            icon_button(icons::HELP, text::how_to_play(), move || {
                menus::open_help(app);
            }),
            icon_button(icons::SLIDERS, text::menu(), move || {
                menus::open_settings(app, table);
            }),
        ))
        .into()
}

/// A scrolling page under the header.
pub fn page(app: App, title: &'static str, body: impl Into<View>) -> View {
    platform::set_title(&text::title(title));
    let main = tags::main()
        .class("page")
        .children((tags::h2().children(title), body.into()));
    (
        header(app, None, View::new()),
        navigation_links(app).class("places narrow"),
        main,
    )
        .into()
}

/// A [`page`] that says when the server cannot be reached.
pub fn online_page(app: App, title: &'static str, channel: Channel, body: View) -> View {
    let trouble = tags::p()
        .class("hint trouble")
        .role("status")
        .children(live(move || channel.trouble().unwrap_or_default()));
    page(app, title, (trouble, body))
}

/// Links to the screens that are not a game.
pub fn navigation_links(app: App) -> HtmlNav {
    let entry = |(route, name): (Route, &'static str)| {
        let here = app.route.with_untracked(|current| *current == route);
        link(app, route)
            .attr("aria-current", here.then_some("page"))
            .children(name)
    };
    let entries = [
        (Route::Home, text::play()),
        (Route::LEARN, text::learn()),
        (Route::Watch, text::live_games()),
        (Route::Leaderboard, text::leaderboard()),
        (Route::Me, text::my_games()),
    ];
    tags::nav().children(each(entries.map(entry)))
}

/// A link to the form that makes an event.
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

/// The dialog that shows [`App::open_sheet`]'s content.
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
                drop(dialog.show_modal());
            } else {
                dialog.close();
            }
        });
    });
    // Escape and the back gesture close it without asking.
    on_mount(move || platform::on(&dialog.get(), "cancel", move |_| app.close_sheet()));
    tags::dialog()
        .class("sheet")
        .attr("aria-labelledby", "sheet-title")
        .r#ref(dialog)
        // The backdrop is the only part that is the dialog itself.
        .listen(ev::click, move |event: MouseEvent| {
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

/// The message that stays until it is closed.
pub fn notice(app: App) -> View {
    let notice = app.notice;
    let card = move |words| {
        let close = icon_button(icons::CLOSE, text::close(), move || notice.close());
        View::from(block("toast notice", (inline("", words), close)))
    };
    block("notices", rebuilt(move || notice.shown().map(card).into()))
        .role("status")
        .into()
}
