//! Why a room says no, and the refusal that the player then gets.

use dots_protocol::{Reason, Refusal};
use dots_rules::Level;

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
            Denial::BadSeatCount => BadSetup.because("a room has 2, 3 or 4 seats"),
            Denial::BadComputerCount => {
                BadSetup.because("computers need a level, and must leave a seat for a person")
            }
            Denial::LevelNotForGroups(level) => {
                BadSetup.because(format!("{} plays only one on one", level.name()))
            }
            Denial::BadClock => BadSetup.because(
                "a clock's base is from 0.1 s to a week, and its increment at most an hour",
            ),
            Denial::RoomFull => Reason::RoomFull.because("every seat is taken, but you can watch"),
            Denial::NotSeated => Reason::NotSeated.because("you have no seat in this room"),
            Denial::NotHost => NotAllowed.because("only the room's host may do that"),
            Denial::AlreadyJoined => Stale.because("someone has already joined"),
            Denial::NobodyJoined => NotAllowed.because("nobody has joined yet"),
            Denial::TooFewPlayers => NotAllowed.because("a game needs two players; add a computer"),
            Denial::MustResign => NotAllowed.because("one on one, the way to give up is to resign"),
            Denial::CannotFreeSeat => {
                NotAllowed.because("only the seat of someone else who is offline can be freed")
            }
            Denial::WrongRound { actual, named } => {
                Stale.because(format!("this is round {actual}, not {named}"))
            }
            Denial::WrongPly { actual, named } => {
                Stale.because(format!("the next ply is {actual}, not {named}"))
            }
            Denial::NotStarted => {
                Reason::NotStarted.because("the game starts when every seat is taken")
            }
            Denial::StillPlaying => Stale.because("this round is still being played"),
            Denial::RoundOver => Stale.because("this round is over"),
            Denial::NotYourTurn => Reason::NotYourTurn.because("it is not your turn"),
            Denial::HasStandIn => {
                NotAllowed.because("a computer is playing your seat until the next round")
            }
            Denial::CannotAbort => NotAllowed.because(
                "only a quick match or an event's game can be aborted, \
                 and only until both have drawn a line",
            ),
            Denial::TooSoonToClaim => {
                NotAllowed.because("your opponent has not been away for long enough")
            }
            Denial::CannotStandIn => {
                NotAllowed.because("a computer stands in only in a group, for someone who is away")
            }
            Denial::NoSuchOffer(OfferKind::Rematch) => {
                NotAllowed.because("the event chooses your next opponent")
            }
            Denial::OpponentErased => NotAllowed.because("your opponent has left for good"),
        }
    }
}

/// The refusal for a request that needs a seat, from someone who has none.
pub fn not_seated() -> Refusal {
    Denial::NotSeated.into()
}
