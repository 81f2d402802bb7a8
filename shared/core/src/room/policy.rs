//! What each kind of room does. The other files ask the [`Policy`], and never the [`Kind`].

use std::time::Duration;

use dots_protocol::{EventCode, LONGEST_TURN_MINUTES};
use dots_rules::Seats;

use super::{OfferKind, Room};

/// Who is playing, and how they came together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// Two who chose to play each other. One may be a computer.
    Friends,
    /// Three or four who chose to play each other.
    Group,
    /// Two strangers whom the server paired.
    QuickMatch,
    /// Two whom this event paired.
    Event(EventCode),
}

impl Kind {
    /// The kind of a room that a player has made.
    pub fn hosted(seats: Seats) -> Self {
        if seats.is_group() {
            Self::Group
        } else {
            Self::Friends
        }
    }

    pub fn event(self) -> Option<EventCode> {
        match self {
            Self::Event(code) => Some(code),
            Self::Friends | Self::Group | Self::QuickMatch => None,
        }
    }
}

/// The rules that differ from one kind of room to another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Policy {
    /// Whether a result changes the players' ratings.
    pub rated: bool,
    /// Whether the players must stay at the board, whatever their clock.
    pub must_attend: bool,
    pub clock: ClockRule,
    /// The longest that a turn may take in a room with no clock.
    pub untimed_turn_limit: Option<Duration>,
    /// Whether a round may be aborted until everyone has drawn a line.
    pub abortable: bool,
    /// Whether the round is aborted when someone draws no first line in time.
    pub aborts_on_no_show: bool,
    pub on_absence: OnAbsence,
    /// Whether time stands still when every person is offline, and the round is aborted if that
    /// lasts.
    pub waits_out_outage: bool,
    /// Whether a computer takes over from someone who drops out, so that the rest play on.
    /// Otherwise the opponent wins.
    pub has_stand_ins: bool,
    pub on_erasure: OnErasure,
    /// Whether a seat shows its player's own name, and not one that an event knows them by.
    pub shows_own_names: bool,
    /// What players may offer each other.
    pub offers: &'static [OfferKind],
}

/// When the clock of the player to move runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ClockRule {
    /// From when that player has first had the round on screen.
    OnceSeen,
    /// After everyone's first line, for as long as the opponent is online.
    WhileOpponentOnline,
    /// Never.
    Stopped,
}

/// What it costs to stay offline while someone else waits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum OnAbsence {
    /// Nothing. There is no countdown.
    Wait,
    /// After a short countdown, a computer plays the seat until its person returns.
    StandIn,
    /// After a countdown, the opponent may claim the round or have a computer finish it.
    OpponentMayClaim,
    /// After a countdown, the round is lost.
    Lose,
}

/// What becomes of a round when one of its players erases their data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum OnErasure {
    Resign,
    CallOff,
    PlayOn,
}

const FRIENDS: Policy = Policy {
    rated: false,
    must_attend: false,
    clock: ClockRule::OnceSeen,
    untimed_turn_limit: None,
    abortable: false,
    aborts_on_no_show: false,
    on_absence: OnAbsence::Wait,
    waits_out_outage: false,
    has_stand_ins: false,
    on_erasure: OnErasure::Resign,
    shows_own_names: true,
    offers: &[OfferKind::Rematch],
};

const UNTIMED_GROUP: Policy = Policy {
    has_stand_ins: true,
    on_erasure: OnErasure::PlayOn,
    ..FRIENDS
};

const TIMED_GROUP: Policy = Policy {
    on_absence: OnAbsence::StandIn,
    ..UNTIMED_GROUP
};

/// Strangers have not agreed to wait for each other.
const QUICK_MATCH: Policy = Policy {
    rated: true,
    must_attend: true,
    clock: ClockRule::WhileOpponentOnline,
    untimed_turn_limit: None,
    abortable: true,
    aborts_on_no_show: true,
    on_absence: OnAbsence::OpponentMayClaim,
    waits_out_outage: true,
    has_stand_ins: false,
    on_erasure: OnErasure::Resign,
    shows_own_names: true,
    offers: &[OfferKind::Rematch],
};

/// An event needs every game to end by itself, and chooses the next opponents.
const EVENT: Policy = Policy {
    rated: false,
    untimed_turn_limit: Some(Duration::from_mins(LONGEST_TURN_MINUTES)),
    on_absence: OnAbsence::Lose,
    on_erasure: OnErasure::CallOff,
    shows_own_names: false,
    offers: &[],
    ..QUICK_MATCH
};

/// While its event is paused a game may go on, but nothing in it runs out.
const PAUSED_EVENT: Policy = Policy {
    must_attend: false,
    clock: ClockRule::Stopped,
    untimed_turn_limit: None,
    aborts_on_no_show: false,
    on_absence: OnAbsence::Wait,
    ..EVENT
};

impl Room {
    pub(super) fn policy(&self) -> &'static Policy {
        match self.kind {
            Kind::Friends => &FRIENDS,
            Kind::Group if self.clocks.is_some() => &TIMED_GROUP,
            Kind::Group => &UNTIMED_GROUP,
            Kind::QuickMatch => &QUICK_MATCH,
            Kind::Event(_) if self.pauses.is_paused() => &PAUSED_EVENT,
            Kind::Event(_) => &EVENT,
        }
    }
}
