//! Turns a room into its stored form, and back.
//!
//! Every value is taken apart field by field, with no `..`, so that a new field does not compile
//! until it is stored too.

use dots_protocol::{AbortCause, EndReason, Ended, Rating};
use dots_rules::{Game, Grid, Record, Seat, Seats};

use super::policy::ClockRule;
use super::result::Participant;
use super::{
    Absence, Changes, Clocks, Departure, Kind, Occupant, Offer, OfferKind, PauseCount, Room,
    RoundResult, StandIn,
};
use crate::format::room::{
    NOT_DRAWN, StoredAbort, StoredAbsence, StoredClocks, StoredDeparture, StoredOccupant,
    StoredParticipant, StoredProgress, StoredRating, StoredResult, StoredStandIn, StoredState,
};
use crate::format::{
    self, UnknownFields, Unreadable, check_seat_count, damaged, read_seat, seat_number,
};
use crate::player::{Player, PlayerId};
use crate::time::Moment;

/// The fields that a later release has stored with a room. They are written back as they were read.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Unknown {
    state: UnknownFields,
    progress: UnknownFields,
}

impl Changes {
    /// Whether it is enough to save [`Room::encode_progress`].
    pub fn is_only_progress(self) -> bool {
        (Self::MOVED | Self::TIMERS).contains(self)
    }
}

impl Room {
    /// The stored form of all that a move leaves alone.
    pub fn encode_state(&self) -> Vec<u8> {
        let Self {
            kind,
            host,
            listed,
            seats,
            stand_ins,
            departures,
            round,
            game,
            result,
            series,
            offers,
            pauses,
            unknown,
            // These are in `encode_progress`, as are the game's moves.
            clocks: _,
            turn_began: _,
            absence: _,
            outage_since: _,
        } = self;

        let (rated, event) = match *kind {
            Kind::Friends | Kind::Group => (false, None),
            Kind::QuickMatch => (true, None),
            Kind::Event(code) => (false, Some(code.into())),
        };
        let mut rematch = Vec::new();
        for &Offer { kind, seat } in offers {
            match kind {
                OfferKind::Rematch => rematch.push(seat_number(seat)),
            }
        }
        let (result, abort) = result.as_ref().map(|it| write_result(it.ended())).unzip();
        let lineup = self.separate_lineup().unwrap_or_default();

        format::encode(&StoredState {
            round: *round,
            game: Record::from(game.rewound(0)).into(),
            seats: seats.iter().map(|it| it.as_ref().map(Into::into)).collect(),
            host: host.map(|host| host.0),
            listed: *listed,
            rated,
            event,
            pauses: pauses.0,
            stand_ins: stand_ins.iter().map(Into::into).collect(),
            result,
            series: series.clone(),
            rematch,
            abort: abort.flatten(),
            played_by: lineup.iter().map(Into::into).collect(),
            departures: departures.iter().map(Into::into).collect(),
            unknown: unknown.state.clone(),
        })
    }

    /// The stored form of all that a move changes.
    pub fn encode_progress(&self) -> Vec<u8> {
        let mut moves = [NOT_DRAWN; Grid::MAX_LINES];
        for (byte, ply) in moves.iter_mut().zip(self.game.plies()) {
            *byte = ply.line.number();
        }
        let (clocks, seen) = self.clocks.as_ref().map(write_clocks).unzip();
        dots_protocol::pack(&StoredProgress {
            moves: &moves[..self.game.grid().line_count().into()],
            turn_began: self.turn_began.0,
            clocks,
            absence: self.absence.map(Into::into),
            seen: seen.filter(|_| self.policy().clock == ClockRule::OnceSeen),
            outage_since: self.outage_since.map(|since| since.0),
            unknown: self.unknown.progress.clone(),
        })
    }

    /// Reads what [`Room::encode_state`] and [`Room::encode_progress`] wrote, in this release or an
    /// earlier one.
    pub fn decode(state: &[u8], progress: &[u8]) -> Result<Self, Unreadable> {
        let state: StoredState = format::decode(state)?;
        let progress: StoredProgress = rmp_serde::from_slice(progress)?;

        let mut record = Record::try_from(state.game)?;
        let drawn = progress.moves.iter().take_while(|&&line| line != NOT_DRAWN);
        record.moves = drawn.copied().collect();
        let game = Game::try_from(record).map_err(damaged)?;

        let seats = game.seats();
        check_seat_count(state.seats.len(), seats)?;
        check_seat_count(state.series.len(), seats)?;
        let read_rematch = |number, seats| {
            let kind = OfferKind::Rematch;
            read_seat(number, seats).map(|seat| Offer { kind, seat })
        };
        let occupants = state.seats.into_iter().map(|seat| seat.map(Into::into));

        let mut room = Self {
            kind: read_kind(state.rated, state.event, seats)?,
            host: state.host.map(PlayerId),
            listed: state.listed,
            seats: occupants.collect(),
            stand_ins: read_all(state.stand_ins, seats, read_stand_in)?,
            departures: read_all(state.departures, seats, read_departure)?,
            round: state.round,
            game,
            series: state.series,
            offers: read_all(state.rematch, seats, read_rematch)?,
            turn_began: Moment(progress.turn_began),
            pauses: PauseCount(state.pauses),
            absence: progress
                .absence
                .map(|it| read_absence(it, seats))
                .transpose()?,
            outage_since: progress.outage_since.map(Moment),
            unknown: Unknown {
                state: state.unknown,
                progress: progress.unknown,
            },
            // Reading these two takes the rest of the room.
            clocks: None,
            result: None,
        };
        if let Some(clocks) = progress.clocks {
            room.clocks = Some(room.read_clocks(clocks, progress.seen)?);
        }
        if let Some(result) = state.result {
            let ended = read_result(result, state.abort, &room.game)?;
            room.result = Some(RoundResult::new(ended, room.read_lineup(state.played_by)?));
        }
        Ok(room)
    }

    fn read_clocks(
        &self,
        stored: StoredClocks,
        seen: Option<[bool; Seats::MAX]>,
    ) -> Result<Clocks, Unreadable> {
        let seats = self.game.seats();
        check_seat_count(stored.left_ms.len(), seats)?;
        let mut clocks = Clocks {
            control: stored.control.into(),
            left_ms: stored.left_ms.into_owned(),
            running: stored.running,
            seen: [false; Seats::MAX],
        };
        if self.policy().clock == ClockRule::OnceSeen {
            match seen {
                Some(seen) => clocks.seen = seen,
                // Format 1 started these clocks only once everyone had come.
                None => clocks.seen[..seats.count()].fill(stored.running),
            }
        }
        Ok(clocks)
    }

    fn read_lineup(&self, stored: Vec<StoredParticipant>) -> Result<Vec<Participant>, Unreadable> {
        // With none stored, it is those who sit there now. For a group in format 1 that is a guess.
        let lineup: Vec<_> = if stored.is_empty() || !self.policy().has_stand_ins {
            self.participants()
        } else {
            stored.into_iter().map(Into::into).collect()
        };
        check_seat_count(lineup.len(), self.game.seats())?;
        Ok(lineup)
    }
}

fn read_kind(rated: bool, event: Option<String>, seats: Seats) -> Result<Kind, Unreadable> {
    match (rated, event, seats.is_group()) {
        (false, None, _) => Ok(Kind::hosted(seats)),
        (true, None, false) => Ok(Kind::QuickMatch),
        (false, Some(code), false) => Ok(Kind::Event(code.parse().map_err(damaged)?)),
        _ => Err(damaged("it is of no known kind")),
    }
}

/// Reads a list of values that name seats.
fn read_all<Stored, T>(
    stored: Vec<Stored>,
    seats: Seats,
    read: impl Fn(Stored, Seats) -> Result<T, Unreadable>,
) -> Result<Vec<T>, Unreadable> {
    stored.into_iter().map(|each| read(each, seats)).collect()
}

fn read_optional_seat(number: Option<u8>, seats: Seats) -> Result<Option<Seat>, Unreadable> {
    number.map(|number| read_seat(number, seats)).transpose()
}

fn write_clocks(clocks: &Clocks) -> (StoredClocks<'_>, [bool; Seats::MAX]) {
    let Clocks {
        control,
        ref left_ms,
        running,
        seen,
    } = *clocks;
    let stored = StoredClocks {
        control: control.into(),
        left_ms: left_ms.into(),
        running,
    };
    (stored, seen)
}

fn write_result(ended: &Ended) -> (StoredResult, Option<StoredAbort>) {
    let Ended {
        round,
        ref scores,
        winner,
        reason,
        game,
        cause,
        by,
    } = *ended;
    let result = StoredResult {
        round,
        scores: scores.clone(),
        winner: winner.map(seat_number),
        reason: reason.into(),
        game: game.map(Into::into),
    };
    let abort = cause.map(|cause| StoredAbort {
        cause: cause.into(),
        by: by.map(seat_number),
    });
    (result, abort)
}

fn read_result(
    stored: StoredResult,
    abort: Option<StoredAbort>,
    game: &Game,
) -> Result<Ended, Unreadable> {
    let seats = game.seats();
    check_seat_count(stored.scores.len(), seats)?;
    let reason = EndReason::from(stored.reason);
    let (cause, by) = match abort {
        Some(StoredAbort { cause, by }) => (Some(cause.into()), read_optional_seat(by, seats)?),
        None if reason != EndReason::Aborted => (None, None),
        // Format 1 keeps no cause, and had only these two.
        None if game.ply() < Seats::TWO.count() => (Some(AbortCause::NoShow), game.turn()),
        None => (Some(AbortCause::CalledOff), None),
    };
    let id = stored.game.map(|id| id.parse().map_err(damaged));
    Ok(Ended {
        round: stored.round,
        scores: stored.scores,
        winner: read_optional_seat(stored.winner, seats)?,
        reason,
        game: id.transpose()?,
        cause,
        by,
    })
}

impl From<&StandIn> for StoredStandIn {
    fn from(&StandIn { seat, until }: &StandIn) -> Self {
        Self {
            seat: seat_number(seat),
            until: until.into(),
        }
    }
}

fn read_stand_in(stored: StoredStandIn, seats: Seats) -> Result<StandIn, Unreadable> {
    Ok(StandIn {
        seat: read_seat(stored.seat, seats)?,
        until: stored.until.into(),
    })
}

impl From<&Departure> for StoredDeparture {
    fn from(&Departure { player, seat }: &Departure) -> Self {
        Self {
            player: player.0,
            seat: seat.map(seat_number),
        }
    }
}

fn read_departure(stored: StoredDeparture, seats: Seats) -> Result<Departure, Unreadable> {
    Ok(Departure {
        player: PlayerId(stored.player),
        seat: read_optional_seat(stored.seat, seats)?,
    })
}

impl From<Absence> for StoredAbsence {
    fn from(Absence { seat, since }: Absence) -> Self {
        Self {
            seat: seat_number(seat),
            since: since.0,
        }
    }
}

fn read_absence(stored: StoredAbsence, seats: Seats) -> Result<Absence, Unreadable> {
    Ok(Absence {
        seat: read_seat(stored.seat, seats)?,
        since: Moment(stored.since),
    })
}

impl From<&Participant> for StoredParticipant {
    fn from(Participant { occupant, stand_in }: &Participant) -> Self {
        Self {
            occupant: occupant.into(),
            stand_in: *stand_in,
        }
    }
}

impl From<StoredParticipant> for Participant {
    fn from(stored: StoredParticipant) -> Self {
        Self {
            occupant: stored.occupant.into(),
            stand_in: stored.stand_in,
        }
    }
}

impl From<&Occupant> for StoredOccupant {
    fn from(occupant: &Occupant) -> Self {
        match *occupant {
            Occupant::Person(Player {
                id,
                ref name,
                bot,
                rating,
            }) => Self::Person {
                id: id.0,
                name: name.clone(),
                bot,
                rating: rating.map(Into::into),
            },
            Occupant::Computer(level) => Self::Computer(level.into()),
            Occupant::Erased => Self::Erased,
            Occupant::Vacated => Self::Vacated,
        }
    }
}

impl From<StoredOccupant> for Occupant {
    fn from(stored: StoredOccupant) -> Self {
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
                rating: rating.map(Into::into),
            }),
            StoredOccupant::Computer(level) => Self::Computer(level.into()),
            StoredOccupant::Erased => Self::Erased,
            StoredOccupant::Vacated => Self::Vacated,
        }
    }
}

impl From<Rating> for StoredRating {
    fn from(rating: Rating) -> Self {
        let Rating {
            value,
            provisional,
            change,
        } = rating;
        Self {
            value,
            provisional,
            change,
        }
    }
}

impl From<StoredRating> for Rating {
    fn from(stored: StoredRating) -> Self {
        Self {
            value: stored.value,
            provisional: stored.provisional,
            change: stored.change,
        }
    }
}
