//! Rooms.

use dots_protocol::{AbortCause, PlayerView, Rating, Reaction, Reason, Refusal, TimeControl};
use dots_rules::Grid;

use super::size;

pub fn play_a_friend() -> &'static str {
    "Play a friend"
}
pub fn join() -> &'static str {
    "Join"
}
pub fn watch() -> &'static str {
    "Watch"
}
pub fn invite() -> &'static str {
    "Invite"
}
pub fn resign() -> &'static str {
    "Resign"
}
pub fn abort() -> &'static str {
    "Abort"
}
pub fn leave() -> &'static str {
    "Leave"
}
pub fn resume() -> &'static str {
    "Resume"
}
pub fn dismiss() -> &'static str {
    "Dismiss"
}

pub fn link_down_remark() -> &'static str {
    "Nothing is lost while you wait"
}
pub fn absence_loses() -> &'static str {
    "A long absence can lose this game"
}
pub fn absence_stood_in_for() -> &'static str {
    "A computer may play for you meanwhile"
}
pub fn clock_runs_on() -> &'static str {
    "The game's clock may still be running"
}
pub fn line_withdrawn() -> &'static str {
    "Your line did not count, and has been taken back."
}

pub fn restarted() -> &'static str {
    "The server restarted. The clocks stood still meanwhile."
}

pub fn free_seat() -> &'static str {
    "Free seat"
}
pub fn offline_tag() -> &'static str {
    "offline"
}
pub fn watching() -> &'static str {
    "You are watching"
}

pub fn invite_link() -> &'static str {
    "Invite link"
}
pub fn qr_code() -> &'static str {
    "QR code of the link"
}
pub fn room_code() -> &'static str {
    "Room code"
}
pub fn copy() -> &'static str {
    "Copy link"
}
pub fn copied() -> &'static str {
    "Copied"
}
pub fn copy_by_hand() -> &'static str {
    "Copy it above"
}
pub fn share() -> &'static str {
    "Share"
}
pub fn share_text() -> &'static str {
    "Play Dots and Boxes with me"
}
pub fn room_options() -> &'static str {
    "Options"
}
pub fn a_friend() -> &'static str {
    "A friend"
}
pub fn a_friend_hint() -> &'static str {
    "Whoever opens your link"
}
pub fn apply() -> &'static str {
    "Apply"
}
pub fn enter_code() -> &'static str {
    "Enter code"
}
pub fn code_or_link() -> &'static str {
    "Room or event code, or link"
}
pub fn open_room() -> &'static str {
    "Open"
}
pub fn bad_code() -> &'static str {
    "A room code is six letters and digits, such as K7M2QX. An event's has an E in front."
}

pub fn resign_question() -> &'static str {
    "Resign this round?"
}
pub fn resign_warning() -> &'static str {
    "Your opponent wins it. You can still ask for a rematch."
}
pub fn resign_yes() -> &'static str {
    "Yes, resign"
}
pub fn resign_no() -> &'static str {
    "Keep playing"
}
pub fn leave_question() -> &'static str {
    "Leave this game?"
}
pub fn leave_warning() -> &'static str {
    "The game goes on, and you may lose it. The home screen has the way back."
}
pub fn leave_unstarted_warning() -> &'static str {
    "Unless both of you draw a line in time, the game is aborted."
}
pub fn leave_yes() -> &'static str {
    "Leave anyway"
}
pub fn rematch_offered() -> &'static str {
    "Rematch offered"
}

pub fn untimed() -> &'static str {
    "Untimed"
}
pub fn clock_label() -> &'static str {
    "Clock"
}
pub fn listed() -> &'static str {
    "List this room"
}
pub fn listed_hint() -> &'static str {
    "Anyone can find it, join it and watch."
}
pub fn only_watch() -> &'static str {
    "I only watch"
}
pub fn only_watch_hint() -> &'static str {
    "Every seat is for someone else."
}
pub fn you_are_invited() -> &'static str {
    "You are invited to play"
}

pub fn react() -> &'static str {
    "React"
}
pub fn mute() -> &'static str {
    "Mute reactions"
}
pub fn mute_hint() -> &'static str {
    "Hide what players send."
}

pub fn lost_seat() -> &'static str {
    "Is one of the seats yours? On the device you played on, open Players and scan the private link. Or ask the host to free your seat."
}

pub fn absent_hint() -> &'static str {
    "You can end this game, or give them longer. Your clock stands still meanwhile."
}
pub fn claim_win() -> &'static str {
    "Claim the win"
}
pub fn computer_finishes() -> &'static str {
    "Let a computer finish, unrated"
}
pub fn finish_first() -> &'static str {
    "Finish this game before you start another."
}
pub fn keep_waiting() -> &'static str {
    "Keep waiting"
}
pub fn decide() -> &'static str {
    "End wait"
}
pub fn new_opponent() -> &'static str {
    "New opponent"
}
pub fn series_label() -> &'static str {
    "Series"
}
pub fn back_to_event() -> &'static str {
    "Back to the event"
}
pub fn replay() -> &'static str {
    "Replay"
}

pub fn no_room_title() -> &'static str {
    "No such room"
}
pub fn no_room() -> &'static str {
    "This room has expired or been closed, or its code was mistyped. Ask for a new link, or start a game of your own."
}
pub fn back_to_board() -> &'static str {
    "Back to the board"
}

/// Keeps a right-to-left name from reordering the sentence around it.
pub fn isolated(name: &str) -> String {
    if name.is_ascii() {
        name.into()
    } else {
        format!("\u{2068}{name}\u{2069}")
    }
}

pub fn hosting(terms: &str) -> String {
    format!("{terms}. You may leave this page to send it.")
}

pub fn invitation(host: &str) -> String {
    format!("{} invites you to play", isolated(host))
}

pub fn invitation_terms(grid: Grid, clock: Option<TimeControl>) -> String {
    format!("{}. No sign-up needed.", terms(grid, clock))
}

pub fn terms(grid: Grid, clock: Option<TimeControl>) -> String {
    format!(
        "{} · {}",
        size(grid),
        clock.map_or(untimed().to_ascii_lowercase(), time_control)
    )
}

pub fn time_control(
    TimeControl {
        base_ms,
        increment_ms,
    }: TimeControl,
) -> String {
    let base = if base_ms.is_multiple_of(60_000) {
        format!("{} min", base_ms / 60_000)
    } else {
        clock(base_ms)
    };
    format!("{base} + {} s", increment_ms / 1000)
}

/// Rounded down, so that it never shows time that is gone.
pub fn clock(left_ms: u32) -> String {
    match left_ms / 1000 {
        seconds @ ..10 => format!("{seconds}.{}", left_ms / 100 % 10),
        seconds @ ..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        seconds => format!(
            "{}:{:02}:{:02}",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60
        ),
    }
}

pub fn rating(
    Rating {
        value,
        provisional,
        change,
    }: Rating,
) -> String {
    let change =
        change.map(|change| format!(" {}{}", if change < 0 { "−" } else { "+" }, change.abs()));
    format!(
        "{value}{}{}",
        if provisional { "?" } else { "" },
        change.unwrap_or_default()
    )
}

/// What a name cannot fake: whether this is the reader, a computer or a bot, and how strong.
pub fn tag(player: &PlayerView, is_me: bool) -> String {
    let computer = if player.stand_in {
        "stand-in"
    } else {
        "computer"
    };
    let kind = [
        (is_me, "you"),
        (player.computer.is_some(), computer),
        (player.bot, "bot"),
    ];
    let words = kind
        .into_iter()
        .filter(|&(applies, _)| applies)
        .map(|(_, word)| word.into());
    words
        .chain(player.rating.map(rating))
        .collect::<Vec<String>>()
        .join(" · ")
}

pub fn series(wins: &[u32]) -> String {
    format!(
        "Series {}",
        wins.iter()
            .map(u32::to_string)
            .collect::<Vec<_>>()
            .join("–")
    )
}

pub const REACTIONS: [Reaction; 6] = [
    Reaction::Hello,
    Reaction::Nice,
    Reaction::Wow,
    Reaction::Oops,
    Reaction::Thinking,
    Reaction::GoodGame,
];

/// A reaction's emoji and its words.
pub fn reaction(reaction: Reaction) -> (&'static str, &'static str) {
    match reaction {
        Reaction::Hello => ("👋", "Hello"),
        Reaction::Nice => ("👏", "Nice move"),
        Reaction::Wow => ("😮", "Wow"),
        Reaction::Oops => ("🙈", "Oops"),
        Reaction::Thinking => ("🤔", "Thinking"),
        Reaction::GoodGame => ("🤝", "Good game"),
    }
}

pub fn line_withdrawn_because(cause: &str) -> String {
    format!("{} {cause}", line_withdrawn())
}

pub fn first_move_due(name: Option<&str>, seconds: u32) -> String {
    name.map_or(format!("You have {seconds} s to start"), |name| {
        format!("{seconds} s for {} to start", isolated(name))
    })
}

pub fn opening_round(round: u32, due: &str) -> String {
    format!("Round {round} · {due}")
}

pub fn away_for(name: &str, seconds: u32) -> String {
    format!("{seconds} s for {} to come back", isolated(name))
}

pub fn clock_awaits(name: &str) -> String {
    format!("{} has not seen the game yet", isolated(name))
}

/// `by` is the name of whoever caused it, or none for the reader.
pub fn aborted(cause: AbortCause, by: Option<&str>) -> String {
    let who = by.map_or("You".into(), isolated);
    match cause {
        AbortCause::NoShow => format!("{who} drew no line, so it does not count"),
        AbortCause::Requested => format!("{who} aborted it, so it does not count"),
        AbortCause::Outage => "Nobody was online, so it does not count".into(),
        AbortCause::CalledOff => "It was called off, and does not count".into(),
    }
}

pub fn has_left(name: &str) -> String {
    format!("{} has not come back", isolated(name))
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
    format!(
        "{} left, so the rematch offer is withdrawn.",
        isolated(name)
    )
}

pub fn unfinished(opponent: Option<&str>) -> String {
    opponent.map_or("You have a seat in a room".into(), |name| {
        format!("Unfinished game with {}", isolated(name))
    })
}

pub fn refusal(refusal: &Refusal) -> String {
    match refusal.code {
        Reason::RoomFull => "Someone else took the seat first.".into(),
        Reason::Stale | Reason::NotYourTurn | Reason::LineTaken => "The game had moved on.".into(),
        Reason::ServerFull => "The server is full. Still trying…".into(),
        Reason::Unavailable => "The server cannot save just now.".into(),
        _ => format!("Sorry, {}.", refusal.message),
    }
}

/// The server names a computer in English, so the page names it afresh.
pub fn name_of(player: &PlayerView) -> &str {
    match player.computer {
        Some(level) if !player.stand_in => super::level(level),
        _ => &player.name,
    }
}
