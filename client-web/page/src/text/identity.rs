//! A player's name and private link.

use super::isolated;

pub const MOVE_SEAT: &str = "Continue on another device";
pub const PRIVATE_LINK: &str = "Private link";
pub const PRIVATE_LINK_HINT: &str = "Open this on your other device, or keep it as a backup.";
pub const KEEP_SECRET: &str = "Private: show this to nobody. ";
pub const NOT_AN_INVITE: &str = "It is not an invitation. Whoever opens or scans it becomes you.";
pub const KEY_TITLE: &str = "Private link";
pub const ANOTHER_PLAYER: &str = "This browser is now another player. My games has the way back.";
pub const NAME: &str = "Your name";
pub const SAVE_NAME: &str = "Save";
pub const NAME_SAVED: &str = "Name saved.";
pub const KEY_REVOKED: &str =
    "This link has been revoked, or this server does not know it. Nothing has changed here.";
pub const KEY_WARNING: &str =
    "This device already has a player. You can go back to them from My games.";

pub fn continue_as(name: &str) -> String {
    format!("Continue as {}", isolated(name))
}
