//! Finding a stranger: the sheet that starts a quick match, and the banner that waits for it.

use dots_protocol::{
    ClientMessage, Listing, Pace, PlayerView, Seek, SeekView, ServerMessage, Setup, TimeControl,
};
use dots_rules::{Grid, Level};
use sycamore::prelude::*;
use sycamore::web::{GlobalProps, tags};

use super::widgets::{
    block, button, each, hint, icon_button, inline, keyed, live, proper_name, when,
};
use super::{frame, icons, invite};
use crate::app::App;
use crate::browser::{Cue, Link};
use crate::model::Route;
use crate::text;

const SIDES: [u8; 3] = [3, 5, 7];

/// The home screen is handed these, so that one module can do without the socket.
#[derive(Clone, Copy)]
pub struct Strangers {
    pub sheet: fn(App) -> View,
    pub banner: fn(App, Seek) -> View,
}

/// The game that is offered when no person comes.
pub fn stand_in(grid: Grid, clock: Option<TimeControl>) -> Setup {
    Setup {
        computer: Some(Level::Steady),
        clock,
        ..grid.into()
    }
}

/// Goes to the home screen, where there is something to play meanwhile.
pub fn seek(app: App, grid: Grid, clock: Option<TimeControl>) {
    app.go(Route::Home);
    app.seeking.start(
        Seek {
            cols: grid.cols().into(),
            rows: grid.rows().into(),
            clock,
        },
        move |code, is_new| {
            if !is_new {
                app.notify(text::finish_first());
            } else if app.prefs.get().sound {
                app.sound.play(Cue::Win);
            }
            app.go(Route::Room(code.to_string()));
        },
    );
}

pub fn sheet(app: App) -> View {
    let (link, lobby) = (
        Link::new(app.identity),
        create_signal(None::<(Vec<SeekView>, Vec<Listing>)>),
    );
    link.open(
        || vec![ClientMessage::Lobby {}],
        move |message| {
            if let ServerMessage::Lobby(fresh) = message {
                // Only the lists shown here, so that a button is not rebuilt under a finger by a
                // move elsewhere.
                lobby.set(Some((fresh.seeks, fresh.open)));
            }
        },
    );
    let pool = move |(grid, pace): (Grid, Pace)| {
        let label = (
            inline("label", text::pool(grid, pace)),
            inline("hint", text::time_control(pace.on(grid))),
        );
        button("plain pool", label, move || {
            seek(app, grid, Some(pace.on(grid)))
        })
    };
    let pools = SIDES
        .into_iter()
        .flat_map(|side| Pace::ALL.map(|pace| (Grid::square(side), pace)));
    let waiting = keyed(
        move || (lobby.get_clone(), link.trouble()),
        move |(lobby, trouble)| match lobby
            .filter(|(seeks, open)| trouble.is_none() && !(seeks.is_empty() && open.is_empty()))
        {
            Some((seeks, open)) => waiting(app, &seeks, &open),
            None => hint(trouble.unwrap_or_else(|| text::nobody_waiting().into())).into(),
        },
    );
    let section = |title: &'static str, body: View| {
        tags::section()
            .class("stack")
            .children((tags::h3().children(title), body))
    };
    (
        frame::places(app)
            .class("places")
            .attr("aria-label", text::play_online()),
        section(
            text::quick_match(),
            (
                hint(text::quick_match_hint()),
                block("pools", each(pools.map(pool))),
            )
                .into(),
        ),
        section(text::waiting_now(), block("waiting", waiting).into()),
        invite::code_form(app),
        frame::host_event(app),
    )
        .into()
}

fn waiting(app: App, seeks: &[SeekView], open: &[Listing]) -> View {
    let row = |player: Option<&PlayerView>, terms: String, action: Box<dyn Fn()>| {
        let (name, tag) = player.map_or((text::free_seat().into(), String::new()), |player| {
            (player.name.clone(), text::tag(player, false))
        });
        button(
            "row",
            (
                proper_name(name).class("name"),
                inline("hint", tag),
                inline("hint terms", terms),
            ),
            action,
        )
    };
    let seeks = seeks.iter().filter_map(|wish| {
        let (grid, clock) = (
            Grid::new(wish.cols.into(), wish.rows.into()).ok()?,
            Some(wish.clock),
        );
        Some(row(
            Some(&wish.player),
            text::terms(grid, clock),
            Box::new(move || seek(app, grid, clock)),
        ))
    });
    let rooms = open.iter().map(|room| {
        let (code, terms) = (
            room.code,
            text::open_room_terms(&text::terms(room.game.grid, room.clock)),
        );
        row(
            room.players.iter().flatten().next(),
            terms,
            Box::new(move || app.go(Route::Room(code.to_string()))),
        )
    });
    each(seeks.chain(rooms))
}

pub fn banner(app: App, wish: Seek) -> View {
    let (seeking, grid) = (
        app.seeking,
        Grid::new(wish.cols, wish.rows).unwrap_or(Grid::square(5)),
    );
    let headline = move || {
        seeking
            .ended
            .get_clone()
            .unwrap_or_else(|| text::looking(&text::size(grid)))
    };
    let state = move || match seeking.ended.get_clone() {
        Some(_) => String::new(),
        None => seeking
            .link
            .trouble()
            .unwrap_or_else(|| text::play_meanwhile().into()),
    };
    let computer = move || app.go(Route::NewRoom(stand_in(grid, wish.clock)));
    block(
        "banner seeking",
        (
            tags::p().role("status").children((
                tags::b().children(live(headline)),
                inline("detail", live(state)),
            )),
            when(
                move || seeking.lonely.get(),
                move || button("primary", text::play_a_computer(), computer),
            ),
            icon_button(icons::CLOSE, text::stop_looking(), move || seeking.cancel()),
        ),
    )
    .into()
}
