//! A player's own page: name, rating and games.

mod your_data;

use dots_protocol::{ClientMessage, EventListing, Listing, MyGames, Replay, ServerMessage};
use sycamore::web::tags;

use self::your_data::YourData;
use crate::model::{Route, Table};
use crate::platform;
use crate::platform::prelude::*;
use crate::screens::account;
use crate::text::{self, browse};
use crate::ui::navigation;
use crate::ui::tables;
use crate::ui::widgets::{block, button, each, hint, inline, keyed, live, proper_name, when};
use crate::ui::{App, frame, thumbnail};

/// My games.
pub fn screen(app: App) -> View {
    let (channel, mine) = (app.channel(), create_signal(None::<MyGames>));
    let (your_data, shown_token) = (
        YourData::new(app, channel),
        create_signal(app.connection.token()),
    );
    channel.ask(
        || vec![ClientMessage::MyGames { before: None }],
        move |message| {
            your_data.receive(&message);
            match message {
                ServerMessage::Welcome(welcome) => {
                    // What is on screen, an open "Erase" above all, was meant for the token before.
                    let previous = shown_token.get_clone();
                    shown_token.set(Some(welcome.token.clone()));
                    if previous.is_some_and(|previous| previous != welcome.token) {
                        app.close_sheet();
                        mine.set(None);
                    }
                }
                ServerMessage::MyGames(page) => mine.set(Some(merged(mine.get_clone(), *page))),
                ServerMessage::Player(_) => {
                    app.notify(text::name_saved());
                    app.identities.ask_to_persist();
                    channel.refresh();
                }
                ServerMessage::Error(refusal) => app.notify(text::refusal(&refusal)),
                _ => {}
            }
        },
    );
    platform::on_window("focus", move |_| channel.refresh());

    let older = move || {
        let before = mine.with(|mine| Some(mine.as_ref()?.history.last()?.id.to_string()));
        channel.send(&ClientMessage::MyGames { before });
    };
    let games = keyed(
        move || {
            mine.with(|mine| {
                mine.as_ref()
                    .map(|mine| (mine.in_progress.clone(), mine.history.clone()))
            })
        },
        move |games| {
            let Some((mut in_progress, history)) = games else {
                return View::new();
            };
            in_progress.sort_by_key(|listing| !is_own_turn(listing));
            (
                list(
                    browse::in_progress(),
                    browse::none_in_progress(),
                    in_progress
                        .iter()
                        .map(|listing| unfinished(app, listing))
                        .collect(),
                ),
                list(
                    browse::history(),
                    browse::no_history(),
                    history.iter().map(|replay| finished(app, replay)).collect(),
                ),
            )
                .into()
        },
    );
    let events = keyed(
        move || {
            mine.with(|mine| {
                mine.as_ref()
                    .map(|mine| mine.events.clone())
                    .filter(|events| !events.is_empty())
            })
        },
        move |events| {
            events
                .map(|events| {
                    list(
                        browse::events(),
                        "",
                        events.iter().map(|own| event(app, own)).collect(),
                    )
                })
                .into()
        },
    );
    let more = when(
        move || mine.with(|mine| mine.as_ref().is_some_and(|mine| mine.more)),
        move || button("plain", browse::older(), older),
    );
    let data = your_data.view(create_selector(move || mine.with(Option::is_some)));
    let name = keyed(
        move || mine.with(|mine| Some(mine.as_ref()?.player.name.clone())),
        move |name| name.map(|name| account::name_form(channel, name)).into(),
    );
    let rating = move || {
        mine.with(|mine| mine.as_ref()?.player.rating)
            .map(|rating| browse::own_rating(&rating.value.to_string(), rating.provisional))
    };
    let rating = hint(live(move || rating().unwrap_or_default()));
    frame::online_page(
        app,
        text::my_games(),
        channel,
        block("column", (name, rating, events, games, more, data)).into(),
    )
}

/// Adds a page of history to those already shown, however often it comes.
fn merged(shown: Option<MyGames>, page: MyGames) -> MyGames {
    let Some(shown) = shown.filter(|_| !page.history.is_empty()) else {
        return page;
    };
    let (mut history, oldest) = (shown.history, page.history.last().map(|game| game.id));
    history.retain(|game| page.history.iter().all(|fresh| fresh.id != game.id));
    history.extend(page.history);
    history.sort_by_key(|game| std::cmp::Reverse(game.ended_at));
    let more = if history.last().map(|game| game.id) == oldest {
        page.more
    } else {
        shown.more
    };
    MyGames {
        history,
        more,
        ..page
    }
}

fn list(title: &'static str, when_empty: &'static str, rows: Vec<View>) -> View {
    let rows = if rows.is_empty() {
        hint(when_empty).into()
    } else {
        each(rows)
    };
    tags::section()
        .class("stack")
        .children((tags::h3().children(title), rows))
        .into()
}

fn event(app: App, event: &EventListing) -> View {
    let title = proper_name(
        event
            .title
            .clone()
            .unwrap_or_else(|| event.code.to_string()),
    )
    .class("name");
    let link = navigation::link(app, Route::Event(event.code.to_string())).class("row");
    link.children((title, inline("hint terms", browse::own_event(event))))
        .into()
}

fn is_own_turn(listing: &Listing) -> bool {
    !listing.players.contains(&None) && tables::of_listing(listing).turn() == listing.seat
}

fn unfinished(app: App, listing: &Listing) -> View {
    let yours = is_own_turn(listing);
    let state = inline(
        if yours { "state due" } else { "state" },
        browse::whose_turn(listing, yours),
    );
    row(
        app,
        Route::Room(listing.code.to_string()),
        tables::of_listing(listing),
        state.into(),
        text::terms(listing.game.grid, listing.clock),
    )
}

fn finished(app: App, replay: &Replay) -> View {
    let table = tables::of_record(&replay.game, replay.players.iter().map(Some), replay.seat);
    row(
        app,
        Route::Replay(replay.id.to_string()),
        table,
        inline("state", browse::verdict(replay)).into(),
        platform::date(replay.ended_at),
    )
}

fn row(app: App, route: Route, table: Table, state: View, detail: String) -> View {
    let table = *create_signal(table);
    let facts = block(
        "about",
        (
            block("line-up", (state, inline("hint", detail))),
            thumbnail::scores(table),
        ),
    );
    navigation::link(app, route)
        .class("game wide")
        .children((thumbnail::board(table), facts))
        .into()
}
