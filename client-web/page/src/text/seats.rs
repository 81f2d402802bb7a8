//! Filling a room's seats, and what happens when one changes hands.

use dots_rules::Seat;

use super::round::{list, names};
use super::{counted, isolated};
use crate::model::Table;

pub fn seats() -> &'static str {
    "Players"
}
pub fn computers() -> &'static str {
    "Computers"
}
pub fn computer_level() -> &'static str {
    "Computer level"
}
pub fn seated_title() -> &'static str {
    "You have a seat"
}
pub fn start_now() -> &'static str {
    "Start now"
}

pub fn take_seat() -> &'static str {
    "Take a seat"
}
pub fn vacancy() -> &'static str {
    "A seat is free, and you can take it"
}
pub fn seat_gone() -> &'static str {
    "You no longer have a seat in that room."
}
pub fn free_the_seat() -> &'static str {
    "Free the seat"
}
pub fn free_new_seat_hint() -> &'static str {
    "A seat that you free goes to whoever joins next."
}
pub fn free_seat_hint() -> &'static str {
    "If someone is offline and has lost their place, free the seat: whoever joins next carries on."
}

pub fn leave_room_question() -> &'static str {
    "Leave this room?"
}
pub fn keep_seat() -> &'static str {
    "Leave, and keep my seat"
}
pub fn keep_seat_hint() -> &'static str {
    "The others wait for you, unless they ask a computer to stand in."
}
pub fn keep_timed_seat_hint() -> &'static str {
    "Your clock runs on, and a computer soon plays until you are back."
}
pub fn keep_waiting_seat_hint() -> &'static str {
    "The game starts when every seat is taken."
}
pub fn give_up_seat() -> &'static str {
    "Give up my seat"
}
pub fn give_up_hint() -> &'static str {
    "A computer takes it over, with your boxes, until someone else joins."
}
pub fn give_up_waiting_hint() -> &'static str {
    "It goes to whoever joins next."
}
pub fn stay() -> &'static str {
    "Stay"
}
pub fn stand_in() -> &'static str {
    "Stand-in"
}
pub fn stand_in_question() -> &'static str {
    "Play on without them?"
}
pub fn stand_in_yes() -> &'static str {
    "Use a computer"
}
pub fn resign_in_group() -> &'static str {
    "A computer finishes this round for you. You keep your seat, and play in the next."
}
pub fn own_stand_in() -> &'static str {
    "You are back in for the next round"
}
pub fn in_next_round() -> &'static str {
    "You have a seat for the next round"
}
pub fn ready_tag() -> &'static str {
    "ready"
}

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
