//! One round: turns, captures and scores.

use serde::{Deserialize, Serialize};

use crate::{Board, Cell, Grid, Line, Record, Seat, Seats};

/// One round: the lines drawn so far, whose turn it is, and the scores.
///
/// It is serialized as a [`Record`]. Deserializing replays the moves, so an illegal game fails.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Record", try_from = "Record")]
pub struct Game {
    board: Board,
    seats: Seats,
    first: Seat,
    plies: Vec<Ply>,
    scores: [u8; Seats::MAX],
}

/// A single move: one drawn line and its effect. A turn with captures has several plies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ply {
    /// The line that was drawn.
    pub line: Line,
    /// Who drew it.
    pub seat: Seat,
    /// Who moves next, or `None` if this was the last line.
    pub next: Option<Seat>,
    closed: [Option<Cell>; 2],
}

/// Why a line cannot be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IllegalMove {
    /// The board has no line with this number.
    #[error("there is no line {number}: a {grid} board has lines 0 to {}", grid.line_count() - 1)]
    OffGrid {
        /// The line number that was given.
        number: i64,
        /// The board's size.
        grid: Grid,
    },
    /// The line is already drawn.
    #[error("line {0} is already drawn")]
    Taken(Line),
}

impl Game {
    /// A game with no lines drawn, in which `first` moves first.
    ///
    /// # Panics
    ///
    /// If `first` is not one of the `seats`.
    pub fn new(grid: Grid, seats: Seats, first: Seat) -> Self {
        assert!(first.index() < seats.count());
        Self {
            board: Board::new(grid),
            seats,
            first,
            plies: Vec::new(),
            scores: Default::default(),
        }
    }

    /// The current position.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The board's size.
    pub fn grid(&self) -> Grid {
        self.board.grid()
    }

    /// How many seats are playing.
    pub fn seats(&self) -> Seats {
        self.seats
    }

    /// The seat that moves first.
    pub fn first(&self) -> Seat {
        self.first
    }

    /// The moves so far, in order.
    pub fn plies(&self) -> &[Ply] {
        &self.plies
    }

    /// How many lines are drawn, which is also the number of the next ply.
    pub fn ply(&self) -> usize {
        self.plies.len()
    }

    /// The seat to move, or `None` once the board is full.
    pub fn turn(&self) -> Option<Seat> {
        self.plies.last().map_or(Some(self.first), |ply| ply.next)
    }

    /// How many boxes each seat owns, indexed by seat.
    pub fn scores(&self) -> &[u8] {
        &self.scores[..self.seats.count()]
    }

    /// A seat's rank by boxes, counted from 1. Equal scores share a rank, as in 1, 1, 3.
    pub fn place(&self, seat: Seat) -> usize {
        let own = self.scores[seat.index()];
        let seats_ahead = self.scores().iter().filter(|&&score| score > own).count();
        seats_ahead + 1
    }

    /// The seat with the most boxes, or `None` if several have that many.
    pub fn leader(&self) -> Option<Seat> {
        let mut leaders = self.seats.iter().filter(|&seat| self.place(seat) == 1);
        match (leaders.next(), leaders.next()) {
            (Some(only), None) => Some(only),
            _ => None,
        }
    }

    /// Draws a line for the seat to move.
    pub fn play(&mut self, line: Line) -> Result<Ply, IllegalMove> {
        self.play_number(line.number().into())
    }

    /// Like [`Game::play`], but takes an untrusted line number.
    pub fn play_number(&mut self, number: i64) -> Result<Ply, IllegalMove> {
        let line = self.board.open_line(number)?;
        let seat = self.turn().expect("a line is open, so someone is to move");
        let before = self.board;
        let taken = self.board.draw(line);
        self.scores[seat.index()] += taken;

        let next = if self.board.is_full() {
            None
        } else if taken > 0 {
            Some(seat)
        } else {
            Some(self.seats.after(seat))
        };
        let mut closed = before.closed_by(line);
        let ply = Ply {
            line,
            seat,
            next,
            closed: [closed.next(), closed.next()],
        };
        self.plies.push(ply);
        Ok(ply)
    }

    /// The game as it stood when `ply` lines were drawn.
    pub fn rewound(&self, ply: usize) -> Self {
        self.replayed(self.first, ply)
    }

    /// A game with the same lines in the same order, but with `first` moving first.
    pub fn opened_by(&self, first: Seat) -> Self {
        self.replayed(first, self.ply())
    }

    /// A new game in which `first` moves first and this game's first `ply` lines are drawn.
    fn replayed(&self, first: Seat, ply: usize) -> Self {
        let mut game = Self::new(self.grid(), self.seats, first);
        for ply in self.plies.iter().take(ply) {
            game.play(ply.line).expect("it was legal the first time");
        }
        game
    }
}

impl Ply {
    /// The boxes that this line closed.
    pub fn closed(&self) -> impl Iterator<Item = Cell> + use<> {
        self.closed.into_iter().flatten()
    }
}
