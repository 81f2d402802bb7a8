//! A player's own settings.

use dots_rules::Grid;

use super::{Table, Viewer};

/// From this many boxes a side, lines lie too close for a tap to be trusted.
const ALWAYS_CONFIRM_FROM: u8 = 7;

/// What the settings sheet changes, and a few choices made elsewhere.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Prefs {
    /// None until the player has chosen.
    pub(super) confirm: Option<bool>,
    pub(super) confirm_in_classic: bool,
    pub theme: Theme,
    pub sound: bool,
    pub mute_reactions: bool,
    /// Whether a watcher sees who is winning.
    pub outlook: bool,
}

/// The page's colours. `Auto` follows the device.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Theme {
    #[default]
    Auto,
    Light,
    Dark,
}

impl Prefs {
    /// Whether this board is too dense to play without Confirm.
    pub fn must_confirm(grid: Grid) -> bool {
        grid.cols().max(grid.rows()) >= ALWAYS_CONFIRM_FROM
    }

    /// Whether a line at this table needs Confirm.
    pub fn confirms(&self, table: &Table, touch_screen: bool) -> bool {
        let by_default = touch_screen || table.viewer == Viewer::Everyone;
        let chosen = if table.classic {
            self.confirm_in_classic
        } else {
            self.confirm.unwrap_or(by_default)
        };
        chosen || Self::must_confirm(table.game.grid())
    }

    /// Stores the choice. The Classic preset has one of its own.
    pub fn set_confirm(&mut self, classic: bool, on: bool) {
        if classic {
            self.confirm_in_classic = on;
        } else {
            self.confirm = Some(on);
        }
    }
}
