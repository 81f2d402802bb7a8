//! A player, and the id that stands for them.

use std::fmt;
use std::str::FromStr;

use dots_protocol::{PlayerView, Rating, Reason, Refusal};
use dots_text::refusal;
use serde::{Deserialize, Serialize};

use crate::name;

/// A player's permanent id. It is shown only to the operator, in hexadecimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub i64);

impl fmt::Display for PlayerId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl FromStr for PlayerId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let bits = u64::from_str_radix(text.trim(), 16)
            .map_err(|_| "`admin players NAME` shows a player's id")?;
        Ok(Self(bits.cast_signed()))
    }
}

/// A person or a bot, as a room knows them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Player {
    /// Never sent to other players.
    pub id: PlayerId,
    /// Already cleaned, and so fit to show.
    pub name: String,
    /// Whether the player has declared itself a program.
    pub bot: bool,
    /// None where ratings are not shown.
    pub rating: Option<Rating>,
}

impl Player {
    /// What others see of this player.
    pub fn view(&self) -> PlayerView {
        PlayerView {
            name: self.name.clone(),
            bot: self.bot,
            rating: self.rating,
            ..PlayerView::default()
        }
    }

    /// The same player without their rating, for a room that is not rated.
    pub fn unrated(self) -> Self {
        Self {
            rating: None,
            ..self
        }
    }
}

/// What others see of someone who has erased their data.
pub fn erased() -> PlayerView {
    PlayerView {
        name: dots_text::common::former_player().into(),
        erased: true,
        ..PlayerView::default()
    }
}

/// Cleans a typed name, and refuses it if nothing visible is left.
pub fn check_name(typed: &str) -> Result<String, Refusal> {
    name::clean(typed).ok_or_else(|| Reason::BadName.because(refusal::blank_name()))
}
