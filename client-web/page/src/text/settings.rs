//! The sheets where a game is set up and the page is adjusted.

use dots_rules::{Grid, Level};

use super::size;
use crate::model::{Mode, Theme};

pub const SETUP: &str = "Choose a game";
pub const START: &str = "Start";
pub const OPPONENT: &str = "Opponent";
pub const BOARD: &str = "Board";
pub const PERSON: &str = "Person";
pub const WHO_PLAYS: &str = "Who plays";
pub const PERSON_NEEDED: &str = "At least one seat needs a person.";
pub const OTHER_SIZE: &str = "Other";
pub const OTHER_SIZE_HINT: &str = "2 to 9";
pub const COLUMNS: &str = "Columns";
pub const ROWS: &str = "Rows";

pub const MENU: &str = "Settings";
pub const CONFIRM_SWITCH: &str = "Confirm each line";
pub const CONFIRM_HINT: &str = "A tap previews a line, and Confirm draws it.";
pub const CONFIRM_LOCKED: &str = "Always on from 7 boxes a side.";
pub const SOUND: &str = "Sound";
pub const SOUND_HINT: &str = "Quiet notes for lines and boxes.";
pub const THEME: &str = "Theme";
pub const RECORD: &str = "Your record";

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

pub const ROUND_CLEARED: &str = "Round cleared.";
pub const UNDO: &str = "Undo";
pub const RESUME_CLEARED: &str = "Go back to the cleared round";
