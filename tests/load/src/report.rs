//! The result of a run, as text or JSON.

use std::collections::BTreeMap;
use std::fmt;

use hdrhistogram::Histogram;
use serde::Serialize;

use crate::tally::{Kind, Tally, name};

#[derive(Serialize)]
pub struct Report {
    sockets: usize,
    seconds: f64,
    moves: u64,
    moves_per_second: f64,
    lobby_updates: u64,
    latency_ms: BTreeMap<Kind, Latency>,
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
    pub fn new(sockets: usize, tally: &Tally) -> Self {
        let (moves, seconds) = (tally.moves(), tally.measured.as_secs_f64());
        let restarts = tally.restarts.iter().map(|restart| Restart {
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
            lobby_updates: tally.lobby_updates,
            latency_ms: tally
                .latencies
                .iter()
                .map(|(&kind, micros)| (kind, micros.into()))
                .collect(),
            rounds: tally.rounds.clone(),
            refusals: tally.refusals.clone(),
            failed_dials: tally.failed_dials.clone(),
            cut_off: tally.cut_off,
            restarts: restarts.collect(),
            faults: tally.faults,
            first_faults: tally.first_faults.clone(),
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
        for (
            kind,
            Latency {
                count,
                p50,
                p90,
                p99,
                max,
            },
        ) in &self.latency_ms
        {
            writeln!(
                f,
                "{:18}{count:10}{p50:10.1}{p90:10.1}{p99:10.1}{max:10.1}",
                name(kind)
            )?;
        }
        writeln!(f)?;
        for (title, counts) in [
            ("rounds", &self.rounds),
            ("refusals", &self.refusals),
            ("failed dials", &self.failed_dials),
        ] {
            let counts: Vec<_> = counts
                .iter()
                .map(|(name, count)| format!("{count} {name}"))
                .collect();
            writeln!(
                f,
                "{title}: {}",
                if counts.is_empty() {
                    "none".into()
                } else {
                    counts.join(", ")
                }
            )?;
        }
        writeln!(f, "sockets cut off: {}", self.cut_off)?;
        for Restart {
            down_seconds,
            all_back_seconds,
        } in &self.restarts
        {
            let back = all_back_seconds.map_or("some never came back".into(), |time| {
                format!("all back {time:.1} s later")
            });
            writeln!(f, "restart: down for {down_seconds:.1} s, {back}")?;
        }
        if self.faults == 0 {
            return writeln!(f, "No move was lost or altered.");
        }
        writeln!(f, "faults: {}", self.faults)?;
        self.first_faults
            .iter()
            .try_for_each(|fault| writeln!(f, "  {fault}"))
    }
}
