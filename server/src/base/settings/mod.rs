//! The server's settings and their defaults. `docs/settings.md` describes them for operators.

mod formats;
mod load;
mod urls;

use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use dots_core::room::Timeouts;
use ipnet::IpNet;
use serde::{Deserialize, Serialize};
use url::Url;

const DAY: Duration = Duration::from_hours(24);
/// 30.44 days, which is what `1month` means in a setting.
const MONTH: Duration = Duration::from_secs(2_630_016);

/// The server's settings, from an optional TOML file and the `DOTS_*` variables that override it.
#[derive(Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The address to serve on.
    pub listen: SocketAddr,
    /// The address for metrics and moderation.
    pub admin_listen: Option<SocketAddr>,
    /// The folder for the SQLite database.
    pub data_dir: PathBuf,
    /// PostgreSQL, to use instead of SQLite.
    #[serde(
        deserialize_with = "formats::optional_url",
        serialize_with = "formats::without_secrets",
        skip_serializing_if = "Option::is_none"
    )]
    pub database_url: Option<Url>,
    /// The NATS servers through which the nodes of a cluster talk.
    #[serde(
        deserialize_with = "formats::url_list",
        serialize_with = "formats::without_secrets",
        skip_serializing_if = "Vec::is_empty"
    )]
    pub nats_url: Vec<Url>,
    /// The URL at which players reach the server. Once loaded, its path ends with a slash.
    pub public_url: Option<Url>,
    /// The proxies whose `X-Forwarded-For` header is believed.
    #[serde(deserialize_with = "formats::networks")]
    pub trusted_proxies: Vec<IpNet>,
    /// How log lines are written.
    #[serde(deserialize_with = "formats::ignoring_case")]
    pub log_format: LogFormat,
    /// The least severe lines that are logged.
    #[serde(deserialize_with = "formats::ignoring_case")]
    pub log_level: LogLevel,
    /// How long a room or an event is kept after its last change.
    #[serde(with = "humantime_serde")]
    pub room_lifetime: Duration,
    /// How long a player with no finished game, room or event is kept after their last visit.
    #[serde(with = "humantime_serde")]
    pub guest_lifetime: Duration,
    /// How long a quick match or an event's game waits for each player's first line.
    #[serde(with = "humantime_serde")]
    pub first_move_wait: Duration,
    /// How long a player may be offline in a quick match or an event while their opponent waits.
    #[serde(with = "humantime_serde")]
    pub absence_wait: Duration,
    /// How long a timed group waits for an offline player before the computer plays for them.
    #[serde(with = "humantime_serde")]
    pub stand_in_wait: Duration,
    /// How long a quick match or an event's game waits when every person in it is offline.
    #[serde(with = "humantime_serde")]
    pub outage_wait: Duration,
    /// How long a player's socket may be silent before it is pinged.
    #[serde(with = "humantime_serde")]
    pub heartbeat: Duration,
    /// The `[limits]` section.
    pub limits: LimitSettings,
}

/// Limits on what clients can use. Unless a field says otherwise, it applies to each address.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LimitSettings {
    /// False turns off the rate limits and the per-address limits, for benchmarks.
    pub enabled: bool,
    /// Open sockets, over all addresses.
    pub connections: usize,
    /// Open sockets.
    pub connections_per_address: usize,
    /// Computer players thinking at the same time, over all addresses.
    pub computers: usize,
    /// New players.
    pub players_per_hour: NonZeroU32,
    /// New players, over all addresses.
    pub players_per_hour_overall: NonZeroU32,
    /// New rooms, events and seeks.
    pub rooms_per_hour: NonZeroU32,
    /// New rooms, events and seeks, over all addresses.
    pub rooms_per_hour_overall: NonZeroU32,
    /// Rematch requests, and seats given up or freed.
    pub rematches_per_hour: NonZeroU32,
    /// Games in events, and the cost of saving those events.
    pub event_games_per_hour: NonZeroU32,
    /// Room or event codes that do not exist.
    pub wrong_codes_per_hour: NonZeroU32,
    /// Requests that read the database or change a name or a setup.
    pub lookups_per_minute: NonZeroU32,
    /// HTTP requests.
    pub requests_per_minute: NonZeroU32,
}

/// How log lines are written.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LogFormat {
    /// Plain text, for people.
    Text,
    /// One JSON object on each line.
    Json,
}

/// The severity of a log line, most severe first.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LogLevel {
    /// Something has failed.
    Error,
    /// Something may need the operator's attention.
    Warn,
    /// The server has started, stopped or been given a command.
    Info,
    /// Details for developers.
    Debug,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            listen: ([0, 0, 0, 0], 8080).into(),
            admin_listen: None,
            data_dir: "data".into(),
            database_url: None,
            nats_url: Vec::new(),
            public_url: None,
            trusted_proxies: Vec::new(),
            log_format: LogFormat::Text,
            log_level: LogLevel::Info,
            room_lifetime: 30 * DAY,
            guest_lifetime: 3 * MONTH,
            first_move_wait: Duration::from_secs(30),
            absence_wait: Duration::from_secs(60),
            stand_in_wait: Duration::from_secs(20),
            outage_wait: Duration::from_mins(10),
            heartbeat: Duration::from_secs(5),
            limits: LimitSettings::default(),
        }
    }
}

impl Default for LimitSettings {
    fn default() -> Self {
        let count = |count| NonZeroU32::new(count).expect("not zero");
        Self {
            enabled: true,
            connections: 100_000,
            connections_per_address: 3000,
            computers: 500,
            players_per_hour: count(3000),
            players_per_hour_overall: count(200_000),
            rooms_per_hour: count(2000),
            rooms_per_hour_overall: count(500_000),
            rematches_per_hour: count(20_000),
            event_games_per_hour: count(60_000),
            wrong_codes_per_hour: count(600),
            lookups_per_minute: count(3000),
            requests_per_minute: count(30_000),
        }
    }
}

impl Settings {
    /// The settings that a room needs.
    pub(crate) fn timeouts(&self) -> Timeouts {
        Timeouts {
            lifetime: self.room_lifetime,
            first_move: self.first_move_wait,
            absence: self.absence_wait,
            stand_in: self.stand_in_wait,
            outage: self.outage_wait,
        }
    }

    /// Whether this address is one of the trusted proxies.
    pub(crate) fn trusts(&self, proxy: IpAddr) -> bool {
        self.trusted_proxies
            .iter()
            .any(|network| network.contains(&proxy))
    }

    /// The settings as the text of a settings file, with passwords hidden.
    pub fn to_toml(&self) -> anyhow::Result<String> {
        Ok(toml::to_string(self)?)
    }
}
