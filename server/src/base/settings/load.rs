//! Reading the settings from their file and the environment, and checking them.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, ensure};
use config::{Config, Environment, File, FileFormat};

use super::{Settings, urls};

const DEFAULT_FILE: &str = "dots.toml";
/// About 100 years.
const MAX_DURATION: Duration = Duration::from_hours(36_600 * 24);

impl Settings {
    /// Reads and checks the settings. With no `file`, it reads `dots.toml` if that exists.
    pub fn load(file: Option<&Path>) -> anyhow::Result<Self> {
        read(file).context("bad settings")
    }

    fn check(&self) -> anyhow::Result<()> {
        for (name, duration) in [
            ("room_lifetime", self.room_lifetime),
            ("guest_lifetime", self.guest_lifetime),
            ("first_move_wait", self.first_move_wait),
            ("heartbeat", self.heartbeat),
        ] {
            ensure!(
                !duration.is_zero() && duration <= MAX_DURATION,
                "{name} must be above 0s, and at most 100 years"
            );
        }
        let data_dir = self.data_dir.to_string_lossy();
        ensure!(!data_dir.trim().is_empty(), "data_dir is empty");
        if let Some(url) = &self.database_url {
            urls::check_database_url(url)?;
        }
        for url in &self.nats_url {
            urls::check_nats_url(url)?;
        }
        ensure!(
            self.limits.connections > 0,
            "limits.connections must be above 0"
        );
        if let Some(url) = &self.public_url {
            urls::check_public_url(url)?;
        }
        Ok(())
    }
}

fn read(file: Option<&Path>) -> anyhow::Result<Settings> {
    check_data_dir_variable()?;
    let toml = File::from(file.unwrap_or(Path::new(DEFAULT_FILE)))
        .format(FileFormat::Toml)
        .required(file.is_some());
    let mut settings: Settings = Config::builder()
        .add_source(toml)
        .add_source(environment())
        .build()?
        .try_deserialize()?;
    settings.check()?;
    if let Some(url) = &mut settings.public_url {
        // Links are resolved against this URL, so its path must end with a slash.
        url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
    }
    Ok(settings)
}

/// The `DOTS_*` variables.
fn environment() -> Environment {
    // An environment file may have been saved with stray spaces or Windows line endings.
    let trim = |text: OsString| text.to_string_lossy().trim().to_owned();
    let variables = std::env::vars_os().map(|(name, value)| (trim(name), trim(value)));
    Environment::with_prefix("DOTS")
        .source(Some(variables.collect()))
        .prefix_separator("_")
        .separator("__")
        .ignore_empty(true)
}

/// Other empty variables count as unset. For this one, that would silently start the server with no
/// data, in the default folder.
fn check_data_dir_variable() -> anyhow::Result<()> {
    if let Some(folder) = std::env::var_os("DOTS_DATA_DIR") {
        let folder = folder
            .to_str()
            .context("data_dir (DOTS_DATA_DIR) is not UTF-8")?;
        ensure!(
            !folder.trim().is_empty(),
            "data_dir (DOTS_DATA_DIR) is empty"
        );
    }
    Ok(())
}
