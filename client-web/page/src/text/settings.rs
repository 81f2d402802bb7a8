//! The sheets where a game is set up and the page is adjusted.

use dots_rules::{Grid, Level};
pub use dots_text::settings::*;
use dots_text::{level, settings, size};

use super::facts;
use crate::model::{Mode, Theme};

/// The name of a kind of game on this device.
pub fn mode(mode: Mode) -> &'static str {
    match mode {
        Mode::Computer(computer) => level(computer),
        Mode::TwoPlayers => settings::two_players(),
        Mode::Classic => settings::classic_preset(),
        Mode::Group(_) => settings::group(),
    }
}

/// A few words under that name.
pub fn mode_hint(mode: Mode) -> &'static str {
    match mode {
        Mode::Computer(Level::Rookie) => settings::rookie_hint(),
        Mode::Computer(Level::Classic) => settings::classic_hint(),
        Mode::Computer(Level::Steady) => settings::steady_hint(),
        Mode::Computer(Level::Sharp) => settings::sharp_hint(),
        Mode::Computer(Level::Master) => settings::master_hint(),
        Mode::TwoPlayers | Mode::Group(_) => settings::people_hint(),
        Mode::Classic => settings::classic_preset_hint(),
    }
}

/// A level's name, in a list that has people in it too.
pub fn computer(computer: Level) -> String {
    settings::computer_name(level(computer))
}

/// A word under the size of a square board.
pub fn size_hint(side: u8) -> &'static str {
    match side {
        ..=3 => settings::small_hint(),
        4..=5 => settings::medium_hint(),
        _ => settings::large_hint(),
    }
}

/// The name of the game being played, such as "5×5 · Steady".
pub fn setup(playing: Mode, grid: Grid) -> String {
    match playing {
        Mode::Classic => mode(playing).into(),
        Mode::TwoPlayers | Mode::Group(_) => {
            settings::size_and_players(&size(grid), playing.seats().count())
        }
        Mode::Computer(computer) => facts(&[&size(grid), level(computer)]),
    }
}

/// A theme's name.
pub fn theme(theme: Theme) -> &'static str {
    match theme {
        Theme::Auto => settings::theme_auto(),
        Theme::Light => settings::theme_light(),
        Theme::Dark => settings::theme_dark(),
    }
}
