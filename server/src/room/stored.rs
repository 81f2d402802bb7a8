//! A room's form on disk, in MessagePack with named fields. Its progress is all that a move changes, and is kept
//! apart from its state so that a move writes little.

use std::borrow::Cow;

use dots_rules::{Game, Grid};
use serde::{Deserialize, Serialize, Serializer};

use super::absence::Absence;
use super::timers::Clocks;
use super::{News, Room};
use crate::clock::Moment;
use crate::format::Unreadable;

const NOT_DRAWN: u8 = u8::MAX;

/// The name of the format, which is that of the progress too.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum State<R> {
    V1(R),
}

#[derive(Serialize, Deserialize)]
struct Progress<'a> {
    /// A byte for each line of the board. A row that keeps its size is overwritten in place, which is far cheaper.
    #[serde(with = "serde_bytes")]
    moves: &'a [u8],
    turn_began: Moment,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    clocks: Option<Cow<'a, Clocks>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    absence: Option<Absence>,
}

pub(super) fn without_moves<S: Serializer>(game: &Game, serializer: S) -> Result<S::Ok, S::Error> {
    game.rewound(0).serialize(serializer)
}

impl News {
    pub fn is_only_progress(self) -> bool {
        (Self::MOVED | Self::TIMERS).contains(self)
    }
}

impl Room {
    pub fn encode_state(&self) -> Vec<u8> {
        dots_protocol::pack(&State::V1(self))
    }

    pub fn encode_progress(&self) -> Vec<u8> {
        let mut moves = [NOT_DRAWN; Grid::MAX_LINES];
        moves.iter_mut().zip(self.game.plies()).for_each(|(byte, ply)| *byte = ply.line.number());
        dots_protocol::pack(&Progress {
            moves: &moves[..self.game.grid().line_count().into()],
            turn_began: self.turn_began,
            clocks: self.clocks.as_ref().map(Cow::Borrowed),
            absence: self.absence,
        })
    }

    pub fn decode(state: &[u8], progress: &[u8]) -> Result<Self, Unreadable> {
        let State::<Self>::V1(mut room) = rmp_serde::from_slice(state)?;
        let Progress { moves, turn_began, clocks, absence } = rmp_serde::from_slice(progress)?;
        for &line in moves.iter().take_while(|&&line| line != NOT_DRAWN) {
            room.game.play_number(line.into()).map_err(|cause| Unreadable::Damaged(cause.to_string()))?;
        }
        let seats = room.game.seats().count();
        let timed_seats = clocks.as_ref().map_or(seats, |clocks| clocks.seats());
        let stood_in_for = room.stand_ins.iter().map(|stand_in| stand_in.seat);
        let mut named = room.rematch.iter().copied().chain(stood_in_for).chain(absence.map(|absence| absence.seat));
        if [room.seats.len(), room.series.len(), timed_seats] != [seats; 3] || named.any(|seat| seat.index() >= seats) {
            return Err(Unreadable::Damaged("its parts disagree on the number of seats".into()));
        }
        Ok(Self { turn_began, clocks: clocks.map(Cow::into_owned), absence, ..room })
    }
}
