//! The names of the computer players. How they play is in `dots-ai`.

use serde::{Deserialize, Serialize};

/// A computer player, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Rookie,
    Classic,
    Steady,
    Sharp,
    Master,
}

impl Level {
    pub const ALL: &[Self] = &[
        Self::Rookie,
        Self::Classic,
        Self::Steady,
        Self::Sharp,
        Self::Master,
    ];

    /// Sharp and Master count on having a single opponent, so three or four seats have these alone.
    pub const FOR_GROUPS: &[Self] = &[Self::Rookie, Self::Classic, Self::Steady];

    pub fn name(self) -> &'static str {
        match self {
            Self::Rookie => "Rookie",
            Self::Classic => "Classic",
            Self::Steady => "Steady",
            Self::Sharp => "Sharp",
            Self::Master => "Master",
        }
    }
}
