//! Settings: an optional TOML file, overridden by `DOTS_*` variables.

use std::net::SocketAddr;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};
use config::{Config, Environment, File, FileFormat};
use ipnet::IpNet;
use serde::Deserialize;
use url::Url;

use crate::room::Patience;

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub listen: SocketAddr,
    pub data_dir: PathBuf,
    /// Where players reach this server. Invites point here.
    pub public_url: Option<Url>,
    /// Networks whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<IpNet>,
    /// How long a room is kept after its last move, result or new player.
    #[serde(with = "humantime_serde")]
    pub room_lifetime: Duration,
    /// How long a matched game waits for each player's first line before it is aborted.
    #[serde(with = "humantime_serde")]
    pub first_move_wait: Duration,
    /// How long a matched player may be away before the other may claim the game.
    #[serde(with = "humantime_serde")]
    pub absence_wait: Duration,
    /// How long a seated socket may be silent before it is pinged. After twice that, it shows as offline.
    #[serde(with = "humantime_serde")]
    pub heartbeat: Duration,
    pub limits: LimitSettings,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LimitSettings {
    /// Off lifts the rate and per-address limits, for benchmarks.
    pub enabled: bool,
    pub connections: usize,
    pub connections_per_address: usize,
    pub players_per_hour: NonZeroU32,
    pub rooms_per_hour: NonZeroU32,
    pub rematches_per_hour: NonZeroU32,
    pub lookups_per_minute: NonZeroU32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            listen: ([0, 0, 0, 0], 8080).into(),
            data_dir: "data".into(),
            public_url: None,
            trusted_proxies: Vec::new(),
            room_lifetime: Duration::from_secs(30 * 24 * 60 * 60),
            first_move_wait: Duration::from_secs(30),
            absence_wait: Duration::from_secs(60),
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
            players_per_hour: count(3000),
            rooms_per_hour: count(2000),
            rematches_per_hour: count(20_000),
            lookups_per_minute: count(3000),
        }
    }
}

impl Settings {
    pub(crate) fn patience(&self) -> Patience {
        Patience { lifetime: self.room_lifetime, first_move: self.first_move_wait, absence: self.absence_wait }
    }

    pub fn load(file: Option<&Path>) -> anyhow::Result<Self> {
        let path = file.unwrap_or(Path::new("dots.toml"));
        let environment = Environment::with_prefix("DOTS")
            .prefix_separator("_")
            .separator("__")
            .ignore_empty(true)
            .try_parsing(true)
            .list_separator(",")
            .with_list_parse_key("trusted_proxies");
        let mut settings: Self = Config::builder()
            .add_source(File::from(path).format(FileFormat::Toml).required(file.is_some()))
            .add_source(environment)
            .build()
            .and_then(Config::try_deserialize)
            .context("bad settings")?;

        ensure!(!settings.heartbeat.is_zero(), "bad settings: heartbeat must be longer than 0s");
        if let Some(url) = &mut settings.public_url {
            ensure!(matches!(url.scheme(), "http" | "https"), "bad settings: public_url must start with http(s)://");
            // Links are resolved against it, so it must name a folder.
            url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
        }
        Ok(settings)
    }
}
