//! The lessons' positions. Their words are in `text::learn`, and `tests::lessons` proves what
//! those claim.

use dots_ai::study::{Gift, Reason};
use dots_rules::{Game, Grid, Record, Seat, Seats};

use super::{Exercise, Goal};

/// One idea, taught in a step or two.
pub struct Lesson {
    /// In addresses and in stored progress.
    pub name: &'static str,
    pub steps: &'static [LessonStep],
}

/// A position on a square board, and what must be done there.
pub struct LessonStep {
    side: u8,
    lines: &'static [u8],
    goal: Goal,
}

const fn win(side: u8, lines: &'static [u8]) -> LessonStep {
    LessonStep {
        side,
        lines,
        goal: Goal::Win,
    }
}

const fn find(side: u8, lines: &'static [u8]) -> LessonStep {
    LessonStep {
        side,
        lines,
        goal: Goal::KeyLine,
    }
}

/// In the order in which they are taught.
pub const LESSONS: [Lesson; 8] = [
    Lesson {
        name: "go-again",
        steps: &[
            win(2, &[0, 1, 4, 5, 6, 8, 11, 2]),
            win(2, &[0, 1, 4, 5, 6, 8, 9, 11, 2, 3]),
        ],
    },
    Lesson {
        name: "safe-lines",
        steps: &[
            find(3, &[0, 1, 2, 4, 6, 10, 11, 12, 15, 16, 18, 19, 22]),
            find(3, &[0, 1, 4, 5, 11, 12, 15, 16, 19, 20, 21, 22]),
        ],
    },
    Lesson {
        name: "chains",
        steps: &[win(3, &[0, 4, 5, 9, 10, 12, 14, 16, 17, 19, 20, 22, 23])],
    },
    Lesson {
        name: "double-cross",
        steps: &[
            win(3, &[0, 1, 5, 7, 8, 9, 10, 11, 13, 15, 16, 17, 20, 2]),
            win(3, &[0, 4, 6, 8, 10, 12, 14, 15, 17, 19, 21, 23, 16]),
        ],
    },
    Lesson {
        name: "loops",
        steps: &[
            win(
                4,
                &[
                    0, 1, 2, 3, 14, 15, 17, 18, 19, 20, 22, 24, 25, 26, 27, 28, 29, 30, 31, 32, 34,
                    35, 36, 23,
                ],
            ),
            win(3, &[0, 4, 5, 6, 10, 11, 12, 14, 17, 19, 21, 23, 18]),
        ],
    },
    Lesson {
        name: "handout",
        steps: &[
            win(3, &[0, 1, 2, 3, 4, 8, 10, 11, 15, 17, 19, 20, 21]),
            win(3, &[1, 2, 3, 4, 5, 9, 11, 12, 16, 18, 21, 22]),
        ],
    },
    Lesson {
        name: "long-chains",
        steps: &[
            find(3, &[3, 13, 15, 17, 18, 19, 20, 21, 22, 23]),
            find(3, &[0, 1, 2, 4, 5, 6, 7, 8, 10, 11, 20]),
        ],
    },
    Lesson {
        name: "sacrifices",
        steps: &[
            find(3, &[2, 3, 10, 11, 13, 15, 17, 18, 20, 21, 23]),
            find(3, &[19, 14, 12, 16, 17, 21, 9]),
        ],
    },
];

impl LessonStep {
    /// The learner has the first seat, and the move.
    pub fn exercise(&self) -> Exercise {
        let first = Seats::TWO.opener(self.lines.len() as u32 + 1);
        let record = Record {
            grid: Grid::square(self.side),
            seats: Seats::TWO,
            first,
            moves: self.lines.into(),
        };
        Exercise::new(
            Game::try_from(record).expect("the tests play every step"),
            Seat::FIRST,
            self.goal,
        )
    }
}

/// The lesson that is about this kind of mistake.
pub fn about(reason: Reason) -> usize {
    let name = match reason {
        Reason::MissedBox => "go-again",
        Reason::NeedlessGift(_) => "safe-lines",
        Reason::TookAll { leave: 4, .. }
        | Reason::MissedDoubleCross { leave: 4 }
        | Reason::NeedlessDoubleCross { left: 4 }
        | Reason::WrongGift {
            better: Gift::Loop(_),
            ..
        } => "loops",
        Reason::WrongGift { .. } => "chains",
        Reason::TookAll { .. }
        | Reason::MissedDoubleCross { .. }
        | Reason::NeedlessDoubleCross { .. }
        | Reason::WrongOrder => "double-cross",
        Reason::HalfHearted => "handout",
        Reason::WrongSafeLine { .. } => "long-chains",
        Reason::MissedSacrifice(_) => "sacrifices",
    };
    LESSONS
        .iter()
        .position(|lesson| lesson.name == name)
        .unwrap_or_default()
}
