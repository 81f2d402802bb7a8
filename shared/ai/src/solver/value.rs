//! Values, and how a move's value follows from that of the position it leaves.

/// The mover's net of the unowned boxes. It is odd or even as their number is, so values step by 2.
pub(crate) type Value = i32;

/// The least value from `number` up that is possible with this many unowned boxes.
pub(crate) fn round_up(number: Value, boxes: Value) -> Value {
    number + ((number - boxes) & 1)
}

/// What is known of a value. Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub lower: Value,
    pub upper: Value,
}

impl Bounds {
    /// All that the number of unowned boxes tells.
    pub fn of_boxes(boxes: Value) -> Self {
        Self {
            lower: -boxes,
            upper: boxes,
        }
    }

    /// The bound that says whether the value reaches `target`, if either does.
    pub fn verdict(self, target: Value) -> Option<Value> {
        if self.lower >= target {
            Some(self.lower)
        } else {
            (self.upper < target).then_some(self.upper)
        }
    }

    /// Adds what a search for `target` found.
    pub fn learn(self, target: Value, verdict: Value) -> Self {
        // Only an estimate can contradict an earlier bound.
        let verdict = verdict.max(self.lower).min(self.upper);
        if verdict >= target {
            Self {
                lower: verdict,
                ..self
            }
        } else {
            Self {
                upper: verdict,
                ..self
            }
        }
    }
}

/// What becomes of the boxes that a move frees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Deal {
    /// The mover takes them and moves again.
    Take { boxes: Value },
    /// The opponent takes them, if there are any, and moves.
    Give { boxes: Value },
    /// The opponent chooses: take them all and move, or leave `cost` of them and make the mover
    /// move.
    Open { boxes: Value, cost: Value },
}

impl Deal {
    /// The bounds of the move, given those of the rest of the board for whoever moves there.
    pub fn bounds(self, rest: Bounds) -> Bounds {
        match self {
            Self::Take { boxes } => Bounds {
                lower: boxes + rest.lower,
                upper: boxes + rest.upper,
            },
            Self::Give { boxes } => Bounds {
                lower: -boxes - rest.upper,
                upper: -boxes - rest.lower,
            },
            Self::Open { boxes, cost } => {
                // The better of the opponent's two options leaves the mover `cost - boxes - |rest +
                // cost|`.
                let (low, high) = (rest.lower + cost, rest.upper + cost);
                let (nearest, farthest) = (low.max(-high).max(low & 1), high.max(-low));
                Bounds {
                    lower: cost - boxes - farthest,
                    upper: cost - boxes - nearest,
                }
            }
        }
    }
}
