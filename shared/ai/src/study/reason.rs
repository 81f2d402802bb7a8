//! What kind of mistake a line was. The solver proves that it was one; each reason adds only what
//! the board shows.

use dots_rules::{Board, Chain, Game, Line};

use crate::capture::Capture;

/// Why a line was a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The turn took every box on offer, where leaving the last few was better.
    TookAll {
        /// How many the turn took.
        boxes: u8,
        /// How many it should have left.
        leave: u8,
        /// The long chain or loop that it then had to open, if any.
        opened: Option<Gift>,
    },
    /// A double-cross that left boxes, where taking them was better.
    NeedlessDoubleCross {
        /// How many it left.
        left: u8,
    },
    /// A box was left, and not by a double-cross.
    MissedBox,
    /// Another box had to be taken first.
    WrongOrder,
    /// A chain of two was opened at its end, where its middle was better.
    HalfHearted,
    /// Boxes were given away, where a safe line was better.
    NeedlessGift(Gift),
    /// Boxes were given away, where giving others was better.
    WrongGift {
        /// What was given.
        opened: Gift,
        /// What should have been.
        better: Gift,
    },
    /// A safe line, where giving boxes away was better.
    MissedSacrifice(Gift),
    /// One safe line, where another was better.
    WrongSafeLine {
        /// The long chain or loop that its player later had to open, if any.
        later: Option<Gift>,
    },
    /// A double-cross was better, and the turn neither made it nor took everything.
    MissedDoubleCross {
        /// How many boxes it should have left.
        leave: u8,
    },
}

/// The boxes that a line puts on offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gift {
    /// A long chain of this many.
    Chain(u8),
    /// A loop of this many.
    Loop(u8),
    /// Too few to be a long chain, or more than one chain holds.
    Boxes(u8),
}

impl Gift {
    /// Nothing may be on offer already.
    fn of(board: &Board, line: Line) -> Option<Self> {
        let boxes = board.gives_away(line);
        let chain = board
            .grid()
            .cells_beside(line)
            .find_map(|cell| board.chain_at(cell))?;
        Some(match chain {
            _ if chain.boxes != boxes || boxes < Chain::LONG => Self::Boxes(boxes),
            Chain { is_loop: true, .. } => Self::Loop(boxes),
            Chain { is_loop: false, .. } => Self::Chain(boxes),
        })
    }

    /// As [`Gift::of`], if it is long and no line would give less.
    fn forced(board: &Board, line: Line) -> Option<Self> {
        let boxes = board.gives_away(line);
        let is_forced = boxes >= Chain::LONG
            && board
                .open_lines()
                .all(|other| board.gives_away(other) >= boxes);
        Self::of(board, line).filter(|_| is_forced)
    }
}

impl Reason {
    /// Why the line drawn at `ply` fell short of `better`, which is the solver's choice.
    pub(super) fn of(game: &Game, ply: usize, better: Line) -> Self {
        let (board, played) = (*game.rewound(ply).board(), game.plies()[ply].line);
        if let Some(offer) = Capture::find(&board) {
            return match offer.decline {
                Some(decline) if decline.line == better => took_all(game, ply, decline.cost)
                    .unwrap_or(Self::MissedDoubleCross {
                        leave: decline.cost,
                    }),
                Some(decline) if decline.line == played => {
                    Self::NeedlessDoubleCross { left: decline.cost }
                }
                _ if board.closes_a_box(played) => Self::WrongOrder,
                _ => Self::MissedBox,
            };
        }
        match (Gift::of(&board, played), Gift::of(&board, better)) {
            (Some(Gift::Boxes(2)), _) if is_middle_of_opened_pair(&board, played, better) => {
                Self::HalfHearted
            }
            (Some(opened), Some(better)) => Self::WrongGift { opened, better },
            (Some(opened), None) => Self::NeedlessGift(opened),
            (None, Some(better)) => Self::MissedSacrifice(better),
            (None, None) => Self::WrongSafeLine {
                later: first_long_gift(game, ply),
            },
        }
    }
}

/// If the game stops before the turn does, the rest of the boxes count as taken.
fn took_all(game: &Game, ply: usize, leave: u8) -> Option<Reason> {
    let (before, seat) = (game.rewound(ply), game.plies()[ply].seat);
    let mut bare = *before.board();
    let this_turn = before
        .plies()
        .iter()
        .rev()
        .take_while(|earlier| earlier.seat == seat);
    let boxes = this_turn.flat_map(|earlier| earlier.closed()).count() as u8 + bare.take_all();

    let last_of_turn =
        (ply..game.ply()).find(|&later| game.plies()[later].closed().next().is_none());
    if last_of_turn.is_some_and(|last| *game.rewound(last).board() != bare) {
        return None;
    }
    let cheapest = || bare.open_lines().min_by_key(|&line| bare.gives_away(line));
    let next = last_of_turn
        .map(|last| game.plies()[last].line)
        .or_else(cheapest)?;
    Some(Reason::TookAll {
        boxes,
        leave,
        opened: Gift::forced(&bare, next),
    })
}

fn is_middle_of_opened_pair(board: &Board, opening: Line, line: Line) -> bool {
    let mut after = *board;
    after.draw(opening);
    Capture::find(&after).is_some_and(|offer| offer.line == line && offer.decline.is_some())
}

/// The first long chain or loop to be opened after `ply`, if that ply's player was forced to open
/// it.
fn first_long_gift(game: &Game, ply: usize) -> Option<Gift> {
    let (mut board, seat) = (*game.rewound(ply).board(), game.plies()[ply].seat);
    for later in &game.plies()[ply..] {
        if !board.offers_a_box() && board.gives_away(later.line) >= Chain::LONG {
            return Gift::forced(&board, later.line).filter(|_| later.seat == seat);
        }
        board.draw(later.line);
    }
    None
}
