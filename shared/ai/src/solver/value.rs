//! Values of positions, and how a move's value follows from the position that it leaves.

use dots_rules::Board;

/// Of the boxes not yet taken, how many more the player to move gets than the opponent.
///
/// A value has the same parity as the number of those boxes, so possible values are two apart.
pub(crate) type Value = i32;

/// The number of boxes that have not been taken yet.
pub(crate) fn boxes_left(board: &Board) -> Value {
    let cells = board.grid().cells();
    cells.filter(|&cell| board.sides_drawn(cell) < 4).count() as Value
}

/// Rounds `number` up to the nearest value that has the same parity as `reference`.
pub(crate) fn round_up_to_parity(number: Value, reference: Value) -> Value {
    number + ((number - reference) & 1)
}

/// The range in which a value is known to lie. Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub lower: Value,
    pub upper: Value,
}

impl Bounds {
    /// The bounds of a position about which nothing is known but the number of boxes left.
    pub fn widest(boxes: Value) -> Self {
        Self {
            lower: -boxes,
            upper: boxes,
        }
    }

    /// The bound that settles whether the value reaches `target`, or `None` if a search is needed.
    pub fn cutoff(self, target: Value) -> Option<Value> {
        if self.lower >= target {
            Some(self.lower)
        } else if self.upper < target {
            Some(self.upper)
        } else {
            None
        }
    }

    /// These bounds, combined with the `bound` that a search for `target` returned.
    pub fn tightened(self, target: Value, bound: Value) -> Self {
        // An estimate can contradict an earlier bound. An exact search cannot.
        let bound = bound.max(self.lower).min(self.upper);
        if bound >= target {
            Self {
                lower: bound,
                ..self
            }
        } else {
            Self {
                upper: bound,
                ..self
            }
        }
    }
}

/// Who gets the boxes that a move makes capturable, and who moves next.
///
/// Moves are sorted by the derived order, so the order of the variants matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exchange {
    /// The mover takes the boxes and moves again.
    Take { boxes: Value },
    /// The opponent takes the boxes, if there are any, and moves next.
    Give { boxes: Value },
    /// The opponent has a choice, which makes this a *loony* move. They can take all the boxes and
    /// move next. Or they can decline `cost` of them, which the mover takes before moving next.
    Open { boxes: Value, cost: Value },
}

impl Exchange {
    /// The bounds on the move's value, given the bounds on the position that it leaves.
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
                // With the opponent's better option, the move is worth `cost - boxes - |x|`, where
                // `x` is the value of the rest plus `cost`.
                let lowest_x = rest.lower + cost;
                let highest_x = rest.upper + cost;
                // If the range includes zero, the smallest `|x|` is 0 or 1, depending on parity.
                let smallest_abs = lowest_x.max(-highest_x).max(lowest_x & 1);
                let largest_abs = highest_x.max(-lowest_x);
                Bounds {
                    lower: cost - boxes - largest_abs,
                    upper: cost - boxes - smallest_abs,
                }
            }
        }
    }
}
