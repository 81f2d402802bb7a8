//! Rooms.

use dots_protocol::{AbortCause, EventCode, PlayerView, Reaction, Reason, Refusal, TimeControl};
use dots_rules::Grid;
pub use dots_text::online::*;
use dots_text::{Person, common, connection, online, seats, size};

use super::{clock, facts, rating};
use crate::model::RoomNews;

/// The reactions, in the order in which they are offered.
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
        Reaction::Hello => ("👋", online::reaction_hello()),
        Reaction::Nice => ("👏", online::reaction_nice()),
        Reaction::Wow => ("😮", online::reaction_wow()),
        Reaction::Oops => ("🙈", online::reaction_oops()),
        Reaction::Thinking => ("🤔", online::reaction_thinking()),
        Reaction::GoodGame => ("🤝", online::reaction_good_game()),
    }
}

/// What a name cannot fake: whether this is the reader, a computer or a bot, and how strong.
pub fn tag(player: &PlayerView, is_me: bool) -> String {
    let rating = player.rating.map(rating);
    let mut tags = Vec::new();
    if is_me {
        tags.push(online::you_tag());
    }
    match player.computer {
        Some(_) if player.stand_in => tags.push(online::stand_in_tag()),
        Some(_) => tags.push(online::computer_tag()),
        None => {}
    }
    if player.bot {
        tags.push(online::bot_tag());
    }
    if let Some(rating) = &rating {
        tags.push(rating);
    }
    facts(&tags)
}

/// A game's board and clock.
pub fn terms(grid: Grid, clock: Option<TimeControl>) -> String {
    match clock {
        Some(clock) => facts(&[&size(grid), &time_control(clock)]),
        None => online::untimed_terms(&size(grid)),
    }
}

/// The same, for someone who has been invited.
pub fn invitation_terms(grid: Grid, clock: Option<TimeControl>) -> String {
    online::no_sign_up(&terms(grid, clock))
}

/// Such as "3 min + 2 s".
pub fn time_control(control: TimeControl) -> String {
    let increment = control.increment_ms / 1000;
    if control.base_ms.is_multiple_of(60_000) {
        online::clock_in_minutes(control.base_ms / 60_000, increment)
    } else {
        online::clock_in_seconds(&clock(control.base_ms), increment)
    }
}

/// The rounds that each seat has won.
pub fn series(wins: &[u32]) -> String {
    online::series_score(&dots_text::score(wins.iter().copied()))
}

/// How long someone has for their first line. No name is the reader.
pub fn first_move_due(name: Option<&str>, seconds: u32) -> String {
    online::first_line_due(name.map_or(Person::Reader, Person::Named), seconds)
}

/// Why a game does not count. `by` is the name of whoever caused that, or none for the reader.
pub fn aborted(cause: AbortCause, by: Option<&str>) -> String {
    let player = by.map_or(Person::Reader, Person::Named);
    match cause {
        AbortCause::NoShow => online::aborted_no_show(player),
        AbortCause::Requested => online::aborted_on_request(player),
        AbortCause::Outage => online::aborted_by_outage().into(),
        AbortCause::CalledOff => online::aborted_by_organiser().into(),
    }
}

/// A reminder of a room that the reader has a seat in.
pub fn unfinished(opponent: Option<&str>) -> String {
    match opponent {
        Some(name) => online::unfinished_game(name),
        None => online::unfinished_room().into(),
    }
}

/// A reminder of an event that the reader is part of.
pub fn unfinished_event(code: EventCode) -> String {
    online::part_of_event(&code.to_string())
}

/// What a room's toast says.
pub fn room_news(news: &RoomNews) -> String {
    match news {
        RoomNews::LineWithdrawn => super::line_withdrawn().into(),
        RoomNews::LineRefused(refusal) => line_withdrawn_because(&self::refusal(refusal)),
        RoomNews::Refused(refusal) => self::refusal(refusal),
        RoomNews::OfferWithdrawn(name) => online::offer_withdrawn(name),
        RoomNews::SeatLost => seats::seat_gone().into(),
        RoomNews::SeatGivenUp(name) => seats::gave_up_seat(name),
        RoomNews::SeatTaken(name) => seats::took_seat(name),
        RoomNews::StandInBegan(name) => seats::stands_in(name),
        RoomNews::StandInEnded(name) => seats::is_back(name),
    }
}

/// That the reader's line was taken back, and why.
pub fn line_withdrawn_because(cause: &str) -> String {
    common::two_sentences(online::line_withdrawn(), cause)
}

/// A refusal in a room, where the commonest have shorter words than the server's.
pub fn refusal(refusal: &Refusal) -> String {
    match refusal.code {
        Reason::RoomFull => connection::seat_taken().into(),
        Reason::Stale | Reason::NotYourTurn | Reason::LineTaken => connection::moved_on().into(),
        Reason::ServerFull => connection::server_full().into(),
        Reason::Unavailable => connection::cannot_save().into(),
        _ => refusal_in_full(refusal),
    }
}

/// A refusal's cause from the catalogue, or the server's English if the catalogue lacks it.
pub(super) fn refusal_in_full(refusal: &Refusal) -> String {
    let cause = refusal.cause.as_ref().and_then(dots_text::explain);
    connection::refused(cause.as_ref().unwrap_or(&refusal.message))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_comes_from_the_catalogue_or_else_from_its_message() {
        let mut refused = Reason::NotAllowed.because(dots_text::refusal::host_only());
        refused.message = "a later release words it so".into();
        assert_eq!(
            refusal(&refused),
            "Sorry, only the room's host may do that."
        );

        refused.cause.as_mut().unwrap().id = "from-a-later-release".into();
        assert_eq!(refusal(&refused), "Sorry, a later release words it so.");
    }
}
