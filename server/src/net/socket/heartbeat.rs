//! Whether a socket is alive, and how long its round trip takes.

use std::time::Duration;

use tokio::time::Instant;

use crate::notify::Outbox;
use crate::rooms::SeatStatus;

// These count beats of silence. A player is pinged at every one.
const PING_WATCHER_EVERY: u32 = 4;
const OFFLINE_AFTER: u32 = 2;
const DEAD_AFTER: u32 = 12;
/// How old a timed player's round trip may be before it is measured again.
const MEASURE_LAG_EVERY: Duration = Duration::from_secs(3);

/// Counts a socket's silence, and pings it.
pub struct Heartbeat {
    beat: Duration,
    /// When the present beat began: at the last frame, or at the end of the last silent beat.
    beat_began: Instant,
    silent_beats: u32,
    last_ping: Option<Instant>,
    is_awaiting_pong: bool,
    lag: Duration,
}

/// What a check has found.
#[derive(PartialEq)]
pub enum Liveness {
    Unchanged,
    /// It has just been silent for long enough to show as offline.
    Offline,
    /// It must be closed.
    Dead,
}

impl Heartbeat {
    /// `beat` is the `heartbeat` setting.
    pub fn new(beat: Duration) -> Self {
        Self {
            beat,
            beat_began: Instant::now(),
            silent_beats: 0,
            last_ping: None,
            is_awaiting_pong: false,
            lag: Duration::ZERO,
        }
    }

    /// When to call [`Heartbeat::check`]. A frame only makes this later, so a timer that was set
    /// before the frame need not be reset.
    pub fn next_check(&self) -> Instant {
        self.beat_began + self.beat
    }

    /// Counts a silent beat, if one has passed, and pings the socket if that is due.
    pub fn check(&mut self, status: SeatStatus, outbox: &Outbox) -> Liveness {
        if Instant::now() < self.next_check() {
            return Liveness::Unchanged;
        }
        self.beat_began = Instant::now();
        self.silent_beats += 1;
        match self.silent_beats {
            DEAD_AFTER => Liveness::Dead,
            OFFLINE_AFTER => Liveness::Offline,
            beats => {
                if status.is_player || beats.is_multiple_of(PING_WATCHER_EVERY) {
                    self.ping(outbox);
                }
                Liveness::Unchanged
            }
        }
    }

    /// Notes any frame. Returns whether it brings the socket back online.
    pub fn frame_received(&mut self) -> bool {
        let was_offline = self.silent_beats >= OFFLINE_AFTER;
        self.beat_began = Instant::now();
        self.silent_beats = 0;
        was_offline
    }

    /// Measures the round trip, if this pong was asked for.
    pub fn pong_received(&mut self) {
        if let (true, Some(sent_at)) = (self.is_awaiting_pong, self.last_ping) {
            self.lag = sent_at.elapsed();
            self.is_awaiting_pong = false;
        }
    }

    /// The round trip, as last measured.
    pub fn lag(&self) -> Duration {
        self.lag
    }

    /// Keeps the round trip fresh, where a clock depends on it.
    pub fn measure_lag(&mut self, status: SeatStatus, outbox: &Outbox) {
        let is_stale = || {
            self.last_ping
                .is_none_or(|at| at.elapsed() >= MEASURE_LAG_EVERY)
        };
        if status.is_player && status.is_timed && is_stale() {
            self.ping(outbox);
        }
    }

    fn ping(&mut self, outbox: &Outbox) {
        self.last_ping = Some(Instant::now());
        self.is_awaiting_pong = true;
        outbox.ping();
    }
}
