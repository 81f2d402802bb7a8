//! Rooms that an earlier or a later release has stored.

use serde_json::{Value, json};

use super::*;
use crate::format::{Unreadable, assert_keeps};

fn fixture() -> (Value, Vec<u8>) {
    let mut fixture: Value =
        serde_json::from_str(include_str!("../../format/room-1.json")).unwrap();
    (
        fixture["state"].take(),
        hex::decode(fixture["progress"].as_str().unwrap()).unwrap(),
    )
}

fn decode(state: &Value, progress: &[u8]) -> Result<Room, Unreadable> {
    Room::decode(&dots_protocol::pack(state), progress)
}

#[test]
fn a_room_stored_in_format_1_opens_whole_and_is_stored_again_with_all_its_fields() {
    let (state, progress) = fixture();
    let mut story = Story::friends(Some(MINUTE_PLUS_2));
    story.wait(secs(7));
    story.draw_all(&[3]);
    story.act(BOB, Action::Resign { round: None }).unwrap();
    story.act(BOB, REMATCH).unwrap();
    assert_eq!(decode(&state, &progress).unwrap(), story.room);
    assert_keeps(
        &rmp_serde::from_slice(&story.room.encode_state()).unwrap(),
        &state,
    );
    // The first byte counts the fields, and later ones come last.
    assert!(story.room.encode_progress()[1..].starts_with(&progress[1..]));
}

#[test]
fn the_fields_that_a_later_release_adds_outlast_a_rewrite() {
    let (mut state, mut progress) = fixture();
    state["v1"]["take_backs"] = json!({"left": [3, 2]});
    // The field "key", which holds two bytes.
    let extra = b"\xa3key\xc4\x02\x00\xff";
    progress[0] += 1;
    progress.extend(extra);

    let mut story = Story::of(decode(&state, &progress).unwrap());
    story.act(ANN, REMATCH).unwrap();
    story.draw_all(&[0]);
    let stored: Value = rmp_serde::from_slice(&story.room.encode_state()).unwrap();
    assert_eq!(
        (&stored["v1"]["round"], &stored["v1"]["take_backs"]),
        (&json!(2), &json!({"left": [3, 2]}))
    );
    assert!(story.room.encode_progress().ends_with(extra));
}

#[test]
fn what_could_not_be_written_back_whole_is_told_apart_from_damage() {
    let (state, progress) = fixture();
    let changed = |change: fn(&mut Value)| {
        let mut state = state.clone();
        change(&mut state);
        decode(&state, &progress).unwrap_err()
    };
    assert_eq!(
        changed(|state| *state = json!({"v2": state["v1"]})),
        Unreadable::Newer
    );
    assert_eq!(
        changed(|state| state["v1"]["seats"][0]["person"]["avatar"] = json!(7)),
        Unreadable::Newer
    );
    assert_eq!(
        changed(|state| state["v1"]["seats"][1] = json!({"computer": "rung_7"})),
        Unreadable::Newer
    );
    assert!(matches!(
        changed(|state| state["v1"]["series"] = json!([0])),
        Unreadable::Damaged(_)
    ));
    assert!(matches!(
        changed(|state| state["v1"]["result"]["winner"] = json!(2)),
        Unreadable::Damaged(_)
    ));
    assert!(matches!(
        changed(|state| *state = json!([1, 2])),
        Unreadable::Damaged(_)
    ));
    assert!(matches!(
        Room::decode(&dots_protocol::pack(&state), &progress[..20]),
        Err(Unreadable::Damaged(_))
    ));
}
