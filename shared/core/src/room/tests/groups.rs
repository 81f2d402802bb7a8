//! Rooms for three or four.

use dots_protocol::{PlayerView, ServerMessage};

use super::random::RandomPlay;
use super::*;

/// The players' names, each with a star if a computer stands in, and a dash for a free seat.
fn names(players: impl IntoIterator<Item = Option<PlayerView>>) -> String {
    let name = |player: Option<PlayerView>| match player {
        Some(player) if player.stand_in => format!("{}*", player.name),
        Some(player) => player.name,
        None => "-".into(),
    };
    Vec::from_iter(players.into_iter().map(name)).join(" ")
}

impl Story {
    fn seating(&self) -> String {
        names(self.room.players())
    }
}

#[test]
fn each_seat_opens_in_turn() {
    let mut story = Story::group(3, 2, None);
    for opener in [0, 1, 2, 0] {
        assert_eq!(story.room.turn(), Some(seat(opener)));
        story.play_out();
        story.offer_rematch(&[0, 1]);
        assert_eq!(story.room.phase(), Phase::Ended);
        story.offer_rematch(&[2]);
    }
}

#[test]
fn a_computer_stands_in_for_someone_who_is_away_until_they_return() {
    let mut story = Story::group(3, 2, Some(MINUTE_PLUS_2));
    story.draw_all(&[0]);
    story.set_online(BOB, false);
    story.wait(secs(19));
    assert_eq!(
        (story.countdown(), story.room.computer_to_move()),
        (Some((BOB, Awaited::Return, 1000)), None)
    );
    assert_eq!(story.room.deadline(&TIMEOUTS), Moment(20_000));
    story.wait(secs(1));
    assert_eq!(
        (story.seating(), story.room.computer_to_move()),
        ("Ann Bob* Cat".into(), Some((BOB, Level::Steady)))
    );

    story.wait(secs(5));
    story.set_online(BOB, true);
    story
        .run(Command::ComputerMove(
            BOB,
            Move {
                round: 1,
                ply: 1,
                line: 1,
            },
        ))
        .unwrap();
    assert_eq!(
        (story.seating(), story.room.game.ply(), story.clocks()[1]),
        ("Ann Bob Cat".into(), 1, 40_000)
    );
}

#[test]
fn nobody_is_stood_in_for_while_everyone_is_away() {
    let mut story = Story::group(3, 2, None);
    for index in 0..3 {
        story.set_online(seat(index), false);
    }
    story.wait(DAY);
    story.wait(DAY);
    assert_eq!(story.seating(), "Ann Bob Cat");
}

#[test]
fn resigning_or_running_out_of_time_costs_a_seat_for_that_round_only() {
    let mut story = Story::group(3, 2, Some(MINUTE_PLUS_2));
    story.act(BOB, Action::Resign { round: None }).unwrap();
    story.wait(secs(61));
    assert_eq!(
        (story.seating(), story.ending()),
        ("Ann* Bob* Cat".into(), None)
    );
    assert_eq!(story.draw(0, Duration::ZERO), Err(Reason::NotAllowed));
    story.wait(secs(61));
    story.play_out();
    story.offer_rematch(&[2, 0]);
    assert_eq!(story.ending().unwrap().1, EndReason::Complete);
    story.offer_rematch(&[1]);
    assert_eq!(
        (story.seating(), story.room.round, story.clocks()),
        ("Ann Bob Cat".into(), 2, vec![60_000; 3])
    );
}

#[test]
fn a_timed_rematch_does_not_wait_for_ever_for_someone_who_has_gone() {
    let mut story = Story::group(3, 2, Some(MINUTE_PLUS_2));
    story.play_out();
    story.set_online(BOB, false);
    story.wait(secs(60));
    story.offer_rematch(&[0, 2]);
    assert_eq!(
        (story.room.round, story.countdown()),
        (1, Some((BOB, Awaited::Return, 20_000)))
    );
    story.wait(secs(20));
    assert_eq!(
        (story.room.round, story.seating()),
        (2, "Ann Bob* Cat".into())
    );
}

#[test]
fn a_seat_that_is_left_freed_or_erased_is_played_on_until_someone_joins() {
    let mut story = Story::group(4, 3, None);
    story.draw_all(&[0]);
    story.act(BOB, Action::Leave).unwrap();
    assert_eq!(
        story.act(ANN, Action::FreeSeat(seat(2))),
        Err(Reason::NotAllowed)
    );
    story.set_online(seat(2), false);
    story.act(ANN, Action::FreeSeat(seat(2))).unwrap();
    story.run(Command::Erase(player(seat(3)).id)).unwrap();
    assert_eq!(
        (story.seating(), story.countdown()),
        ("Ann Steady Steady (2) Steady (3)".into(), None)
    );
    assert_eq!(story.room.computer_to_move(), Some((BOB, Level::Steady)));

    story.run(Command::Join(player(seat(3)))).unwrap();
    assert_eq!(
        (
            story.room.seat_of(player(seat(3)).id),
            story.room.computer_to_move()
        ),
        (Some(BOB), None)
    );
}

#[test]
fn nobody_is_credited_with_a_stand_ins_win_or_inherits_an_empty_clock() {
    let mut story = Story::group(
        3,
        2,
        Some(TimeControl {
            base_ms: 60_000,
            increment_ms: 0,
        }),
    );
    story.draw_all(&[0, 1, 4, 5, 6, 8, 9, 11]);
    story.wait(secs(61));
    story.act(BOB, Action::Resign { round: None }).unwrap();
    story.play_out();
    assert_eq!(
        (story.ending().unwrap().0, &story.room.series),
        (Some(BOB), &vec![0; 3])
    );

    story.act(seat(2), Action::Leave).unwrap();
    story.run(Command::Join(player(seat(3)))).unwrap();
    assert_eq!(story.clocks(), [60_000, 60_000, 15_000]);
}

#[test]
fn the_host_starts_early_with_those_who_are_here_or_with_computers() {
    let mut story = Story::group(4, 0, Some(MINUTE_PLUS_2));
    assert_eq!(story.act(ANN, Action::Start(None)), Err(Reason::NotAllowed));
    assert_eq!(
        story.act(ANN, Action::Start(Some(Level::Master))),
        Err(Reason::BadSetup)
    );
    for guest in [1, 2] {
        story.run(Command::Join(player(seat(guest)))).unwrap();
    }
    assert_eq!(story.act(BOB, Action::Start(None)), Err(Reason::NotAllowed));
    story.act(ANN, Action::FreeSeat(BOB)).unwrap();
    assert_eq!(story.seating(), "Ann - Cat -");
    story.act(ANN, Action::Start(None)).unwrap();
    assert_eq!(
        (story.seating(), story.room.phase(), story.clocks()),
        ("Ann Cat".into(), Phase::Playing, vec![60_000; 2])
    );
    assert_eq!(story.act(ANN, Action::Leave), Err(Reason::NotAllowed));

    let mut story = Story::group(3, 1, None);
    story.act(ANN, Action::Start(Some(Level::Rookie))).unwrap();
    assert_eq!(
        (story.seating(), story.room.phase()),
        ("Ann Bob Rookie".into(), Phase::Playing)
    );
}

#[test]
fn computers_take_the_last_seats_and_leave_one_for_a_person() {
    let setup = |seats, computer, computers| Setup {
        seats: Some(seats),
        computer,
        computers,
        ..Grid::square(2).into()
    };
    let classic = Some(Level::Classic);
    assert_eq!(
        Story::hosted(setup(4, classic, None)).seating(),
        "Ann - - Classic"
    );
    assert_eq!(
        Story::hosted(setup(3, classic, Some(2))).seating(),
        "Ann Classic Classic (2)"
    );
    let bad = [
        (5, None, None),
        (1, None, None),
        (3, classic, Some(3)),
        (3, None, Some(1)),
        (3, Some(Level::Sharp), None),
    ];
    for (seats, computer, computers) in bad {
        let refusal =
            Room::create(&setup(seats, computer, computers), &player(ANN), Moment(0)).unwrap_err();
        assert_eq!(refusal.code, Reason::BadSetup);
    }
}

#[test]
fn whatever_a_group_does_those_who_stay_can_finish_the_round_and_start_another() {
    let mut finished = 0;
    for seed in 0..360 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let story = Story::group(rng.i64(3..=4), 2, rng.bool().then_some(MINUTE_PLUS_2));
        let mut play = RandomPlay::starting_at(story, rng);
        for _ in 0..60 {
            play.step();
            let Story {
                room, situation, ..
            } = &play.story;
            assert!(
                room.deadline(&TIMEOUTS) > situation.now,
                "seed {seed}: its timer would fire for ever"
            );
        }

        let mut story = play.story;
        story.hidden = [false; 4];
        story.act(ANN, Action::Start(Some(Level::Rookie))).ok();
        // The host may have started it for two, or been erased before starting it.
        let is_stuck_waiting = story.room.phase() == Phase::Waiting && story.room.host.is_none();
        if story.room.kind != Kind::Group || is_stuck_waiting {
            continue;
        }
        let Some((stayer, id)) = story
            .room
            .people()
            .last()
            .map(|(seat, player)| (seat, player.id))
        else {
            continue;
        };
        story.situation.online = std::array::from_fn(|index| index == stayer.index());
        story.wait(Duration::ZERO);
        story.play_out();
        let round = story.room.round;
        story.run(Command::Action(id, REMATCH)).unwrap();
        for seat in (0..4).map(seat) {
            story
                .run(Command::Action(
                    id,
                    Action::StandIn {
                        round: Some(round),
                        seat,
                    },
                ))
                .ok();
        }
        assert_eq!(story.room.round, round + 1, "seed {seed}");
        finished += 1;
    }
    assert!(finished >= 300, "{finished}");
}

#[test]
fn in_an_untimed_group_a_computer_stands_in_only_when_someone_present_asks() {
    let ask = |seat| Action::StandIn {
        round: Some(1),
        seat,
    };
    let mut story = Story::group(3, 2, None);
    story.draw_all(&[0]);
    assert_eq!(story.act(ANN, ask(BOB)), Err(Reason::NotAllowed));
    for seat in [BOB, seat(2)] {
        story.set_online(seat, false);
    }
    story.wait(DAY);
    assert_eq!(
        (story.seating(), story.countdown()),
        ("Ann Bob Cat".into(), None)
    );

    assert_eq!(story.act(seat(3), ask(BOB)), Err(Reason::NotSeated));
    assert_eq!(story.act(ANN, ask(seat(3))), Err(Reason::NotAllowed));
    assert_eq!(
        [story.act(ANN, ask(BOB)), story.act(ANN, ask(BOB))],
        [Ok(()); 2]
    );
    assert_eq!(story.seating(), "Ann Bob* Cat");
    story.set_online(BOB, true);
    assert_eq!(story.seating(), "Ann Bob Cat");
}

#[test]
fn no_computer_opens_for_a_host_who_has_not_seen_the_game_unless_the_others_ask() {
    for is_online in [true, false] {
        let mut story = Story::group(3, 1, Some(MINUTE_PLUS_2));
        story.set_hidden(ANN, true);
        story.set_online(ANN, is_online);
        story.run(Command::Join(player(seat(2)))).unwrap();
        story.wait(DAY);
        assert_eq!(
            (story.seating(), story.clocks()),
            ("Ann Bob Cat".into(), vec![60_000; 3])
        );

        story
            .act(
                BOB,
                Action::StandIn {
                    round: None,
                    seat: ANN,
                },
            )
            .unwrap();
        story.set_online(ANN, true);
        assert_eq!(story.seating(), "Ann* Bob Cat");
        story.set_hidden(ANN, false);
        assert_eq!(story.seating(), "Ann Bob Cat");
    }
}

#[test]
fn leaving_and_joining_again_undoes_no_resignation_and_refills_no_clock() {
    let mut story = Story::group(3, 2, Some(MINUTE_PLUS_2));
    story.wait(secs(55));
    story.act(BOB, Action::Resign { round: None }).unwrap();
    for seat in [ANN, BOB, BOB] {
        story.act(seat, Action::Leave).unwrap();
        story.run(Command::Join(player(seat))).unwrap();
    }
    assert_eq!(
        (story.seating(), story.clocks()[0]),
        ("Ann Bob* Cat".into(), 5000)
    );

    for seat in [ANN, seat(2)] {
        story.act(seat, Action::Leave).unwrap();
    }
    story.run(Command::Join(player(seat(2)))).unwrap();
    assert_eq!(story.seating(), "Steady Bob* Cat");
    story.play_out();
    story.offer_rematch(&[1, 2]);
    assert_eq!(story.seating(), "Steady Bob Cat");
}

#[test]
fn a_result_names_those_who_finished_the_round_until_they_erase_themselves() {
    let played_by = |story: &Story, reader: Seat| {
        let ServerMessage::Room(view) = story.snapshot(Some(reader)).remove(0) else {
            panic!("a snapshot begins with the room")
        };
        let lineup = view.played_by.unwrap();
        (names(lineup.players.into_iter().map(Some)), lineup.seat)
    };
    let mut story = Story::group(3, 2, None);
    story.set_online(seat(2), false);
    story
        .act(
            ANN,
            Action::StandIn {
                round: None,
                seat: seat(2),
            },
        )
        .unwrap();
    story.play_out();
    story.set_online(seat(2), true);
    story.act(BOB, Action::Leave).unwrap();
    story.run(Command::Join(player(seat(3)))).unwrap();
    assert_eq!(story.seating(), "Ann Dan Cat");
    assert_eq!(played_by(&story, BOB), ("Ann Bob Cat*".into(), Some(BOB)));
    assert_eq!(played_by(&story, seat(3)), ("Ann Bob Cat*".into(), None));

    assert!(story.room.player_ids().any(|id| id == player(BOB).id));
    story.run(Command::Erase(player(BOB).id)).unwrap();
    assert_eq!(played_by(&story, ANN).0, "Ann Former player Cat*");
}
