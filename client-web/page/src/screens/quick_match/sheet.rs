//! The "Play online" sheet: quick matches, who is waiting, and other ways in.

use dots_protocol::{ClientMessage, Listing, Pace, PlayerView, SeekView, ServerMessage};
use dots_rules::Grid;
use sycamore::web::tags;

use super::seek;
use crate::model::Route;
use crate::platform::prelude::*;
use crate::screens::join;
use crate::text;
use crate::ui::widgets::{block, button, each, hint, inline, keyed, proper_name};
use crate::ui::{App, frame};

const SIDES: [u8; 3] = [3, 5, 7];

/// The sheet's body.
pub fn view(app: App) -> View {
    let (channel, lobby) = (
        app.channel(),
        create_signal(None::<(Vec<SeekView>, Vec<Listing>)>),
    );
    channel.follow(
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
            seek(app, grid, Some(pace.on(grid)));
        })
    };
    let pools = SIDES
        .into_iter()
        .flat_map(|side| Pace::ALL.map(|pace| (Grid::square(side), pace)));
    let waiting = keyed(
        move || (lobby.get_clone(), channel.trouble()),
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
        frame::navigation_links(app)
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
        join::code_form(app),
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
