//! Clocks, countdowns and seats in rooms for two.

use super::*;

#[test]
fn a_room_is_woken_soon_only_while_its_computer_is_to_move() {
    let mut story = Story::hosted(Setup {
        computer: Some(Level::Steady),
        ..Grid::square(2).into()
    });
    assert_eq!(
        story.room.wake_at(&TIMEOUTS, Moment(0)),
        Moment(0) + TIMEOUTS.lifetime
    );
    story.draw_all(&[0]);
    assert_eq!(story.room.wake_at(&TIMEOUTS, Moment(0)), Moment(5000));
}

#[test]
fn no_clock_runs_until_both_friends_are_there() {
    let mut story = Story::hosted(Setup {
        clock: Some(MINUTE_PLUS_2),
        ..Grid::square(2).into()
    });
    story.set_online(ANN, false);
    story.run(Command::Join(player(BOB))).unwrap();
    story.wait(secs(300));
    story.set_online(ANN, true);
    story.wait(secs(10));
    assert_eq!(story.clocks(), [50_000, 60_000]);
}

#[test]
fn each_line_earns_the_increment_and_is_forgiven_a_bounded_lag() {
    let mut story = Story::friends(Some(MINUTE_PLUS_2));
    story.wait(secs(10));
    story.draw(0, ms(400)).unwrap();
    story.wait(secs(10));
    story.draw(1, secs(9)).unwrap();
    story.wait(ms(100));
    story.draw(2, ms(400)).unwrap();
    assert_eq!(story.clocks(), [54_400, 52_800]);
}

#[test]
fn a_move_counts_if_it_was_sent_in_time_and_a_late_timer_rescues_none() {
    let mut story = Story::friends(Some(MINUTE_PLUS_2));
    story.wait(ms(60_300));
    story.draw(0, ms(400)).unwrap();
    story.skip(ms(60_300));
    assert_eq!(story.draw(1, ms(50)), Err(Reason::Stale));
    assert_eq!(
        (story.ending(), story.clocks()),
        (Some((Some(ANN), EndReason::Timeout)), vec![2100, 0])
    );

    story.offer_rematch(&[0, 1]);
    assert_eq!(
        (story.room.round, story.clocks(), &story.room.series),
        (2, vec![60_000; 2], &vec![1, 0])
    );
    assert_eq!(
        story.room.deadline(&TIMEOUTS),
        story.situation.now + ms(60_800)
    );
    story.wait(ms(60_800));
    assert_eq!(story.ending(), Some((Some(ANN), EndReason::Timeout)));
}

#[test]
fn a_no_show_aborts_the_round_which_does_not_count() {
    let mut story = Story::strangers();
    story.wait(secs(29));
    story.draw_all(&[0]);
    story.wait(secs(29));
    assert_eq!(
        (story.countdown(), story.clocks()),
        (Some((BOB, Awaited::FirstMove, 1000)), vec![60_000; 2])
    );
    story.wait(secs(1));
    assert_eq!(
        (story.ending(), story.room.result().unwrap().game),
        (Some((None, EndReason::Aborted)), None)
    );
    story.offer_rematch(&[0, 1]);
    assert_eq!(
        (
            story.room.round,
            story.room.game.first(),
            &story.room.series
        ),
        (1, ANN, &vec![0, 0])
    );
}

#[test]
fn a_stranger_who_vanishes_gets_a_countdown_that_a_return_cancels() {
    let mut story = Story::strangers_under_way();
    story.set_online(BOB, false);
    story.wait(secs(44));
    assert_eq!(
        (story.countdown(), story.claim(Claim::Win)),
        (Some((BOB, Awaited::Return, 1000)), Err(Reason::NotAllowed))
    );
    story.wait(secs(2));
    story.set_online(BOB, true);
    assert_eq!(
        (story.countdown(), story.claim(Claim::Win)),
        (None, Err(Reason::NotAllowed))
    );
}

#[test]
fn the_one_who_stayed_may_wait_claim_the_win_or_let_a_computer_finish() {
    let deserted = || {
        let mut story = Story::strangers_under_way();
        story.set_online(BOB, false);
        story.wait(secs(50));
        assert_eq!(story.ending(), None);
        story
    };
    let mut story = deserted();
    story.claim(Claim::Win).unwrap();
    assert_eq!(story.ending(), Some((Some(ANN), EndReason::Abandoned)));

    let mut story = deserted();
    story.claim(Claim::Computer).unwrap();
    assert_eq!(
        (
            story.room.computer_in(BOB),
            story.room.is_rated(),
            story.countdown()
        ),
        (Some(Level::Steady), false, None)
    );
    assert_eq!(story.room.game.moves(), [0, 5]);
}

#[test]
fn only_the_host_frees_a_seat_and_only_an_offline_one_and_the_clock_stops() {
    let mut story = Story::friends(Some(MINUTE_PLUS_2));
    story.draw_all(&[0]);
    assert_eq!(
        story.act(ANN, Action::FreeSeat(BOB)),
        Err(Reason::NotAllowed)
    );
    story.set_online(ANN, false);
    assert_eq!(
        story.act(BOB, Action::FreeSeat(ANN)),
        Err(Reason::NotAllowed)
    );

    story.set_online(ANN, true);
    story.set_online(BOB, false);
    story.wait(secs(5));
    story.act(ANN, Action::FreeSeat(BOB)).unwrap();
    story.wait(DAY);
    story
        .run(Command::Join(Player {
            id: PlayerId(9),
            ..player(BOB)
        }))
        .unwrap();
    assert_eq!(
        (
            story.room.seat_of(PlayerId(9)),
            story.room.game.ply(),
            story.clocks()
        ),
        (Some(BOB), 1, vec![62_000, 55_000])
    );
}

#[test]
fn whoever_takes_a_freed_seat_inherits_no_result() {
    let mut story = Story::friends(None);
    story.act(ANN, Action::Resign { round: None }).unwrap();
    story.set_online(BOB, false);
    story.act(ANN, Action::FreeSeat(BOB)).unwrap();
    story
        .run(Command::Join(Player {
            id: PlayerId(9),
            ..player(BOB)
        }))
        .unwrap();
    assert_eq!(
        (story.room.phase(), story.room.round, &story.room.series),
        (Phase::Playing, 2, &vec![0, 0])
    );
}
