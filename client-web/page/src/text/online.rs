//! Rooms and the link to the server.

use dots_protocol::{Reason, Refusal};
use dots_rules::Grid;

use super::size;

pub const PLAY_A_FRIEND: &str = "Play a friend";
pub const JOIN: &str = "Join";
pub const WATCH: &str = "Watch";
pub const INVITE: &str = "Invite";
pub const RESIGN: &str = "Resign";
pub const LEAVE: &str = "Leave";
pub const RESUME: &str = "Resume";
pub const DISMISS: &str = "Dismiss";

pub const CONNECTING: &str = "Connecting…";
pub const CONNECTED: &str = "Connected";
pub const NOT_CONNECTED: &str = "No connection";
pub const LINK_DOWN: &str = "You are offline. Reconnecting…";
pub const LINK_DOWN_REMARK: &str = "Nothing is lost while you wait";
pub const LINE_WITHDRAWN: &str = "Your line did not count, and has been taken back.";

pub const WAITING_FOR_PLAYER: &str = "Waiting for a second player";
pub const HOST_MAY_LEAVE: &str = "You can leave this page; your seat is kept";
pub const FREE_SEAT: &str = "Free seat";
pub const YOU_TAG: &str = "you";
pub const COMPUTER_TAG: &str = "computer";
pub const OFFLINE_TAG: &str = "offline";
pub const WATCHING_BECAUSE_FULL: &str = "Both seats are taken, so you are watching";
pub const WATCHING: &str = "You are watching";

pub const INVITE_TITLE: &str = "Invite a friend";
pub const INVITE_LINK: &str = "Invite link";
pub const QR_CODE: &str = "QR code of the link";
pub const ROOM_CODE: &str = "Room code";
pub const COPY: &str = "Copy link";
pub const COPIED: &str = "Copied";
pub const COPY_BY_HAND: &str = "Copy it above";
pub const SHARE: &str = "Share";
pub const SHARE_TEXT: &str = "Play Dots and Boxes with me";
pub const ROOM_OPTIONS: &str = "Options";
pub const A_FRIEND: &str = "A friend";
pub const A_FRIEND_HINT: &str = "Whoever opens your link";
pub const APPLY: &str = "Apply";
pub const ENTER_CODE: &str = "Enter code";
pub const OPEN_ROOM: &str = "Open room";
pub const BAD_CODE: &str = "A room code is six letters and digits, such as K7M2QX.";

pub const RESIGN_QUESTION: &str = "Resign this round?";
pub const RESIGN_WARNING: &str = "Your opponent wins it. You can still ask for a rematch.";
pub const RESIGN_YES: &str = "Yes, resign";
pub const RESIGN_NO: &str = "Keep playing";
pub const REMATCH_OFFERED: &str = "Rematch offered";

pub const NO_ROOM_TITLE: &str = "No such room";
pub const NO_ROOM: &str =
    "This room has expired, or its code was mistyped. Ask for a new link, or start a game of your own.";
pub const BACK_TO_BOARD: &str = "Back to the board";

/// Keeps a right-to-left name from reordering the sentence around it.
pub fn isolated(name: &str) -> String {
    if name.is_ascii() { name.into() } else { format!("\u{2068}{name}\u{2069}") }
}

pub fn invitation(host: &str) -> String {
    format!("{} invites you to play", isolated(host))
}

pub fn invitation_terms(grid: Grid) -> String {
    format!("{} boxes. No sign-up needed.", size(grid))
}

pub fn crowd(watchers: usize) -> String {
    format!("{watchers} watching")
}

pub fn is_offline(name: &str) -> String {
    format!("{} is offline; their seat is kept", isolated(name))
}

pub fn wants_rematch(name: &str) -> String {
    format!("{} wants a rematch", isolated(name))
}

pub fn offer_withdrawn(name: &str) -> String {
    format!("{} left, so the rematch offer is withdrawn.", isolated(name))
}

pub fn unfinished(opponent: Option<&str>) -> String {
    opponent.map_or("Your invite is still open".into(), |name| format!("Unfinished game with {}", isolated(name)))
}

pub fn refusal(refusal: &Refusal) -> String {
    match refusal.code {
        Reason::RoomFull => "Someone else took the seat first.".into(),
        Reason::Stale | Reason::NotYourTurn | Reason::LineTaken => "The game had moved on.".into(),
        Reason::ServerFull => "The server is full. Still trying…".into(),
        Reason::Unavailable => "The server cannot save just now.".into(),
        _ => format!("The server says: {}.", refusal.message),
    }
}
