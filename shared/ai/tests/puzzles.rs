mod common;

use std::collections::HashSet;

use common::BruteForce;
use dots_ai::{Grade, SearchLimit, Solver};
use dots_rules::{Game, Level, Seat};

fn lead(game: &Game) -> i8 {
    game.scores()[0] as i8 - game.scores()[1] as i8
}

#[test]
fn five_hundred_puzzles_are_all_different_and_each_is_won_by_some_lines_but_not_by_most() {
    let mut seen = HashSet::new();
    for (grade, count) in Grade::ALL.into_iter().zip([170, 160, 140, 30]) {
        for number in 1..=count {
            let game = grade.puzzle(number);
            let (board, solver) = (game.board(), Solver::new(1 << 20));
            let value = |line| {
                solver
                    .value_of_line(board, line, SearchLimit::default())
                    .unwrap()
            };
            let winning = board
                .open_lines()
                .filter(|&line| lead(&game) + value(line) > 0)
                .count();
            assert_eq!(game.turn(), Some(Seat::FIRST));
            assert!(
                winning > 0 && 2 * winning <= board.open_count(),
                "{grade:?} {number}: {winning}"
            );
            assert!(seen.insert(*board), "{grade:?} {number}");
            if board.open_count() <= 16 {
                assert!(
                    lead(&game) + BruteForce::new(board).value(board) > 0,
                    "{grade:?} {number}"
                );
            }
        }
    }
    assert_eq!(seen.len(), 500);
}

#[test]
fn taking_every_box_fails_a_puzzle_that_begins_with_boxes_on_offer() {
    for number in (1..40).step_by(2) {
        let game = Grade::Easy.puzzle(number);
        let [own, other] = common::play_out(
            game,
            [Level::Steady, Level::Sharp],
            0,
            SearchLimit::default(),
        );
        assert!(own <= other, "puzzle {number}");
    }
}

/// Shared links and stored progress refer to puzzles by number, so these must never change.
#[test]
fn a_number_always_gives_the_same_puzzle() {
    assert_eq!(
        Grade::Easy.puzzle(1).moves(),
        [
            1, 7, 22, 36, 38, 15, 28, 10, 26, 0, 25, 32, 37, 3, 9, 20, 12, 30, 34, 2, 16, 35, 39,
            19, 18
        ]
    );
}
