//! The home screen: a game on this device.

mod setup;
mod undo;

use std::rc::Rc;

use dots_rules::Line;
use sycamore::web::tags;

use self::undo::restart;
use crate::model::{LocalGame, Route};
use crate::platform;
use crate::platform::prelude::*;
use crate::screens::quick_match;
use crate::text;
use crate::ui::App;
use crate::ui::computer_delay::ComputerDelay;
use crate::ui::icons::{self, icon};
use crate::ui::lazy::{self, Loaded, wasm_split};
use crate::ui::table::{TableScreen, review_button};
use crate::ui::tables;
use crate::ui::widgets::{block, button, icon_button, inline, keyed, live, tool, when};

/// The local round, with the ways to play online.
pub fn screen(app: App) -> View {
    app.engine.warm_up();
    platform::set_title(text::product());
    let local = app.local;
    play_computer(app);
    let table = create_memo(move || local.with(tables::of_local));
    let mode = move || local.with(|local| local.mode);
    let grid = move || local.with(|local| local.game().grid());
    let tally = move || text::tally(app.totals.with(|totals| totals.of(mode())));
    let play_again = move || restart(app, mode(), grid());

    let take_back = move || {
        let left = live(move || local.with(LocalGame::take_backs_left).to_string());
        let spoken = live(move || text::take_backs_left(local.with(LocalGame::take_backs_left)));
        tool(icons::UNDO, text::take_back(), move || {
            local.update(LocalGame::take_back);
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
                        restart(app, mode(), larger);
                    }))
                })
                .into()
        },
    );
    let setup = (
        inline("label", live(move || text::setup(mode(), grid()))),
        icon(icons::CHEVRON),
    );
    // The seek's own bar takes its place.
    let banner = when(
        move || app.seeking.wanted.get().is_none(),
        move || unfinished(app),
    );
    let draw = Rc::new(move |line| draw(app, &local.get_clone(), line));
    TableScreen {
        news: create_selector(move || {
            let result = table.with(|table| table.outcome.map(|_| text::remark(table, 0)))?;
            Some(text::result_and_tally(&result, &tally()).into())
        }),
        chip: button("chip", setup, move || {
            app.open_sheet(text::setup_label(), move || {
                lazy::part(move || load_setup(app))
            });
        })
        .attr("aria-haspopup", "dialog")
        .into(),

        banner: (banner, undo::offer(app)).into(),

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
                quick_match::open_sheet(app);
            }),
            tool(icons::FRIEND, text::play_a_friend(), move || {
                app.go(Route::NewRoom(grid().into()));
            })
            .class("tool featured"),
        )
            .into(),
        aside: (
            tags::h2().children(text::record_label()),
            tags::p().class("tally").children(live(tally)),
            tags::h2().children(text::how_to_play()),
            tags::p().children(text::in_brief()),
        )
            .into(),
        ..TableScreen::new(table, draw)
    }
    .view(app)
}

#[wasm_split(sheets, fallible)]
fn load_setup(app: App) -> Loaded {
    Ok(Rc::new(move || setup::sheet(app)))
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
        let (game, delay) = (
            local.game().clone(),
            ComputerDelay::before_next_line(local.game()),
        );
        app.engine.choose(level, local.seed, &game, move |line| {
            delay.then(move || draw(app, &local, line));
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
    let reminder = match held.event() {
        Some(code) => text::unfinished_event(code),
        None => text::unfinished(held.opponent.as_deref()),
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
            tags::p().children(reminder),
            button("primary", text::resume(), move || app.go(held.route())),
            icon_button(icons::CLOSE, text::dismiss(), dismiss),
        ),
    )
    .hidden(dismissed)
    .into()
}
