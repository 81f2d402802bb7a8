//! Client messages, fed into a room, and a room's stored form.
//!
//! The input is steps, each ended by a newline. A step has three parts:
//!
//! 1. A byte whose lowest two bits say who sends the message. Four other bits take seats offline.
//! 2. A byte for how many seconds later it is sent, counted from the digit `0`.
//! 3. A frame of JSON or MessagePack.
#![no_main]

use std::time::Duration;

use dots_and_boxes::fuzzing::decode;
use dots_core::player::{Player, PlayerId};
use dots_core::room::{Action, Command, Decision, OfferKind, Room, Situation, Timeouts};
use dots_core::time::Moment;
use dots_protocol::{ClientMessage, GameId, Pace, RoomCode, ServerMessage, pack};
use dots_rules::Grid;
use tungstenite::Message;

const TIMEOUTS: Timeouts = Timeouts {
    lifetime: Duration::from_hours(1),
    first_move: Duration::from_secs(30),
    absence: Duration::from_mins(1),
    stand_in: Duration::from_secs(20),
    outage: Duration::from_mins(2),
};

/// By seat. None of these is set in the digits `0` to `3`, so seeds can be written as text.
const OFFLINE_BITS: [u8; 4] = [0b100, 0b1000, 0b100_0000, 0b1000_0000];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let grid = Grid::square(1);
    let mut room = Room::matched(
        grid,
        Pace::Relaxed.on(grid),
        [player(0), player(1)],
        Moment(0),
    );
    let mut now = Moment(0);
    for step in input.split(|&byte| byte == b'\n') {
        let [who, wait, frame @ ..] = step else {
            continue;
        };
        now = now + Duration::from_secs(wait.wrapping_sub(b'0').into());
        let online = OFFLINE_BITS.map(|bit| who & bit == 0);
        let situation = Situation::certain(now, TIMEOUTS, online, GameId(1));
        if let Some(message) = read(frame) {
            serve(&mut room, message, player(who & 0b11), &situation);
        }
    }
    damage(&room, input);
});

fn player(id: u8) -> Player {
    Player {
        id: PlayerId(id.into()),
        name: "Ann".into(),
        bot: false,
        rating: None,
    }
}

/// Whatever is read in one encoding means the same in both.
fn read(frame: &[u8]) -> Option<ClientMessage> {
    let text = str::from_utf8(frame)
        .ok()
        .and_then(|text| decode(&Message::text(text))?.ok());
    let message = text.or_else(|| decode(&Message::binary(frame.to_vec()))?.ok())?;
    for frame in [
        Message::text(serde_json::to_string(&message).unwrap()),
        Message::binary(pack(&message)),
    ] {
        assert_eq!(decode(&frame), Some(Ok(message.clone())));
    }
    Some(message)
}

/// Gives the room the command for this message. A change must be stored whole, and anything else
/// must leave the room as it was.
fn serve(room: &mut Room, message: ClientMessage, sender: Player, situation: &Situation) {
    let act = |action| Command::Action(sender.id, action);
    let command = match message {
        ClientMessage::Create(setup) => {
            if let Ok(created) = Room::create(&setup, &sender, situation.now) {
                *room = created;
            }
            Command::Tick
        }
        ClientMessage::Configure(setup) => {
            act(Action::Configure(Box::new((setup, sender.clone()))))
        }
        ClientMessage::Join { .. } => Command::Join(sender),
        ClientMessage::Visit { .. } => Command::UpdatePlayer(sender),
        ClientMessage::Erase {} => Command::Erase(sender.id),
        ClientMessage::Start { computer } => act(Action::Start(computer)),
        ClientMessage::Leave {} => act(Action::Leave),
        ClientMessage::FreeSeat { seat } => act(Action::FreeSeat(seat)),
        ClientMessage::Move(line) => match room.computer_to_move() {
            Some((seat, _)) => Command::ComputerMove(seat, line),
            None => act(Action::Move(line, Duration::ZERO)),
        },
        ClientMessage::Resign { round } => act(Action::Resign { round }),
        ClientMessage::Abort { round } => act(Action::Abort { round }),
        ClientMessage::StandIn { round, seat } => act(Action::StandIn { round, seat }),
        ClientMessage::Rematch { round } => act(Action::Offer {
            kind: OfferKind::Rematch,
            round,
        }),
        ClientMessage::Claim { round, choice } => act(Action::Claim { round, choice }),
        _ => Command::Tick,
    };
    let before = room.clone();
    match room.decide(&command, situation) {
        Ok(Decision::Change(changes) | Decision::ChangeAndRetry(changes)) => {
            room.updates(changes, &TIMEOUTS, situation.now);
            assert!(
                !changes.is_only_progress() || room.encode_state() == before.encode_state(),
                "{changes:?} goes unsaved"
            );
            assert_eq!(
                &Room::decode(&room.encode_state(), &room.encode_progress()).unwrap(),
                room
            );
            show(room, situation.now);
        }
        other => assert_eq!(*room, before, "changed by {other:?}"),
    }
}

/// A snapshot replays to the room's own game.
fn show(room: &Room, now: Moment) {
    let situation = Situation::certain(now, TIMEOUTS, [true; 4], GameId(1));
    let snapshot = room.snapshot(RoomCode::from_random(0), Some(PlayerId(0)), &situation);
    assert!(
        matches!(&snapshot[0], ServerMessage::Room(view) if view.game().as_ref() == Some(room.game()))
    );
}

/// Overwrites a byte or two of the stored room. It is then refused, or is a room that can be shown
/// and stored again.
fn damage(room: &Room, input: &[u8]) {
    let [.., first_at, first, second_at, second] = *input else {
        return;
    };
    let mut row = room.encode_state();
    let state_length = row.len();
    row.extend(room.encode_progress());
    for (at, byte) in [
        (usize::from(first_at), first),
        (row.len().saturating_sub(second_at.into()), second),
    ] {
        if let Some(stored) = row.get_mut(at) {
            *stored = byte;
        }
    }
    let (state, progress) = row.split_at(state_length);
    if let Ok(room) = Room::decode(state, progress) {
        assert_eq!(
            Room::decode(&room.encode_state(), &room.encode_progress()).unwrap(),
            room
        );
        show(&room, room.wake_at(&TIMEOUTS, Moment(0)));
    }
}
