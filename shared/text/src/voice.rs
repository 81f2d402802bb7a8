//! Puts a review into words, for the page and the command line alike.

use dots_ai::study::{Gift, Mistake, Reason, Review, Verdict};
use dots_rules::{Seat, Seats};

use crate::{GiftKind, Person, Prospect, Remedy, review, verdict};

/// Who a review is about, and who is reading it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Voice {
    /// The players' names, by seat.
    pub names: [String; 2],
    /// The reader's seat, if they played.
    pub you: Option<Seat>,
}

impl Voice {
    /// The player in a seat, as a message takes them.
    pub fn person(&self, seat: Seat) -> Person<'_> {
        if self.you == Some(seat) {
            Person::Reader
        } else {
            Person::Named(&self.names[seat.index()])
        }
    }

    /// Who wins from a position. Only a proven verdict is given a score.
    pub fn verdict(&self, known: Option<Verdict>) -> String {
        let Some(known) = known else {
            return verdict::unknown().into();
        };
        let (lead, score) = (lead(known), leader_first(known));
        match (known.proven, known.winner()) {
            (true, None) => verdict::proven_tie(&score),
            (true, Some(seat)) => verdict::proven_win(self.person(seat), &score),
            (false, None) => verdict::estimated_tie().into(),
            (false, Some(seat)) => verdict::estimated_win(self.person(seat), lead),
        }
    }

    /// A verdict for a game that stopped early, whose real result may be different.
    pub fn verdict_if_played_on(&self, known: Option<Verdict>) -> String {
        let Some(known) = known else {
            return verdict::unknown().into();
        };
        let (lead, score) = (lead(known), leader_first(known));
        match (known.proven, known.winner()) {
            (true, None) => verdict::unplayed_tie(&score),
            (true, Some(seat)) => verdict::unplayed_win(self.person(seat), &score),
            (false, None) => verdict::unplayed_estimated_tie().into(),
            (false, Some(seat)) => verdict::unplayed_estimated_win(self.person(seat), lead),
        }
    }

    /// The verdict after `ply` lines of a reviewed game.
    pub fn verdict_in(&self, review: &Review, ply: usize) -> String {
        let verdict = review.verdicts()[ply];
        if review.is_played_out() {
            self.verdict(verdict)
        } else {
            self.verdict_if_played_on(verdict)
        }
    }

    /// Where the game was decided, as far as that is proven.
    pub fn summary(&self, review: &Review) -> String {
        let played_out = review.is_played_out();
        if let Some(mistake) = review.deciding() {
            return review::decided(mistake.ply + 1, played_out);
        }
        let Some(from) = review.proven_from() else {
            return review::nothing_proven().into();
        };
        let winner = review.verdicts()[from].and_then(Verdict::winner);
        match (from, winner) {
            (0, None) => review::always_tied(played_out),
            (0, Some(seat)) if played_out => {
                review::always_winning(self.person(seat), seat == review.game().first())
            }
            (0, Some(seat)) => review::always_favoured(self.person(seat)),
            (_, None) => review::tied_from(from, played_out),
            (_, Some(seat)) if played_out => review::winning_from(self.person(seat), from),
            (_, Some(seat)) => review::favoured_from(self.person(seat), from),
        }
    }

    /// What went wrong and what was right. The better line is called by its `coordinate` if that is
    /// given, and otherwise "the starred line".
    pub fn explanation(
        &self,
        review: &Review,
        mistake: &Mistake,
        coordinate: Option<&str>,
    ) -> String {
        let (reason, seat) = (review.reason(mistake), mistake.seat);
        let prospect = match mistake.before.margin(seat) {
            _ if !review.is_played_out() => Prospect::Unplayed,
            1.. => Prospect::Win,
            0 => Prospect::Tie,
            _ => Prospect::Loss,
        };
        let (remedy, boxes) = remedy(reason);
        let advice = review::advice(
            remedy,
            boxes,
            coordinate.is_none(),
            coordinate.unwrap_or_default(),
            self.person(seat),
            prospect,
            &score(mistake.before, seat),
        );
        crate::common::two_sentences(&self.fault(seat, reason), &advice)
    }

    /// What went wrong, without giving away what was right.
    pub fn fault(&self, seat: Seat, reason: Reason) -> String {
        let (player, opponent) = (self.person(seat), self.person(Seats::TWO.after(seat)));
        match reason {
            Reason::TookAll { boxes, opened, .. } => match opened.map(parts) {
                Some((kind, given)) => review::took_all_then_gave(player, boxes, kind, given),
                None => review::took_all(player, boxes),
            },
            Reason::MissedDoubleCross { .. } => review::missed_double_cross().into(),
            Reason::NeedlessDoubleCross { left } => review::needless_double_cross(left),
            Reason::MissedBox => review::missed_box(opponent),
            Reason::WrongOrder => review::wrong_order().into(),
            Reason::HalfHearted => review::half_hearted(opponent),
            Reason::NeedlessGift(gift) => {
                let (kind, boxes) = parts(gift);
                review::needless_gift(kind, boxes)
            }
            Reason::WrongGift { opened, better } => {
                let (kind, boxes) = parts(opened);
                if opened == better {
                    review::gift_by_wrong_line(kind, boxes)
                } else {
                    review::wrong_gift(kind, boxes)
                }
            }
            Reason::MissedSacrifice(_) => review::missed_sacrifice().into(),
            Reason::WrongSafeLine { later } => match later.map(parts) {
                Some((kind, boxes)) => review::wrong_safe_line_then_gave(player, kind, boxes),
                None => review::wrong_safe_line().into(),
            },
        }
    }
}

/// What to do instead, and the number of boxes that it is about, if any.
fn remedy(reason: Reason) -> (Remedy, u8) {
    let give = |gift| match gift {
        Gift::Chain(boxes) => (Remedy::Chain, boxes),
        Gift::Loop(boxes) => (Remedy::Loop, boxes),
        Gift::Boxes(boxes) => (Remedy::Give, boxes),
    };
    match reason {
        Reason::TookAll { boxes, leave, .. } if boxes == leave => (Remedy::Leave, 0),
        Reason::TookAll { leave, .. } => (Remedy::Stop, leave),
        Reason::MissedDoubleCross { leave } => (Remedy::Cross, leave),
        Reason::NeedlessDoubleCross { .. } => (Remedy::All, 0),
        Reason::MissedBox => (Remedy::Take, 0),
        Reason::WrongOrder => (Remedy::Start, 0),
        Reason::HalfHearted => (Remedy::Split, 0),
        Reason::WrongGift { opened, better } if opened != better => give(better),
        Reason::MissedSacrifice(gift) => give(gift),
        Reason::NeedlessGift(_) | Reason::WrongGift { .. } | Reason::WrongSafeLine { .. } => {
            (Remedy::Draw, 0)
        }
    }
}

fn parts(gift: Gift) -> (GiftKind, u8) {
    match gift {
        Gift::Chain(boxes) => (GiftKind::Chain, boxes),
        Gift::Loop(boxes) => (GiftKind::Loop, boxes),
        Gift::Boxes(boxes) => (GiftKind::Boxes, boxes),
    }
}

/// By how many boxes the winner wins.
fn lead(verdict: Verdict) -> u8 {
    verdict.margin(Seat::FIRST).unsigned_abs()
}

fn leader_first(verdict: Verdict) -> String {
    score(verdict, verdict.winner().unwrap_or(Seat::FIRST))
}

/// Such as "7–2", with this seat's boxes first.
fn score(verdict: Verdict, seat: Seat) -> String {
    crate::score([seat, Seats::TWO.after(seat)].map(|seat| verdict.scores[seat.index()]))
}
