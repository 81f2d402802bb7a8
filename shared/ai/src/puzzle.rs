//! Puzzles: positions in which the player to move can win, but most natural lines do not.

use std::ops::RangeInclusive;

use dots_rules::{Board, Game, Grid, Level, Line, Seat, Seats};
use fastrand::Rng;

use crate::capture::Capture;
use crate::{SearchLimit, Solver, choose};

const TABLE_BYTES: usize = 1 << 20;
/// In a puzzle, at most one in this many natural lines wins.
const NATURAL_LINES_PER_WIN: usize = 3;

/// A puzzle's difficulty. Harder puzzles are further from the end of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    /// A 4x4 board with no safe lines left.
    Easy,
    /// A 4x4 board with 2 to 5 safe lines.
    Medium,
    /// A 5x5 board with 3 to 7 safe lines.
    Hard,
    /// A 5x5 board with 9 to 13 safe lines.
    Expert,
}

impl Grade {
    /// Every grade, easiest first.
    pub const ALL: [Self; 4] = [Self::Easy, Self::Medium, Self::Hard, Self::Expert];

    fn grid_and_safe_lines(self) -> (Grid, RangeInclusive<usize>) {
        match self {
            Self::Easy => (Grid::square(4), 0..=0),
            Self::Medium => (Grid::square(4), 2..=5),
            Self::Hard => (Grid::square(5), 3..=7),
            Self::Expert => (Grid::square(5), 9..=13),
        }
    }

    /// The puzzle with this number: a game in which seat 0 is to move and has a proven win.
    ///
    /// A grade and a number give the same puzzle on every platform.
    pub fn puzzle(self, number: u32) -> Game {
        let solver = Solver::new(TABLE_BYTES);
        let mut seeds = Rng::with_seed(((self as u64) << 32) | u64::from(number));
        // Only every other easy puzzle starts with a box to take. Left to chance, nearly all of
        // them would be a double-cross.
        let offers_a_box = self == Self::Easy && number % 2 == 1;
        let game = loop {
            if let Some(game) = self.find_in_game(&solver, seeds.u64(..), offers_a_box) {
                break game;
            }
        };
        if game.turn() == Some(Seat::FIRST) {
            game
        } else {
            game.opened_by(Seat::SECOND)
        }
    }

    /// Plays Steady against itself, and stops at the first position that is a puzzle of this grade.
    fn find_in_game(self, solver: &Solver, seed: u64, offers_a_box: bool) -> Option<Game> {
        let (grid, safe_lines) = self.grid_and_safe_lines();
        let mut game = Game::new(grid, Seats::TWO, Seat::FIRST);
        loop {
            let line = choose(Level::Steady, &game, seed, SearchLimit::default())?;
            let ply = game.play(line).ok()?;
            let starts_a_turn = ply.next? != ply.seat;
            let board = game.board();
            let fits_grade = board.offers_a_box() == offers_a_box
                && safe_lines.contains(&board.safe_lines().count());
            if starts_a_turn && fits_grade && is_puzzle(&game, solver) {
                return Some(game);
            }
        }
    }
}

fn is_puzzle(game: &Game, solver: &Solver) -> bool {
    let mut board = *game.board();
    let (taken, decline) = Capture::take_free(&mut board);
    let starts_with_obvious_captures = taken > 0 && decline.is_none();
    if starts_with_obvious_captures {
        return false;
    }

    let mover = game.turn().map_or(0, Seat::index);
    let lead = (game.scores()[mover] + taken) as i8 - game.scores()[1 - mover] as i8;
    let solution = solver.solve(&board, SearchLimit::default());
    let can_win = solution.is_ok_and(|solution| lead + solution.value > 0);
    if !can_win {
        return false;
    }

    let natural = natural_lines(&board);
    let max_wins = natural.len() / NATURAL_LINES_PER_WIN;
    let winning_lines = natural.iter().filter(|&&line| {
        let value = solver.value_of_line(&board, line, SearchLimit::default());
        value.is_ok_and(|value| lead + value > 0)
    });
    // `take` saves solving the other lines once there are too many wins.
    winning_lines.take(max_wins + 1).count() <= max_wins
}

/// The captures or, if there are none, the lines that give away the fewest boxes.
fn natural_lines(board: &Board) -> Vec<Line> {
    let cost = |line| (!board.closes_a_box(line), board.gives_away(line));
    let least = board.open_lines().map(cost).min();
    board
        .open_lines()
        .filter(|&line| Some(cost(line)) == least)
        .collect()
}
