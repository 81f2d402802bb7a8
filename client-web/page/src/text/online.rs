//! Rooms.

use dots_protocol::{AbortCause, PlayerView, Rating, Reaction, Reason, Refusal, TimeControl};
use dots_rules::Grid;

use super::size;

pub const PLAY_A_FRIEND: &str = "Play a friend";
pub const JOIN: &str = "Join";
pub const WATCH: &str = "Watch";
pub const INVITE: &str = "Invite";
pub const RESIGN: &str = "Resign";
pub const ABORT: &str = "Abort";
pub const LEAVE: &str = "Leave";
pub const RESUME: &str = "Resume";
pub const DISMISS: &str = "Dismiss";

pub const LINK_DOWN_REMARK: &str = "Nothing is lost while you wait";
pub const ABSENCE_LOSES: &str = "A long absence can lose this game";
pub const ABSENCE_STOOD_IN_FOR: &str = "A computer may play for you meanwhile";
pub const CLOCK_RUNS_ON: &str = "The game's clock may still be running";
pub const LINE_WITHDRAWN: &str = "Your line did not count, and has been taken back.";

pub const RESTARTED: &str = "The server restarted. The clocks stood still meanwhile.";

pub const FREE_SEAT: &str = "Free seat";
pub const OFFLINE_TAG: &str = "offline";
pub const WATCHING: &str = "You are watching";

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
pub const CODE_OR_LINK: &str = "Room or event code, or link";
pub const OPEN_ROOM: &str = "Open";
pub const BAD_CODE: &str =
    "A room code is six letters and digits, such as K7M2QX. An event's has an E in front.";

pub const RESIGN_QUESTION: &str = "Resign this round?";
pub const RESIGN_WARNING: &str = "Your opponent wins it. You can still ask for a rematch.";
pub const RESIGN_YES: &str = "Yes, resign";
pub const RESIGN_NO: &str = "Keep playing";
pub const LEAVE_QUESTION: &str = "Leave this game?";
pub const LEAVE_WARNING: &str =
    "The game goes on, and you may lose it. The home screen has the way back.";
pub const LEAVE_UNSTARTED_WARNING: &str =
    "Unless both of you draw a line in time, the game is aborted.";
pub const LEAVE_YES: &str = "Leave anyway";
pub const REMATCH_OFFERED: &str = "Rematch offered";

pub const UNTIMED: &str = "Untimed";
pub const CLOCK: &str = "Clock";
pub const LISTED: &str = "List this room";
pub const LISTED_HINT: &str = "Anyone can find it, join it and watch.";
pub const ONLY_WATCH: &str = "I only watch";
pub const ONLY_WATCH_HINT: &str = "Every seat is for someone else.";
pub const YOU_ARE_INVITED: &str = "You are invited to play";

pub const REACT: &str = "React";
pub const MUTE: &str = "Mute reactions";
pub const MUTE_HINT: &str = "Hide what players send.";

pub const LOST_SEAT: &str = "Is one of the seats yours? On the device you played on, open Players and scan the private link. Or ask the host to free your seat.";

pub const ABSENT_HINT: &str =
    "You can end this game, or give them longer. Your clock stands still meanwhile.";
pub const CLAIM_WIN: &str = "Claim the win";
pub const COMPUTER_FINISHES: &str = "Let a computer finish, unrated";
pub const FINISH_FIRST: &str = "Finish this game before you start another.";
pub const KEEP_WAITING: &str = "Keep waiting";
pub const DECIDE: &str = "End wait";
pub const NEW_OPPONENT: &str = "New opponent";
pub const SERIES: &str = "Series";
pub const BACK_TO_EVENT: &str = "Back to the event";
pub const REPLAY: &str = "Replay";

pub const NO_ROOM_TITLE: &str = "No such room";
pub const NO_ROOM: &str = "This room has expired or been closed, or its code was mistyped. Ask for a new link, or start a game of your own.";
pub const BACK_TO_BOARD: &str = "Back to the board";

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
        clock.map_or(UNTIMED.to_ascii_lowercase(), time_control)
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
        "{SERIES} {}",
        wins.iter()
            .map(u32::to_string)
            .collect::<Vec<_>>()
            .join("–")
    )
}

pub const REACTIONS: [(Reaction, &str, &str); 6] = [
    (Reaction::Hello, "👋", "Hello"),
    (Reaction::Nice, "👏", "Nice move"),
    (Reaction::Wow, "😮", "Wow"),
    (Reaction::Oops, "🙈", "Oops"),
    (Reaction::Thinking, "🤔", "Thinking"),
    (Reaction::GoodGame, "🤝", "Good game"),
];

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
