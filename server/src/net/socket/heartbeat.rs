//! Whether a socket is alive, and how far away it is.

use std::time::Duration;

use tokio::time::Instant;

use super::Outbox;
use crate::live::Stay;

/// In heartbeats: how often a socket without a seat is pinged, when a seat shows as offline, and
/// when to hang up.
const UNSEATED_PING_BEATS: u32 = 4;
const OFFLINE_BEATS: u32 = 2;
const HANG_UP_BEATS: u32 = 12;
/// How old a timed player's round trip may be before it is measured again.
const MEASURE_EVERY: Duration = Duration::from_secs(3);

pub struct Heartbeat {
    beat: Duration,
    /// When the present beat began: at the last frame, or the last beat missed.
    since: Instant,
    silent_beats: u32,
    last_ping: Option<Instant>,
    awaiting_pong: bool,
}

pub enum Pulse {
    Fine,
    Offline,
    Dead,
}

impl Heartbeat {
    pub fn new(beat: Duration) -> Self {
        Self {
            beat,
            since: Instant::now(),
            silent_beats: 0,
            last_ping: None,
            awaiting_pong: false,
        }
    }

    /// When to [`check`](Self::check). A frame only puts that off, so no timer need be reset for
    /// it.
    pub fn due(&self) -> Instant {
        self.since + self.beat
    }

    pub fn check(&mut self, stay: Stay, outbox: &Outbox) -> Pulse {
        if Instant::now() < self.due() {
            return Pulse::Fine;
        }
        self.since = Instant::now();
        self.silent_beats += 1;
        match self.silent_beats {
            HANG_UP_BEATS => return Pulse::Dead,
            OFFLINE_BEATS => return Pulse::Offline,
            beats if stay.seated || beats.is_multiple_of(UNSEATED_PING_BEATS) => self.ping(outbox),
            _ => {}
        }
        Pulse::Fine
    }

    /// A frame has come. Returns whether that brings the socket back online.
    pub fn heard(&mut self) -> bool {
        self.since = Instant::now();
        std::mem::take(&mut self.silent_beats) >= OFFLINE_BEATS
    }

    /// The round trip, if this pong was asked for.
    pub fn pong(&mut self) -> Option<Duration> {
        self.last_ping
            .filter(|_| std::mem::take(&mut self.awaiting_pong))
            .map(|sent| sent.elapsed())
    }

    /// Keeps the round trip fresh where a clock depends on it.
    pub fn measure(&mut self, stay: Stay, outbox: &Outbox) {
        if stay.seated
            && stay.timed
            && self
                .last_ping
                .is_none_or(|sent| sent.elapsed() >= MEASURE_EVERY)
        {
            self.ping(outbox);
        }
    }

    fn ping(&mut self, outbox: &Outbox) {
        (self.last_ping, self.awaiting_pong) = (Some(Instant::now()), true);
        outbox.ping();
    }
}
