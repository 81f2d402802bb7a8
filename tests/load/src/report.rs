//! The result of a run, as text or JSON.

use std::collections::BTreeMap;
use std::fmt;

use hdrhistogram::Histogram;
use serde::Serialize;

use crate::stats::{LatencyKind, Stats, json_name};

/// The result of a run. Its fields' names are the keys of the `--json` output.
#[derive(Serialize)]
pub struct Report {
    sockets: usize,
    seconds: f64,
    moves: u64,
    moves_per_second: f64,
    lobby_updates: u64,
    latency_ms: BTreeMap<LatencyKind, Latency>,
    rounds: BTreeMap<String, u64>,
    refusals: BTreeMap<String, u64>,
    failed_dials: BTreeMap<String, u64>,
    cut_off: u64,
    restarts: Vec<Restart>,
    pub faults: u64,
    first_faults: Vec<String>,
}

#[derive(Serialize)]
struct Latency {
    count: u64,
    p50: f64,
    p90: f64,
    p99: f64,
    max: f64,
}

#[derive(Serialize)]
struct Restart {
    down_seconds: f64,
    all_back_seconds: Option<f64>,
}

impl Report {
    /// Summarises the statistics of a finished run.
    pub fn new(sockets: usize, stats: &Stats) -> Self {
        let moves = stats.moves();
        let seconds = stats.measured.as_secs_f64();
        let restarts = stats.restarts.iter().map(|restart| Restart {
            down_seconds: restart.down.as_secs_f64(),
            all_back_seconds: restart.all_back.map(|time| time.as_secs_f64()),
        });
        Self {
            sockets,
            seconds,
            moves,
            moves_per_second: if moves == 0 {
                0.0
            } else {
                moves as f64 / seconds
            },
            lobby_updates: stats.lobby_updates,
            latency_ms: stats
                .latencies
                .iter()
                .map(|(&kind, micros)| (kind, micros.into()))
                .collect(),
            rounds: stats.rounds.clone(),
            refusals: stats.refusals.clone(),
            failed_dials: stats.failed_dials.clone(),
            cut_off: stats.cut_off,
            restarts: restarts.collect(),
            faults: stats.faults,
            first_faults: stats.first_faults.clone(),
        }
    }
}

impl From<&Histogram<u64>> for Latency {
    fn from(micros: &Histogram<u64>) -> Self {
        let [p50, p90, p99, max] =
            [0.5, 0.9, 0.99, 1.0].map(|share| micros.value_at_quantile(share) as f64 / 1000.0);
        Self {
            count: micros.len(),
            p50,
            p90,
            p99,
            max,
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            sockets,
            seconds,
            moves,
            moves_per_second,
            ..
        } = self;
        writeln!(
            f,
            "{sockets} sockets for {seconds:.1} s: {moves} moves, {moves_per_second:.0} a second\n"
        )?;
        writeln!(
            f,
            "{:18}{:>10}{:>10}{:>10}{:>10}{:>10}",
            "latency in ms", "count", "p50", "p90", "p99", "max"
        )?;
        for (kind, latency) in &self.latency_ms {
            write!(f, "{:18}{:10}", json_name(kind), latency.count)?;
            for millis in [latency.p50, latency.p90, latency.p99, latency.max] {
                write!(f, "{millis:10.1}")?;
            }
            writeln!(f)?;
        }
        writeln!(f)?;
        writeln!(f, "rounds: {}", list_counts(&self.rounds))?;
        writeln!(f, "refusals: {}", list_counts(&self.refusals))?;
        writeln!(f, "failed dials: {}", list_counts(&self.failed_dials))?;
        writeln!(f, "sockets cut off: {}", self.cut_off)?;
        for restart in &self.restarts {
            write!(f, "restart: down for {:.1} s, ", restart.down_seconds)?;
            match restart.all_back_seconds {
                Some(seconds) => writeln!(f, "all back {seconds:.1} s later")?,
                None => writeln!(f, "some never came back")?,
            }
        }
        if self.faults == 0 {
            return writeln!(f, "No move was lost or altered.");
        }
        writeln!(f, "faults: {}", self.faults)?;
        for fault in &self.first_faults {
            writeln!(f, "  {fault}")?;
        }
        Ok(())
    }
}

/// Text such as "12 complete, 3 resigned", or "none".
fn list_counts(counts: &BTreeMap<String, u64>) -> String {
    if counts.is_empty() {
        return "none".into();
    }
    let items: Vec<_> = counts
        .iter()
        .map(|(name, count)| format!("{count} {name}"))
        .collect();
    items.join(", ")
}
