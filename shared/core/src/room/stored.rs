//! Turns a room into its stored form, and back.

use dots_protocol::{AbortCause, EndReason, Ended, Rating};
use dots_rules::{Game, Grid, Record, Seat, Seats};

use super::{
    Absence, Changes, Clocks, Departure, Occupant, Participant, PauseCount, Room, StandIn,
};
use crate::format::room::{
    NOT_DRAWN, StoredAbort, StoredAbsence, StoredClocks, StoredDeparture, StoredOccupant,
    StoredParticipant, StoredProgress, StoredRating, StoredResult, StoredStandIn, StoredState,
};
use crate::format::{self, UnknownFields, Unreadable, damaged};
use crate::player::{Player, PlayerId};
use crate::time::Moment;

/// What a later release has stored with a room. It is written back as it was read.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct LaterFields {
    state: UnknownFields,
    progress: UnknownFields,
}

impl Changes {
    pub fn is_only_progress(self) -> bool {
        (Self::MOVED | Self::TIMERS).contains(self)
    }
}

impl Room {
    pub fn encode_state(&self) -> Vec<u8> {
        let stand_in = |stand_in: &StandIn| StoredStandIn {
            seat: number(stand_in.seat),
            until: stand_in.until.into(),
        };
        let participant = |participant: &Participant| StoredParticipant {
            occupant: (&participant.occupant).into(),
            stand_in: participant.stand_in,
        };
        let departure = |departure: &Departure| StoredDeparture {
            player: departure.player.0,
            seat: departure.seat.map(number),
        };
        let abort = |result: &Ended| {
            Some(StoredAbort {
                cause: result.cause?.into(),
                by: result.by.map(number),
            })
        };
        format::encode(&StoredState {
            round: self.round,
            game: Record::from(self.game.rewound(0)).into(),
            seats: self
                .seats
                .iter()
                .map(|seat| seat.as_ref().map(Into::into))
                .collect(),
            host: self.host.map(|host| host.0),
            listed: self.listed,
            rated: self.rated,
            event: self.event.map(Into::into),
            pauses: self.pauses.0,
            stand_ins: self.stand_ins.iter().map(stand_in).collect(),
            result: self.result.as_ref().map(Into::into),
            series: self.series.clone(),
            rematch: self.rematch.iter().copied().map(number).collect(),
            abort: self.result.as_ref().and_then(abort),
            played_by: self.played_by.iter().map(participant).collect(),
            departures: self.departures.iter().map(departure).collect(),
            unknown: self.later_fields.state.clone(),
        })
    }

    pub fn encode_progress(&self) -> Vec<u8> {
        let mut moves = [NOT_DRAWN; Grid::MAX_LINES];
        moves
            .iter_mut()
            .zip(self.game.plies())
            .for_each(|(byte, ply)| *byte = ply.line.number());
        dots_protocol::pack(&StoredProgress {
            moves: &moves[..self.game.grid().line_count().into()],
            turn_began: self.turn_began.0,
            clocks: self.clocks.as_ref().map(|clocks| StoredClocks {
                control: clocks.control.into(),
                left_ms: clocks.left_ms.as_slice().into(),
                running: clocks.running,
            }),
            absence: self.absence.map(|absence| StoredAbsence {
                seat: number(absence.seat),
                since: absence.since.0,
            }),
            seen: self
                .clocks
                .as_ref()
                .filter(|_| !self.is_paired())
                .map(|clocks| clocks.seen),
            outage_since: self.outage_since.map(|since| since.0),
            unknown: self.later_fields.progress.clone(),
        })
    }

    pub fn decode(state: &[u8], progress: &[u8]) -> Result<Self, Unreadable> {
        let state: StoredState = format::decode(state)?;
        let progress: StoredProgress = rmp_serde::from_slice(progress)?;
        let moves = progress
            .moves
            .iter()
            .copied()
            .take_while(|&line| line != NOT_DRAWN)
            .collect();
        let game = Game::try_from(Record {
            moves,
            ..state.game.try_into()?
        })
        .map_err(damaged)?;

        let seats = game.seats();
        let seat = |number| format::seat(number, seats);
        let stand_in = |stored: StoredStandIn| {
            Ok(StandIn {
                seat: seat(stored.seat)?,
                until: stored.until.into(),
            })
        };
        let participant = |stored: StoredParticipant| Participant {
            occupant: stored.occupant.into(),
            stand_in: stored.stand_in,
        };
        let departure = |stored: StoredDeparture| {
            Ok(Departure {
                player: PlayerId(stored.player),
                seat: stored.seat.map(seat).transpose()?,
            })
        };
        let absence = |stored: StoredAbsence| {
            seat(stored.seat).map(|seat| Absence {
                seat,
                since: Moment(stored.since),
            })
        };
        // In format 1, a clock that runs between friends means that they have all come.
        let is_paired = state.rated || state.event.is_some();
        let clocks = |stored: StoredClocks| Clocks {
            control: stored.control.into(),
            left_ms: stored.left_ms.into_owned(),
            running: stored.running,
            seen: progress.seen.unwrap_or(std::array::from_fn(|seat| {
                stored.running && !is_paired && seat < seats.count()
            })),
        };

        let mut room = Self {
            round: state.round,
            seats: state
                .seats
                .into_iter()
                .map(|seat| seat.map(Into::into))
                .collect(),
            host: state.host.map(PlayerId),
            listed: state.listed,
            rated: state.rated,
            event: state
                .event
                .map(|code| code.parse().map_err(damaged))
                .transpose()?,
            pauses: PauseCount(state.pauses),
            stand_ins: state
                .stand_ins
                .into_iter()
                .map(stand_in)
                .collect::<Result<_, Unreadable>>()?,
            departures: state
                .departures
                .into_iter()
                .map(departure)
                .collect::<Result<_, Unreadable>>()?,
            result: state
                .result
                .map(|result| read_result(result, state.abort, &game))
                .transpose()?,
            played_by: state.played_by.into_iter().map(participant).collect(),
            series: state.series,
            rematch: state
                .rematch
                .into_iter()
                .map(seat)
                .collect::<Result<_, _>>()?,
            clocks: progress.clocks.map(clocks),
            absence: progress.absence.map(absence).transpose()?,
            outage_since: progress.outage_since.map(Moment),
            turn_began: Moment(progress.turn_began),
            later_fields: LaterFields {
                state: state.unknown,
                progress: progress.unknown,
            },
            game,
        };
        room.check_seat_counts()?;
        if room.result.is_some() && room.played_by.is_empty() {
            // Format 1 does not say who finished a round, so those who sit there now are the best
            // guess.
            room.record_participants();
            room.check_seat_counts()?;
        }
        Ok(room)
    }

    fn check_seat_counts(&self) -> Result<(), Unreadable> {
        let counts = [
            Some(self.seats.len()),
            Some(self.series.len()),
            self.clocks.as_ref().map(|clocks| clocks.left_ms.len()),
            self.result.as_ref().map(|result| result.scores.len()),
            Some(self.played_by.len()).filter(|&count| count > 0),
        ];
        let agree = counts
            .into_iter()
            .flatten()
            .all(|count| count == self.game.seats().count());
        agree
            .then_some(())
            .ok_or_else(|| damaged("its parts disagree on the number of seats"))
    }
}

fn number(seat: Seat) -> u8 {
    seat.index() as u8
}

fn read_result(
    stored: StoredResult,
    abort: Option<StoredAbort>,
    game: &Game,
) -> Result<Ended, Unreadable> {
    let seat = |number: Option<u8>| {
        number
            .map(|number| format::seat(number, game.seats()))
            .transpose()
    };
    let reason = EndReason::from(stored.reason);
    let (cause, by) = match abort {
        Some(abort) => (Some(abort.cause.into()), seat(abort.by)?),
        None if reason != EndReason::Aborted => (None, None),
        // Format 1 keeps no cause, and had only these two.
        None if game.ply() < Seats::TWO.count() => (Some(AbortCause::NoShow), game.turn()),
        None => (Some(AbortCause::CalledOff), None),
    };
    let id = stored
        .game
        .map(|id| id.parse().map_err(damaged))
        .transpose()?;
    Ok(Ended {
        round: stored.round,
        scores: stored.scores,
        winner: seat(stored.winner)?,
        reason,
        game: id,
        cause,
        by,
    })
}

impl From<&Ended> for StoredResult {
    fn from(result: &Ended) -> Self {
        Self {
            round: result.round,
            scores: result.scores.clone(),
            winner: result.winner.map(number),
            reason: result.reason.into(),
            game: result.game.map(Into::into),
        }
    }
}

impl From<&Occupant> for StoredOccupant {
    fn from(occupant: &Occupant) -> Self {
        let rating = |Rating {
                          value,
                          provisional,
                          change,
                      }| StoredRating {
            value,
            provisional,
            change,
        };
        match occupant {
            Occupant::Person(player) => Self::Person {
                id: player.id.0,
                name: player.name.clone(),
                bot: player.bot,
                rating: player.rating.map(rating),
            },
            Occupant::Computer(level) => Self::Computer((*level).into()),
            Occupant::Erased => Self::Erased,
            Occupant::Vacated => Self::Vacated,
        }
    }
}

impl From<StoredOccupant> for Occupant {
    fn from(stored: StoredOccupant) -> Self {
        let read_rating = |StoredRating {
                               value,
                               provisional,
                               change,
                           }| Rating {
            value,
            provisional,
            change,
        };
        match stored {
            StoredOccupant::Person {
                id,
                name,
                bot,
                rating,
            } => Self::Person(Player {
                id: PlayerId(id),
                name,
                bot,
                rating: rating.map(read_rating),
            }),
            StoredOccupant::Computer(level) => Self::Computer(level.into()),
            StoredOccupant::Erased => Self::Erased,
            StoredOccupant::Vacated => Self::Vacated,
        }
    }
}
