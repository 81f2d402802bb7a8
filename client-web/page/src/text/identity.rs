//! A player's name and private link.

use super::isolated;

pub const MOVE_SEAT: &str = "Continue on another device";
pub const PRIVATE_LINK: &str = "Private link";
pub const PRIVATE_LINK_HINT: &str = "Whoever opens this becomes you, so show it to nobody.";
pub const KEY_TITLE: &str = "Private link";
pub const ANOTHER_PLAYER: &str = "This browser is now another player. My games has the way back.";
pub const NAME: &str = "Your name";
pub const SAVE_NAME: &str = "Save";
pub const NAME_SAVED: &str = "Name saved.";
pub const KEY_REVOKED: &str = "This link has been revoked, or this server does not know it. Nothing has changed here.";
pub const KEY_WARNING: &str = "This device already has a player. Unless you have saved their private link, their games and rating will be out of reach.";

pub fn continue_as(name: &str) -> String {
    format!("Continue as {}", isolated(name))
}
