//! Settings: an optional TOML file, overridden by `DOTS_*` variables. `docs/settings.md` explains
//! each.

use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};
use config::{Config, Environment, File, FileFormat};
use ipnet::IpNet;
use serde::de::{DeserializeOwned, Error, IntoDeserializer};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use url::{Position, Url};

use dots_core::room::Timeouts;

const DAY: Duration = Duration::from_hours(24);
/// As the settings count one: 30.44 days.
const MONTH: Duration = Duration::from_secs(2_630_016);

/// What sqlx reads from a URL's query, besides `options[NAME]`. It would ignore anything else.
const DATABASE_PARAMETERS: [&str; 18] = [
    "sslmode",
    "ssl-mode",
    "sslrootcert",
    "ssl-root-cert",
    "ssl-ca",
    "sslcert",
    "ssl-cert",
    "sslkey",
    "ssl-key",
    "statement-cache-capacity",
    "host",
    "hostaddr",
    "port",
    "dbname",
    "user",
    "password",
    "application_name",
    "options",
];

#[derive(Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub listen: SocketAddr,
    pub admin_listen: Option<SocketAddr>,
    pub data_dir: PathBuf,
    #[serde(
        deserialize_with = "at_most_one_url",
        serialize_with = "without_secrets"
    )]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub database_url: Option<Url>,
    #[serde(
        deserialize_with = "urls",
        serialize_with = "without_secrets",
        skip_serializing_if = "Vec::is_empty"
    )]
    pub nats_url: Vec<Url>,
    pub public_url: Option<Url>,
    #[serde(deserialize_with = "networks")]
    pub trusted_proxies: Vec<IpNet>,
    #[serde(deserialize_with = "in_any_case")]
    pub log_format: LogFormat,
    #[serde(deserialize_with = "in_any_case")]
    pub log_level: LogLevel,
    #[serde(with = "humantime_serde")]
    pub room_lifetime: Duration,
    #[serde(with = "humantime_serde")]
    pub guest_lifetime: Duration,
    #[serde(with = "humantime_serde")]
    pub first_move_wait: Duration,
    #[serde(with = "humantime_serde")]
    pub absence_wait: Duration,
    #[serde(with = "humantime_serde")]
    pub stand_in_wait: Duration,
    #[serde(with = "humantime_serde")]
    pub outage_wait: Duration,
    #[serde(with = "humantime_serde")]
    pub heartbeat: Duration,
    pub limits: LimitSettings,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LimitSettings {
    pub enabled: bool,
    pub connections: usize,
    pub connections_per_address: usize,
    pub computers: usize,
    pub players_per_hour: NonZeroU32,
    pub players_per_hour_overall: NonZeroU32,
    pub rooms_per_hour: NonZeroU32,
    pub rooms_per_hour_overall: NonZeroU32,
    pub rematches_per_hour: NonZeroU32,
    pub event_games_per_hour: NonZeroU32,
    pub wrong_codes_per_hour: NonZeroU32,
    pub lookups_per_minute: NonZeroU32,
    pub requests_per_minute: NonZeroU32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LogFormat {
    Text,
    Json,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LogLevel {
    Error,
    Warn,
    Info,
    Debug,
}

/// Takes a list, or one string with commas. A bare address stands for the network that holds only
/// it.
fn networks<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<IpNet>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a list of addresses or networks")]
    enum Given {
        List(Vec<String>),
        WithCommas(String),
    }
    let parse = |text: &str| {
        let network = text
            .parse()
            .or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
        network.map_err(|_| {
            D::Error::custom(format!(
                "{text:?} is not an address or a network such as 10.0.0.0/8"
            ))
        })
    };
    match Given::deserialize(deserializer)? {
        Given::List(texts) => texts.iter().map(|text| parse(text.trim())).collect(),
        Given::WithCommas(text) => text.split(',').map(|text| parse(text.trim())).collect(),
    }
}

/// Separated by commas. A bad one is not repeated, since it may hold a password.
fn urls<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Url>, D::Error> {
    String::deserialize(deserializer)?
        .split(',')
        .map(|url| url.parse().map_err(D::Error::custom))
        .collect()
}

fn at_most_one_url<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Url>, D::Error> {
    String::deserialize(deserializer)?
        .parse()
        .map(Some)
        .map_err(D::Error::custom)
}

fn is_database_parameter(name: &str) -> bool {
    DATABASE_PARAMETERS.contains(&name) || name.starts_with("options[") && name.ends_with(']')
}

/// A `/`, `?` or `#` in a password ends the host early, so that the password is read as a port and
/// a path. The `@` that follows gives it away.
fn check_credentials(setting: &str, url: &Url) -> anyhow::Result<()> {
    let in_query = url.query_pairs().any(|(name, value)| {
        name.contains('@') || value.contains('@') && !is_database_parameter(&name)
    });
    ensure!(
        !in_query
            && !url.path().contains('@')
            && !url
                .fragment()
                .is_some_and(|fragment| fragment.contains('@')),
        "bad settings: {setting} has an @ after its host; in a user name or password, write / as %2F, ? as %3F, \
         # as %23 and @ as %40"
    );
    Ok(())
}

fn check_database_url(url: &Url) -> anyhow::Result<()> {
    ensure!(
        matches!(url.scheme(), "postgres" | "postgresql"),
        "bad settings: database_url must start with postgres://"
    );
    check_credentials("database_url", url)?;
    // A misspelt `sslmode` would otherwise leave the connection unverified.
    for (name, _) in url.query_pairs() {
        ensure!(
            is_database_parameter(&name),
            "bad settings: database_url has the unknown parameter {name:?}; those for TLS are sslmode, sslrootcert, \
             sslcert and sslkey"
        );
    }
    Ok(())
}

fn without_secrets<'a, S: Serializer>(
    urls: impl IntoIterator<Item = &'a Url>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let hide = |url: &Url| {
        let credentials = if url.username().is_empty() && url.password().is_none() {
            ""
        } else {
            "***@"
        };
        format!(
            "{}://{credentials}{}",
            url.scheme(),
            &url[Position::BeforeHost..Position::AfterPath]
        )
    };
    serializer.serialize_str(&Vec::from_iter(urls.into_iter().map(hide)).join(","))
}

fn in_any_case<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    deserializer: D,
) -> Result<T, D::Error> {
    T::deserialize(
        String::deserialize(deserializer)?
            .to_lowercase()
            .into_deserializer(),
    )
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
    pub(crate) fn timeouts(&self) -> Timeouts {
        Timeouts {
            lifetime: self.room_lifetime,
            first_move: self.first_move_wait,
            absence: self.absence_wait,
            stand_in: self.stand_in_wait,
            outage: self.outage_wait,
        }
    }

    pub(crate) fn trusts(&self, proxy: IpAddr) -> bool {
        self.trusted_proxies
            .iter()
            .any(|network| network.contains(&proxy))
    }

    /// As a settings file.
    pub fn to_toml(&self) -> anyhow::Result<String> {
        Ok(toml::to_string(self)?)
    }

    pub fn load(file: Option<&Path>) -> anyhow::Result<Self> {
        let path = file.unwrap_or(Path::new("dots.toml"));
        // Trimmed, since an environment file may have been saved with stray spaces or line ends.
        let text = |text: std::ffi::OsString| text.to_string_lossy().trim().to_owned();
        let environment = Environment::with_prefix("DOTS")
            .source(Some(
                std::env::vars_os()
                    .map(|(name, value)| (text(name), text(value)))
                    .collect(),
            ))
            .prefix_separator("_")
            .separator("__")
            .ignore_empty(true);
        // Any other empty variable counts as unset. This one would start a new service in the
        // default folder.
        if let Some(folder) = std::env::var_os("DOTS_DATA_DIR") {
            let folder = folder
                .to_str()
                .context("bad settings: data_dir (DOTS_DATA_DIR) is not UTF-8")?;
            ensure!(
                !folder.trim().is_empty(),
                "bad settings: data_dir (DOTS_DATA_DIR) is empty"
            );
        }
        let mut settings: Self = Config::builder()
            .add_source(
                File::from(path)
                    .format(FileFormat::Toml)
                    .required(file.is_some()),
            )
            .add_source(environment)
            .build()
            .and_then(Config::try_deserialize)
            .context("bad settings")?;

        for (name, span) in [
            ("room_lifetime", settings.room_lifetime),
            ("guest_lifetime", settings.guest_lifetime),
            ("first_move_wait", settings.first_move_wait),
            ("heartbeat", settings.heartbeat),
        ] {
            ensure!(
                !span.is_zero() && span <= 36_600 * DAY,
                "bad settings: {name} must be above 0s, and at most 100 years"
            );
        }
        ensure!(
            !settings.data_dir.to_string_lossy().trim().is_empty(),
            "bad settings: data_dir is empty"
        );
        settings
            .database_url
            .iter()
            .try_for_each(check_database_url)?;
        settings
            .nats_url
            .iter()
            .try_for_each(|url| check_credentials("nats_url", url))?;
        let is_nats = |url: &Url| matches!(url.scheme(), "nats" | "tls");
        ensure!(
            settings.nats_url.iter().all(is_nats),
            "bad settings: nats_url must start with nats:// or tls://"
        );
        ensure!(
            settings.limits.connections > 0,
            "bad settings: limits.connections must be above 0"
        );
        if let Some(url) = &mut settings.public_url {
            ensure!(
                matches!(url.scheme(), "http" | "https"),
                "bad settings: public_url must start with http(s)://"
            );
            let plain = url.username().is_empty()
                && url.query().or(url.fragment()).or(url.password()).is_none();
            ensure!(
                plain,
                "bad settings: public_url may have a port and a path, but nothing more"
            );
            // Links are resolved against it, so it must name a folder.
            url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
        }
        Ok(settings)
    }
}
