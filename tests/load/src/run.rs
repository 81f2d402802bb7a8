//! The phases of a run: connect, warm up, measure, and wait for the last moves.

use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tokio::time::{Instant, sleep, sleep_until};

use crate::client::READ_BUFFER;
use crate::connector::Connector;
use crate::crowd::Crowd;
use crate::history::RoomHistories;
use crate::options::Options;
use crate::report::Report;
use crate::stats::Stats;

const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// How long to wait for the next client to connect at the start, and for the last clients to catch
/// up at the end.
const STALL_TIMEOUT: Duration = Duration::from_secs(15);
/// The open files that this process needs besides its sockets.
const SPARE_FILES: u64 = 32;

/// The state that all clients share.
pub struct Run {
    pub options: Options,
    /// One for each URL.
    pub connectors: Vec<Connector>,
    pub started: Instant,
    pub histories: RefCell<RoomHistories>,
    /// Once this is set, no user makes a new move.
    pub is_ending: Cell<bool>,
    stats: RefCell<Stats>,
}

/// Runs a whole load test. Fails only if it cannot start; faults are in the report.
pub async fn run(options: Options) -> anyhow::Result<Report> {
    let needed = options.sockets() as u64 + SPARE_FILES;
    let allowed = rlimit::increase_nofile_limit(u64::MAX)?;
    ensure!(
        needed <= allowed,
        "this needs {needed} open files, and `ulimit -Hn` allows {allowed}"
    );
    ensure!(
        options.watchers == 0 || options.games > 0,
        "watchers need a game to watch"
    );
    let mut connectors = Vec::new();
    for url in &options.urls {
        let unreachable = || format!("cannot reach {url}");
        let connector = Connector::new(url).await.with_context(unreachable)?;
        connector
            .connect(0, READ_BUFFER)
            .await
            .with_context(unreachable)?;
        connectors.push(connector);
    }

    let run = Rc::new(Run {
        options,
        connectors,
        started: Instant::now(),
        histories: RefCell::default(),
        is_ending: Cell::new(false),
        stats: RefCell::default(),
    });
    let crowd = Crowd::new(run.clone());
    tokio::task::spawn_local(crowd.clone().spawn_all());
    tokio::select! {
        () = run.connect_and_measure() => {}
        _ = tokio::signal::ctrl_c() => {}
    }
    run.finish(&crowd).await;
    Ok(Report::new(run.options.sockets(), &run.stats()))
}

impl Run {
    /// Borrows the statistics for an update.
    pub fn stats(&self) -> RefMut<'_, Stats> {
        self.stats.borrow_mut()
    }

    /// When a socket that opens now should be dropped, for `--reconnects`. The waits are
    /// exponentially distributed, so the whole crowd reconnects at a steady rate.
    pub fn next_planned_drop(&self, now: Instant) -> Option<Instant> {
        let interval = self.options.reconnect_interval?;
        let exponential = -(1.0 - fastrand::f64()).ln();
        Some(now + interval.mul_f64(exponential * self.options.sockets() as f64))
    }

    async fn connect_and_measure(&self) {
        self.await_arrivals().await;
        self.run_phase("warming up", self.options.warm_up).await;
        self.stats().start_measuring(Instant::now());
        self.run_phase("measuring", self.options.duration).await;
    }

    async fn await_arrivals(&self) {
        let expected = self.options.sockets();
        let bar = progress_bar("connecting", expected as u64);
        let (mut arrived, mut last_arrival) = (0, Instant::now());
        while arrived < expected
            && last_arrival.elapsed() < STALL_TIMEOUT + self.options.arrival_interval
        {
            sleep(POLL_INTERVAL).await;
            if self.stats().arrived > arrived {
                arrived = self.stats().arrived;
                last_arrival = Instant::now();
                bar.set_position(arrived as u64);
            }
        }
        if arrived < expected {
            self.stats().record_fault(format!(
                "{} of {expected} clients were not in when measuring began",
                expected - arrived
            ));
        }
    }

    async fn run_phase(&self, phase: &'static str, duration: Duration) {
        let bar = progress_bar(phase, duration.as_secs());
        let start = Instant::now();
        while start.elapsed() < duration {
            sleep_until((start + duration).min(Instant::now() + POLL_INTERVAL)).await;
            bar.set_position(start.elapsed().as_secs());
            bar.set_message(self.stats().summary());
        }
    }

    async fn finish(&self, crowd: &Crowd) {
        let start = Instant::now();
        self.is_ending.set(true);
        self.stats().stop_measuring(start);
        let _bar = progress_bar("finishing", 0);
        loop {
            sleep(POLL_INTERVAL).await;
            let away = self.stats().disconnected;
            let behind = crowd.count_behind();
            if away + behind == 0 {
                return;
            } else if start.elapsed() > STALL_TIMEOUT + self.options.move_interval {
                return self.stats().record_fault(format!(
                    "at the end, {away} clients were cut off and {behind} lacked a move"
                ));
            }
        }
    }
}

/// A progress bar for a phase. Without a terminal, it prints the phase's name instead.
fn progress_bar(phase: &'static str, length: u64) -> ProgressBar {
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
