//! Wording that both the page and the server need.

use dots_protocol::{EndReason, PlayerView};
use dots_rules::{Grid, Level};

use crate::{Ending, common};

/// A computer player's name.
pub fn level(level: Level) -> &'static str {
    match level {
        Level::Rookie => common::level_rookie(),
        Level::Classic => common::level_classic(),
        Level::Steady => common::level_steady(),
        Level::Sharp => common::level_sharp(),
        Level::Master => common::level_master(),
    }
}

/// A player's name. What the server sends for a computer or an erased player is English.
pub fn name_of(player: &PlayerView) -> &str {
    match player.computer {
        _ if player.erased => common::former_player(),
        Some(computer) if !player.stand_in => level(computer),
        _ => &player.name,
    }
}

/// A board's size, such as "5×5". It is notation, and so the same in every language.
pub fn size(grid: Grid) -> String {
    format!("{}×{}", grid.cols(), grid.rows())
}

/// Scores side by side, such as "13–12". This too is notation.
pub fn score(scores: impl IntoIterator<Item = impl Into<u32>>) -> String {
    let mut joined = String::new();
    for score in scores {
        if !joined.is_empty() {
            joined.push('–');
        }
        joined += &score.into().to_string();
    }
    joined
}

/// A name that gives a person no credit for what a computer did as their stand-in.
pub fn credited_name(name: &str, has_stand_in: bool) -> String {
    if has_stand_in {
        common::name_with_stand_in(name)
    } else {
        name.into()
    }
}

/// The players of a game, such as "Ann vs Bob vs Cat".
pub fn versus(names: impl IntoIterator<Item = impl Into<String>>) -> String {
    let names = names.into_iter().map(Into::into);
    let joined = names.reduce(|earlier, next| common::versus(&earlier, &next));
    joined.unwrap_or_default()
}

impl From<EndReason> for Ending {
    fn from(reason: EndReason) -> Self {
        match reason {
            EndReason::Complete | EndReason::Aborted => Self::Played,
            EndReason::Resigned => Self::Resigned,
            EndReason::Timeout => Self::Timeout,
            EndReason::Abandoned => Self::Abandoned,
        }
    }
}
