use dots_protocol::PlayerView;

use super::*;

fn seat(index: u8) -> Seat {
    index.try_into().unwrap()
}

impl Story {
    /// Ann hosts, and this many join her.
    fn group(seats: i64, guests: u8, clock: Option<TimeControl>) -> Self {
        let mut story = Self::hosted(Setup {
            seats: Some(seats),
            clock,
            ..Grid::square(2).into()
        });
        (1..=guests).for_each(|guest| story.run(Command::Join(player(seat(guest)))).unwrap());
        story
    }

    /// By seat: the name, with a star if a computer stands in, or a dash for a free seat.
    fn seating(&self) -> String {
        let show = |player: PlayerView| {
            format!("{}{}", player.name, if player.stand_in { "*" } else { "" })
        };
        Vec::from_iter(
            self.room
                .players()
                .into_iter()
                .map(|player| player.map_or("-".into(), show)),
        )
        .join(" ")
    }

    /// Draws the first open line until the round ends, for people and computers alike.
    fn play_out(&mut self) {
        while self.room.turn().is_some() {
            let line = self
                .room
                .game
                .board()
                .open_lines()
                .next()
                .unwrap()
                .number()
                .into();
            let request = Move {
                round: self.room.round,
                ply: self.room.game.ply(),
                line,
            };
            match self.room.computer_to_move() {
                Some((seat, _)) => self.run(Command::ComputerMove(seat, request)).unwrap(),
                None => {
                    let (_, mover) = self
                        .room
                        .people()
                        .find(|&(seat, _)| self.room.turn() == Some(seat))
                        .unwrap();
                    self.run(Command::Action(
                        mover.id,
                        Action::Move(request, Duration::ZERO),
                    ))
                    .unwrap();
                }
            }
        }
    }

    fn offer(&mut self, seats: &[u8]) {
        seats.iter().for_each(|&index| {
            self.act(seat(index), Action::Rematch { round: None })
                .unwrap()
        });
    }
}

#[test]
fn the_opener_goes_round_the_table() {
    let mut story = Story::group(3, 2, None);
    for opener in [0, 1, 2, 0] {
        assert_eq!(story.room.turn(), Some(seat(opener)));
        story.play_out();
        story.offer(&[0, 1]);
        assert_eq!(story.room.phase(), Phase::Ended);
        story.offer(&[2]);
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
    assert_eq!(story.room.deadline(&PATIENCE), Moment(20_000));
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
    (0..3).for_each(|index| story.set_online(seat(index), false));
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
    story.offer(&[2, 0]);
    assert_eq!(story.ending().unwrap().1, EndReason::Complete);
    story.offer(&[1]);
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
    story.offer(&[0, 2]);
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
    [1, 2]
        .into_iter()
        .for_each(|guest| story.run(Command::Join(player(seat(guest)))).unwrap());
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
    for seed in 0..300 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut story = Story::group(rng.i64(3..=4), 2, rng.bool().then_some(MINUTE_PLUS_2));
        for _ in 0..60 {
            let [who, other] = [(); 2].map(|()| seat(rng.u8(..4)));
            let request = Move {
                round: story.room.round,
                ply: story.room.game.ply(),
                line: rng.i64(0..12),
            };
            let act = |act| Command::Action(player(who).id, act);
            story.situation.online[other.index()] = rng.u8(..4) > 0;
            story.skip(secs(rng.u64(..15)));
            let command = match rng.u8(..16) {
                0 => act(Action::Leave),
                1 => act(Action::FreeSeat(other)),
                2 => act(Action::Resign { round: None }),
                3 => act(Action::Start(Some(Level::Rookie))),
                4 | 5 => act(Action::Rematch { round: None }),
                6 | 7 => Command::Join(player(who)),
                8 if rng.bool() => act(Action::StandIn {
                    round: None,
                    seat: other,
                }),
                8 => Command::Left(who),
                9..12 => Command::ComputerMove(who, request),
                _ => act(Action::Move(request, Duration::ZERO)),
            };
            story.run(command).ok();
            story.wait(Duration::ZERO);
            assert!(
                story.room.deadline(&PATIENCE) > story.situation.now,
                "seed {seed}: its alarm would spin"
            );
        }

        story.act(ANN, Action::Start(Some(Level::Rookie))).ok();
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
        story
            .run(Command::Action(id, Action::Rematch { round: None }))
            .unwrap();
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
    }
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
    [BOB, seat(2)]
        .into_iter()
        .for_each(|seat| story.set_online(seat, false));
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

    [ANN, seat(2)]
        .into_iter()
        .for_each(|seat| story.act(seat, Action::Leave).unwrap());
    story.run(Command::Join(player(seat(2)))).unwrap();
    assert_eq!(story.seating(), "Steady Bob* Cat");
    story.play_out();
    story.offer(&[1, 2]);
    assert_eq!(story.seating(), "Steady Bob Cat");
}

#[test]
fn a_result_names_those_who_finished_the_round_until_they_erase_themselves() {
    let played_by = |story: &Story, reader: Seat| {
        let snapshot = story.room.snapshot(
            "K7M2QX".parse().unwrap(),
            Some(player(reader).id),
            &PATIENCE,
            Moment(0),
        );
        let dots_protocol::ServerMessage::Room(view) = &snapshot[0] else {
            panic!()
        };
        let lineup = view.played_by.clone().unwrap();
        let names = lineup
            .players
            .iter()
            .map(|player| format!("{}{}", player.name, if player.stand_in { "*" } else { "" }));
        (Vec::from_iter(names).join(" "), lineup.seat)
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
