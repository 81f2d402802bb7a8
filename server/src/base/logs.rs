//! The log, on standard error.

use std::io::{IsTerminal, stderr};
use std::num::NonZeroU32;
use std::sync::LazyLock;

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::base::settings::{LogFormat, LogLevel, Settings};

/// Starts logging, in the format and at the level that the settings choose.
pub fn start(settings: &Settings) {
    let level = match settings.log_level {
        LogLevel::Error => Level::ERROR,
        LogLevel::Warn => Level::WARN,
        LogLevel::Info => Level::INFO,
        LogLevel::Debug => Level::DEBUG,
    };
    // Only this crate's lines are logged. A library's could flood the log, or contain a password.
    let own_lines = Targets::new().with_target(env!("CARGO_CRATE_NAME"), level);
    // Errors in writing the log are ignored. Reporting them to the same full disk would panic.
    let log = tracing_subscriber::fmt()
        .with_max_level(level)
        .with_writer(stderr)
        .with_target(false)
        .log_internal_errors(false);
    match settings.log_format {
        LogFormat::Text => log
            .with_ansi(stderr().is_terminal())
            .finish()
            .with(own_lines)
            .init(),
        LogFormat::Json => log
            .json()
            .flatten_event(true)
            .finish()
            .with(own_lines)
            .init(),
    }
}

/// Whether a line of this kind may be logged now. Use it to rate-limit any line that a client or a
/// failure could cause again and again.
pub fn log_allowed(kind: &'static str) -> bool {
    const LINES_PER_MINUTE: NonZeroU32 = NonZeroU32::new(6).unwrap();
    static ALLOWANCE: LazyLock<DefaultKeyedRateLimiter<&str>> =
        LazyLock::new(|| RateLimiter::keyed(Quota::per_minute(LINES_PER_MINUTE)));
    ALLOWANCE.check_key(&kind).is_ok()
}
