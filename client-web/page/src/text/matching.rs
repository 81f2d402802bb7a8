//! Finding a stranger to play.

use dots_protocol::{EventCode, Pace};

pub fn play() -> &'static str {
    "Play"
}
pub fn live_games() -> &'static str {
    "Live games"
}
pub fn leaderboard() -> &'static str {
    "Leaderboard"
}
pub fn my_games() -> &'static str {
    "My games"
}

pub fn play_online() -> &'static str {
    "Play online"
}
pub fn quick_match() -> &'static str {
    "Quick match"
}
pub fn quick_match_hint() -> &'static str {
    "One tap finds a rated game with someone near your strength."
}
pub fn waiting_now() -> &'static str {
    "Waiting now"
}
pub fn nobody_waiting() -> &'static str {
    "Nobody just now. Be the first."
}
pub fn open_room_tag() -> &'static str {
    "open room"
}
pub fn host_event() -> &'static str {
    "Host an event"
}
pub fn host_event_hint() -> &'static str {
    "For a class or club"
}
pub fn stop_looking() -> &'static str {
    "Stop looking"
}
pub fn play_meanwhile() -> &'static str {
    "Play here meanwhile"
}
pub fn play_a_computer() -> &'static str {
    "Play a computer"
}
pub fn seek_ended() -> &'static str {
    "No longer looking for an opponent here."
}

pub fn pace(pace: Option<Pace>) -> &'static str {
    match pace {
        None => super::untimed(),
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

pub fn pool(grid: dots_rules::Grid, speed: Pace) -> String {
    format!("{} {}", super::size(grid), pace(Some(speed)))
}

pub fn open_room_terms(terms: &str) -> String {
    format!("{} · {terms}", open_room_tag())
}
