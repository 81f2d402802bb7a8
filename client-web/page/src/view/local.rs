//! The home screen: a game on this device.

pub(super) mod undo;

use std::rc::Rc;

use dots_rules::Line;
use sycamore::prelude::*;
use sycamore::web::{GlobalProps, tags};

use self::undo::restart;
use super::icons::{self, icon};
use super::pace::Pace;
use super::table::{TableScreen, review_button};
use super::widgets::{block, button, icon_button, inline, keyed, live, tool, when};
use super::{local_setup, matching};
use crate::app::App;
use crate::browser;
use crate::model::{LocalGame, Route};
use crate::text;

pub fn screen(app: App, strangers: matching::Strangers) -> View {
    browser::set_title(text::product());
    let local = app.local;
    play_computer(app);
    let table = create_memo(move || local.with(LocalGame::table));
    let mode = move || local.with(|local| local.mode);
    let grid = move || local.with(|local| local.game().grid());
    let tally = move || text::tally(app.totals.with(|totals| totals.of(mode())));
    let play_again = move || restart(app, mode(), grid());

    let take_back = move || {
        let left = live(move || local.with(LocalGame::take_backs_left).to_string());
        let spoken = live(move || text::take_backs_left(local.with(LocalGame::take_backs_left)));
        tool(icons::UNDO, text::take_back(), move || {
            local.update(LocalGame::take_back)
        })
        .disabled(move || local.with(|local| local.take_back_target().is_none()))
        .attr("aria-describedby", "take-backs")
        .children((
            inline("count", left).attr("aria-hidden", "true"),
            inline("", spoken).id("take-backs").hidden(true),
        ))
    };
    let step_up = keyed(
        move || local.with(LocalGame::step_up),
        move |larger| {
            larger
                .map(|larger| {
                    View::from(button("plain", text::step_up(larger), move || {
                        restart(app, mode(), larger)
                    }))
                })
                .into()
        },
    );
    let setup = (
        inline("label", live(move || text::setup(mode(), grid()))),
        icon(icons::CHEVRON),
    );
    let banner = keyed(
        move || app.seeking.wanted.get(),
        move |seek| seek.map_or_else(|| unfinished(app), |seek| (strangers.banner)(app, seek)),
    );
    TableScreen {
        table,
        draw: Rc::new(move |line| draw(app, &local.get_clone(), line)),
        notes: Rc::new(()),
        news: create_selector(move || {
            table.with(|table| {
                table
                    .outcome
                    .map(|_| text::result_and_tally(&text::remark(table, 0), &tally()))
            })
        }),
        chip: button("chip", setup, move || {
            app.open_sheet(text::setup_label(), move || local_setup::sheet(app))
        })
        .attr("aria-haspopup", "dialog")
        .into(),
        on_card: Rc::new(|_| View::new()),
        banner: (banner, undo::offer(app)).into(),
        cover: View::new(),
        covered: *create_signal(false),
        after_round: (
            button("primary", text::rematch(), play_again),
            review_button(app, table),
            step_up,
        )
            .into(),
        tools: (
            when(move || mode().has_take_backs(), take_back),
            tool(icons::RESTART, text::new_game(), play_again),
            tool(icons::BULB, text::learn(), move || app.go(Route::LEARN)).class("tool narrow"),
            tool(icons::GLOBE, text::play_online(), move || {
                app.open_sheet(text::play_online(), move || (strangers.sheet)(app));
            })
            .id("play-online"),
            tool(icons::FRIEND, text::play_a_friend(), move || {
                app.go(Route::NewRoom(grid().into()))
            })
            .class("tool featured"),
        )
            .into(),
        aside: (
            tags::h2().children(text::record_label()),
            tags::p().class("tally").children(live(tally)),
            tags::h2().children(text::help::title()),
            tags::p().children(text::help::in_brief()),
        )
            .into(),
    }
    .view(app)
}

fn draw(app: App, chosen_in: &LocalGame, line: Line) {
    app.local.update(|local| local.draw(chosen_in, line));
    if app.local.with(LocalGame::is_over) {
        app.totals
            .update(|totals| app.local.with(|local| totals.count(local)));
    }
}

/// Any change to the round drops the reply that was on its way.
fn play_computer(app: App) {
    create_effect(move || {
        let local = app.local.get_clone();
        let Some(level) = local.computer_to_move() else {
            return;
        };
        let (game, pace) = (local.game().clone(), Pace::before_next_line(local.game()));
        app.engine.choose(level, local.seed, &game, move |line| {
            pace.then(move || draw(app, &local, line))
        });
        on_cleanup(move || app.engine.cancel());
    });
}

/// The way back to a seat that is still held.
fn unfinished(app: App) -> View {
    // Read once: a banner that came or went by itself would move the board under a finger.
    let Some(held) = app
        .unfinished
        .with(|unfinished| unfinished.latest().cloned())
    else {
        return View::new();
    };
    let dismissed = create_signal(false);
    let code = held.code;
    let dismiss = move || {
        app.unfinished.update(|unfinished| unfinished.forget(code));
        dismissed.set(true);
    };
    block(
        "banner",
        (
            tags::p().children(held.reminder()),
            button("primary", text::resume(), move || app.go(held.route())),
            icon_button(icons::CLOSE, text::dismiss(), dismiss),
        ),
    )
    .hidden(dismissed)
    .into()
}
