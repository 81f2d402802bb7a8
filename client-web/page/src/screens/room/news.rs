//! What a room says under its status line.

use dots_protocol::{Awaited, Countdown, Phase};
use dots_rules::Seat;

use super::RoomState;
use crate::model::OnlineRoom;
use crate::session::Trouble;
use crate::text;
use crate::ui::table::dock::News;

/// The most pressing thing to say now.
pub fn current(state: RoomState) -> Option<News> {
    if state.channel.has(&Trouble::Banned) {
        return None;
    }
    let (is_up, now_ms) = (state.channel.is_up(), state.now_ms.get());
    state.read(|room| {
        if !is_up {
            return Some(String::from(while_offline(room)).into());
        }
        if let Some(ended) = &room.view.result
            && let Some(cause) = ended.cause
        {
            let by = ended.by.and_then(|seat| other_name(room, seat));
            return Some(text::aborted(cause, by).into());
        }
        match room.timers.countdown(now_ms) {
            Some(countdown) => counting_down(room, countdown),
            None => about_players(room).map(News::from),
        }
    })
}

/// None for the reader's own seat.
fn other_name(room: &OnlineRoom, seat: Seat) -> Option<&str> {
    if room.view.seat == Some(seat) {
        return None;
    }
    room.player(seat).map(text::name_of)
}

/// What the reader's own absence may cost.
fn while_offline(room: &OnlineRoom) -> &'static str {
    if room.view.seat.is_none() || room.view.phase != Phase::Playing {
        text::link_down_remark()
    } else if room.view.event.is_some() || room.view.rated {
        text::absence_loses()
    } else if room.is_group() {
        text::absence_stood_in_for()
    } else if room.timers.are_running() {
        text::clock_runs_on()
    } else {
        text::link_down_remark()
    }
}

fn counting_down(room: &OnlineRoom, countdown: Countdown) -> Option<News> {
    let Countdown { seat, awaited, .. } = countdown;
    let seconds = countdown.left_ms.div_ceil(1000);
    let name = room.player(seat).map(text::name_of);
    let text = match awaited {
        Awaited::FirstMove => {
            let due = text::first_move_due(other_name(room, seat), seconds);
            let opens_round = room.game().ply() == 0 && room.view.event.is_none();
            if opens_round {
                text::opening_round(room.view.round, &due)
            } else {
                due
            }
        }
        Awaited::Return if room.is_group() => text::stand_in_due(name?, seconds),
        Awaited::Return if seconds == 0 => return Some(text::has_left(name?).into()),
        Awaited::Return => text::away_for(name?, seconds),
    };
    let countdown = Some((awaited, seat));
    Some(News { text, countdown })
}

fn about_players(room: &OnlineRoom) -> Option<String> {
    let view = &room.view;
    if room.can_step_in() {
        return Some(text::vacancy().into());
    }
    if view.phase == Phase::Ended {
        return about_rematch(room);
    }
    if room.has_stand_in() {
        return Some(text::own_stand_in().into());
    }
    // Said before anyone's absence, since the one who seems absent may be this very reader on
    // another device.
    let is_invited = !view.host && !view.listed && view.event.is_none();
    if view.phase == Phase::Playing && view.seat.is_none() && is_invited {
        return Some(text::watching_because_full(room.is_group()));
    }
    if let Some(player) = room.absentee() {
        return Some(text::is_offline(&player.name));
    }
    if let Some(name) = room
        .unstarted_clock()
        .and_then(|seat| other_name(room, seat))
    {
        return Some(text::clock_awaits(name));
    }
    (view.seat.is_none() && room.game().ply() >= 2).then(|| text::watching().into())
}

fn about_rematch(room: &OnlineRoom) -> Option<String> {
    if !room.is_group() {
        return Some(text::wants_rematch(&room.challenger()?.name));
    }
    let awaited = room.awaited_for_rematch();
    if !awaited.is_empty() {
        return Some(text::rematch_awaits(&room.names(&awaited)));
    }
    let is_newcomer = room.view.seat.is_some() && room.seat_in_round().is_none();
    is_newcomer.then(|| text::in_next_round().into())
}
