//! Shows a run of lines one beat at a time. Only the picture waits; the game never does.

use super::App;
use crate::model::Table;
use crate::platform::prelude::*;
use crate::platform::{self, Cue, Timer};

const BEAT_MS: u32 = 240;
/// A long chain is hurried, so that it is over in about this time.
const RUN_MS: u32 = 1500;

/// How many of a table's lines have been shown so far.
#[derive(Clone, Copy)]
pub struct Reveal {
    app: App,
    table: ReadSignal<Table>,
    pub shown: Signal<usize>,
    beating: Signal<bool>,
    beat: Timer,
}

impl Reveal {
    /// Follows a table, a beat at a time where motion is wanted.
    pub fn new(app: App, table: ReadSignal<Table>) -> Self {
        Self::paced(app, table, platform::animates)
    }

    /// For a board that jumps about in a game.
    pub fn at_once(app: App, table: ReadSignal<Table>) -> Self {
        Self::paced(app, table, || false)
    }

    fn paced(app: App, table: ReadSignal<Table>, has_beats: fn() -> bool) -> Self {
        let progress = create_selector(move || table.with(|table| (table.id, table.game.ply())));
        let (mut round, ply) = progress.get_untracked();
        let reveal = Self {
            app,
            table,
            shown: create_signal(ply),
            beating: create_signal(false),
            beat: Timer::new(),
        };
        create_effect(on(progress, move || {
            let (id, ply) = progress.get_untracked();
            let is_another_round = id != round;
            round = id;
            if is_another_round || ply < reveal.shown.get_untracked() {
                reveal.shown.set(ply);
            } else if !has_beats() {
                reveal.catch_up();
            } else if !reveal.beating.get_untracked() {
                reveal.step();
            }
        }));
        reveal
    }

    /// Shows every line now.
    pub fn catch_up(self) {
        self.show(self.backlog());
    }

    fn backlog(self) -> usize {
        self.table
            .with_untracked(|table| table.game.ply())
            .saturating_sub(self.shown.get_untracked())
    }

    fn step(self) {
        let backlog = self.backlog();
        self.beating.set_silent(backlog > 0);
        if backlog > 0 {
            self.show(1);
            let run = self.table.with_untracked(|table| table.highlighted().len());
            let beat_ms = BEAT_MS.min(RUN_MS / run.max(backlog) as u32);
            self.beat.set(beat_ms, move || self.step());
        }
    }

    fn show(self, more: usize) {
        if more == 0 {
            return;
        }
        let shown = self.shown.get_untracked() + more;
        self.shown.set(shown);
        let cue = self.table.with_untracked(|table| cue(table, shown - 1));
        self.app.play(cue);
    }
}

fn cue(table: &Table, ply: usize) -> Cue {
    let ply = table.game.plies()[ply];
    match (ply.next, ply.closed().count()) {
        (None, _)
            if table
                .game
                .leader()
                .is_some_and(|winner| table.is_played_here(winner)) =>
        {
            Cue::Win
        }
        (None, _) => Cue::End,
        (_, 0) => Cue::Line,
        _ => Cue::Capture,
    }
}
