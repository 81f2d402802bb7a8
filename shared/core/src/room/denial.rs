//! Why a room says no, and the refusal that the player then gets.

use dots_protocol::{Reason, Refusal};
use dots_rules::Level;
use dots_text::refusal;

use super::OfferKind;

/// The cause of a refusal. Unlike a [`Refusal`], it costs no allocation to make.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Denial {
    BadSeatCount,
    BadComputerCount,
    LevelNotForGroups(Level),
    BadClock,
    RoomFull,
    NotSeated,
    NotHost,
    AlreadyJoined,
    NobodyJoined,
    TooFewPlayers,
    MustResign,
    CannotFreeSeat,
    WrongRound { actual: u32, named: u32 },
    WrongPly { actual: usize, named: usize },
    NotStarted,
    StillPlaying,
    RoundOver,
    NotYourTurn,
    HasStandIn,
    CannotAbort,
    TooSoonToClaim,
    CannotStandIn,
    NoSuchOffer(OfferKind),
    OpponentErased,
}

impl From<Denial> for Refusal {
    fn from(denial: Denial) -> Self {
        use Reason::{BadSetup, NotAllowed, Stale};
        match denial {
            Denial::BadSeatCount => BadSetup.because(refusal::bad_seats()),
            Denial::BadComputerCount => BadSetup.because(refusal::bad_computers()),
            Denial::LevelNotForGroups(level) => {
                BadSetup.because(refusal::level_not_for_groups(dots_text::level(level)))
            }
            Denial::BadClock => BadSetup.because(refusal::bad_clock()),
            Denial::RoomFull => Reason::RoomFull.because(refusal::room_full()),
            Denial::NotSeated => Reason::NotSeated.because(refusal::no_seat()),
            Denial::NotHost => NotAllowed.because(refusal::host_only()),
            Denial::AlreadyJoined => Stale.because(refusal::already_joined()),
            Denial::NobodyJoined => NotAllowed.because(refusal::nobody_joined()),
            Denial::TooFewPlayers => NotAllowed.because(refusal::two_players_needed()),
            Denial::MustResign => NotAllowed.because(refusal::resign_instead()),
            Denial::CannotFreeSeat => NotAllowed.because(refusal::seat_in_use()),
            Denial::WrongRound { actual, named } => {
                Stale.because(refusal::wrong_round(actual, named))
            }
            Denial::WrongPly { actual, named } => {
                Stale.because(refusal::wrong_ply(actual, &named.to_string()))
            }
            Denial::NotStarted => Reason::NotStarted.because(refusal::not_started()),
            Denial::StillPlaying => Stale.because(refusal::round_not_over()),
            Denial::RoundOver => Stale.because(refusal::round_over()),
            Denial::NotYourTurn => Reason::NotYourTurn.because(refusal::not_your_turn()),
            Denial::HasStandIn => NotAllowed.because(refusal::stand_in_playing()),
            Denial::CannotAbort => NotAllowed.because(refusal::cannot_abort()),
            Denial::TooSoonToClaim => NotAllowed.because(refusal::claim_too_soon()),
            Denial::CannotStandIn => NotAllowed.because(refusal::no_stand_in()),
            Denial::NoSuchOffer(OfferKind::Rematch) => {
                NotAllowed.because(refusal::no_rematch_in_event())
            }
            Denial::OpponentErased => NotAllowed.because(refusal::opponent_gone()),
        }
    }
}

/// The refusal for a request that needs a seat, from someone who has none.
pub fn not_seated() -> Refusal {
    Denial::NotSeated.into()
}
