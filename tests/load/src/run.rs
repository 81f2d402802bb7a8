//! A run from start to end: connect, warm up, measure, and wait for the last moves.

use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tokio::time::{Instant, sleep, sleep_until};

use crate::client::READ_BUFFER;
use crate::crowd::Crowd;
use crate::dial::Dialler;
use crate::ledger::Ledgers;
use crate::plan::Plan;
use crate::report::Report;
use crate::tally::Tally;

const REFRESH: Duration = Duration::from_millis(100);
/// How long to wait for one more arrival at the start, and for the stragglers at the end.
const PATIENCE: Duration = Duration::from_secs(15);
const SPARE_FILES: u64 = 32;

/// What all clients share.
pub struct Run {
    pub plan: Plan,
    pub diallers: Vec<Dialler>,
    pub epoch: Instant,
    pub ledgers: RefCell<Ledgers>,
    /// Once set, nobody makes a new move.
    pub is_ending: Cell<bool>,
    tally: RefCell<Tally>,
}

pub async fn run(plan: Plan) -> anyhow::Result<Report> {
    let (needed, allowed) = (
        plan.sockets() as u64 + SPARE_FILES,
        rlimit::increase_nofile_limit(u64::MAX)?,
    );
    ensure!(
        needed <= allowed,
        "this needs {needed} open files, and `ulimit -Hn` allows {allowed}"
    );
    ensure!(
        plan.watchers == 0 || plan.games > 0,
        "watchers need a game to watch"
    );
    let mut diallers = Vec::new();
    for url in &plan.urls {
        let unreachable = || format!("cannot reach {url}");
        let dialler = Dialler::new(url).await.with_context(unreachable)?;
        dialler
            .dial(0, READ_BUFFER)
            .await
            .with_context(unreachable)?;
        diallers.push(dialler);
    }

    let (ledgers, is_ending, tally) = Default::default();
    let run = Rc::new(Run {
        plan,
        diallers,
        epoch: Instant::now(),
        ledgers,
        is_ending,
        tally,
    });
    let crowd = Crowd::new(run.clone());
    tokio::task::spawn_local(crowd.clone().gather());
    tokio::select! {
        () = run.play() => {}
        _ = tokio::signal::ctrl_c() => {}
    }
    run.finish(&crowd).await;
    Ok(Report::new(run.plan.sockets(), &run.tally()))
}

impl Run {
    pub fn tally(&self) -> RefMut<'_, Tally> {
        self.tally.borrow_mut()
    }

    /// When a socket opened now should be dropped, if at all. The waits are exponential, so drops
    /// come steadily.
    pub fn next_hang_up(&self, now: Instant) -> Option<Instant> {
        let periods = -(1.0 - fastrand::f64()).ln() * self.plan.sockets() as f64;
        Some(now + self.plan.reconnects?.mul_f64(periods))
    }

    async fn play(&self) {
        self.await_arrivals().await;
        self.pass("warming up", self.plan.warm_up).await;
        self.tally().begin(Instant::now());
        self.pass("measuring", self.plan.duration).await;
    }

    async fn await_arrivals(&self) {
        let expected = self.plan.sockets();
        let bar = progress("connecting", expected as u64);
        let (mut arrived, mut last_arrival) = (0, Instant::now());
        while arrived < expected && last_arrival.elapsed() < PATIENCE + self.plan.arrivals {
            sleep(REFRESH).await;
            if self.tally().arrived > arrived {
                (arrived, last_arrival) = (self.tally().arrived, Instant::now());
                bar.set_position(arrived as u64);
            }
        }
        if arrived < expected {
            self.tally().fault(format!(
                "{} of {expected} clients were not in when measuring began",
                expected - arrived
            ));
        }
    }

    async fn pass(&self, phase: &'static str, duration: Duration) {
        let (bar, start) = (progress(phase, duration.as_secs()), Instant::now());
        while start.elapsed() < duration {
            sleep_until((start + duration).min(Instant::now() + REFRESH)).await;
            bar.set_position(start.elapsed().as_secs());
            bar.set_message(self.tally().summary());
        }
    }

    async fn finish(&self, crowd: &Crowd) {
        let start = Instant::now();
        self.is_ending.set(true);
        self.tally().end(start);
        let _bar = progress("finishing", 0);
        loop {
            sleep(REFRESH).await;
            let (away, behind) = (self.tally().away, crowd.behind());
            if away + behind == 0 {
                return;
            } else if start.elapsed() > PATIENCE + self.plan.pace {
                return self.tally().fault(format!(
                    "at the end, {away} clients were cut off and {behind} lacked a move"
                ));
            }
        }
    }
}

/// Where there is no terminal to draw on, a line marks the start of the phase.
fn progress(phase: &'static str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix:10} {bar:30} {pos}/{len} {msg}")
        .expect("a valid template");
    let bar = ProgressBar::new(length)
        .with_style(style)
        .with_prefix(phase)
        .with_finish(ProgressFinish::AndClear);
    if bar.is_hidden() {
        eprintln!("{phase}");
    }
    bar
}
