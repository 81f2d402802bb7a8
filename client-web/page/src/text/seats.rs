//! Filling a room's seats, and what happens when one changes hands.

use dots_rules::Seat;

use super::round::{list, names};
use super::{counted, isolated};
use crate::model::Table;

pub const SEATS: &str = "Players";
pub const COMPUTERS: &str = "Computers";
pub const COMPUTER_LEVEL: &str = "Computer level";
pub const SEATED_TITLE: &str = "You have a seat";
pub const START_NOW: &str = "Start now";

pub const TAKE_SEAT: &str = "Take a seat";
pub const VACANCY: &str = "A seat is free, and you can take it";
pub const SEAT_GONE: &str = "You no longer have a seat in that room.";
pub const FREE_THE_SEAT: &str = "Free the seat";
pub const FREE_NEW_SEAT_HINT: &str = "A seat that you free goes to whoever joins next.";
pub const FREE_SEAT_HINT: &str =
    "If someone is offline and has lost their place, free the seat: whoever joins next carries on.";

pub const LEAVE_ROOM_QUESTION: &str = "Leave this room?";
pub const KEEP_SEAT: &str = "Leave, and keep my seat";
pub const KEEP_SEAT_HINT: &str = "The others wait for you, unless they ask a computer to stand in.";
pub const KEEP_TIMED_SEAT_HINT: &str =
    "Your clock runs on, and a computer soon plays until you are back.";
pub const KEEP_WAITING_SEAT_HINT: &str = "The game starts when every seat is taken.";
pub const GIVE_UP_SEAT: &str = "Give up my seat";
pub const GIVE_UP_HINT: &str =
    "A computer takes it over, with your boxes, until someone else joins.";
pub const GIVE_UP_WAITING_HINT: &str = "It goes to whoever joins next.";
pub const STAY: &str = "Stay";
pub const STAND_IN: &str = "Stand-in";
pub const STAND_IN_QUESTION: &str = "Play on without them?";
pub const STAND_IN_YES: &str = "Use a computer";
pub const RESIGN_IN_GROUP: &str =
    "A computer finishes this round for you. You keep your seat, and play in the next.";
pub const OWN_STAND_IN: &str = "You are back in for the next round";
pub const IN_NEXT_ROUND: &str = "You have a seat for the next round";
pub const READY_TAG: &str = "ready";

pub fn invite_title(group: bool) -> &'static str {
    if group {
        "Invite friends"
    } else {
        "Invite a friend"
    }
}

pub fn waiting_for_players(free: usize) -> String {
    if free == 1 {
        "Waiting for a player".into()
    } else {
        format!("Waiting for {free} players")
    }
}

pub fn roster(table: &Table, here: &[Seat], free: usize) -> String {
    let free = counted(free as u32, "seat is free", "seats are free");
    if here.iter().all(|&seat| table.is_me(seat)) {
        format!("{free}.")
    } else {
        format!("Here: {}. {free}.", names(table, here))
    }
}

pub fn start_with(players: usize) -> String {
    format!("Play with just these {players}")
}

pub fn fill_seats(free: usize) -> String {
    if free == 1 {
        "Give the free seat to a computer".into()
    } else {
        format!("Give the {free} free seats to computers")
    }
}

pub fn link_purpose(vacancy: bool) -> &'static str {
    if vacancy {
        "Whoever opens this link can take the free seat."
    } else {
        "The seats are taken, so this link is for watching."
    }
}

pub fn watching_because_full(group: bool) -> String {
    format!(
        "{} seats are taken, so you are watching",
        if group { "All" } else { "Both" }
    )
}

pub fn stand_in_due(name: &str, seconds: u32) -> String {
    format!("{seconds} s until a computer plays for {}", isolated(name))
}

pub fn stand_in_warning(name: &str) -> String {
    format!(
        "A computer plays for {} until they are back. The seat stays theirs.",
        isolated(name)
    )
}

pub fn stands_in(name: &str) -> String {
    format!("A computer is playing for {}.", isolated(name))
}

pub fn is_back(name: &str) -> String {
    format!("{} is back.", isolated(name))
}

pub fn gave_up_seat(name: &str) -> String {
    format!("{} left. A computer has taken over.", isolated(name))
}

pub fn took_seat(name: &str) -> String {
    format!("{} has taken the free seat.", isolated(name))
}

pub fn rematch_awaits(names: &[Option<&str>]) -> String {
    format!("Rematch: waiting for {}", list(names))
}
