//! The screen with a board on it, for local and online play alike.

pub mod dock;
pub mod narrator;
pub mod readouts;

use std::rc::Rc;

use dots_rules::{Line, Seat, Seats};
use sycamore::web::tags;

use self::dock::News;
use super::board::Decorator;
use super::input::Input;
use super::reveal::Reveal;
use super::widgets::{block, button, classes, when};
use super::{App, frame};
use crate::model::{StudyMode, Table};
use crate::platform;
use crate::platform::prelude::*;
use crate::text;
use crate::ui::tables;

/// A table, and what a screen puts around it.
pub struct TableScreen {
    pub table: ReadSignal<Table>,
    pub draw: Rc<dyn Fn(Line)>,
    /// Marks on the board.
    pub notes: Rc<dyn Decorator>,
    /// Something to say under the status.
    pub news: ReadSignal<Option<News>>,
    /// More for a seat's score card, such as its clock.
    pub on_card: Rc<dyn Fn(Seat) -> View>,
    /// In the header: what is being played.
    pub chip: View,
    /// Above everything else.
    pub banner: View,
    /// A card in place of the board, while `covered`.
    pub cover: View,
    pub covered: ReadSignal<bool>,
    /// The result card's buttons.
    pub after_round: View,
    pub tools: View,
    /// Shown where there is room for it.
    pub aside: View,
}

/// For a result card.
pub fn review_button(app: App, table: ReadSignal<Table>) -> View {
    when(
        move || {
            table.with(|table| {
                table.outcome.is_some() && table.game.seats() == Seats::TWO && table.game.ply() > 1
            })
        },
        move || {
            button("plain", text::review(), move || {
                app.go(table.with(tables::to_study).route(StudyMode::Review));
            })
        },
    )
}

impl TableScreen {
    /// A table with nothing around it.
    pub fn new(table: ReadSignal<Table>, draw: Rc<dyn Fn(Line)>) -> Self {
        Self {
            table,
            draw,
            notes: Rc::new(()),
            news: *create_signal(None),
            on_card: Rc::new(|_| View::new()),
            chip: View::new(),
            banner: View::new(),
            cover: View::new(),
            covered: *create_signal(false),
            after_round: View::new(),
            tools: View::new(),
            aside: View::new(),
        }
    }

    /// Draws it, under the header.
    pub fn view(self, app: App) -> View {
        let Self {
            table,
            news,
            covered,
            ..
        } = self;
        let touch_screen = platform::has_touch_screen();
        let confirms = create_selector(move || {
            table.with(|table| app.prefs.get().confirms(table, touch_screen))
        });
        let input = Input::new(table, Reveal::new(app, table), confirms, self.draw);
        let remark = create_selector(move || dock::remark(input.picture(), news.get_clone()));

        let is_playing =
            create_selector(move || !covered.get() && table.with(|table| table.outcome.is_none()));
        let mut was_playing = false;
        create_effect(on(is_playing, move || {
            let has_stopped = was_playing && !is_playing.get_untracked();
            was_playing = is_playing.get_untracked();
            if has_stopped && table.with_untracked(|table| table.game.ply() > 0) {
                input.hold_new_buttons();
            }
        }));

        let classic = move || table.with(|table| table.classic);
        let main = tags::main()
            .class(classes(move || {
                [
                    ("table", true),
                    ("classic", classic()),
                    ("covered", covered.get()),
                    ("settling", input.settling.get()),
                ]
            }))
            .children((
                self.banner,
                readouts::scores(input.picture(), self.on_card),
                readouts::counters(table),
                input.view(self.notes),
                dock::view(input, remark, self.after_round),
                block("cover", self.cover).hidden(move || !covered.get()),
                block("tools", self.tools)
                    .role("group")
                    .attr("aria-label", text::tools()),
                block("aside", self.aside),
                narrator::view(table, remark),
            ));
        (frame::header(app, Some(table), self.chip), main).into()
    }
}
