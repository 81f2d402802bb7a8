//! The rooms in which an event's games are played.

use super::*;

#[test]
fn an_events_game_ends_by_itself_when_someone_vanishes_or_never_moves_again() {
    let under_way = || {
        let mut story = Story::in_event(None, Contestant::Entrant(player(ANN)));
        story.draw_all(&[0, 5]);
        story
    };
    let mut story = under_way();
    story.set_online(BOB, false);
    assert_eq!(story.room.deadline(&TIMEOUTS), Moment(45_000));
    story.wait(secs(45));
    assert_eq!(story.ending(), Some((Some(ANN), EndReason::Abandoned)));
    assert_eq!(story.act(ANN, REMATCH), Err(Reason::NotAllowed));

    let mut story = under_way();
    story.wait(secs(301));
    assert_eq!(story.ending(), Some((Some(BOB), EndReason::Timeout)));
}

/// A game of each kind, under way with Bob to move.
fn games_under_way() -> impl Iterator<Item = Story> {
    let kinds = [None, Some(MINUTE_PLUS_2)]
        .into_iter()
        .flat_map(|clock| [(clock, false), (clock, true)]);
    kinds.map(|(clock, with_computer)| {
        let first = if with_computer {
            Contestant::Computer(Level::Classic)
        } else {
            Contestant::Entrant(player(ANN))
        };
        let mut story = Story::in_event(clock, first);
        story.situation.online[0] = !with_computer;
        story.draw_all(&[0, 5, 1]);
        story
    })
}

#[test]
fn games_wait_while_the_whole_class_is_offline_and_then_go_on() {
    for mut story in games_under_way() {
        let online = story.situation.online;
        for seat in [ANN, BOB] {
            story.set_online(seat, false);
        }
        story.wait(secs(500));
        story.situation.online = online;
        story.wait(Duration::ZERO);
        story.wait(secs(59));
        story.draw_all(&[4]);
    }
}

#[test]
fn games_that_nobody_comes_back_to_count_for_nothing_and_sooner_once_the_event_is_over() {
    for (command, wait) in [
        (Command::Tick, TIMEOUTS.outage),
        (Command::EventClosed, TIMEOUTS.absence),
    ] {
        for mut story in games_under_way() {
            for seat in [BOB, ANN] {
                story.set_online(seat, false);
            }
            story.skip(wait - secs(1));
            story.run(command.clone()).unwrap();
            assert_eq!(story.ending(), None);
            story.skip(secs(1));
            story.run(command.clone()).unwrap();
            assert_eq!(story.room.result().unwrap().cause, Some(AbortCause::Outage));
        }
    }
}

#[test]
fn nothing_runs_out_while_an_event_is_paused_and_a_pause_that_arrives_late_is_ignored() {
    let mut pauses = PauseCount::default();
    let [paused, resumed] = [true, false].map(|paused| {
        pauses.set(paused);
        Command::SetPauses(pauses)
    });
    for (clock, lines, ending, after) in [
        (None, &[][..], EndReason::Aborted, 30),
        (None, &[0, 5], EndReason::Abandoned, 45),
        (Some(MINUTE_PLUS_2), &[0, 5], EndReason::Abandoned, 45),
    ] {
        let mut story = Story::in_event(clock, Contestant::Entrant(player(ANN)));
        story.draw_all(lines);
        story.set_online(ANN, false);
        story.wait(secs(10));
        story.run(paused.clone()).unwrap();
        story.wait(DAY);
        assert_eq!(
            (story.countdown(), story.room.running_clock()),
            (None, None)
        );

        story.run(resumed.clone()).unwrap();
        story.run(paused.clone()).unwrap();
        if clock.is_some() {
            assert_eq!(story.clocks(), [50_000, 60_000]);
            assert!(story.room.running_clock().is_some());
        }
        story.wait(secs(after - 1));
        assert_eq!(story.ending(), None);
        story.wait(secs(1));
        assert_eq!(story.ending().unwrap().1, ending);
    }
}
