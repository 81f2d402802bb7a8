use dots_protocol::{EventCode, RoomCode};
use dots_rules::Level;

use super::*;
use crate::model::{Route, Unfinished};

fn room(number: u64) -> Option<RoomCode> {
    Some(RoomCode::from_random(number))
}

fn entrant(name: &str, place: u32, wins: u32, losses: u32) -> EntrantView {
    let (name, points) = (name.into(), 2 * wins);
    let (ties, boxes, room, resting, online) = (0, 0, None, false, true);
    EntrantView {
        number: 0,
        name,
        place,
        points,
        wins,
        ties,
        losses,
        boxes,
        room,
        resting,
        online,
    }
}

fn steps(standings: &[EntrantView]) -> Vec<(u32, String, bool)> {
    podium(standings)
        .into_iter()
        .map(|step| (step.place, step.names.concat(), step.crowded))
        .collect()
}

#[test]
fn a_result_stays_on_screen_although_the_next_game_is_ready() {
    let playing =
        ShownGame::default()
            .advance(room(1), false, 0.0)
            .advance(room(1), false, 60_000.0);
    assert_eq!(playing.game(), room(1));
    for (paired, is_over) in [(room(1), true), (room(2), false), (None, false)] {
        let reading = playing
            .advance(paired, is_over, 61_000.0)
            .advance(room(2), true, 64_000.0);
        assert_eq!(reading.game(), room(1));
        assert_eq!(reading.advance(room(2), true, 65_000.0).game(), room(2));
    }
}

#[test]
fn a_finished_game_is_not_entered_again_while_the_event_still_names_it() {
    let over = ShownGame::default()
        .advance(room(1), false, 0.0)
        .advance(room(1), true, 0.0);
    let between = over
        .advance(room(1), true, 9000.0)
        .advance(room(1), false, 9200.0);
    assert_eq!(between.game(), None);
    assert_eq!(between.advance(room(2), false, 9400.0).game(), room(2));
}

#[test]
fn a_game_that_the_event_names_again_is_not_left() {
    let doubted = ShownGame::default()
        .advance(room(1), false, 0.0)
        .advance(None, false, 1000.0);
    let confirmed = doubted.advance(room(1), false, 2000.0);
    assert_eq!(confirmed.advance(room(1), true, 9000.0).game(), room(1));
}

#[test]
fn time_runs_down_only_while_the_event_runs() {
    let left = |phase, elapsed_ms| {
        let code = EventCode(RoomCode::from_random(1));
        let (title, clock, computer, leaders) = (None, None, Level::Classic, Vec::new());
        let (cols, rows, length_ms, entrants, playing, played) = (3, 3, 60_000, 0, 0, 0);
        let view = EventView {
            code,
            title,
            cols,
            rows,
            clock,
            computer,
            length_ms,
            left_ms: 5000,
            phase,
            entrants,
            playing,
            played,
            leaders,
        };
        left_ms(&view, elapsed_ms)
    };
    assert_eq!(
        [
            left(EventPhase::Running, 2000.0),
            left(EventPhase::Running, 9000.0)
        ],
        [3000, 0]
    );
    assert_eq!(left(EventPhase::Paused, 2000.0), 5000);
    assert_eq!(
        left(EventPhase::Running, -2000.0),
        5000,
        "it stands still for a while after a restart"
    );
}

#[test]
fn an_entrant_is_told_what_comes_next() {
    let ann = entrant("Ann", 1, 0, 0);
    let last = |result| LastGame {
        code: RoomCode::from_random(1),
        result,
        opponent: Default::default(),
    };
    let resting = EntrantView {
        resting: true,
        ..ann.clone()
    };
    assert_eq!(
        Wait::of(
            EventPhase::Running,
            &resting,
            Some(&last(GameResult::Missed))
        ),
        Wait::Missed
    );
    assert_eq!(
        Wait::of(EventPhase::Paused, &resting, Some(&last(GameResult::Void))),
        Wait::Return
    );
    assert_eq!(
        Wait::of(EventPhase::Finishing, &resting, None),
        Wait::LastGames
    );
    for (room, wait) in [(room(1), Wait::Resumption), (room(2), Wait::Game)] {
        assert_eq!(
            Wait::of(
                EventPhase::Paused,
                &EntrantView {
                    room,
                    ..ann.clone()
                },
                Some(&last(GameResult::Won))
            ),
            wait
        );
    }
}

#[test]
fn nobody_is_asked_for_a_name_that_would_be_refused() {
    assert_eq!(
        Participation::of(EventPhase::Paused, &Role::default()),
        Participation::Newcomer
    );
    assert_eq!(
        Participation::of(EventPhase::Finishing, &Role::default()),
        Participation::TooLate
    );
    assert_eq!(
        Participation::of(
            EventPhase::Running,
            &Role {
                removed: true,
                ..Role::default()
            }
        ),
        Participation::Removed
    );
}

#[test]
fn equals_share_a_step_and_leave_the_next_one_out() {
    let standings = [
        entrant("A", 1, 2, 0),
        entrant("B", 1, 2, 0),
        entrant("C", 3, 1, 1),
        entrant("D", 4, 0, 2),
    ];
    assert_eq!(
        steps(&standings),
        [(1, "AB".into(), false), (3, "C".into(), false)]
    );
    assert_eq!(
        steps(&["A", "B", "C", "D"].map(|name| entrant(name, 1, 1, 1))),
        [(1, "ABC".into(), true)]
    );
}

#[test]
fn only_those_who_played_stand_on_the_podium() {
    let standings = [
        entrant("A", 1, 1, 0),
        entrant("B", 2, 0, 0),
        entrant("C", 2, 0, 1),
    ];
    assert_eq!(
        steps(&standings),
        [(1, "A".into(), false), (2, "C".into(), false)]
    );
    assert_eq!(steps(&[entrant("A", 1, 0, 0)]), []);
}

#[test]
fn the_way_back_leads_to_the_event_and_bars_the_solver_only_during_a_game() {
    let (mut unfinished, code) = (Unfinished::default(), "EK7M2QX".parse().unwrap());
    unfinished.remember_event(code, Some("Bob".into()));
    assert!(unfinished.under_way().is_some());
    unfinished.between_games(code);
    assert!(unfinished.under_way().is_none());
    assert_eq!(
        unfinished.latest().unwrap().route(),
        Route::parse("e/EK7M2QX/")
    );
}
