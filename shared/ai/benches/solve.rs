//! Measures the solver's speed on one thread, with an empty table for each position.
//!
//! Run it with `cargo bench -p dots-ai --bench solve -- [SUITE...]`. A suite is `hard`, `fresh`, or
//! an empty board such as `4x3`. The default is `hard` and `fresh`. The work that it prints is the
//! same on every machine, so any change to the search shows up as a different number.

#[path = "../tests/common/mod.rs"]
mod common;

use std::time::Instant;

use common::{Solved, game, quiet_game};
use dots_ai::{SearchLimit, Solver};
use dots_rules::Game;
use fastrand::Rng;

const TABLE_BYTES: usize = 32 << 20;

fn main() {
    let mut suites: Vec<_> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    if suites.is_empty() {
        suites = vec!["hard".into(), "fresh".into()];
    }
    for suite in suites {
        let games = positions(&suite);
        let start = Instant::now();
        let mut work = 0;
        for (game, known_value) in &games {
            let solution = Solver::sized_for(game.board(), TABLE_BYTES)
                .solve(game.board(), SearchLimit::default())
                .unwrap();
            assert!(
                known_value.is_none_or(|value| value == solution.value),
                "wrong value after {:?}",
                game.moves()
            );
            work += solution.work;
        }
        println!(
            "{suite}: {} solved, work {work}, {:.2?}",
            games.len(),
            start.elapsed()
        );
    }
}

fn positions(suite: &str) -> Vec<(Game, Option<i8>)> {
    match suite {
        "hard" => Solved::load("hard.jsonl")
            .iter()
            .map(|solved| (solved.game(), Some(solved.value)))
            .collect(),
        "fresh" => {
            let rng = &mut Rng::with_seed(1);
            [36, 38, 40]
                .repeat(15)
                .into_iter()
                .map(|open| (quiet_game("5x5", open, rng), None))
                .collect()
        }
        board => vec![(game(board, &[]), None)],
    }
}
