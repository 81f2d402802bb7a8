//! What the stored formats of rooms, events and games have in common.

mod game;

pub use game::GameRecord;

/// Why a stored value cannot be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unreadable {
    /// It is sound, and must be left exactly as it is for a node that can read it.
    #[error("it was written by a newer release")]
    Newer,
    #[error("it is damaged: {0}")]
    Damaged(String),
}

impl From<rmp_serde::decode::Error> for Unreadable {
    fn from(error: rmp_serde::decode::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}
