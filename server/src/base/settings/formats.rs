//! Serde helpers for the settings whose text has a special form.

use std::net::IpAddr;

use ipnet::IpNet;
use serde::de::{DeserializeOwned, Error, IntoDeserializer};
use serde::{Deserialize, Deserializer, Serializer};
use url::{Position, Url};

use super::urls::has_credentials;

/// Reads networks from a list, or from one string with commas. A single address is also accepted.
pub(super) fn networks<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<IpNet>, D::Error> {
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

/// Reads URLs separated by commas. An error does not quote the text, which may contain a password.
pub(super) fn url_list<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Url>, D::Error> {
    String::deserialize(deserializer)?
        .split(',')
        .map(|url| url.parse().map_err(D::Error::custom))
        .collect()
}

/// Reads one URL. An error does not quote the text, which may contain a password.
pub(super) fn optional_url<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Url>, D::Error> {
    String::deserialize(deserializer)?
        .parse()
        .map(Some)
        .map_err(D::Error::custom)
}

/// Writes URLs separated by commas, with their credentials hidden and their queries left out.
pub(super) fn without_secrets<'a, S: Serializer>(
    urls: impl IntoIterator<Item = &'a Url>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let redact = |url: &Url| {
        let credentials = if has_credentials(url) { "***@" } else { "" };
        let host_and_path = &url[Position::BeforeHost..Position::AfterPath];
        format!("{}://{credentials}{host_and_path}", url.scheme())
    };
    let redacted: Vec<_> = urls.into_iter().map(redact).collect();
    serializer.serialize_str(&redacted.join(","))
}

/// Reads an enum whose variants have lower-case names, in any letter case.
pub(super) fn ignoring_case<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    deserializer: D,
) -> Result<T, D::Error> {
    let name = String::deserialize(deserializer)?.to_lowercase();
    T::deserialize(name.into_deserializer())
}
