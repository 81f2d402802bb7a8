//! The names of the computer players. How they play is in `dots-ai`.

use serde::{Deserialize, Serialize};

/// A computer player's strength. Weaker levels compare as less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    /// Often fails to take a box.
    Rookie,
    /// Takes every box and prefers safe lines, but otherwise plays at random.
    Classic,
    /// Like Classic, but gives away as few boxes as possible.
    Steady,
    /// Like Steady, but also double-crosses, and plays the endgame perfectly.
    Sharp,
    /// Searches as deeply as its limit allows.
    Master,
}

impl Level {
    /// Every level, weakest first.
    pub const ALL: &[Self] = &[
        Self::Rookie,
        Self::Classic,
        Self::Steady,
        Self::Sharp,
        Self::Master,
    ];

    /// The levels that can play with three or four seats. Sharp and Master assume a single
    /// opponent.
    pub const FOR_GROUPS: &[Self] = &[Self::Rookie, Self::Classic, Self::Steady];

    /// The level's name in English.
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
