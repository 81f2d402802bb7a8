use super::*;

impl Story {
    fn in_event(clock: Option<TimeControl>, first: Contender) -> Self {
        let (code, sides) = ("EK7M2QX".parse().unwrap(), [first, Contender::Entrant(player(BOB))]);
        Self::of(Room::in_event(code, Pauses::default(), Grid::square(2), clock, sides, Moment(0)))
    }
}

#[test]
fn an_events_game_ends_by_itself_when_someone_vanishes_or_never_moves_again() {
    let under_way = || {
        let mut story = Story::in_event(None, Contender::Entrant(player(ANN)));
        story.draw_all(&[0, 5]);
        story
    };
    let mut story = under_way();
    story.set_online(BOB, false);
    assert_eq!(story.room.deadline(&PATIENCE), Moment(45_000));
    story.wait(secs(45));
    assert_eq!(story.ending(), Some((Some(ANN), EndReason::Abandoned)));
    assert_eq!(story.act(ANN, Act::Rematch { round: None }), Err(Reason::NotAllowed));

    let mut story = under_way();
    [BOB, ANN].into_iter().for_each(|seat| story.set_online(seat, false));
    story.wait(secs(300));
    assert_eq!(story.ending(), None);
    story.wait(secs(1));
    assert_eq!(story.ending(), Some((Some(BOB), EndReason::Timeout)));
}

#[test]
fn an_event_does_not_wait_long_for_someone_who_has_left_its_computer() {
    let mut story = Story::in_event(None, Contender::Computer(Level::Classic));
    story.situation.online[0] = false;
    story.run(Command::ComputerMove(ANN, Move { round: 1, ply: 0, line: 0 })).unwrap();
    story.draw_all(&[5]);
    story.set_online(BOB, false);
    story.wait(secs(45));
    assert_eq!(story.ending(), Some((Some(ANN), EndReason::Abandoned)));
}

#[test]
fn nothing_runs_out_while_an_event_is_paused_and_late_news_of_a_pause_is_ignored() {
    let mut pauses = Pauses::default();
    let [paused, resumed] = [true, false].map(|paused| {
        pauses.set(paused);
        Command::Pause(pauses)
    });
    let timed = (Some(MINUTE_PLUS_2), &[0, 5][..], EndReason::Abandoned, 45);
    for (clock, lines, ending, after) in [(None, &[][..], EndReason::Aborted, 30), (None, timed.1, timed.2, 45), timed]
    {
        let mut story = Story::in_event(clock, Contender::Entrant(player(ANN)));
        story.draw_all(lines);
        story.set_online(BOB, false);
        story.wait(secs(10));
        story.run(paused.clone()).unwrap();
        story.wait(DAY);
        assert_eq!((story.countdown(), story.room.flag()), (None, None));

        [&resumed, &paused].into_iter().for_each(|news| story.run(news.clone()).unwrap());
        assert!(clock.is_none() || story.clocks() == [50_000, 60_000] && story.room.flag().is_some());
        story.wait(secs(after - 1));
        assert_eq!(story.ending(), None);
        story.wait(secs(1));
        assert_eq!(story.ending().unwrap().1, ending);
    }
}
