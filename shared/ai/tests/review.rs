//! Review and analysis, checked against brute force.

mod common;

use common::{BruteForce, game, reply};
use dots_ai::study::{
    Analysis, Answer, Findings, Gift, Mistake, Oracle, Question, Reason, Review, Task,
};
use dots_rules::{Board, Game, Level, Line, Seat};
use dots_text::Voice;
use fastrand::Rng;

/// As many open lines as brute force can take 200 times.
const REACH: usize = 19;

/// Stops at positions with more than `reach` open lines.
fn review(game: &Game, oracle: &Oracle, reach: usize) -> Review {
    let mut findings = Findings::default();
    while let Some(question) =
        Review::next_question(game, &findings).filter(|next| next.board.open_count() <= reach)
    {
        findings.record(question, oracle.answer(question));
    }
    Review::new(game, &findings)
}

fn analysis(game: &Game, oracle: &Oracle) -> Analysis {
    let mut findings = Findings::default();
    while let Some(question) = Analysis::next_question(game, &findings) {
        findings.record(question, oracle.answer(question));
    }
    Analysis::new(game, &findings)
}

fn voice() -> Voice {
    Voice {
        names: ["Ann".into(), "Bob".into()],
        you: Some(Seat::FIRST),
    }
}

/// Two of the quick levels, who now and then draw any line at all.
fn seeded_game(board: &str, seed: u64) -> Game {
    let (mut game, mut rng) = (game(board, &[]), Rng::with_seed(seed));
    let levels = [Level::ALL[rng.usize(..4)], Level::ALL[rng.usize(..4)]];
    while let Some(seat) = game.turn() {
        let any = rng
            .choice(game.board().open_lines().collect::<Vec<_>>())
            .filter(|_| rng.u8(..20) == 0);
        game.play(any.unwrap_or_else(|| reply(levels[seat.index()], &game, seed)))
            .unwrap();
    }
    if rng.bool() {
        game
    } else {
        game.opened_by(Seat::SECOND)
    }
}

/// The first seat's final margin under perfect play.
fn true_margin(truth: &BruteForce, game: &Game) -> i8 {
    let sign = if game.turn() == Some(Seat::FIRST) {
        1
    } else {
        -1
    };
    game.scores()[0] as i8 - game.scores()[1] as i8 + sign * truth.value(game.board())
}

#[test]
fn over_200_games_every_proof_mistake_and_reason_agrees_with_brute_force() {
    let (oracle, all_of_3x3) = (Oracle::default(), BruteForce::new(game("3x3", &[]).board()));
    let (mut verdicts, mut mistakes) = (0, 0);
    for seed in 0..200 {
        let board = ["3x3", "5x5", "4x4", "3x3", "5x5", "4x3", "6x2", "7x7"][seed as usize % 8];
        let whole = seeded_game(board, seed);
        // Some games are resigned.
        let game = whole.rewound(whole.ply() - if seed % 5 == 0 { 7 } else { 0 });
        let from = if board == "3x3" {
            0
        } else {
            whole.ply() - REACH
        };
        let ending = (from > 0).then(|| BruteForce::new(game.rewound(from).board()));
        let truth = ending.as_ref().unwrap_or(&all_of_3x3);

        let review = review(&game, &oracle, whole.ply() - from);
        assert_eq!(review.proven_from(), Some(from), "seed {seed}");
        let margins: Vec<_> = (from..=game.ply())
            .map(|ply| true_margin(truth, &game.rewound(ply)))
            .collect();
        for (ply, &margin) in (from..).zip(&margins) {
            assert_eq!(
                review.verdicts()[ply].unwrap().margin(Seat::FIRST),
                margin,
                "seed {seed}, ply {ply}"
            );
        }
        let changes = (from..)
            .zip(margins.windows(2))
            .filter(|(_, pair)| pair[0] != pair[1]);
        assert!(
            review
                .mistakes()
                .map(|mistake| mistake.ply)
                .eq(changes.clone().map(|(ply, _)| ply)),
            "seed {seed}"
        );
        let deciding = changes
            .filter(|(_, pair)| pair[0].signum() != pair[1].signum())
            .last();
        assert_eq!(
            review.deciding().map(|mistake| mistake.ply),
            deciding.map(|(ply, _)| ply),
            "seed {seed}"
        );

        for mistake in review.mistakes() {
            let board = *game.rewound(mistake.ply).board();
            assert_eq!(
                truth.value_of_line(&board, mistake.better),
                truth.value(&board),
                "seed {seed}: {mistake:?}"
            );
            let reason = review.reason(&mistake);
            assert!(
                is_true(reason, &mistake, &game),
                "seed {seed}, ply {}: {reason:?}",
                mistake.ply
            );
            mistakes += 1;
        }
        verdicts += margins.len();
    }
    println!("{verdicts} verdicts and {mistakes} mistakes");
    assert!(verdicts > 3500 && mistakes > 300);
}

fn size(gift: Gift) -> u8 {
    let (Gift::Chain(boxes) | Gift::Loop(boxes) | Gift::Boxes(boxes)) = gift;
    boxes
}

/// A loop has as many lines as boxes, and a chain one more. Either way the last line taken from a
/// loop closes two.
fn is_gift(gift: Gift, board: &Board, line: Line) -> bool {
    let mut after = *board;
    after.draw(line);
    let boxes = after.take_all();
    let lines = (board.open_count() - after.open_count()) as u8;
    match gift {
        Gift::Chain(_) => (boxes, lines) == (size(gift), boxes + 1),
        Gift::Loop(_) => (boxes, lines) == (size(gift), boxes),
        Gift::Boxes(_) => boxes == size(gift),
    }
}

/// Whether all that the reason says can be seen in the game.
fn is_true(
    reason: Reason,
    &Mistake {
        ply, seat, better, ..
    }: &Mistake,
    game: &Game,
) -> bool {
    let (board, played) = (*game.rewound(ply).board(), game.plies()[ply].line);
    let was_forced = |gift, later: usize| {
        let (board, drawn) = (*game.rewound(later).board(), game.plies()[later]);
        let is_least = board
            .open_lines()
            .all(|line| board.gives_away(line) >= size(gift));
        drawn.seat == seat && is_least && is_gift(gift, &board, drawn.line)
    };
    let leaves = |line, boxes| !board.closes_a_box(line) && board.gives_away(line) == boxes;
    match reason {
        Reason::TookAll {
            boxes,
            leave,
            opened,
        } => {
            let Some(end) = (ply..game.ply()).find(|&later| game.plies()[later].next != Some(seat))
            else {
                return leaves(better, leave);
            };
            let start = (0..ply)
                .rfind(|&earlier| game.plies()[earlier].seat != seat)
                .map_or(0, |earlier| earlier + 1);
            let taken = game.plies()[start..end]
                .iter()
                .flat_map(|ply| ply.closed())
                .count();
            let took_all = taken == usize::from(boxes) && !game.rewound(end).board().offers_a_box();
            took_all && leaves(better, leave) && opened.is_none_or(|gift| was_forced(gift, end))
        }
        Reason::MissedDoubleCross { leave } => leaves(better, leave),
        Reason::NeedlessDoubleCross { left } => leaves(played, left) && board.closes_a_box(better),
        Reason::MissedBox => !board.closes_a_box(played) && board.closes_a_box(better),
        Reason::WrongOrder => board.closes_a_box(played) && board.closes_a_box(better),
        Reason::HalfHearted => {
            let is_middle = board
                .grid()
                .cells_beside(better)
                .filter(|&cell| board.sides_drawn(cell) == 2)
                .count()
                == 2;
            leaves(played, 2) && leaves(better, 2) && is_middle
        }
        Reason::NeedlessGift(gift) => is_gift(gift, &board, played) && board.is_safe(better),
        Reason::WrongGift {
            opened,
            better: gift,
        } => is_gift(opened, &board, played) && is_gift(gift, &board, better),
        Reason::MissedSacrifice(gift) => board.is_safe(played) && is_gift(gift, &board, better),
        Reason::WrongSafeLine { later } => {
            let came_true = |gift| (ply..game.ply()).any(|later| was_forced(gift, later));
            board.is_safe(played) && board.is_safe(better) && later.is_none_or(came_true)
        }
    }
}

#[test]
fn each_kind_of_mistake_is_put_into_words() {
    let oracle = Oracle::default();
    for case in include_str!("../../../tests/data/mistakes.jsonl").lines() {
        let (board, moves, ply, words): (String, Vec<u8>, usize, String) =
            serde_json::from_str(case).unwrap();
        let game = game(&board, &moves);
        let review = review(&game, &oracle, REACH);
        let mistake = review.mistake(ply).unwrap();
        let better = game.grid().coordinate(mistake.better);
        assert_eq!(voice().explanation(&review, &mistake, Some(&better)), words);
        assert!(is_true(review.reason(&mistake), &mistake, &game), "{words}");
    }
}

#[test]
fn an_estimate_names_no_mistake_gives_no_score_and_never_replaces_a_proof() {
    let (game, mut findings) = (game("3x3", &[0, 1]), Findings::default());
    let mut record = |ply, task, value| {
        let board = *game.rewound(ply).board();
        findings.record(
            Question { board, task },
            Some(Answer {
                value,
                line: board.open_lines().last(),
            }),
        );
    };
    record(2, Task::Prove, 3);
    record(2, Task::Estimate, -9);
    record(1, Task::Estimate, 5);

    let review = Review::new(&game, &findings);
    let said: Vec<_> = review
        .verdicts()
        .iter()
        .map(|&verdict| voice().verdict(verdict))
        .collect();
    assert_eq!(
        said,
        [
            "Too early to tell",
            "Estimate: Bob by about 5",
            "Proven: you win 6–3"
        ]
    );
    assert_eq!(review.mistakes().count(), 0);
    assert_eq!(
        voice().summary(&review),
        "Best play would have favoured you from line 2 on. Before that, nothing could be proven."
    );
}

#[test]
fn a_game_given_up_early_proves_nothing_and_says_so() {
    let review = review(&game("9x9", &[0, 1, 2]), &Oracle::default(), usize::MAX);
    assert_eq!(review.verdicts(), [None; 4]);
    assert_eq!(
        voice().summary(&review),
        "Too many lines were still open to prove anything."
    );
}

#[test]
fn a_perfect_game_has_no_deciding_line() {
    let oracle = Oracle::default();
    let review = review(
        &analysis(&game("3x3", &[]), &oracle).best_play,
        &oracle,
        usize::MAX,
    );
    assert_eq!(
        (review.game().scores(), review.mistakes().count()),
        (&[3, 6][..], 0)
    );
    assert_eq!(
        voice().summary(&review),
        "With best play whoever goes second wins on this board, and Bob kept the win throughout."
    );
}

#[test]
fn a_game_that_was_lost_throughout_points_to_the_loser_s_costliest_line() {
    // The opener hands over the first box, and best play follows.
    let oracle = Oracle::default();
    let review = review(
        &analysis(&game("3x3", &[0, 3, 12]), &oracle).best_play,
        &oracle,
        usize::MAX,
    );
    assert_eq!(
        (
            review.deciding(),
            review.chief_mistake().map(|mistake| mistake.ply)
        ),
        (None, Some(2))
    );
}

#[test]
fn analysis_proves_every_open_line_as_brute_force_does() {
    let oracle = Oracle::default();
    for seed in 0..30 {
        let game = seeded_game("5x5", seed).rewound(60 - 16);
        let (analysis, truth) = (analysis(&game, &oracle), BruteForce::new(game.board()));
        assert_eq!(analysis.lines.len(), 16);
        for (line, verdict) in analysis.lines {
            let mut after = game.clone();
            after.play(line).unwrap();
            assert_eq!(
                (verdict.proven, verdict.margin(Seat::FIRST)),
                (true, true_margin(&truth, &after))
            );
        }
        assert_eq!(
            analysis.best_play.scores(),
            analysis.verdict.unwrap().scores
        );
    }
}

#[test]
fn control_belongs_to_whoever_is_given_the_first_long_chain() {
    let control = |board, moves: &[u8]| analysis(&game(board, moves), &Oracle::default()).control;
    // Chains of one, three and five: the mover gives away the single box, and is given the three.
    assert_eq!(
        control("3x3", &[0, 4, 6, 8, 10, 12, 14, 15, 17, 19, 21, 23]),
        Some(Seat::FIRST)
    );
    assert_eq!(control("3x1", &[0, 1, 2, 3, 4, 5]), Some(Seat::SECOND));
    assert_eq!(control("1x1", &[]), None);
}
