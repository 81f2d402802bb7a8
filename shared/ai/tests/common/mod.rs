//! Positions for tests and benchmarks, and a brute-force solver to check the real one against.

#![allow(dead_code, reason = "each test file uses its own part")]

use std::collections::BTreeMap;

use dots_ai::{SearchLimit, choose};
use dots_rules::{Board, Game, Level, Line, Seat, Seats};
use fastrand::Rng;
use serde::Deserialize;

/// A position whose value was found by another program.
#[derive(Debug, Deserialize)]
pub struct Solved {
    pub board: String,
    pub moves: Vec<u8>,
    pub open: usize,
    pub value: i8,
    /// The value of each open line, where known.
    #[serde(default)]
    pub lines: BTreeMap<u8, i8>,
}

impl Solved {
    pub fn load(file: &str) -> Vec<Self> {
        let text = std::fs::read_to_string(format!(
            "{}/../../tests/data/{file}",
            env!("CARGO_MANIFEST_DIR")
        ))
        .unwrap();
        text.lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    pub fn game(&self) -> Game {
        game(&self.board, &self.moves)
    }
}

pub fn game(board: &str, moves: &[u8]) -> Game {
    let mut game = Game::new(board.parse().unwrap(), Seats::TWO, Seat::FIRST);
    for &number in moves {
        game.play_number(number.into()).unwrap();
    }
    game
}

/// Random safe lines until only `open` lines are left, or no safe one is.
pub fn quiet_game(board: &str, open: usize, rng: &mut Rng) -> Game {
    let mut game = game(board, &[]);
    while game.board().open_count() > open
        && let Some(line) = rng.choice(game.board().safe_lines().collect::<Vec<_>>())
    {
        game.play(line).unwrap();
    }
    game
}

pub fn reply(level: Level, game: &Game, seed: u64) -> Line {
    choose(level, game, seed, SearchLimit::default()).unwrap()
}

/// Plays to the end. Returns the boxes of the seat to move, which `levels[0]` plays, and of the
/// other.
pub fn play_out(mut game: Game, levels: [Level; 2], seed: u64, limit: SearchLimit) -> [u8; 2] {
    let mover = game.turn().unwrap().index();
    while let Some(seat) = game.turn() {
        game.play(choose(levels[seat.index() ^ mover], &game, seed, limit).unwrap())
            .unwrap();
    }
    [game.scores()[mover], game.scores()[mover ^ 1]]
}

/// How many of `games` seeded games `level` wins, opening every other one.
pub fn wins(level: Level, opponent: Level, board: &str, games: u64, limit: SearchLimit) -> usize {
    let is_won = |&seed: &u64| {
        let place = (seed % 2) as usize;
        let mut levels = [opponent; 2];
        levels[place] = level;
        let boxes = play_out(game(board, &[]), levels, seed, limit);
        boxes[place] > boxes[1 - place]
    };
    (0..games).filter(is_won).count()
}

/// The value of every position that can follow from one board, by trying every line in each.
pub struct BruteForce {
    lines: Vec<Line>,
    /// By the set of `lines` that are still open.
    values: Vec<i8>,
}

impl BruteForce {
    pub fn new(board: &Board) -> Self {
        let (grid, lines) = (board.grid(), board.open_lines().collect::<Vec<_>>());
        let sides = |cell| set_of(&lines, |line| grid.sides(cell).contains(&line));
        let boxes_beside: Vec<Vec<_>> = lines
            .iter()
            .map(|&line| grid.cells_beside(line).map(sides).collect())
            .collect();

        let mut values = vec![0; 1 << lines.len()];
        for open in 1..values.len() {
            let value_of = |nth: usize| {
                let rest = open & !(1 << nth);
                let taken = boxes_beside[nth]
                    .iter()
                    .filter(|&sides| sides & rest == 0)
                    .count() as i8;
                if taken > 0 {
                    taken + values[rest]
                } else {
                    -values[rest]
                }
            };
            values[open] = (0..lines.len())
                .filter(|nth| open >> nth & 1 == 1)
                .map(value_of)
                .max()
                .unwrap();
        }
        Self { lines, values }
    }

    pub fn value(&self, board: &Board) -> i8 {
        self.values[set_of(&self.lines, |line| !board.is_drawn(line))]
    }

    pub fn value_of_line(&self, board: &Board, line: Line) -> i8 {
        let mut after = *board;
        let taken = after.draw(line) as i8;
        if taken > 0 {
            taken + self.value(&after)
        } else {
            -self.value(&after)
        }
    }
}

fn set_of(lines: &[Line], is_member: impl Fn(Line) -> bool) -> usize {
    lines
        .iter()
        .enumerate()
        .map(|(nth, &line)| usize::from(is_member(line)) << nth)
        .sum()
}
