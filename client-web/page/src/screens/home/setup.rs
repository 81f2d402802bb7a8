//! The sheet where a game on this device is chosen.

use dots_rules::{Level, Seat, Seats};
use sycamore::web::tags;

use super::undo;
use crate::model::{GroupSeats, Mode};
use crate::platform::prelude::*;
use crate::text;
use crate::ui::board::{badge, seat_class};
use crate::ui::widgets::{block, button, each, hint, inline, keyed, live};
use crate::ui::{App, pickers};

type Computers = Signal<[Option<Level>; Seats::MAX]>;

/// The sheet's body.
pub fn sheet(app: App) -> View {
    let (playing, grid) = app.local.with(|local| (local.mode, local.game().grid()));
    let (grid, seats) = (create_signal(grid), create_signal(playing.seats()));
    // A choice for two and one for a group are both kept, so that a look at the other loses
    // neither.
    let (mut pair, mut computers) = (playing, [None; Seats::MAX]);
    if playing.seats().is_group() {
        pair = Mode::TwoPlayers;
        for seat in playing.seats().iter() {
            computers[seat.index()] = playing.computer_in(seat);
        }
    }
    let (pair, computers) = (create_signal(pair), create_signal(computers));
    let mode = move || match seats.get() {
        Seats::TWO => Some(pair.get()),
        seats => GroupSeats::new(&computers.get()[..seats.count()]).map(Mode::Group),
    };

    let resize = move |count| {
        if let Some(count) = Seats::of(count) {
            seats.set(count);
        }
    };
    let players = keyed(
        move || seats.get(),
        move |seats| {
            if seats.is_group() {
                lineup(seats, computers)
            } else {
                opponents(pair)
            }
        },
    );
    let record = move || {
        let record = |mode| text::record(&text::tally(app.totals.with(|totals| totals.of(mode))));
        mode().map_or(text::person_needed().into(), record)
    };
    let start = move || {
        if let Some(mode) =
            mode().filter(|&mode| !app.local.with(|local| local.is_playing(mode, grid.get())))
        {
            undo::restart(app, mode, grid.get());
        }
        app.close_sheet();
    };
    let start = button("primary", text::start(), start).disabled(move || mode().is_none());
    let resume = move || {
        undo::resume(app);
        app.close_sheet();
    };
    (
        undo::can_resume(app).then(|| {
            View::from(block(
                "stack",
                button("plain", text::resume_cleared(), resume),
            ))
        }),
        pickers::grid(grid).bool_attr("disabled", move || mode() == Some(Mode::Classic)),
        pickers::count(
            text::seats(),
            2..=Seats::MAX,
            move || seats.get().count(),
            resize,
        ),
        players,
        block("actions", (hint(live(record)), start)),
    )
        .into()
}

fn opponents(pair: Signal<Mode>) -> View {
    let modes = Level::ALL
        .iter()
        .map(|&level| Mode::Computer(level))
        .chain([Mode::TwoPlayers, Mode::Classic]);
    let describe = |mode| (text::mode(mode).into(), text::mode_hint(mode).into());
    pickers::choose(text::opponent(), pair, modes.collect(), describe).into()
}

fn lineup(seats: Seats, computers: Computers) -> View {
    let row = move |seat: Seat| {
        let kinds = [text::person().into()]
            .into_iter()
            .chain(Level::FOR_GROUPS.iter().map(|&level| text::computer(level)));
        let chosen = Level::FOR_GROUPS
            .iter()
            .position(|&level| Some(level) == computers.get()[seat.index()]);
        let pick = move |index: usize| {
            let level = index.checked_sub(1).map(|index| Level::FOR_GROUPS[index]);
            computers.update(|computers| computers[seat.index()] = level);
        };
        tags::label()
            .class(format!("sitter {}", seat_class(seat)))
            .children((
                badge(seat, false),
                inline("name", text::colour(seat)),
                pickers::select(
                    kinds.collect(),
                    chosen.map_or(0, |index| index + 1),
                    Box::new(pick),
                ),
            ))
    };
    let rows = block("stack", each(seats.iter().map(row)));
    tags::fieldset()
        .children((tags::legend().children(text::who_plays()), rows))
        .into()
}
