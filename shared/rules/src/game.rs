//! One round: turns, captures and scores.

use serde::{Deserialize, Serialize};

use crate::{Board, Cell, Grid, Line, Record, Seat, Seats};

/// One round, from its first line to its last. It is stored as a [`Record`], and checked when read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Record", try_from = "Record")]
pub struct Game {
    board: Board,
    seats: Seats,
    first: Seat,
    plies: Vec<Ply>,
    scores: [u8; Seats::MAX],
}

/// One drawn line, and what came of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ply {
    pub line: Line,
    pub seat: Seat,
    /// Who moves next: nobody, after the last line.
    pub next: Option<Seat>,
    closed: [Option<Cell>; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IllegalMove {
    #[error("there is no line {number}: a {grid} board has lines 0 to {}", grid.line_count() - 1)]
    OffGrid { number: i64, grid: Grid },
    #[error("line {0} is already drawn")]
    Taken(Line),
}

impl Game {
    /// Panics if `first` is not one of the `seats`.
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

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn grid(&self) -> Grid {
        self.board.grid()
    }

    pub fn seats(&self) -> Seats {
        self.seats
    }

    pub fn first(&self) -> Seat {
        self.first
    }

    pub fn plies(&self) -> &[Ply] {
        &self.plies
    }

    /// How many lines are drawn, which is also the number of the next ply.
    pub fn ply(&self) -> usize {
        self.plies.len()
    }

    /// Who is to move: nobody, once the board is full.
    pub fn turn(&self) -> Option<Seat> {
        self.plies.last().map_or(Some(self.first), |ply| ply.next)
    }

    /// Boxes owned, by seat.
    pub fn scores(&self) -> &[u8] {
        &self.scores[..self.seats.count()]
    }

    /// By boxes, from 1. Equals share a place, and leave a gap after it.
    pub fn place(&self, seat: Seat) -> usize {
        1 + self
            .scores()
            .iter()
            .filter(|&&score| score > self.scores[seat.index()])
            .count()
    }

    /// The seat with the most boxes, unless that lead is shared.
    pub fn leader(&self) -> Option<Seat> {
        let mut leaders = self.seats.iter().filter(|&seat| self.place(seat) == 1);
        leaders.next().filter(|_| leaders.next().is_none())
    }

    /// Draws a line for the seat to move.
    pub fn play(&mut self, line: Line) -> Result<Ply, IllegalMove> {
        self.play_number(line.number().into())
    }

    /// As [`Game::play`], for a line number that came from outside.
    pub fn play_number(&mut self, number: i64) -> Result<Ply, IllegalMove> {
        let line = self.board.open_line(number)?;
        let seat = self.turn().expect("a line is open, so someone is to move");
        let before = self.board;
        let taken = self.board.draw(line);
        self.scores[seat.index()] += taken;

        let next = (!self.board.is_full()).then(|| {
            if taken > 0 {
                seat
            } else {
                self.seats.after(seat)
            }
        });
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

    /// The same lines, had another seat drawn the first.
    pub fn opened_by(&self, first: Seat) -> Self {
        self.replayed(first, self.ply())
    }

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
