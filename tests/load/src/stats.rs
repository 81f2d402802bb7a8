//! The measurements and counts of a run.

use std::collections::BTreeMap;
use std::time::Duration;

use dots_protocol::{EndReason, Reason};
use dots_rules::Level;
use hdrhistogram::Histogram;
use serde::Serialize;
use tokio::time::Instant;

const FAULTS_SHOWN: usize = 10;

/// What a latency measures. `docs/load.md` says when each one starts and ends.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LatencyKind {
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

/// A restart of the server, as the clients saw it.
pub struct Restart {
    /// From when the first client was cut off, until the new process welcomed a client.
    pub down: Duration,
    /// When the new process first welcomed a client.
    pub up_at: Instant,
    /// From `up_at` until every client had fresh state again.
    pub all_back: Option<Duration>,
}

/// Everything that has been measured and counted so far.
#[derive(Default)]
pub struct Stats {
    measuring_since: Option<Instant>,
    /// The length of the measuring phase. It is zero until that phase has ended.
    pub measured: Duration,
    /// In microseconds.
    pub latencies: BTreeMap<LatencyKind, Histogram<u64>>,
    pub lobby_updates: u64,
    pub rounds: BTreeMap<String, u64>,
    pub refusals: BTreeMap<String, u64>,
    pub failed_dials: BTreeMap<String, u64>,
    pub faults: u64,
    pub first_faults: Vec<String>,

    /// How many of the users who stay for the whole run have connected.
    pub arrived: usize,
    /// How many clients are cut off now.
    pub disconnected: usize,
    /// How many times a client has been cut off.
    pub cut_off: u64,
    outage_began: Option<Instant>,
    /// The `run` from the latest `welcome`. It changes when the server restarts.
    server_run: Option<u32>,
    pub restarts: Vec<Restart>,
}

impl LatencyKind {
    /// Whether this is recorded before the measuring phase too. These mostly happen while the users
    /// are connecting.
    fn counts_from_start(self) -> bool {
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

impl Stats {
    /// Begins the measuring phase.
    pub fn start_measuring(&mut self, now: Instant) {
        self.measuring_since = Some(now);
    }

    /// Ends the measuring phase.
    pub fn stop_measuring(&mut self, now: Instant) {
        self.measured = now - self.measuring_since.unwrap_or(now);
    }

    /// Records a latency, unless it began before the measuring phase and does not count from the
    /// start.
    pub fn record_latency(&mut self, kind: LatencyKind, from: Instant, to: Instant) {
        if kind.counts_from_start() || self.measuring_since.is_some_and(|since| from >= since) {
            let latencies = self
                .latencies
                .entry(kind)
                .or_insert_with(|| Histogram::new(3).expect("a valid precision"));
            latencies
                .record((to - from).as_micros() as u64)
                .expect("it grows to fit");
        }
    }

    /// How many of the users' moves the server has confirmed.
    pub fn moves(&self) -> u64 {
        self.latencies
            .get(&LatencyKind::MoveToSelf)
            .map_or(0, Histogram::len)
    }

    /// Counts a `lobby` message, during the measuring phase.
    pub fn record_lobby_update(&mut self) {
        let is_measuring = self.measuring_since.is_some() && self.measured.is_zero();
        if is_measuring {
            self.lobby_updates += 1;
        }
    }

    /// Counts a finished round.
    pub fn record_round(&mut self, reason: EndReason) {
        *self.rounds.entry(json_name(reason)).or_default() += 1;
    }

    /// Counts an `error` message.
    pub fn record_refusal(&mut self, code: Reason) {
        *self.refusals.entry(json_name(code)).or_default() += 1;
    }

    /// Counts a socket that could not be opened.
    pub fn record_failed_connect(&mut self, error: &anyhow::Error) {
        *self.failed_dials.entry(error.to_string()).or_default() += 1;
    }

    /// Counts a fault, and keeps the descriptions of the first few.
    pub fn record_fault(&mut self, description: String) {
        self.faults += 1;
        if self.first_faults.len() < FAULTS_SHOWN {
            self.first_faults.push(description);
        }
    }

    /// Records that a client has lost its connection.
    pub fn record_cut_off(&mut self, now: Instant) {
        self.cut_off += 1;
        self.disconnected += 1;
        self.outage_began.get_or_insert(now);
    }

    /// Records a `welcome` message, from which a restart of the server is detected.
    pub fn record_welcome(&mut self, server_run: u32, now: Instant) {
        let previous = self.server_run.replace(server_run);
        if previous.is_some_and(|previous| previous != server_run) {
            self.restarts.push(Restart {
                down: now - self.outage_began.unwrap_or(now),
                up_at: now,
                all_back: None,
            });
        }
    }

    /// Records that a client that was cut off at `since` has fresh state again.
    pub fn record_return(&mut self, since: Instant, now: Instant) {
        self.record_latency(LatencyKind::Return, since, now);
        self.disconnected -= 1;
        if self.disconnected == 0 {
            self.outage_began = None;
            for restart in &mut self.restarts {
                restart.all_back.get_or_insert(now - restart.up_at);
            }
        }
    }

    /// The text that follows the elapsed seconds in the progress bar.
    pub fn summary(&self) -> String {
        let refusals: u64 = self.refusals.values().sum();
        format!(
            "s, {} moves, {} away, {refusals} refusals, {} faults",
            self.moves(),
            self.disconnected,
            self.faults
        )
    }
}

/// The name that an enum variant has in JSON.
pub fn json_name(variant: impl Serialize) -> String {
    serde_json::to_value(variant)
        .ok()
        .and_then(|name| name.as_str().map(String::from))
        .unwrap_or_default()
}
