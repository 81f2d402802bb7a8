//! Nobody loses through no fault of their own, and nobody gains by going away.

use super::*;

#[test]
fn no_clock_runs_against_a_stranger_whose_opponent_is_offline() {
    let mut story = Story::strangers_under_way();
    story.wait(secs(6));
    story.set_online(BOB, false);
    story.wait(secs(500));
    assert_eq!(
        (story.ending(), story.room.running_clock(), story.clocks()),
        (None, None, vec![54_000, 60_000])
    );

    story.set_online(BOB, true);
    story.wait(secs(4));
    assert_eq!(story.clocks(), [50_000, 60_000]);
}

#[test]
fn the_clock_of_the_stranger_who_is_offline_runs_on() {
    let mut story = Story::strangers_under_way();
    story.set_online(BOB, false);
    story.draw_all(&[1]);
    story.wait(secs(61));
    assert_eq!(story.ending(), Some((Some(ANN), EndReason::Timeout)));
}

#[test]
fn a_countdown_counts_only_the_time_that_someone_spent_waiting() {
    let mut story = Story::strangers_under_way();
    story.set_online(BOB, false);
    story.wait(secs(5));
    story.set_online(ANN, false);
    story.wait(secs(150));
    story.set_online(ANN, true);
    assert_eq!(story.countdown(), Some((BOB, Awaited::Return, 40_000)));
}

#[test]
fn a_match_that_both_have_left_counts_for_nothing_unless_one_had_waited_long_enough() {
    for (waited, ending) in [
        (44, (None, EndReason::Aborted)),
        (45, (Some(ANN), EndReason::Abandoned)),
    ] {
        let mut story = Story::strangers_under_way();
        story.set_online(BOB, false);
        story.wait(secs(waited));
        story.set_online(ANN, false);
        story.wait(secs(599));
        assert_eq!(story.ending(), None);
        story.wait(secs(1));
        assert_eq!(story.ending(), Some(ending));
    }
}

#[test]
fn a_clock_stops_at_the_restart_that_nobody_came_back_from() {
    let mut story = Story::strangers_under_way();
    let restart = Moment(7000);
    let situation = Situation::certain(Moment(90_000), TIMEOUTS, [false; 4], GameId(1));
    story
        .room
        .decide(
            &Command::Tick,
            &Situation {
                last_online: [restart; 4],
                ..situation
            },
        )
        .unwrap();
    assert_eq!(
        (story.ending(), story.clocks()),
        (None, vec![53_000, 60_000])
    );
}

#[test]
fn a_node_that_does_not_know_who_is_online_lets_no_timer_end_a_match() {
    let mut story = Story::strangers_under_way();
    (story.situation.online, story.situation.presence_known) = ([false; 4], false);
    story.wait(secs(90));
    assert_eq!(story.ending(), None);
    assert_eq!(story.draw(1, Duration::ZERO), Err(Reason::Stale));
    assert_eq!(story.ending(), Some((Some(BOB), EndReason::Timeout)));
}

#[test]
fn giving_up_before_both_have_drawn_a_line_is_an_abort() {
    for act in [
        Action::Resign { round: None },
        Action::Abort { round: None },
    ] {
        for lines in [&[][..], &[0]] {
            let mut story = Story::strangers();
            story.draw_all(lines);
            story.act(ANN, act.clone()).unwrap();
            let result = story.room.result().unwrap();
            assert_eq!(
                (result.cause, result.by, result.game),
                (Some(AbortCause::Requested), Some(ANN), None)
            );
        }
    }
    let mut story = Story::strangers();
    story.run(Command::Erase(player(ANN).id)).unwrap();
    assert_eq!(story.ending(), Some((None, EndReason::Aborted)));
}

#[test]
fn an_abort_that_comes_too_late_is_refused_and_loses_nothing() {
    for mut story in [Story::strangers_under_way(), Story::friends(None)] {
        assert_eq!(
            (
                story.act(ANN, Action::Abort { round: None }),
                story.ending()
            ),
            (Err(Reason::NotAllowed), None)
        );
    }
}

#[test]
fn a_friends_clock_starts_with_their_first_sight_of_the_game() {
    let mut story = Story::hosted(Setup {
        clock: Some(MINUTE_PLUS_2),
        ..Grid::square(2).into()
    });
    story.set_hidden(ANN, true);
    story.run(Command::Join(player(BOB))).unwrap();
    story.wait(secs(300));
    story.set_hidden(BOB, true);
    story.set_hidden(ANN, false);
    story.wait(secs(10));
    story.set_hidden(ANN, true);
    story.wait(secs(10));
    story.draw_all(&[0]);
    story.wait(secs(300));
    assert_eq!(
        (story.ending(), story.clocks()),
        (None, vec![42_000, 60_000])
    );

    story.set_hidden(BOB, false);
    story.wait(secs(1));
    assert_eq!(story.clocks(), [42_000, 59_000]);
}

#[test]
fn only_those_who_would_lose_by_staying_away_are_on_a_live_clock() {
    let on_live_clock = |story: &Story| story.room.players_on_live_clock().count();
    assert_eq!(
        [Story::strangers(), Story::friends(Some(MINUTE_PLUS_2))]
            .each_ref()
            .map(on_live_clock),
        [2, 2]
    );

    let week = TimeControl {
        base_ms: 7 * 24 * 3_600_000,
        increment_ms: 0,
    };
    let computer = Setup {
        computer: Some(Level::Rookie),
        clock: Some(MINUTE_PLUS_2),
        ..Grid::square(2).into()
    };
    let (mut ended, mut with_computer) = (Story::strangers(), Story::hosted(computer));
    ended.act(ANN, Action::Abort { round: None }).unwrap();
    with_computer.wait(Duration::ZERO);
    assert_eq!(
        [
            ended,
            with_computer,
            Story::friends(None),
            Story::friends(Some(week))
        ]
        .each_ref()
        .map(on_live_clock),
        [0; 4]
    );
}
