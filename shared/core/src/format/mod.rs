//! The stored forms of rooms, events and games: MessagePack with named fields, under the key `v1`.
//!
//! These types are plain data, apart from the domain's, so that no change to the domain can alter
//! what is stored. A released field never changes its name or its meaning. A later format may add
//! optional fields at the top level of a value, which older nodes carry along unread. Any other
//! change takes a new key, which older nodes leave untouched.

pub(crate) mod event;
mod game;
pub(crate) mod room;
mod values;

use std::collections::BTreeMap;

pub use game::GameRecord;
use rmp_serde::decode::Error;
use serde::{Deserialize, Serialize};
pub(crate) use values::{check_seat_count, read_seat, seat_number};

/// The top-level fields of a value that this release does not know.
pub(crate) type UnknownFields = BTreeMap<String, rmpv::Value>;

/// Why a stored value cannot be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unreadable {
    /// It is sound, and must be left exactly as it is for a node that can read it.
    #[error("it was written by a newer release")]
    Newer,
    /// It makes no sense, for this reason.
    #[error("it is damaged: {0}")]
    Damaged(String),
}

impl From<Error> for Unreadable {
    fn from(error: Error) -> Self {
        match error {
            // Serde has no error kind for a name that it does not know, only these messages.
            Error::Syntax(why)
                if why.starts_with("unknown variant") || why.starts_with("unknown field") =>
            {
                Self::Newer
            }
            other => Self::Damaged(other.to_string()),
        }
    }
}

/// Turns any cause into [`Unreadable::Damaged`].
pub(crate) fn damaged(cause: impl ToString) -> Unreadable {
    Unreadable::Damaged(cause.to_string())
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Keyed<T> {
    V1(T),
}

/// Writes a value under the format's key.
pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    dots_protocol::pack(&Keyed::V1(value))
}

/// Reads what [`encode`] wrote.
pub(crate) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, Unreadable> {
    let Keyed::V1(value) = rmp_serde::from_slice(bytes)?;
    Ok(value)
}

/// Panics unless every field of an older stored value stands unchanged in a newer one.
#[cfg(test)]
pub(crate) fn assert_keeps(newer: &serde_json::Value, older: &serde_json::Value) {
    let Some(fields) = older.as_object() else {
        return assert_eq!(newer, older);
    };
    for (name, field) in fields {
        assert_keeps(&newer[name], field);
    }
}
