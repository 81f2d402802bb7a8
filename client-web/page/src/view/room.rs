//! A room on the server, for its players and its watchers.

use std::rc::Rc;

use dots_protocol::{Awaited, Ended, Phase};
use dots_rules::Seat;
use sycamore::prelude::*;
use sycamore::web::{GlobalProps, tags};

use super::board::{badge, seat_class};
use super::icons::{self, icon};
use super::room_cards::Card;
use super::table::{TableScreen, review_button};
use super::widgets::{block, classes, each, inline, keyed, live, tool, when};
use super::{outlook, room_clock, room_tools};
use crate::app::App;

use crate::browser::{self, Entrance, RoomLink, Trouble};
use crate::model::{OnlineRoom, Table};
use crate::text;

pub fn screen(app: App, entrance: Entrance) -> View {
    let room = RoomLink::open(app, entrance);
    let link = room.link;
    let table = create_selector(move || {
        room.read(|room| Some(room.table(link.trouble())))
            .unwrap_or_else(|| {
                Table::blank(link.trouble().unwrap_or_else(|| text::connecting().into()))
            })
    });
    create_effect(move || {
        browser::set_title(&text::title(&if room.missing.get() {
            text::no_room_title().into()
        } else {
            table.with(text::status)
        }));
    });

    let due = create_selector(move || match room.missing.get() {
        true => Some(Card::Missing),
        false => room.read(|state| card(state, room.now_ms.get())),
    });
    let dismissed = create_signal(false);
    create_effect(on(due, move || dismissed.set(false)));
    let card = create_selector(move || due.get().filter(|_| !dismissed.get()));
    let reopen = move |picture, label| tool(picture, label, move || dismissed.set(false));
    let way_back = keyed(
        move || due.get().filter(|_| dismissed.get()),
        move |card| match card {
            Some(Card::Absent) => reopen(icons::FLAG, text::decide())
                .class("tool featured")
                .into(),
            Some(_) => reopen(icons::PLAY, text::take_seat()).into(),
            None => View::new(),
        },
    );

    TableScreen {
        table,
        draw: Rc::new(move |line| room.act(|room| room.draw(line))),
        notes: Rc::new(()),
        news: create_selector(move || {
            let is_banned = link.has(&Trouble::Banned);
            room.read(|state| news(state, link.is_up(), room.now_ms.get()))
                .filter(|_| !is_banned)
        }),
        on_card: Rc::new(move |seat| (room_clock::view(room, seat), reaction(room, seat)).into()),
        chip: chip(room),
        banner: outlook::bar(app, room, table),
        cover: keyed(
            move || card.get(),
            move |card| card.map(|card| card.view(app, room, dismissed)).into(),
        ),
        covered: create_selector(move || card.get().is_some()),
        after_round: (
            room_tools::after_round(app, room),
            review_button(app, table),
        )
            .into(),
        tools: (
            room_tools::row(app, room),
            outlook::switch(app, room),
            way_back,
        )
            .into(),
        aside: View::new(),
    }
    .view(app)
}

fn card(room: &OnlineRoom, now_ms: f64) -> Option<Card> {
    let gone = room
        .timers
        .countdown(now_ms)
        .filter(|wait| wait.awaited == Awaited::Return && wait.left_ms == 0);
    match (room.view.phase, room.view.seat) {
        (Phase::Waiting, None) if !room.view.host => Some(Card::Guest),
        (Phase::Waiting, _) => Some(Card::Waiting),
        (_, Some(seat)) if room.view.rated => {
            gone.filter(|wait| wait.seat != seat).map(|_| Card::Absent)
        }
        _ => None,
    }
}

pub(super) fn news(room: &OnlineRoom, link_is_up: bool, now_ms: f64) -> Option<String> {
    let name = |seat: Seat| room.player(seat).map(text::name_of);
    if !link_is_up {
        let remark = match room.view.seat.filter(|_| room.view.phase == Phase::Playing) {
            Some(_) if room.view.event.is_some() || room.view.rated => text::absence_loses(),
            Some(_) if room.is_group() => text::absence_stood_in_for(),
            Some(_) if room.timers.are_running() => text::clock_runs_on(),
            _ => text::link_down_remark(),
        };
        return Some(remark.into());
    }
    if let Some(Ended {
        cause: Some(cause),
        by,
        ..
    }) = room.view.result
    {
        return Some(text::aborted(
            cause,
            by.filter(|&seat| Some(seat) != room.view.seat)
                .and_then(name),
        ));
    }
    if let Some(wait) = room.timers.countdown(now_ms) {
        return Some(match (wait.awaited, wait.left_ms.div_ceil(1000)) {
            (Awaited::FirstMove, seconds) => {
                let due = text::first_move_due(
                    name(wait.seat).filter(|_| Some(wait.seat) != room.view.seat),
                    seconds,
                );
                let opens_round = room.game().ply() == 0 && room.view.event.is_none();
                if opens_round {
                    text::opening_round(room.view.round, &due)
                } else {
                    due
                }
            }
            (Awaited::Return, seconds) if room.is_group() => {
                text::stand_in_due(name(wait.seat)?, seconds)
            }
            (Awaited::Return, 0) => text::has_left(name(wait.seat)?),
            (Awaited::Return, seconds) => text::away_for(name(wait.seat)?, seconds),
        });
    }
    let is_invited = !room.view.host && !room.view.listed && room.view.event.is_none();
    let unseen = room
        .unstarted_clock()
        .filter(|&seat| Some(seat) != room.view.seat);
    match (room.view.phase, room.absentee()) {
        _ if room.can_step_in() => Some(text::vacancy().into()),
        (Phase::Ended, _) if room.is_group() => {
            let awaited = room.awaited_for_rematch();
            let is_newcomer = room.view.seat.is_some() && room.seat_in_round().is_none();
            let rematch =
                (!awaited.is_empty()).then(|| text::rematch_awaits(&room.names(&awaited)));
            rematch.or_else(|| is_newcomer.then(|| text::in_next_round().into()))
        }
        (Phase::Ended, _) => room
            .challenger()
            .map(|player| text::wants_rematch(&player.name)),
        _ if room.has_stand_in() => Some(text::own_stand_in().into()),
        // Said before all else, since the one who seems absent may be this very reader on another
        // device.
        (Phase::Playing, _) if room.view.seat.is_none() && is_invited => {
            Some(text::watching_because_full(room.is_group()))
        }
        (_, Some(player)) => Some(text::is_offline(&player.name)),
        _ if unseen.is_some() => unseen.and_then(name).map(text::clock_awaits),
        _ => (room.view.seat.is_none() && room.game().ply() >= 2).then(|| text::watching().into()),
    }
}

pub(super) fn reaction(room: RoomLink, seat: Seat) -> View {
    let words = move || {
        let (_, reaction) = room.reaction.get().filter(|&(sender, _)| sender == seat)?;
        let (emoji, words) = text::reaction(reaction);
        Some(format!("{emoji} {words}"))
    };
    inline("bubble", live(move || words().unwrap_or_default()))
        .attr("aria-live", "polite")
        .into()
}

/// The state of this page's own link, the size of the crowd, and the series.
pub(super) fn chip(room: RoomLink) -> View {
    let up = move || room.link.is_up();
    let state = move || {
        if up() {
            text::connected()
        } else if room.link.has(&Trouble::Connecting) {
            text::connecting()
        } else {
            text::not_connected()
        }
    };
    let watchers = move || {
        room.read(|room| {
            (up() && room.view.phase != Phase::Waiting).then_some(room.presence.watchers)
        })
        .unwrap_or(0)
    };
    let crowd = move || {
        inline(
            "crowd",
            (icon(icons::EYE), live(move || text::crowd(watchers()))),
        )
    };
    let link = tags::span()
        .class(classes(move || [("link", true), ("up", up())]))
        .children(live(move || state().into()));
    let facts = (
        inline("series", series(room)),
        link,
        when(move || watchers() > 0, crowd),
    );
    block("facts", facts).hidden(room.missing).into()
}

/// A row of three or four numbers would not say whose each is, so those stand beside their seats'
/// badges.
fn series(room: RoomLink) -> View {
    let wins = move || {
        room.read(|room| {
            room.view
                .series
                .iter()
                .any(|&won| won > 0)
                .then(|| (room.game().seats(), room.view.series.clone()))
        })
    };
    let entry = |(seat, won): (Seat, u32)| {
        tags::span()
            .class(format!("wins {}", seat_class(seat)))
            .children((badge(seat, false), format!(" {won} ")))
    };
    keyed(wins, move |wins| match wins {
        Some((seats, wins)) if seats.is_group() => (
            inline("word", text::series_label()),
            each(seats.iter().zip(wins).map(entry)),
        )
            .into(),
        Some((_, wins)) => text::series(&wins).into(),
        None => View::new(),
    })
}
