//! Finding a stranger to play.

use dots_protocol::{EventCode, Pace};

pub const PLAY: &str = "Play";
pub const LIVE_GAMES: &str = "Live games";
pub const LEADERBOARD: &str = "Leaderboard";
pub const MY_GAMES: &str = "My games";

pub const PLAY_ONLINE: &str = "Play online";
pub const QUICK_MATCH: &str = "Quick match";
pub const QUICK_MATCH_HINT: &str = "One tap finds a rated game with someone near your strength.";
pub const WAITING_NOW: &str = "Waiting now";
pub const NOBODY_WAITING: &str = "Nobody just now. Be the first.";
pub const OPEN_ROOM_TAG: &str = "open room";
pub const HOST_EVENT: &str = "Host an event";
pub const HOST_EVENT_HINT: &str = "For a class or club";
pub const STOP_LOOKING: &str = "Stop looking";
pub const PLAY_MEANWHILE: &str = "Play here meanwhile";
pub const PLAY_A_COMPUTER: &str = "Play a computer";
pub const SEEK_ENDED: &str = "No longer looking for an opponent here.";

pub fn pace(pace: Option<Pace>) -> &'static str {
    match pace {
        None => super::UNTIMED,
        Some(Pace::Fast) => "Fast",
        Some(Pace::Normal) => "Normal",
        Some(Pace::Relaxed) => "Relaxed",
    }
}

pub fn looking(size: &str) -> String {
    format!("Finding a {size} opponent…")
}

pub fn unfinished_event(code: EventCode) -> String {
    format!("You are part of event {code}")
}
