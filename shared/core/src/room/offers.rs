//! Offers: things that happen only once everyone has asked for them.
//!
//! To accept an offer is to make the same one. An offer ends when its maker goes offline or leaves
//! their seat, or when the next round begins.

use dots_protocol::Phase;
use dots_rules::Seat;

use super::{Changes, Room, Situation};

/// What can be offered. A room's policy lists the kinds that it has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OfferKind {
    /// Another round in the same room.
    Rematch,
}

impl OfferKind {
    /// When this can be offered.
    pub(super) fn phase(self) -> Phase {
        match self {
            Self::Rematch => Phase::Ended,
        }
    }
}

/// One seat's consent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Offer {
    pub kind: OfferKind,
    pub seat: Seat,
}

impl Room {
    /// Whether this seat has an open offer of this kind.
    pub fn has_offered(&self, seat: Seat, kind: OfferKind) -> bool {
        self.offers.contains(&Offer { kind, seat })
    }

    pub(super) fn make_offer(&mut self, seat: Seat, kind: OfferKind) -> Changes {
        if self.has_offered(seat, kind) {
            return Changes::empty();
        }
        self.offers.push(Offer { kind, seat });
        Changes::OFFERS
    }

    pub(super) fn withdraw_offers(&mut self, seat: Seat) -> Changes {
        let before = self.offers.len();
        self.offers.retain(|offer| offer.seat != seat);
        Changes::OFFERS.when(self.offers.len() < before)
    }

    /// Does what everyone has now agreed to, if there is such a thing.
    pub(super) fn carry_out_agreed_offer(&mut self, situation: &Situation) -> Changes {
        let mut kinds = self.offers.iter().map(|offer| offer.kind);
        let Some(kind) = kinds.find(|&kind| self.is_agreed(kind, situation)) else {
            return Changes::empty();
        };
        self.offers.retain(|offer| offer.kind != kind);
        match kind {
            OfferKind::Rematch => self.start_rematch(situation),
        }
    }

    fn is_agreed(&self, kind: OfferKind, situation: &Situation) -> bool {
        // A crash can leave an offer open after its maker has gone, so they must also be online.
        let consents = |seat| self.has_offered(seat, kind) && situation.is_online(seat);
        let seats = || self.people().map(|(seat, _)| seat);
        seats().any(consents)
            && seats().all(|seat| consents(seat) || !self.needs_consent_of(seat, situation))
    }

    /// Nobody waits for a person who is away and has a stand-in. Someone who has only resigned or
    /// run out of time is still asked, while they are online.
    pub(super) fn needs_consent_of(&self, seat: Seat, situation: &Situation) -> bool {
        if self.is_out_of_round(seat) {
            situation.is_online(seat)
        } else {
            !self.has_stand_in(seat)
        }
    }
}
