//! Events: making one, running it, playing in it and projecting it.

use dots_protocol::{
    EntrantResult, EntrantView, EventPhase, EventView, LONGEST_TURN_MINUTES, Reason, Refusal,
};

use super::{counted, isolated, ordinal, time_control};
use crate::model::event::{LastGame, Verdict, Wait};

pub const EVENT: &str = "Event";
pub const PITCH: &str =
    "Everyone joins by one link, and plays game after game until time is up. No sign-up needed.";
pub const TITLE: &str = "Title (optional)";
pub const TITLE_EXAMPLE: &str = "Class 5B";
pub const LENGTH: &str = "Length";
pub const MINUTES: &str = "min";
pub const COMPUTER: &str = "The odd one out plays";
pub const CREATE: &str = "Create event";

pub const NO_EVENT_TITLE: &str = "No such event";
pub const NO_EVENT: &str =
    "This event has expired, or its code was mistyped. Check it, or ask for the link again.";
pub const JOIN_TITLE: &str = "Join an event";

pub const CODE: &str = "Event code";
pub const LINK: &str = "Event link";
pub const INVITE: &str = "Invite players";
pub const PROJECTOR: &str = "Open projector view";
pub const START: &str = "Start";
pub const PAUSE: &str = "Pause";
pub const END: &str = "End";
pub const END_QUESTION: &str = "End the event?";
pub const END_WARNING: &str =
    "No more games will start. Those under way are played out, and count.";
pub const END_PAUSED_WARNING: &str = "The paused games are called off, and do not count. To have them played out, resume the event first.";
pub const END_YES: &str = "Yes, end it";
pub const END_NOW: &str = "End now";
pub const END_NOW_QUESTION: &str = "End it now?";
pub const END_NOW_WARNING: &str = "The games under way are called off, and do not count.";
pub const PLAY_TOO: &str = "Play too";
pub const CSV: &str = "Download standings (CSV)";
pub const HOST_ANOTHER: &str = "Host another event";
pub const MOVE_HINT: &str =
    "Whoever opens this becomes you, and runs the event. Keep it off the projector.";
pub const SEARCH: &str = "Find a player";
pub const NOBODY_FOUND: &str = "Nobody has that in their name.";
pub const NOBODY_YET: &str = "Names appear here as players join.";
pub const PICK_HINT: &str =
    "Choose a player to rename them, sit them out, remove them or void a result.";
pub const PLAYER: &str = "Player";
pub const PLAYERS: &str = "Players";
pub const NAME: &str = "Name";
pub const RENAME: &str = "Rename";
pub const BRING_BACK: &str = "Bring back";
pub const WATCH_GAME: &str = "Watch their game";
pub const RESULTS: &str = "Results";
pub const VOID: &str = "Void";
pub const VOIDED: &str = "Voided";
pub const VOID_QUESTION: &str = "Void this result?";
pub const VOID_YES: &str = "Yes, void it";
pub const REMOVE: &str = "Remove";
pub const REMOVE_QUESTION: &str = "Remove this player?";
pub const REMOVE_YES: &str = "Yes, remove";

pub const NAME_HINT: &str = "Everyone at the event will see it.";
pub const UNDER_WAY: &str = "It has begun, and you can still join.";
pub const CHANGE_NAME: &str = "Change name";
pub const SIT_OUT: &str = "Sit out";
pub const SIT_OUT_NEXT: &str = "Sit out after this game";
pub const SIT_OUT_HINT: &str = "You keep your points, and can come back.";
pub const IM_BACK: &str = "I'm back";
pub const RESIGN_WARNING: &str = "Your opponent wins it, and you go on to your next game.";
pub const REMOVED_TITLE: &str = "You are out of this event";
pub const REMOVED: &str = "The organiser has removed you. You can still play on your own.";
pub const TOO_LATE_TITLE: &str = "This event is over";
pub const TOO_LATE: &str = "It takes no more players.";

pub const STANDINGS: &str = "Standings";
pub const LEADERS: &str = "Leaders";
pub const SCORING: &str = "A win is 2 points, a tie 1. On equal points, more boxes ranks higher.";
pub const YOU: &str = "you";
pub const PODIUM: &str = "Podium";
pub const AND_OTHERS: &str = "and others";
pub const NO_WINNER: &str = "No game was finished.";
pub const GO_TO: &str = "Scan to join, or go to";
pub const JOIN_AT: &str = "Join at";
pub const LIVE_BOARDS: &str = "Games under way";
pub const NO_BOARDS: &str = "No game is under way.";
pub const FULL_SCREEN: &str = "Full screen";
pub const TAP_TO_STAY_AWAKE: &str = "Click or tap anywhere to keep this screen on.";
pub const TIME_LEFT: &str = "Time left";

pub fn title(view: &EventView) -> String {
    view.title
        .clone()
        .unwrap_or_else(|| format!("{} event", super::PRODUCT))
}

pub fn terms(view: &EventView) -> String {
    let untimed = format!("up to {LONGEST_TURN_MINUTES} {MINUTES} a turn");
    let clock = view
        .clock
        .map_or(untimed, |clock| format!("{} each", time_control(clock)));
    format!(
        "{}×{} · {clock} · {} {MINUTES} in all",
        view.cols,
        view.rows,
        view.length_ms.div_ceil(60_000)
    )
}

pub fn phase(phase: EventPhase) -> &'static str {
    match phase {
        EventPhase::Waiting => "Not started",
        EventPhase::Running => "Running",
        EventPhase::Paused => "Paused",
        EventPhase::Finishing => "Last games",
        EventPhase::Ended => "Finished",
    }
}

/// Rounded up, so that it starts at the full length.
pub fn time(left_ms: u32) -> String {
    match left_ms.div_ceil(1000) {
        seconds @ ..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        seconds => super::clock(seconds * 1000),
    }
}

pub fn activity(view: &EventView) -> String {
    let (players, games) = (
        counted(view.entrants as u32, "player", "players"),
        |count| counted(count, "game", "games"),
    );
    match view.phase {
        EventPhase::Waiting => players,
        EventPhase::Ended => format!("{players} · {} played", games(view.played)),
        _ => format!("{players} · {} under way", games(view.playing as u32)),
    }
}

pub fn points(points: u32) -> String {
    counted(points, "point", "points")
}

pub fn boxes(boxes: u32) -> String {
    counted(boxes, "box", "boxes")
}

/// Follows a number of points, for screen readers.
pub fn unit(points: u32) -> &'static str {
    if points == 1 { " point" } else { " points" }
}

pub fn own_place(entrant: &EntrantView, entrants: usize) -> String {
    format!(
        "{} of {entrants} · {}",
        ordinal(entrant.place),
        points(entrant.points)
    )
}

pub fn record(
    &EntrantView {
        wins,
        ties,
        losses,
        boxes,
        ..
    }: &EntrantView,
) -> String {
    let ties = if ties > 0 {
        format!(" · {ties} tied")
    } else {
        String::new()
    };
    format!("{wins} won{ties} · {losses} lost · {}", self::boxes(boxes))
}

pub fn whereabouts(entrant: &EntrantView) -> &'static str {
    match entrant {
        EntrantView { online: false, .. } => "away",
        EntrantView { resting: true, .. } => "sitting out",
        EntrantView { room: Some(_), .. } => "playing",
        _ => "ready",
    }
}

pub fn more(count: usize) -> String {
    format!("and {count} more")
}

/// Such as "Lost to Ann on time".
pub fn result(game: &EntrantResult) -> String {
    let opponent = game
        .opponent
        .as_deref()
        .map_or("a removed player".into(), isolated);
    let verb = match game.points {
        2 => "Beat",
        1 => "Tied with",
        _ => "Lost to",
    };
    format!("{verb} {opponent}{}", game.reason.manner())
}

pub fn void_warning(name: &str, game: &EntrantResult) -> String {
    format!(
        "{}: {}. The game will count for neither player. This cannot be undone.",
        isolated(name),
        result(game)
    )
}

pub fn remove_warning(name: &str) -> String {
    format!(
        "{} leaves the standings, and cannot join again. Their opponents keep their points.",
        isolated(name)
    )
}

/// A headline, and a hint under it.
pub fn wait(wait: Wait) -> (&'static str, &'static str) {
    match wait {
        Wait::Start => (
            "You're in",
            "Keep this page open. Your first game appears here when the organiser starts.",
        ),
        Wait::Opponent => (
            "Finding your opponent…",
            "You are paired as soon as someone is free.",
        ),
        Wait::Game => ("Your game is starting…", ""),
        Wait::Resumption => (
            "The event is paused",
            "Keep this page open. Your next game appears when it goes on.",
        ),
        Wait::Return => (
            "You are sitting out",
            "You get no games until you are back.",
        ),
        Wait::Missed => (
            "You missed your game",
            "It counts for nothing. You get no games until you are back.",
        ),
        Wait::LastGames => (
            "The last games are finishing",
            "The places may still change.",
        ),
        Wait::Nothing => ("Final result", "Thanks for playing."),
    }
}

/// Under the result of a game.
pub fn next(wait: Wait) -> &'static str {
    match wait {
        Wait::Game => "Next: a new game, in a moment",
        Wait::Start | Wait::Opponent => "Next: finding an opponent",
        Wait::Resumption => "Next: a pause",
        Wait::Return | Wait::Missed => "Next: you sit out",
        Wait::LastGames | Wait::Nothing => "Next: the final standings",
    }
}

pub fn last_game(
    LastGame {
        verdict, opponent, ..
    }: &LastGame,
) -> String {
    let opponent = isolated(opponent);
    match verdict {
        Verdict::Won => format!("You beat {opponent}"),
        Verdict::Tied => format!("You tied with {opponent}"),
        Verdict::Lost => format!("You lost to {opponent}"),
        Verdict::Missed | Verdict::Void => format!("Your game with {opponent} did not count"),
    }
}

pub fn new_game(opponent: &str, status: &str) -> String {
    format!("New game against {}. {status}.", isolated(opponent))
}

/// A room's own words for these would speak of seats and moves.
pub fn refusal(refusal: &Refusal) -> String {
    match refusal.code {
        Reason::RoomFull | Reason::Stale => format!("Sorry, {}.", refusal.message),
        _ => super::refusal(refusal),
    }
}
