//! Every change is saved under a fixed bit, and reaches the room's members.

use dots_protocol::ServerMessage;

use super::random::RandomPlay;
use super::*;

#[test]
fn the_bits_of_a_change_keep_their_stored_values() {
    let bits: Vec<_> = <Changes as bitflags::Flags>::FLAGS
        .iter()
        .map(|flag| (flag.name(), flag.value().bits()))
        .collect();
    let released = [
        ("MOVED", 1),
        ("ENDED", 2),
        ("PLAYERS", 4),
        ("OFFERS", 8),
        ("TIMERS", 16),
        ("SNAPSHOT", 32),
        ("SEATS", 64 + 32),
        ("PAUSES", 128),
    ];
    assert_eq!(bits[..released.len()], released);
}

#[test]
fn every_kind_of_change_is_told_by_a_snapshot_or_by_a_message_of_its_own() {
    let mut story = Story::friends(None);
    story.play_out();
    for (name, change) in Changes::all().iter_names() {
        let updates = story.room.updates(change, &TIMEOUTS, Moment(0));
        // A pause always comes with a change to the timers.
        let needs_message = !change.contains(Changes::SNAPSHOT) && change != Changes::PAUSES;
        assert_eq!(updates.len(), usize::from(needs_message), "{name}");
    }
}

#[test]
fn a_snapshot_repeats_the_open_offers() {
    let mut story = Story::friends(None);
    story.play_out();
    assert_eq!(story.snapshot(None).len(), 1);
    story.act(BOB, REMATCH).unwrap();
    let rematch = vec![BOB];
    assert_eq!(story.snapshot(None)[1], ServerMessage::Offers { rematch });
}

#[test]
fn a_result_never_changes_until_the_next_round() {
    let mut results_kept = 0;
    for seed in 0..200 {
        let mut play = RandomPlay::new(seed);
        for _ in 0..60 {
            let before = play.story.room.clone();
            play.step();
            let (Some(old), Some(new)) = (&before.result, &play.story.room.result) else {
                continue;
            };
            if old.ended().round != new.ended().round || old.ended().game.is_none() {
                continue;
            }
            assert_eq!(old.ended(), new.ended(), "seed {seed}");
            for (was, is) in old.lineup().iter().zip(new.lineup()) {
                let id = |occupant: &Occupant| occupant.person().map(|player| player.id);
                let is_same = id(&was.occupant) == id(&is.occupant);
                assert!(is_same || is.occupant == Occupant::Erased, "seed {seed}");
                assert_eq!(was.stand_in, is.stand_in, "seed {seed}");
            }
            results_kept += 1;
        }
    }
    assert!(results_kept > 1000, "{results_kept}");
}
