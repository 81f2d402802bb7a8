//! Three and four seats.

use dots_protocol::{Allowed, EndReason, Ended, Presence};
use dots_rules::Seats;

use super::*;

const PERSON: Option<Level> = None;
const STEADY: Option<Level> = Some(Level::Steady);
/// With three seats, on 2x2: the third seat takes two boxes, and then the first seat the other two.
const TWO_TIE: [u8; 12] = [0, 1, 2, 3, 4, 5, 6, 8, 7, 9, 10, 11];

fn seat(index: u8) -> Seat {
    index.try_into().unwrap()
}

fn local(by_seat: &[Option<Level>], lines: &[u8]) -> LocalGame {
    let mut local = LocalGame::first_visit(1);
    local.restart(Mode::Group(GroupSeats::new(by_seat).unwrap()), GRID, 2);
    lines
        .iter()
        .for_each(|&number| local.draw(&local.clone(), line(number)));
    local
}

fn highlighted(table: &Table) -> Vec<u8> {
    table
        .highlighted()
        .iter()
        .map(|ply| ply.line.number())
        .collect()
}

fn person(name: &str) -> PlayerView {
    PlayerView {
        name: name.into(),
        ..PlayerView::default()
    }
}

fn stand_in(name: &str) -> PlayerView {
    PlayerView {
        computer: STEADY,
        stand_in: true,
        ..person(name)
    }
}

/// Bob's view, from the second seat.
fn group<const N: usize>(players: [PlayerView; N], moves: &[u8]) -> RoomView {
    RoomView {
        players: players.map(Some).into(),
        series: vec![0; N],
        ..view(1, moves)
    }
}

fn room(view: RoomView) -> OnlineRoom {
    OnlineRoom::new(view, 0.0).unwrap()
}

#[test]
fn a_lineup_is_three_or_four_with_a_person_and_only_levels_for_groups() {
    assert!(GroupSeats::new(&[STEADY, STEADY, STEADY, PERSON]).is_some());
    for refused in [
        &[PERSON; 2][..],
        &[PERSON; 5],
        &[STEADY; 3],
        &[PERSON, PERSON, Some(Level::Sharp)],
    ] {
        assert_eq!(GroupSeats::new(refused), None);
    }
}

#[test]
fn the_opener_goes_round_every_seat() {
    let mut local = local(&[PERSON; 3], &[]);
    let openers = [(); 4].map(|()| {
        let opener = local.game().first().index();
        GRID.lines()
            .for_each(|line| local.draw(&local.clone(), line));
        local.restart(local.mode, GRID, 3);
        opener
    });
    assert_eq!(openers, [0, 1, 2, 0]);
}

#[test]
fn nobody_at_the_screen_can_move_for_a_computer() {
    let turns = [&[][..], &[0], &[0, 1]].map(|lines| local(&[PERSON, STEADY, PERSON], lines));
    assert_eq!(
        turns
            .each_ref()
            .map(|local| tables::of_local(local).can_move()),
        [true, false, true]
    );
    assert_eq!(
        turns.each_ref().map(LocalGame::computer_to_move),
        [None, STEADY, None]
    );
}

#[test]
fn only_a_lone_person_takes_back_and_that_undoes_every_reply() {
    let mut alone = local(&[STEADY, PERSON, STEADY], &[0, 1, 4, 5]);
    alone.take_back();
    assert_eq!(alone.game().moves(), [0]);
    assert_eq!(
        local(&[PERSON, PERSON, STEADY], &[0, 1, 4, 5]).take_back_target(),
        None
    );
}

#[test]
fn the_highlight_is_all_that_was_drawn_since_the_readers_last_line() {
    assert_eq!(
        highlighted(&tables::of_local(&local(&[PERSON; 4], &[0, 1, 4, 5, 6]))),
        [4, 5, 6]
    );
    assert_eq!(
        highlighted(&tables::of_local(&local(
            &[PERSON, STEADY, PERSON],
            &[0, 1, 4, 5]
        ))),
        [5]
    );

    let seen = group(["Ann", "Bob", "Cy"].map(person), &[0, 1, 4, 5]);
    assert_eq!(
        highlighted(&tables::of_room(&room(seen.clone()), None)),
        [4, 5]
    );
    assert_eq!(
        highlighted(&tables::of_room(
            &room(RoomView { seat: None, ..seen }),
            None
        )),
        [5]
    );
}

#[test]
fn equal_scores_share_a_place_and_a_tie_is_only_the_leaders() {
    let table = tables::of_local(&local(&[PERSON; 3], &TWO_TIE));
    assert_eq!(
        Vec::from_iter(
            table
                .game
                .seats()
                .iter()
                .filter_map(|seat| table.place(seat))
        ),
        [1, 3, 1]
    );
    assert_eq!(text::status(&table), "Tie: Blue and Green");

    let result = |by_seat: [Option<Level>; 3]| {
        let (round, mut totals) = (local(&by_seat, &TWO_TIE), Totals::default());
        totals.count(&round);
        text::result_and_tally(
            &text::remark(&tables::of_local(&round), 0),
            &text::tally(totals.of(round.mode)),
        )
    };
    assert_eq!(
        result([PERSON, STEADY, STEADY]),
        "You came joint 1st of 3 · 0 wins · 0 losses · 1 tie"
    );
    assert_eq!(
        result([STEADY, PERSON, STEADY]),
        "You came 3rd of 3 · 0 wins · 1 loss · 0 ties"
    );
}

#[test]
fn a_stand_in_takes_the_readers_turn_and_any_line_on_its_way() {
    let mut room = room(group(["Ann", "Bob", "Cy"].map(person), &[0]));
    assert!(room.draw(line(1)).is_some());
    assert_eq!(
        snapshot(
            &mut room,
            group([person("Ann"), stand_in("Bob"), person("Cy")], &[0])
        ),
        [withdrawn()]
    );
    assert_eq!(
        (room.draw(line(1)), tables::of_room(&room, None).can_move()),
        (None, false)
    );
}

#[test]
fn each_change_of_hands_is_told_once() {
    let mut room = room(group(["Ann", "Bob", "Cy"].map(person), &[]));
    for (third, words) in [
        (stand_in("Cy"), "A computer is playing for Cy."),
        (person("Cy"), "Cy is back."),
        (Level::Steady.into(), "Cy left. A computer has taken over."),
        (person("Di"), "Di has taken the free seat."),
    ] {
        let view = group([person("Ann"), person("Bob"), third], &[]);
        let effects = snapshot(&mut room, view.clone());
        let [Effect::Notify(news)] = &effects[..] else {
            panic!("{effects:?} is not one piece of news");
        };
        assert_eq!(text::room_news(news), words);
        assert_eq!(snapshot(&mut room, view), []);
    }
}

#[test]
fn someone_with_a_stand_in_holds_up_a_rematch_only_while_here() {
    let players = [person("Ann"), person("Bob"), stand_in("Cy"), stand_in("Di")];
    let mut room = room(RoomView {
        phase: Phase::Ended,
        host: true,
        ..group(players, &[])
    });
    room.apply(
        ServerMessage::Presence(Presence {
            online: vec![true, true, true, false],
            watchers: 0,
        }),
        0.0,
    );
    let awaited = [0, 1, 2].map(|offers| {
        room.apply(
            ServerMessage::Offers {
                rematch: Seats::TWO.iter().take(offers).collect(),
            },
            0.0,
        );
        room.awaited_for_rematch()
    });
    assert_eq!(awaited, [vec![], vec![seat(1), seat(2)], vec![seat(2)]]);
}

#[test]
fn a_stand_ins_win_is_called_that_and_is_not_in_the_series() {
    let mut room = room(group([stand_in("Ann"), person("Bob"), person("Cy")], &[]));
    let (winner, reason) = (Some(seat(0)), EndReason::Complete);
    room.apply(
        ServerMessage::Ended(Ended {
            round: 1,
            scores: vec![4, 0, 0],
            winner,
            reason,
            game: None,
            cause: None,
            by: None,
        }),
        0.0,
    );
    assert_eq!(
        text::status(&tables::of_room(&room, None)),
        "The stand-in for Ann wins"
    );
    assert_eq!(room.view.series, [0; 3]);
}

#[test]
fn reseating_keeps_two_seats_for_people_and_a_level_that_suits() {
    let room = room(RoomView {
        players: vec![None, Some(Level::Master.into())],
        seat: None,
        ..view(1, &[])
    });
    let chosen = [2, 3, 4]
        .map(|seats| room.reseated(seats, 2))
        .map(|setup| (setup.computers, setup.computer));
    assert_eq!(
        chosen,
        [(Some(0), None), (Some(1), STEADY), (Some(2), STEADY)]
    );
}

#[test]
fn a_rematch_offer_ends_with_the_seat() {
    let ended = RoomView {
        phase: Phase::Ended,
        ..group(["Ann", "Bob", "Cy"].map(person), &[])
    };
    let mut room = room(ended.clone());
    room.offer_rematch();
    assert_eq!(
        snapshot(
            &mut room,
            RoomView {
                seat: None,
                ..ended
            }
        ),
        [Effect::Notify(RoomNews::SeatLost)]
    );
}

#[test]
fn a_stand_in_is_offered_only_for_someone_else_whose_turn_it_is_and_if_the_server_allows_it() {
    let holdup = |moves: &[u8], seats: &[u8]| {
        let mut room = room(group(["Ann", "Bob", "Cy"].map(person), moves));
        let allowed = Allowed {
            stand_in: seats.iter().copied().map(seat).collect(),
            ..Allowed::default()
        };
        room.apply(ServerMessage::Allowed(allowed), 0.0);
        room.holdup()
    };
    assert_eq!(holdup(&[], &[0, 2]), Some(seat(0)));
    assert_eq!(holdup(&[], &[2]), None);
    assert_eq!(holdup(&[0], &[1]), None);
}
