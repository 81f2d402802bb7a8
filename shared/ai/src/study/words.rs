//! A review in plain English, for the page and the command line alike.

use dots_rules::{Seat, Seats};

use super::{Gift, Mistake, Reason, Review, Verdict};

/// Who is being spoken of, and to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Voice {
    pub names: [String; 2],
    pub you: Option<Seat>,
}

impl Voice {
    /// The name as it stands inside a sentence.
    pub fn name(&self, seat: Seat) -> &str {
        if self.you == Some(seat) {
            "you"
        } else {
            &self.names[seat.index()]
        }
    }

    /// The name and its verb, in whichever form fits.
    pub fn does(&self, seat: Seat, you: &str, other: &str) -> String {
        format!(
            "{} {}",
            self.name(seat),
            if self.you == Some(seat) { you } else { other }
        )
    }

    /// Only a proven verdict is given a score.
    pub fn verdict(&self, verdict: Option<Verdict>) -> String {
        let Some(verdict) = verdict else {
            return "Too early to tell".into();
        };
        match (verdict.proven, verdict.winner()) {
            (true, None) => format!("Proven: a tie, {}", score(verdict, Seat::FIRST)),
            (true, Some(seat)) => format!(
                "Proven: {} {}",
                self.does(seat, "win", "wins"),
                score(verdict, seat)
            ),
            (false, None) => "Estimate: about even".into(),
            (false, Some(seat)) => format!(
                "Estimate: {} by about {}",
                self.name(seat),
                verdict.margin(seat)
            ),
        }
    }

    /// A verdict for a game that stopped early, whose real result may be quite another. It has to
    /// fit a phone's one line.
    pub fn verdict_if_played_on(&self, verdict: Option<Verdict>) -> String {
        let Some(known) = verdict else {
            return self.verdict(None);
        };
        match (known.proven, known.winner()) {
            (true, None) => format!("Best play: a tie, {}", score(known, Seat::FIRST)),
            (true, Some(seat)) => {
                format!("Best play: {} to {}", score(known, seat), self.name(seat))
            }
            (false, None) => "Best play: about even".into(),
            (false, Some(seat)) => format!(
                "Best play: about +{} to {}",
                known.margin(seat),
                self.name(seat)
            ),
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
        if let Some(mistake) = review.deciding() {
            let effect = if review.is_played_out() {
                "decided the game"
            } else {
                "changed what best play would give"
            };
            return format!("Line {} {effect}.", mistake.ply + 1);
        }
        let Some((from, verdict)) = review
            .proven_from()
            .and_then(|from| Some((from, review.verdicts()[from]?)))
        else {
            return "Too many lines were still open to prove anything.".into();
        };
        let since = format!("from line {from} on. Before that, nothing could be proven.");
        match (from, verdict.winner()) {
            (0, None) if !review.is_played_out() => {
                "Best play would have given a tie at every line.".into()
            }
            (0, Some(seat)) if !review.is_played_out() => {
                format!(
                    "Best play would have favoured {} at every line.",
                    self.name(seat)
                )
            }
            (_, None) if !review.is_played_out() => {
                format!("Best play would have given a tie {since}")
            }
            (_, Some(seat)) if !review.is_played_out() => {
                format!("Best play would have favoured {} {since}", self.name(seat))
            }
            (0, None) => "With best play this board is a tie, and no line changed that.".into(),
            (0, Some(seat)) => {
                let place = if seat == review.game().first() {
                    "first"
                } else {
                    "second"
                };
                format!(
                    "With best play whoever goes {place} wins on this board, and {} never let go.",
                    self.name(seat)
                )
            }
            (_, None) => format!("With best play it was a tie {since}"),
            (_, Some(seat)) => format!(
                "With best play {} {since}",
                self.does(seat, "were winning", "was winning")
            ),
        }
    }

    /// What went wrong and what was right. `better` is what to call the better line.
    pub fn explanation(&self, review: &Review, mistake: &Mistake, better: &str) -> String {
        let reason = review.reason(mistake);
        let (seat, score) = (mistake.seat, score(mistake.before, mistake.seat));
        let result = match mistake.before.margin(seat) {
            _ if !review.is_played_out() => format!("best play would give {}", self.name(seat)),
            1.. => self.does(seat, "win", "wins"),
            0 => self.does(seat, "tie", "ties"),
            _ => self.does(seat, "lose only", "loses only"),
        };
        format!(
            "{} {} and {result} {score}.",
            self.fault(seat, reason),
            remedy(reason, better)
        )
    }

    /// What went wrong, without giving away what was right.
    pub fn fault(&self, seat: Seat, reason: Reason) -> String {
        let (player, opponent) = (self.name(seat), self.name(Seats::TWO.after(seat)));
        match reason {
            Reason::TookAll { boxes, opened, .. } => {
                let all = if boxes == 2 {
                    "both".into()
                } else {
                    format!("all {}", number(boxes))
                };
                let next = opened.map_or("draw another line".into(), give);
                format!("Taking {all} made {player} {next}.")
            }
            Reason::MissedDoubleCross { .. } => "That passed up a double-cross.".into(),
            Reason::NeedlessDoubleCross { left } => {
                format!(
                    "Leaving the last {} cost more than control was worth.",
                    number(left)
                )
            }
            Reason::MissedBox => format!("That left a box for {opponent} to take."),
            Reason::WrongOrder => "That took the boxes in the wrong order.".into(),
            Reason::HalfHearted => {
                format!(
                    "Opening the pair at its end gave {opponent} the choice of handing it back."
                )
            }
            Reason::NeedlessGift(gift) => {
                format!("That {} while there were still safe lines.", gave(gift))
            }
            Reason::WrongGift { opened, better } if opened == better => {
                format!("That {}, but with the wrong line.", gave(opened))
            }
            Reason::WrongGift { opened, .. } => format!("That {}.", gave(opened)),
            Reason::MissedSacrifice(_) => "That line was safe, but not good enough.".into(),
            Reason::WrongSafeLine { later: None } => {
                "That line was safe, but it was the wrong one.".into()
            }
            Reason::WrongSafeLine { later: Some(gift) } => {
                format!(
                    "That line was safe, but in the end {player} had to {}.",
                    give(gift)
                )
            }
        }
    }
}

fn remedy(reason: Reason, better: &str) -> String {
    let offer = |gift| format!("{} with {better}", describe(gift, "Open", "Give away"));
    match reason {
        Reason::TookAll { boxes, leave, .. } if boxes == leave => {
            format!("Leave them with {better}")
        }
        Reason::TookAll { leave, .. } => format!("Leave the last {}", number(leave)),
        Reason::MissedDoubleCross { leave } => {
            format!("Leave the last {} with {better}", number(leave))
        }
        Reason::NeedlessDoubleCross { .. } => "Take them".into(),
        Reason::MissedBox => format!("Take it with {better}"),
        Reason::WrongOrder => format!("Start with {better}"),
        Reason::HalfHearted => "Open it in the middle".into(),
        Reason::WrongGift {
            opened,
            better: gift,
        } if opened != gift => offer(gift),
        Reason::MissedSacrifice(gift) => offer(gift),
        Reason::NeedlessGift(_) | Reason::WrongGift { .. } | Reason::WrongSafeLine { .. } => {
            format!("Draw {better} instead")
        }
    }
}

fn give(gift: Gift) -> String {
    describe(gift, "open", "give away")
}

fn gave(gift: Gift) -> String {
    describe(gift, "opened", "gave away")
}

fn describe(gift: Gift, open: &str, give_away: &str) -> String {
    match gift {
        Gift::Chain(boxes) => format!("{open} the chain of {}", number(boxes)),
        Gift::Loop(boxes) => format!("{open} the loop of {}", number(boxes)),
        Gift::Boxes(1) => format!("{give_away} a box"),
        Gift::Boxes(boxes) => format!("{give_away} {} boxes", number(boxes)),
    }
}

/// With this seat's boxes first.
fn score(verdict: Verdict, seat: Seat) -> String {
    format!(
        "{}–{}",
        verdict.scores[seat.index()],
        verdict.scores[1 - seat.index()]
    )
}

fn number(count: u8) -> String {
    const WORDS: [&str; 11] = [
        "no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    ];
    WORDS
        .get(usize::from(count))
        .map_or_else(|| count.to_string(), |&word| word.into())
}
