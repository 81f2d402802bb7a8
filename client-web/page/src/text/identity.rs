//! A player's name and private link.

use super::isolated;

pub fn move_seat() -> &'static str {
    "Continue on another device"
}
pub fn private_link() -> &'static str {
    "Private link"
}
pub fn private_link_hint() -> &'static str {
    "Open this on your other device, or keep it as a backup."
}
pub fn keep_secret() -> &'static str {
    "Private: show this to nobody. "
}
pub fn not_an_invite() -> &'static str {
    "It is not an invitation. Whoever opens or scans it becomes you."
}
pub fn key_title() -> &'static str {
    "Private link"
}
pub fn another_player() -> &'static str {
    "This browser is now another player. My games has the way back."
}
pub fn name_label() -> &'static str {
    "Your name"
}
pub fn save_name() -> &'static str {
    "Save"
}
pub fn name_saved() -> &'static str {
    "Name saved."
}
pub fn key_revoked() -> &'static str {
    "This link has been revoked, or this server does not know it. Nothing has changed here."
}
pub fn key_warning() -> &'static str {
    "This device already has a player. You can go back to them from My games."
}

pub fn continue_as(name: &str) -> String {
    format!("Continue as {}", isolated(name))
}
