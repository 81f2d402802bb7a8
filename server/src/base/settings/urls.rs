//! Checks for the settings that are URLs. No message quotes a URL, since it may contain a password.

use anyhow::ensure;
use url::Url;

/// The query parameters that sqlx understands, besides `options[NAME]`. It ignores any others.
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

/// Checks `database_url`.
pub(super) fn check_database_url(url: &Url) -> anyhow::Result<()> {
    ensure!(
        matches!(url.scheme(), "postgres" | "postgresql"),
        "database_url must start with postgres://"
    );
    check_credentials("database_url", url)?;
    // Otherwise a misspelt `sslmode` would silently leave the connection unverified.
    for (name, _) in url.query_pairs() {
        ensure!(
            is_database_parameter(&name),
            "database_url has the unknown parameter {name:?}; \
             those for TLS are sslmode, sslrootcert, sslcert and sslkey"
        );
    }
    Ok(())
}

/// Checks one of the URLs in `nats_url`.
pub(super) fn check_nats_url(url: &Url) -> anyhow::Result<()> {
    check_credentials("nats_url", url)?;
    ensure!(
        matches!(url.scheme(), "nats" | "tls"),
        "nats_url must start with nats:// or tls://"
    );
    Ok(())
}

/// Checks `public_url`.
pub(super) fn check_public_url(url: &Url) -> anyhow::Result<()> {
    ensure!(
        matches!(url.scheme(), "http" | "https"),
        "public_url must start with http(s)://"
    );
    ensure!(
        !has_credentials(url) && url.query().is_none() && url.fragment().is_none(),
        "public_url may have a port and a path, but nothing more"
    );
    Ok(())
}

/// Whether the URL has a user name or a password.
pub(super) fn has_credentials(url: &Url) -> bool {
    !url.username().is_empty() || url.password().is_some()
}

fn is_database_parameter(name: &str) -> bool {
    DATABASE_PARAMETERS.contains(&name) || (name.starts_with("options[") && name.ends_with(']'))
}

/// Detects a password with an unescaped `/`, `?` or `#`. Such a character ends the host early, so
/// the
/// `@` after the password turns up in the path, the query or the fragment.
fn check_credentials(setting: &str, url: &Url) -> anyhow::Result<()> {
    let in_path = url.path().contains('@');
    let in_query = url.query_pairs().any(|(name, value)| {
        name.contains('@') || (value.contains('@') && !is_database_parameter(&name))
    });
    let in_fragment = url.fragment().is_some_and(|text| text.contains('@'));
    ensure!(
        !(in_path || in_query || in_fragment),
        "{setting} has an @ after its host; in a user name or password, \
         write / as %2F, ? as %3F, # as %23 and @ as %40"
    );
    Ok(())
}
