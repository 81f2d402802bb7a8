//! What a member is told they may do is exactly what the room accepts.

use std::collections::BTreeSet;

use dots_protocol::{Allowed, ServerMessage};

use super::random::RandomPlay;
use super::*;

/// A command, and whether [`Allowed`] promises that it will be accepted.
struct Promise {
    field: &'static str,
    is_allowed: bool,
    command: Command,
}

/// One promise for each thing that this player could ask. Requests that only repeat what is already
/// so, such as joining while seated, are harmless but never advertised, and are left out.
fn promises(story: &Story, player: &Player) -> Vec<Promise> {
    let (room, round) = (&story.room, None);
    // With no `..`, a new field does not compile until it is checked here.
    let Allowed {
        join,
        configure,
        start,
        start_with_computer,
        leave,
        free_seat,
        play,
        resign,
        abort,
        claim,
        stand_in,
        rematch,
        react,
    } = room.allowed(Some(player.id), &story.situation);
    let own_seat = room.seat_of(player.id);
    assert_eq!(react, own_seat.is_some());

    let setup = Box::new((Grid::square(2).into(), player.clone()));
    let computer = Some(Level::Rookie);
    let has_waited = story.countdown().is_some_and(|(.., left_ms)| left_ms == 0);
    let mut actions = vec![
        ("configure", configure, Action::Configure(setup)),
        ("start", start, Action::Start(None)),
        ("computer", start_with_computer, Action::Start(computer)),
        ("leave", leave, Action::Leave),
        ("resign", resign, Action::Resign { round }),
        ("abort", abort, Action::Abort { round }),
        ("rematch", rematch, REMATCH),
    ];
    for choice in [Claim::Win, Claim::Computer] {
        let action = Action::Claim { round, choice };
        actions.push(("claim", claim && has_waited, action));
    }
    for seat in all_seats() {
        let action = Action::FreeSeat(seat);
        actions.push(("free_seat", free_seat.contains(seat), action));
        if room.has_stand_in(seat) {
            assert!(!stand_in.contains(seat));
        } else {
            let action = Action::StandIn { round, seat };
            actions.push(("stand_in", stand_in.contains(seat), action));
        }
    }
    if let Some(request) = story.first_open_line() {
        let action = Action::Move(request, Duration::ZERO);
        actions.push(("play", play && room.game.turn() == own_seat, action));
    }

    let promise = |(field, is_allowed, action)| Promise {
        field,
        is_allowed,
        command: Command::Action(player.id, action),
    };
    let mut promises: Vec<_> = actions.into_iter().map(promise).collect();
    match own_seat {
        Some(_) => assert!(!join),
        None => promises.push(Promise {
            field: "join",
            is_allowed: join,
            command: Command::Join(player.clone()),
        }),
    }
    promises
}

#[test]
fn an_action_is_accepted_exactly_when_it_is_allowed() {
    let (mut accepted, mut refused) = (BTreeSet::new(), BTreeSet::new());
    for seed in 0..200 {
        let mut play = RandomPlay::new(seed);
        for _ in 0..40 {
            play.step();
            let story = &play.story;
            for promise in all_seats().flat_map(|seat| promises(story, &player(seat))) {
                let Promise { field, command, .. } = &promise;
                let outcome = story.room.clone().decide(command, &story.situation);
                // A move is late sooner than the timer fires, since the timer allows for lag.
                if matches!(outcome, Ok(Decision::ChangeAndRetry(_))) && *field == "play" {
                    continue;
                }
                assert_eq!(
                    outcome.is_ok(),
                    promise.is_allowed,
                    "seed {seed}: {command:?} gave {outcome:?} in {:?}",
                    story.room
                );
                match outcome {
                    Ok(_) => accepted.insert(*field),
                    Err(_) => refused.insert(*field),
                };
            }
        }
    }
    assert_eq!(accepted, refused, "each must be seen both ways");
}

#[test]
fn a_watcher_may_only_join_and_only_while_a_seat_is_free() {
    let watchers_view = |story: &Story| match story.snapshot(None).remove(0) {
        ServerMessage::Room(view) => view.allowed,
        other => panic!("{other:?}"),
    };
    let nothing = Allowed::default();
    let only_join = Allowed {
        join: true,
        ..nothing
    };
    let waiting = Story::hosted(Grid::square(2).into());
    assert_eq!(watchers_view(&waiting), only_join);
    assert_eq!(watchers_view(&Story::friends(None)), nothing);
}

#[test]
fn a_claim_is_allowed_from_the_start_of_the_countdown() {
    let mut story = Story::strangers_under_way();
    let may_claim = |story: &Story, seat| {
        let reader = Some(player(seat).id);
        story.room.allowed(reader, &story.situation).claim
    };
    assert!(!may_claim(&story, ANN));
    story.set_online(BOB, false);
    assert!(may_claim(&story, ANN) && !may_claim(&story, BOB));
}
