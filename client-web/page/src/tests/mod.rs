//! Tests of the models, together with the tables and words that are made from them.

mod groups;
mod lessons;

use dots_protocol::{
    ClientMessage, ClockView, EndReason, Ended, Move, Moved, Phase, PlayerView, Reason, RoomView,
    ServerMessage,
};
use dots_rules::{Grid, Level, Line, Seat};

use crate::model::*;
use crate::text;
use crate::ui::tables;

const GRID: Grid = Grid::square(2);

fn line(number: u8) -> Line {
    GRID.line(number.into()).unwrap()
}

/// The second seat's view of a 2x2 room.
fn view(round: u32, moves: &[u8]) -> RoomView {
    RoomView {
        code: "K7M2QX".parse().unwrap(),
        cols: 2,
        rows: 2,
        seat: Some(Seat::SECOND),
        round,
        first: Seat::FIRST,
        moves: moves.into(),
        next: None,
        phase: Phase::Playing,
        players: vec![Some(PlayerView::default()); 2],
        result: None,
        played_by: None,
        clock: None,
        countdown: None,
        series: vec![0, 0],
        host: false,
        listed: false,
        rated: false,
        vacancy: false,
        event: None,
        allowed: Default::default(),
    }
}

/// A capture and its extra line, both still on their way.
fn two_lines_in_flight() -> OnlineRoom {
    let mut room = OnlineRoom::new(view(1, &[0, 2, 6]), 0.0).unwrap();
    assert!(room.draw(line(7)).is_some() && room.draw(line(5)).is_some());
    room
}

fn snapshot(room: &mut OnlineRoom, view: RoomView) -> Vec<Effect> {
    room.apply(ServerMessage::Room(Box::new(view)), 0.0)
}

fn retry(ply: usize, line: i64) -> Effect {
    Effect::Send(ClientMessage::Move(Move {
        round: 1,
        ply,
        line,
    }))
}

fn moved(ply: usize, line: u8) -> ServerMessage {
    ServerMessage::Moved(Moved {
        round: 1,
        ply,
        line,
        seat: Seat::SECOND,
        next: None,
    })
}

fn withdrawn() -> Effect {
    Effect::Notify(RoomNews::LineWithdrawn)
}

#[test]
fn after_a_gap_only_the_lines_that_did_not_land_are_sent_again() {
    assert_eq!(
        snapshot(&mut two_lines_in_flight(), view(1, &[0, 2, 6])),
        [retry(3, 7), retry(4, 5)]
    );
    assert_eq!(
        snapshot(&mut two_lines_in_flight(), view(1, &[0, 2, 6, 7])),
        [retry(4, 5)]
    );
    assert_eq!(
        snapshot(&mut two_lines_in_flight(), view(1, &[0, 2, 6, 7, 5, 1])),
        []
    );
}

#[test]
fn a_line_that_no_longer_fits_is_withdrawn_with_a_word() {
    assert_eq!(
        snapshot(&mut two_lines_in_flight(), view(1, &[0, 2, 6, 7, 4])),
        [withdrawn()]
    );
    assert_eq!(
        snapshot(&mut two_lines_in_flight(), view(3, &[0, 2, 6])),
        [withdrawn()]
    );

    let mut room = two_lines_in_flight();
    assert_eq!(
        (room.apply(moved(3, 1), 0.0), room.game().moves()),
        (vec![withdrawn()], vec![0, 2, 6, 1])
    );

    let mut room = two_lines_in_flight();
    assert!(matches!(
        room.apply(
            ServerMessage::Error(Reason::Unavailable.untranslated("")),
            0.0
        )[..],
        [Effect::Notify(_)]
    ));
    assert_eq!(room.game().moves(), [0, 2, 6]);

    let mut room = two_lines_in_flight();
    let ended = Ended {
        round: 1,
        scores: vec![0, 0],
        winner: Some(Seat::FIRST),
        reason: EndReason::Timeout,
        game: None,
        cause: None,
        by: None,
    };
    room.apply(ServerMessage::Ended(ended), 0.0);
    assert_eq!(
        (room.game().moves(), &room.view.series),
        (vec![0, 2, 6], &vec![1, 0])
    );
}

#[test]
fn a_repeat_is_ignored_and_a_missed_move_asks_for_the_whole_room() {
    let mut room = two_lines_in_flight();
    assert_eq!(
        [room.apply(moved(3, 7), 0.0), room.apply(moved(3, 7), 0.0)],
        [[], []]
    );
    assert_eq!((room.confirmed(), room.game().ply()), (4, 5));
    assert_eq!(room.apply(moved(6, 9), 0.0), [Effect::Resync]);
}

#[test]
fn only_the_running_clock_runs_and_not_before_the_servers_does() {
    let clock = ClockView {
        base_ms: 9000,
        increment_ms: 0,
        left_ms: vec![9000, 5000],
        running: Some(Seat::SECOND),
    };
    let timers = Timers {
        clock: Some(clock),
        countdown: None,
        since_ms: 1000.0,
    };
    assert_eq!(
        [0.0, 3000.0, 99_000.0].map(|now| timers.clock_ms(Seat::SECOND, now)),
        [Some(5000), Some(3000), Some(0)]
    );
    assert_eq!(timers.clock_ms(Seat::FIRST, 3000.0), Some(9000));
}

#[test]
fn a_reply_to_a_round_that_has_moved_on_is_dropped() {
    let mut local = LocalGame::first_visit(1);
    local.restart(Mode::Computer(Level::Steady), GRID, 2);
    local.draw(&local.clone(), line(0));
    let asked = local.clone();
    local.take_back();
    local.draw(&local.clone(), line(1));
    local.draw(&asked, line(2));
    assert_eq!(local.game().moves(), [1]);
}

#[test]
fn every_address_leads_back_to_its_screen() {
    for route in [
        Route::Home,
        Route::Room("K7M2QX".into()),
        Route::Watch,
        Route::Leaderboard,
        Route::Me,
        Route::Replay("ff".into()),
        Route::LEARN,
        Route::Learn("loops-2".into()),
        Route::Study(StudyMode::Retry, "board=3x3&at=2".into()),
    ] {
        assert_eq!(Route::parse(&route.path()), route);
    }
}

#[test]
fn an_offer_withdrawn_for_an_earlier_socket_is_made_again() {
    let mut room = OnlineRoom::new(
        RoomView {
            phase: Phase::Ended,
            ..view(1, &[])
        },
        0.0,
    )
    .unwrap();
    let (offer, own_seat) = (room.offer_rematch(), Vec::from_iter(room.view.seat));
    assert_eq!(
        room.apply(ServerMessage::Offers { rematch: own_seat }, 0.0),
        []
    );
    assert_eq!(
        room.apply(
            ServerMessage::Offers {
                rematch: Vec::new()
            },
            0.0
        ),
        [Effect::Send(offer)]
    );
}

#[test]
fn places_are_worded_as_in_english() {
    let words = [1, 2, 3, 4, 11, 12, 13, 21, 102, 111].map(text::ordinal);
    assert_eq!(
        words.join(" "),
        "1st 2nd 3rd 4th 11th 12th 13th 21st 102nd 111th"
    );
}
