//! The screen with a board on it, for local and online play alike.

use std::rc::Rc;

use dots_rules::{Line, Seat, Seats};
use sycamore::prelude::*;
use sycamore::web::{GlobalProps, tags};

use super::board::Main;
use super::input::Input;
use super::reveal::Reveal;
use super::widgets::{block, button, classes, when};
use super::{dock, frame, narrator, readouts};
use crate::app::App;
use crate::browser;
use crate::model::{Desk, Study, Table};
use crate::text;

pub struct TableScreen {
    pub table: ReadSignal<Table>,
    pub draw: Rc<dyn Fn(Line)>,
    /// Marks on the board.
    pub notes: Rc<dyn Main>,
    /// Something to say under the status.
    pub news: ReadSignal<Option<String>>,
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
                app.go(table.with(Study::of).route(Desk::Review))
            })
        },
    )
}

impl TableScreen {
    pub fn view(self, app: App) -> View {
        let Self {
            table,
            news,
            covered,
            ..
        } = self;
        let touch_screen = browser::has_touch_screen();
        let confirms = create_selector(move || {
            table.with(|table| app.prefs.get().confirms(table, touch_screen))
        });
        let input = Input::new(table, Reveal::new(app, table), confirms, self.draw);
        let remark = create_selector(move || dock::remark(input.picture(), news.get_clone()));

        let interrupted =
            create_selector(move || (covered.get(), table.with(|table| table.outcome.is_some())));
        let mut was_playing = false;
        create_effect(on(interrupted, move || {
            if std::mem::replace(
                &mut was_playing,
                interrupted.get_untracked() == (false, false),
            ) && table.with_untracked(|table| table.game.ply() > 0)
            {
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
