mod common;

use std::cell::Cell;

use common::{BruteForce, Solved, game, play_out, quiet_game, reply, wins};
use dots_ai::{SearchLimit, Solver, choose};
use dots_rules::{Board, Game, Level, Line};
use fastrand::Rng;

/// How far the seat to move is ahead.
fn lead(game: &Game) -> i8 {
    let mover = game.turn().unwrap().index();
    game.scores()[mover] as i8 - game.scores()[mover ^ 1] as i8
}

#[test]
fn unless_it_is_lost_it_plays_for_the_best_margin() {
    for solved in Solved::load("positions.jsonl") {
        let game = solved.game();
        if lead(&game) + solved.value >= 0 {
            assert_eq!(
                solved.lines[&reply(Level::Master, &game, 0).number()],
                solved.value,
                "{solved:?}"
            );
        }
    }
}

#[test]
fn with_no_hope_left_it_loses_by_as_little_as_it_can() {
    let mut checked = 0;
    for seed in 0..40 {
        let mut game = game("5x5", &[]);
        while let Some(seat) = game.turn() {
            if game.scores()[seat.index() ^ 1] >= 13 && game.board().open_count() <= 14 {
                let (board, truth) = (game.board(), BruteForce::new(game.board()));
                assert_eq!(
                    truth.value_of_line(board, reply(Level::Master, &game, seed)),
                    truth.value(board)
                );
                checked += 1;
            }
            game.play(reply(
                [Level::Rookie, Level::Steady][seat.index()],
                &game,
                seed,
            ))
            .unwrap();
        }
    }
    assert!(checked > 40);
}

#[test]
fn when_lost_it_leaves_more_ways_to_go_wrong_than_perfect_play_does() {
    let (mut after_master, mut after_solver) = (0.0, 0.0);
    for seed in 0..100 {
        let game = quiet_game("3x3", 16, &mut Rng::with_seed(seed));
        let (board, truth) = (game.board(), BruteForce::new(game.board()));
        let chance_of_a_slip = |line: Line| {
            let mut board: Board = *board;
            board.draw(line);
            let lead = board.take_all() as i8;
            let slips = board
                .safe_lines()
                .filter(|&reply| lead + truth.value_of_line(&board, reply) < 0);
            slips.count() as f64 / board.safe_lines().count().max(1) as f64
        };
        if truth.value(board) < 0 {
            after_master += chance_of_a_slip(reply(Level::Master, &game, seed));
            after_solver += chance_of_a_slip(
                Solver::new(1 << 16)
                    .solve(board, SearchLimit::default())
                    .unwrap()
                    .line
                    .unwrap(),
            );
        }
    }
    assert!(
        after_master > 1.2 * after_solver,
        "{after_master} against {after_solver}"
    );
}

#[test]
fn it_keeps_every_win_of_the_hard_positions_with_36_lines_open() {
    let solver = Solver::new(4 << 20);
    for solved in Solved::load("hard.jsonl")
        .iter()
        .filter(|solved| solved.open == 36 && solved.value > 0)
    {
        let game = solved.game();
        let line = reply(Level::Master, &game, 0);
        assert_eq!(
            solver.value_of_line(game.board(), line, SearchLimit::default()),
            Ok(solved.value)
        );
    }
}

#[test]
fn it_wins_every_3x3_game_as_second_player() {
    for (seed, &opponent) in (0..).zip(Level::ALL.iter().cycle().take(15)) {
        let [theirs, ours] = play_out(
            game("3x3", &[]),
            [opponent, Level::Master],
            seed,
            SearchLimit::default(),
        );
        assert!(
            ours >= 6,
            "{ours}-{theirs} against {opponent:?} with seed {seed}"
        );
    }
}

#[test]
fn it_beats_sharp_on_a_hundredth_of_its_work() {
    for size in ["5x5", "7x7", "9x9"] {
        let won = wins(
            Level::Master,
            Level::Sharp,
            size,
            20,
            SearchLimit::default().percent(1),
        );
        assert!(won >= 16, "{won} of 20 on {size}");
    }
}

#[test]
fn with_next_to_no_work_it_is_still_exact_where_sharp_is() {
    for solved in Solved::load("positions.jsonl")
        .iter()
        .filter(|solved| solved.open <= 20)
    {
        let (game, starved) = (solved.game(), SearchLimit::default().work(10));
        assert_eq!(
            solved.lines[&choose(Level::Master, &game, 0, starved).unwrap().number()],
            solved.value,
            "{solved:?}"
        );
    }
}

/// How often Master asks whether to stop, if the answer becomes yes after `patience` times.
fn checks(game: &Game, limit: SearchLimit, patience: u32) -> u32 {
    let checks = Cell::new(0);
    let stop = || checks.replace(checks.get() + 1) >= patience;
    choose(Level::Master, game, 0, limit.stop_when(&stop)).unwrap();
    checks.get()
}

#[test]
fn a_move_with_nothing_to_decide_takes_no_search() {
    let (empty, free_box, one_chain) = (
        game("5x5", &[]),
        game("3x3", &[0, 3, 12]),
        game("1x1", &[0]),
    );
    for game in [empty, free_box, one_chain] {
        assert_eq!(checks(&game, SearchLimit::default(), u32::MAX), 0);
    }
}

#[test]
fn it_can_be_scaled_down_and_cancelled() {
    let undecided = quiet_game("5x5", 44, &mut Rng::with_seed(0));
    let [fifth, fiftieth] = [20, 2].map(|percent| {
        checks(
            &undecided,
            SearchLimit::default().percent(percent),
            u32::MAX,
        )
    });
    assert!(
        (9 * fiftieth..=11 * fiftieth).contains(&fifth),
        "{fifth} and {fiftieth}"
    );
    assert_eq!(checks(&undecided, SearchLimit::default(), 5), 6);
}
