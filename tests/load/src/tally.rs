//! What has been measured and counted so far.

use std::collections::BTreeMap;
use std::time::Duration;

use dots_protocol::{EndReason, Reason};
use dots_rules::Level;
use hdrhistogram::Histogram;
use serde::Serialize;
use tokio::time::Instant;

const FAULTS_SHOWN: usize = 10;

/// What a latency is of. `docs/load.md` says from when to when.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    MoveToSelf,
    MoveToOpponent,
    MoveToWatcher,
    Pairing,
    NextGame,
    Connect,
    Create,
    Join,
    JoinEvent,
    Watch,
    Lobby,
    Visit,
    Return,
    Replay,
    MyGames,
    Leaderboard,
    OwnDelay,
    #[serde(untagged)]
    Computer(Level),
}

pub struct Restart {
    /// From the first client cut off to the first one welcomed by the new process.
    pub down: Duration,
    pub up_at: Instant,
    /// From then until the last client had fresh state.
    pub all_back: Option<Duration>,
}

#[derive(Default)]
pub struct Tally {
    began: Option<Instant>,
    pub measured: Duration,
    /// In microseconds.
    pub latencies: BTreeMap<Kind, Histogram<u64>>,
    pub lobby_updates: u64,
    pub rounds: BTreeMap<String, u64>,
    pub refusals: BTreeMap<String, u64>,
    pub failed_dials: BTreeMap<String, u64>,
    pub faults: u64,
    pub first_faults: Vec<String>,

    pub arrived: usize,
    pub away: usize,
    pub cut_off: u64,
    outage_began: Option<Instant>,
    server_run: Option<u32>,
    pub restarts: Vec<Restart>,
}

impl Kind {
    /// These happen mostly while the crowd gathers, so they count from the very start.
    fn is_entry(self) -> bool {
        matches!(
            self,
            Self::Connect
                | Self::Create
                | Self::Join
                | Self::JoinEvent
                | Self::Watch
                | Self::Lobby
                | Self::Pairing
        )
    }
}

impl Tally {
    pub fn begin(&mut self, now: Instant) {
        self.began = Some(now);
    }

    pub fn end(&mut self, now: Instant) {
        self.measured = now - self.began.unwrap_or(now);
    }

    pub fn time(&mut self, kind: Kind, from: Instant, to: Instant) {
        if kind.is_entry() || self.began.is_some_and(|began| from >= began) {
            let latencies = self
                .latencies
                .entry(kind)
                .or_insert_with(|| Histogram::new(3).expect("a valid precision"));
            latencies
                .record((to - from).as_micros() as u64)
                .expect("it grows to fit");
        }
    }

    /// Our own lines that the server has confirmed.
    pub fn moves(&self) -> u64 {
        self.latencies
            .get(&Kind::MoveToSelf)
            .map_or(0, Histogram::len)
    }

    pub fn lobby_update(&mut self) {
        self.lobby_updates += u64::from(self.began.is_some() && self.measured.is_zero());
    }

    pub fn round(&mut self, reason: EndReason) {
        *self.rounds.entry(name(reason)).or_default() += 1;
    }

    pub fn refusal(&mut self, code: Reason) {
        *self.refusals.entry(name(code)).or_default() += 1;
    }

    pub fn failed_dial(&mut self, error: &anyhow::Error) {
        *self.failed_dials.entry(error.to_string()).or_default() += 1;
    }

    pub fn fault(&mut self, description: String) {
        self.faults += 1;
        if self.first_faults.len() < FAULTS_SHOWN {
            self.first_faults.push(description);
        }
    }

    pub fn cut_off(&mut self, now: Instant) {
        self.cut_off += 1;
        self.away += 1;
        self.outage_began.get_or_insert(now);
    }

    pub fn welcomed(&mut self, server_run: u32, now: Instant) {
        if self
            .server_run
            .replace(server_run)
            .is_some_and(|last| last != server_run)
        {
            self.restarts.push(Restart {
                down: now - self.outage_began.unwrap_or(now),
                up_at: now,
                all_back: None,
            });
        }
    }

    pub fn returned(&mut self, since: Instant, now: Instant) {
        self.time(Kind::Return, since, now);
        self.away -= 1;
        if self.away == 0 {
            self.outage_began = None;
            for restart in &mut self.restarts {
                restart.all_back.get_or_insert(now - restart.up_at);
            }
        }
    }

    /// One line, for the progress bar.
    pub fn summary(&self) -> String {
        let refusals: u64 = self.refusals.values().sum();
        format!(
            "s, {} moves, {} away, {refusals} refusals, {} faults",
            self.moves(),
            self.away,
            self.faults
        )
    }
}

/// The name that a variant has in JSON.
pub fn name(variant: impl Serialize) -> String {
    serde_json::to_value(variant)
        .ok()
        .and_then(|name| name.as_str().map(String::from))
        .unwrap_or_default()
}
