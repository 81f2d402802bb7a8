//! Puzzles: positions from seeded games in which the mover can win, but most natural lines do not.

use std::ops::RangeInclusive;

use dots_rules::{Board, Game, Grid, Level, Line, Seat, Seats};
use fastrand::Rng;

use crate::offer::Offer;
use crate::{Effort, Solver, choose};

const TABLE_BYTES: usize = 1 << 20;
/// At most one natural line in this many may win.
const RARITY: usize = 3;

/// The further from the end, the harder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    Easy,
    Medium,
    Hard,
    Expert,
}

impl Grade {
    pub const ALL: [Self; 4] = [Self::Easy, Self::Medium, Self::Hard, Self::Expert];

    /// The board, and how many safe lines it has left.
    fn shape(self) -> (Grid, RangeInclusive<usize>) {
        match self {
            Self::Easy => (Grid::square(4), 0..=0),
            Self::Medium => (Grid::square(4), 2..=5),
            Self::Hard => (Grid::square(5), 3..=7),
            Self::Expert => (Grid::square(5), 9..=13),
        }
    }

    /// A game that the first seat is to move in, and is proven to win. It is the same on every
    /// platform.
    pub fn puzzle(self, number: u32) -> Game {
        let (solver, mut seeds) = (
            Solver::new(TABLE_BYTES),
            Rng::with_seed((self as u64) << 32 | u64::from(number)),
        );
        // Left to chance, nearly every easy puzzle would be a double-cross.
        let offers_a_box = self == Self::Easy && number % 2 == 1;
        loop {
            if let Some(game) = self.find(&solver, seeds.u64(..), offers_a_box) {
                let is_first_to_move = game.turn() == Some(Seat::FIRST);
                return if is_first_to_move {
                    game
                } else {
                    game.opened_by(Seat::SECOND)
                };
            }
        }
    }

    /// Looks through one game of Steady against itself.
    fn find(self, solver: &Solver, seed: u64, offers_a_box: bool) -> Option<Game> {
        let (grid, safe_lines) = self.shape();
        let mut game = Game::new(grid, Seats::TWO, Seat::FIRST);
        loop {
            let ply = game
                .play(choose(Level::Steady, &game, seed, Effort::default())?)
                .ok()?;
            let starts_a_turn = ply.next? != ply.seat;
            let board = game.board();
            let fits = board.offers_a_box() == offers_a_box
                && safe_lines.contains(&board.safe_lines().count());
            if starts_a_turn && fits && is_puzzle(&game, solver) {
                return Some(game);
            }
        }
    }
}

fn is_puzzle(game: &Game, solver: &Solver) -> bool {
    let mut board = *game.board();
    let (taken, decline) = Offer::take_free(&mut board);
    let mover = game.turn().map_or(0, Seat::index);
    let lead = (game.scores()[mover] + taken) as i8 - game.scores()[1 - mover] as i8;
    let wins = |line| {
        solver
            .value_of_line(&board, line, Effort::default())
            .is_ok_and(|value| lead + value > 0)
    };

    let natural = natural_lines(&board);
    (taken == 0 || decline.is_some())
        && solver
            .solve(&board, Effort::default())
            .is_ok_and(|solution| lead + solution.value > 0)
        && natural
            .iter()
            .filter(|&&line| wins(line))
            .nth(natural.len() / RARITY)
            .is_none()
}

/// What a player who takes every box and gives away least would choose from.
fn natural_lines(board: &Board) -> Vec<Line> {
    let cost = |line| (!board.closes_a_box(line), board.gives_away(line));
    let least = board.open_lines().map(cost).min();
    board
        .open_lines()
        .filter(|&line| Some(cost(line)) == least)
        .collect()
}
