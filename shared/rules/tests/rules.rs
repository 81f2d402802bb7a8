use dots_rules::{BadRecord, Board, Game, Grid, IllegalMove, Record, Seat, Seats};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn record(board: &str, moves: &[u8]) -> Record {
    Record {
        grid: board.parse().unwrap(),
        seats: Seats::TWO,
        first: Seat::FIRST,
        moves: moves.into(),
    }
}

fn game(board: &str, moves: &[u8]) -> Game {
    record(board, moves).try_into().unwrap()
}

fn gives_away(game: &Game, line: i64) -> u8 {
    game.board()
        .gives_away(game.board().open_line(line).unwrap())
}

#[test]
fn refereed_games_have_the_same_turns_and_margins() {
    #[derive(serde::Deserialize)]
    struct Refereed {
        board: String,
        moves: Vec<u8>,
        seats: Vec<Seat>,
        margin: i16,
    }
    let games = include_str!("../../../tests/data/games.jsonl").lines();
    assert_eq!(games.clone().count(), 96);
    for text in games {
        let truth: Refereed = serde_json::from_str(text).unwrap();
        let game = game(&truth.board, &truth.moves);
        assert_eq!(
            game.plies().iter().map(|ply| ply.seat).collect::<Vec<_>>(),
            truth.seats
        );
        assert_eq!(
            i16::from(game.scores()[0]) - i16::from(game.scores()[1]),
            truth.margin
        );
        assert_eq!(game.turn(), None);
    }
}

#[test]
fn a_move_is_one_undrawn_line_of_this_board() {
    let mut game = game("2x2", &[3]);
    let before = game.clone();
    assert_eq!(
        game.play_number(3).unwrap_err().to_string(),
        "line 3 is already drawn"
    );
    assert_eq!(
        game.play_number(12).unwrap_err().to_string(),
        "there is no line 12: a 2x2 board has lines 0 to 11"
    );
    assert!(matches!(
        game.play_number(-1),
        Err(IllegalMove::OffGrid { .. })
    ));
    assert!(matches!(
        game.play_number(256),
        Err(IllegalMove::OffGrid { .. })
    ));
    assert_eq!(game, before);
}

#[test]
fn whoever_draws_the_last_side_scores_and_moves_again() {
    // The first seat draws three sides of box 0, and the second its fourth.
    let game = game("2x2", &[0, 5, 2, 11, 6, 7]);
    assert_eq!(
        (game.scores(), game.turn()),
        (&[0, 1][..], Some(Seat::SECOND))
    );
}

#[test]
fn two_boxes_with_one_line_earn_a_single_extra_move() {
    let mut game = game("2x2", &[0, 1, 2, 3, 6, 8, 7]);
    assert_eq!(
        (game.scores(), game.turn()),
        (&[2, 0][..], Some(Seat::FIRST))
    );
    game.play_number(4).unwrap();
    assert_eq!(game.turn(), Some(Seat::SECOND));
}

#[test]
fn a_box_may_be_left_untaken() {
    let game = game("2x2", &[0, 2, 6, 11]);
    assert_eq!(
        (game.scores(), game.turn()),
        (&[0, 0][..], Some(Seat::FIRST))
    );
    assert!(game.board().offers_a_box());
}

#[test]
fn equal_counts_are_a_tie() {
    let game = game("2x1", &[0, 2, 4, 5, 1, 3, 6]);
    assert_eq!(
        (game.scores(), game.leader()),
        (&[0, 2][..], Some(Seat::SECOND))
    );
    let game = self::game("2x1", &[0, 2, 4, 1, 5, 3, 6]);
    assert_eq!(
        (game.scores(), game.turn(), game.leader()),
        (&[1, 1][..], None, None)
    );
}

#[test]
fn the_opener_rotates_by_round() {
    let openers = |seats| {
        (1..=5)
            .map(|round| Seats::try_from(seats).unwrap().opener(round).index())
            .collect::<Vec<_>>()
    };
    assert_eq!(openers(2), [0, 1, 0, 1, 0]);
    assert_eq!(openers(3), [0, 1, 2, 0, 1]);
    assert!(Seats::try_from(1).is_err() && Seats::try_from(5).is_err());
}

#[test]
fn boards_are_read_as_people_write_them() {
    for text in ["5x3", "5X3", " 5 × 3 "] {
        assert_eq!(text.parse(), Grid::new(5, 3));
    }
    for text in ["", "5", "0x3", "10x3", "5x-1", "5x3x2", "261x5"] {
        assert!(text.parse::<Grid>().is_err(), "{text}");
    }
    assert_eq!(
        [3, 5, 7, 9].map(|side| Grid::square(side).line_count()),
        [24, 60, 112, 180]
    );
}

#[test]
fn a_bad_record_names_the_move_at_fault() {
    let error = Game::try_from(record("2x2", &[0, 1, 0])).unwrap_err();
    assert_eq!(error.to_string(), "move 3: line 0 is already drawn");
    let third_opens = Record {
        first: Seat::try_from(2).unwrap(),
        ..record("2x2", &[])
    };
    assert!(matches!(
        Game::try_from(third_opens),
        Err(BadRecord::Opener(_))
    ));
}

#[test]
fn counters_read_chains_and_loops() {
    let empty = game("3x3", &[]);
    assert_eq!(
        (
            empty.board().safe_lines().count(),
            empty.board().longest_chain()
        ),
        (24, 0)
    );

    let ring = game("2x2", &[0, 1, 4, 5, 6, 8, 9, 11]);
    assert_eq!(
        (
            ring.board().safe_lines().count(),
            ring.board().longest_chain()
        ),
        (0, 4)
    );
    assert_eq!(gives_away(&ring, 2), 4);

    let open_four_and_closed_five = game("3x3", &[0, 1, 2, 5, 7, 8, 9, 10, 11, 13, 15, 16, 17, 20]);
    assert_eq!(open_four_and_closed_five.board().longest_chain(), 5);
    assert_eq!(open_four_and_closed_five.board().clone().take_all(), 4);
}

/// The most that one turn can take, by trying every order.
fn best_haul(board: Board) -> u8 {
    let haul = |line| {
        let mut after = board;
        after.draw(line) + best_haul(after)
    };
    board
        .open_lines()
        .filter(|&line| board.closes_a_box(line))
        .map(haul)
        .max()
        .unwrap_or(0)
}

fn whole_games(max_side: i64) -> impl Strategy<Value = Game> {
    (1..=max_side, 1..=max_side, 2..=4u8, 1..=4u32).prop_flat_map(|(cols, rows, seats, round)| {
        let (grid, seats) = (
            Grid::new(cols, rows).unwrap(),
            Seats::try_from(seats).unwrap(),
        );
        let orders = Just((0..grid.line_count()).collect::<Vec<_>>()).prop_shuffle();
        orders.prop_map(move |moves| {
            Record {
                grid,
                seats,
                first: seats.opener(round),
                moves,
            }
            .try_into()
            .unwrap()
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn every_box_is_won_once_and_only_a_capture_keeps_the_turn(game in whole_games(9)) {
        let mut closed: Vec<_> = game.plies().iter().flat_map(|ply| ply.closed()).collect();
        closed.sort();
        prop_assert_eq!(closed, game.grid().cells().collect::<Vec<_>>());
        prop_assert_eq!(game.scores().iter().sum::<u8>(), game.grid().cell_count());
        for pair in game.plies().windows(2) {
            let passes = pair[0].closed().count() == 0;
            let next = (pair[0].seat.index() + usize::from(passes)) % game.seats().count();
            prop_assert_eq!(pair[1].seat.index(), next);
        }
    }

    #[test]
    fn a_stored_game_reads_back_the_same(game in whole_games(9), ply in 0..180usize) {
        let game = game.rewound(ply);
        let stored = serde_json::to_string(&game).unwrap();
        prop_assert_eq!(serde_json::from_str::<Game>(&stored).unwrap(), game);
    }

    #[test]
    fn a_give_away_is_the_most_that_one_turn_can_take(game in whole_games(3), ply in 0..20usize) {
        let board = *game.rewound(ply).board();
        for line in board.open_lines() {
            let mut after = board;
            let expected = if after.draw(line) > 0 { 0 } else { best_haul(after) };
            prop_assert_eq!(board.gives_away(line), expected);
        }
    }
}
