//! Events: making one, running it, playing in it and projecting it.

use dots_protocol::{
    EntrantResult, EntrantView, EventPhase, EventView, LONGEST_TURN_MINUTES, Reason, Refusal,
};

use super::{counted, isolated, ordinal, time_control};
use crate::model::event::{LastGame, Verdict, Wait};

pub fn event() -> &'static str {
    "Event"
}
pub fn pitch() -> &'static str {
    "Everyone joins by one link, and plays game after game until time is up. No sign-up needed."
}
pub fn title_label() -> &'static str {
    "Title (optional)"
}
pub fn title_example() -> &'static str {
    "Class 5B"
}
pub fn length() -> &'static str {
    "Length"
}
pub fn minutes() -> &'static str {
    "min"
}
pub fn computer() -> &'static str {
    "The odd one out plays"
}
pub fn create() -> &'static str {
    "Create event"
}

pub fn no_event_title() -> &'static str {
    "No such event"
}
pub fn no_event() -> &'static str {
    "This event has expired, or its code was mistyped. Check it, or ask for the link again."
}
pub fn join_title() -> &'static str {
    "Join an event"
}

pub fn code() -> &'static str {
    "Event code"
}
pub fn link() -> &'static str {
    "Event link"
}
pub fn invite() -> &'static str {
    "Invite players"
}
pub fn projector() -> &'static str {
    "Open projector view"
}
pub fn start() -> &'static str {
    "Start"
}
pub fn pause() -> &'static str {
    "Pause"
}
pub fn end() -> &'static str {
    "End"
}
pub fn end_question() -> &'static str {
    "End the event?"
}
pub fn end_warning() -> &'static str {
    "No more games will start. Those under way are played out, and count."
}
pub fn end_paused_warning() -> &'static str {
    "The paused games are called off, and do not count. To have them played out, resume the event first."
}
pub fn end_yes() -> &'static str {
    "Yes, end it"
}
pub fn end_now() -> &'static str {
    "End now"
}
pub fn end_now_question() -> &'static str {
    "End it now?"
}
pub fn end_now_warning() -> &'static str {
    "The games under way are called off, and do not count."
}
pub fn play_too() -> &'static str {
    "Play too"
}
pub fn csv() -> &'static str {
    "Download standings (CSV)"
}
pub fn host_another() -> &'static str {
    "Host another event"
}
pub fn move_hint() -> &'static str {
    "Whoever opens this becomes you, and runs the event. Keep it off the projector."
}
pub fn search() -> &'static str {
    "Find a player"
}
pub fn nobody_found() -> &'static str {
    "Nobody has that in their name."
}
pub fn nobody_yet() -> &'static str {
    "Names appear here as players join."
}
pub fn pick_hint() -> &'static str {
    "Choose a player to rename them, sit them out, remove them or void a result."
}
pub fn player() -> &'static str {
    "Player"
}
pub fn players() -> &'static str {
    "Players"
}
pub fn name() -> &'static str {
    "Name"
}
pub fn rename() -> &'static str {
    "Rename"
}
pub fn bring_back() -> &'static str {
    "Bring back"
}
pub fn watch_game() -> &'static str {
    "Watch their game"
}
pub fn results() -> &'static str {
    "Results"
}
pub fn void() -> &'static str {
    "Void"
}
pub fn voided() -> &'static str {
    "Voided"
}
pub fn void_question() -> &'static str {
    "Void this result?"
}
pub fn void_yes() -> &'static str {
    "Yes, void it"
}
pub fn remove() -> &'static str {
    "Remove"
}
pub fn remove_question() -> &'static str {
    "Remove this player?"
}
pub fn remove_yes() -> &'static str {
    "Yes, remove"
}

pub fn name_hint() -> &'static str {
    "Everyone at the event will see it."
}
pub fn under_way() -> &'static str {
    "It has begun, and you can still join."
}
pub fn change_name() -> &'static str {
    "Change name"
}
pub fn sit_out() -> &'static str {
    "Sit out"
}
pub fn sit_out_next() -> &'static str {
    "Sit out after this game"
}
pub fn sit_out_hint() -> &'static str {
    "You keep your points, and can come back."
}
pub fn im_back() -> &'static str {
    "I'm back"
}
pub fn resign_warning() -> &'static str {
    "Your opponent wins it, and you go on to your next game."
}
pub fn removed_title() -> &'static str {
    "You are out of this event"
}
pub fn removed() -> &'static str {
    "The organiser has removed you. You can still play on your own."
}
pub fn too_late_title() -> &'static str {
    "This event is over"
}
pub fn too_late() -> &'static str {
    "It takes no more players."
}

pub fn standings() -> &'static str {
    "Standings"
}
pub fn leaders() -> &'static str {
    "Leaders"
}
pub fn scoring() -> &'static str {
    "A win is 2 points, a tie 1. On equal points, more boxes ranks higher."
}
pub fn you() -> &'static str {
    "you"
}
pub fn podium() -> &'static str {
    "Podium"
}
pub fn and_others() -> &'static str {
    "and others"
}
pub fn no_winner() -> &'static str {
    "No game was finished."
}
pub fn go_to() -> &'static str {
    "Scan to join, or go to"
}
pub fn join_at() -> &'static str {
    "Join at"
}
pub fn live_boards() -> &'static str {
    "Games under way"
}
pub fn no_boards() -> &'static str {
    "No game is under way."
}
pub fn full_screen() -> &'static str {
    "Full screen"
}
pub fn tap_to_stay_awake() -> &'static str {
    "Click or tap anywhere to keep this screen on."
}
pub fn time_left() -> &'static str {
    "Time left"
}

pub fn title(view: &EventView) -> String {
    view.title
        .clone()
        .unwrap_or_else(|| format!("{} event", super::product()))
}

pub fn terms(view: &EventView) -> String {
    let untimed = format!("up to {LONGEST_TURN_MINUTES} min a turn");
    let clock = view
        .clock
        .map_or(untimed, |clock| format!("{} each", time_control(clock)));
    format!(
        "{}×{} · {clock} · {} min in all",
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
