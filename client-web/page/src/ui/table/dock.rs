//! The turn bar under the board: Cancel and Confirm during a round, and the result card after it.

use sycamore::web::{events as ev, tags};
use web_sys::{KeyboardEvent, PointerEvent};

use crate::model::Table;
use crate::platform;
use crate::platform::prelude::*;
use crate::text;
use crate::ui::board::{Picture, seat_class};
use crate::ui::input::Input;
use crate::ui::widgets::{block, button, classes, live, when};
use dots_protocol::Awaited;
use dots_rules::Seat;

/// What a screen has to say under the status.
#[derive(Clone, PartialEq)]
pub struct News {
    /// The words.
    pub text: String,
    /// Set if the words count down, so that a screen reader says them only once.
    pub countdown: Option<(Awaited, Seat)>,
}

/// The line under the status.
#[derive(Clone, PartialEq)]
pub struct Remark {
    /// What it says.
    pub news: News,
    /// How it looks.
    pub class: &'static str,
}

impl From<String> for News {
    fn from(text: String) -> Self {
        Self {
            text,
            countdown: None,
        }
    }
}

/// The most pressing thing to say under the status. `news` is the screen's own.
pub fn remark(picture: Picture, news: Option<News>) -> Remark {
    // Read first: a signal that is out of date cannot be read from inside another.
    let (gives_away, shown) = (picture.gives_away(), picture.shown.get());
    let (news, class) = picture.table.with(|table| {
        let opening = table.game.ply() < table.game.seats().count() && table.turn().is_some();
        match (gives_away, news) {
            (boxes @ 1.., _) => (text::gives_away(table, boxes).into(), "warn"),
            (_, Some(news)) => (news, "news"),
            _ if opening => (text::opener(table).into(), "opener"),
            _ => (text::remark(table, shown).into(), ""),
        }
    });
    Remark { news, class }
}

/// The dock. `after_round` is the result card's buttons.
pub fn view(input: Input, remark: ReadSignal<Remark>, after_round: View) -> View {
    let table = input.picture().table;
    let over = move || table.with(|table| table.outcome.is_some());
    let colour = move || {
        table
            .with(|table| table.outcome.map_or(table.turn(), |outcome| outcome.winner))
            .map_or("", seat_class)
    };
    let plays = move || table.with(|table| table.viewer != crate::model::Viewer::Watcher);

    // A button that vanishes or is disabled would take the keyboard's place with it.
    let used = create_signal(false);
    let moment = create_selector(move || {
        (
            table.with(|table| (table.id, table.outcome.is_some())),
            input.preview.get(),
        )
    });
    create_effect(on(moment, move || {
        on_mount(move || {
            if used.get_untracked() && platform::focus_is_lost() {
                used.set_silent(false);
                input.focus_board();
            }
        });
    }));

    let idle = move || input.preview.with(Option::is_none);
    // A touch's click would come a frame or two after the finger has lifted.
    let lifted = move |event: PointerEvent| {
        let under = document().element_from_point(event.client_x() as f32, event.client_y() as f32);
        // Page translation puts the label in elements of its own.
        let is_on_button =
            under.is_some_and(|under| matches!(under.closest("#confirm"), Ok(Some(_))));
        if event.pointer_type() != "mouse" && event.is_primary() && is_on_button {
            input.confirm();
        }
    };
    let confirm_row = move || {
        let cancel = button("plain", text::cancel(), move || input.cancel()).disabled(idle);
        block(
            "buttons",
            (
                cancel,
                button("primary", text::confirm(), move || input.confirm())
                    .id("confirm")
                    .disabled(idle)
                    .listen(ev::pointerup, lifted)
                    .listen(ev::touchend, crate::ui::input::spare_the_click),
            ),
        )
    };
    tags::div()
        .class(classes(move || {
            [("dock", true), (colour(), true), ("result", over())]
        }))
        .listen(ev::focusin, move |_| {
            used.set_silent(platform::focus_is_visible());
        })
        .listen(ev::keydown, move |event: KeyboardEvent| {
            match event.key().as_str() {
                "Escape" => input.cancel(),
                "Enter" if event.repeat() => event.prevent_default(),
                _ => {}
            }
        })
        .children((
            tags::p().class("status").children(live(move || {
                table.with(|table: &Table| text::status(table))
            })),
            tags::p()
                .class(classes(move || {
                    [("remark", true), (remark.with(|remark| remark.class), true)]
                }))
                .children(live(move || remark.with(|remark| remark.news.text.clone()))),
            when(
                move || input.confirms.get() && plays() && !over(),
                confirm_row,
            ),
            block("buttons after", after_round).hidden(move || !over()),
        ))
        .into()
}
