//! The sheets where a game is set up and the page is adjusted.

use dots_rules::{Grid, Level};

use super::size;
use crate::model::{Mode, Theme};

pub fn setup_label() -> &'static str {
    "Choose a game"
}
pub fn start() -> &'static str {
    "Start"
}
pub fn opponent() -> &'static str {
    "Opponent"
}
pub fn board_label() -> &'static str {
    "Board"
}
pub fn person() -> &'static str {
    "Person"
}
pub fn who_plays() -> &'static str {
    "Who plays"
}
pub fn person_needed() -> &'static str {
    "At least one seat needs a person."
}
pub fn other_size() -> &'static str {
    "Other"
}
pub fn other_size_hint() -> &'static str {
    "2 to 9"
}
pub fn columns() -> &'static str {
    "Columns"
}
pub fn rows() -> &'static str {
    "Rows"
}

pub fn menu() -> &'static str {
    "Settings"
}
pub fn confirm_switch() -> &'static str {
    "Confirm each line"
}
pub fn confirm_hint() -> &'static str {
    "A tap previews a line, and Confirm draws it."
}
pub fn confirm_locked() -> &'static str {
    "Always on from 7 boxes a side."
}
pub fn sound() -> &'static str {
    "Sound"
}
pub fn sound_hint() -> &'static str {
    "Quiet notes for lines and boxes."
}
pub fn theme_label() -> &'static str {
    "Theme"
}
pub fn record_label() -> &'static str {
    "Your record"
}

pub fn mode(mode: Mode) -> &'static str {
    match mode {
        Mode::Computer(level) => level.name(),
        Mode::TwoPlayers => "Two players",
        Mode::Classic => "Classic preset",
        Mode::Group(_) => "Three or four",
    }
}

pub fn mode_hint(mode: Mode) -> &'static str {
    match mode {
        Mode::Computer(Level::Rookie) => "Just learning; misses boxes",
        Mode::Computer(Level::Classic) => "Takes whatever it is given",
        Mode::Computer(Level::Steady) => "Gives away as little as it can",
        Mode::Computer(Level::Sharp) => "Knows the double-cross",
        Mode::Computer(Level::Master) => "As strong as we can make it",
        Mode::TwoPlayers | Mode::Group(_) => "Take turns on this device",
        Mode::Classic => "Pen and paper: 4×4, you open",
    }
}

pub fn computer(level: Level) -> String {
    format!("{} (computer)", level.name())
}

pub fn size_hint(side: u8) -> &'static str {
    match side {
        ..=3 => "Learn",
        4..=5 => "Standard",
        _ => "Challenge",
    }
}

pub fn setup(playing: Mode, grid: Grid) -> String {
    match playing {
        Mode::Classic => mode(playing).into(),
        Mode::TwoPlayers | Mode::Group(_) => {
            format!("{} · {} players", size(grid), playing.seats().count())
        }
        Mode::Computer(level) => format!("{} · {}", size(grid), level.name()),
    }
}

pub fn theme(theme: Theme) -> &'static str {
    match theme {
        Theme::Auto => "Auto",
        Theme::Light => "Light",
        Theme::Dark => "Dark",
    }
}

pub fn round_cleared() -> &'static str {
    "Round cleared."
}
pub fn undo() -> &'static str {
    "Undo"
}
pub fn resume_cleared() -> &'static str {
    "Go back to the cleared round"
}
