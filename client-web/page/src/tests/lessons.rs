//! Every claim of every lesson, put to the solver.

use dots_ai::study::{Analysis, Findings, Oracle};
use dots_ai::{Grade, SearchLimit, Solver, choose};
use dots_rules::{Board, Chain, Game, Grid, Level, Line, Seat, Seats};

use crate::model::lessons::*;
use crate::model::{Action, Exercise, Goal, Stage};
use crate::text;

struct Position {
    game: Game,
    /// All that the step says, before and after.
    words: String,
}

fn step(name: &str, step: usize) -> Position {
    let index = LESSONS.iter().position(|it| it.name == name).unwrap();
    let lesson = &LESSONS[index];
    let (brief, praise) = text::learn::lesson(index).steps[step];
    Position {
        game: lesson.steps[step].exercise().game().clone(),
        words: format!("{brief} {praise}"),
    }
}

impl Position {
    fn board(&self) -> &Board {
        self.game.board()
    }

    fn after(&self, lines: &[u8]) -> Self {
        let mut game = self.game.clone();
        lines
            .iter()
            .for_each(|&line| assert!(game.play_number(line.into()).is_ok()));
        Self {
            game,
            words: self.words.clone(),
        }
    }

    /// The learner's boxes and the opponent's, after best play.
    fn result(&self) -> (i8, i8) {
        let value = Solver::new(1 << 16)
            .solve(self.board(), SearchLimit::default())
            .unwrap()
            .value;
        let sign = if self.game.turn() == Some(Seat::FIRST) {
            1
        } else {
            -1
        };
        let margin = self.game.scores()[0] as i8 - self.game.scores()[1] as i8 + sign * value;
        let boxes = self.game.grid().cell_count() as i8;
        ((boxes + margin) / 2, (boxes - margin) / 2)
    }

    fn winning_lines(&self) -> Vec<Line> {
        let wins = |line: &Line| matches!(self.after(&[line.number()]).result(), (own, other) if own > other);
        self.board().open_lines().filter(wins).collect()
    }

    /// Checks that the step quotes the score that these lines lead to.
    fn quotes(&self, lines: &[u8], expected: (i8, i8)) {
        assert_eq!(self.after(lines).result(), expected, "{}", self.words);
        assert!(
            self.words
                .contains(&format!("{}–{}", expected.0, expected.1)),
            "{}",
            self.words
        );
    }

    /// The size of each chain, smallest first; negative for a loop.
    fn chains(&self) -> Vec<i8> {
        let chains = self
            .game
            .grid()
            .cells()
            .filter_map(|cell| self.board().chain_at(cell));
        let mut by_box: Vec<_> = chains
            .map(|it| {
                if it.is_loop {
                    -(it.boxes as i8)
                } else {
                    it.boxes as i8
                }
            })
            .collect();
        by_box.sort();
        let runs = by_box.chunk_by(|a, b| a == b);
        runs.flat_map(|run| vec![run[0]; run.len() / usize::from(run[0].unsigned_abs())])
            .collect()
    }

    fn long_chains(&self) -> usize {
        self.chains()
            .into_iter()
            .filter(|&boxes| boxes >= Chain::LONG as i8)
            .count()
    }

    fn safe_lines(&self) -> Vec<Line> {
        self.board().safe_lines().collect()
    }

    fn gifts_that_win(&self) -> Vec<u8> {
        self.winning_lines()
            .into_iter()
            .map(|line| self.board().gives_away(line))
            .collect()
    }
}

/// Lets the exercise run until it ends or waits for a line.
fn settle(exercise: &mut Exercise, findings: &mut Findings, oracle: &Oracle) -> Stage {
    while let Some(action) = exercise.action(findings) {
        match action {
            Action::Ask(question) => findings.record(question, oracle.answer(question)),
            Action::Draw(line) => exercise.draw(line),
            Action::Think(level) => {
                exercise.draw(choose(level, exercise.game(), 0, SearchLimit::default()).unwrap());
            }
        }
    }
    exercise.stage(findings)
}

#[test]
fn every_step_and_puzzle_accepts_any_winning_line_and_refutes_any_other() {
    let (oracle, mut findings) = (Oracle::default(), Findings::default());
    assert!(
        LESSONS
            .iter()
            .enumerate()
            .all(|(index, lesson)| lesson.steps.len() == text::learn::lesson(index).steps.len())
    );
    let steps = LESSONS
        .iter()
        .flat_map(|lesson| lesson.steps)
        .map(LessonStep::exercise);
    let puzzles = [Grade::Easy, Grade::Medium]
        .map(|grade| Exercise::new(grade.puzzle(1), Seat::FIRST, Goal::Win));
    for start in steps.chain(puzzles) {
        let winning = Position {
            game: start.game().clone(),
            words: String::new(),
        }
        .winning_lines();
        assert!(
            !winning.is_empty() && start.game().turn() == Some(Seat::FIRST),
            "{start:?}"
        );
        for line in start.game().board().open_lines() {
            let mut exercise = start.clone();
            exercise.draw(line);
            while settle(&mut exercise, &mut findings, &oracle) == Stage::Playing {
                exercise.draw(findings.verdict(exercise.game()).unwrap().best.unwrap());
            }
            let ending = (
                exercise.stage(&findings),
                exercise.take_back_target(&findings),
            );
            let refuted = (Stage::Failed, Some(start.game().ply()));
            assert_eq!(
                ending,
                if winning.contains(&line) {
                    (Stage::Solved, None)
                } else {
                    refuted
                },
                "{line} {start:?}"
            );
        }
    }
}

#[test]
fn a_second_try_at_a_game_goes_on_after_a_slip() {
    let game = step("double-cross", 0).after(&[14, 4]).game;
    let (mut exercise, mut findings) = (
        Exercise::new(game, Seat::FIRST, Goal::Beat(Level::Sharp)),
        Findings::default(),
    );
    exercise.draw(Grid::square(3).line(18).unwrap());
    assert_eq!(
        settle(&mut exercise, &mut findings, &Oracle::default()),
        Stage::Playing
    );
    assert_eq!(
        (exercise.game().ply(), exercise.take_back_target(&findings)),
        (17, Some(16))
    );
    assert!(exercise.slip(&findings).is_some());
}

#[test]
fn go_again() {
    let (row, pairs) = (step("go-again", 0), step("go-again", 1));
    assert_eq!(row.after(&[7, 3, 10, 9]).game.scores(), [4, 0]);
    assert_eq!(
        (
            pairs.after(&[7]).game.scores(),
            pairs.after(&[7, 10]).game.scores()
        ),
        (&[2, 0][..], &[4, 0][..])
    );
}

#[test]
fn safe_lines() {
    for (position, count) in [(step("safe-lines", 0), 2), (step("safe-lines", 1), 1)] {
        assert_eq!(
            (position.safe_lines().len(), position.winning_lines()),
            (count, position.safe_lines())
        );
        assert!(
            position
                .safe_lines()
                .iter()
                .all(|line| position.after(&[line.number()]).safe_lines().is_empty())
        );
    }
}

#[test]
fn chains() {
    let position = step("chains", 0);
    assert_eq!(
        (
            position.chains(),
            position.safe_lines(),
            position.gifts_that_win()
        ),
        (vec![1, 8], vec![], vec![1, 1])
    );
    position.quotes(&[2], (8, 1));
}

#[test]
fn double_cross() {
    let (needed, needless) = (step("double-cross", 0), step("double-cross", 1));
    assert_eq!(
        (needed.chains(), needless.chains()),
        (vec![4, 5], vec![1, 3, 5])
    );
    needed.quotes(&[14, 4, 18, 19], (4, 5));
    needed.quotes(&[14, 4, 19], (7, 2));
    needless.quotes(&[3, 13, 1, 9], (8, 1));
    needless.quotes(&[3, 1], (2, 7));
}

#[test]
fn loops() {
    let (needed, needless) = (step("loops", 0), step("loops", 1));
    let unopened = |position: &Position| Position {
        game: position.game.rewound(position.game.ply() - 1),
        words: "".into(),
    };
    assert_eq!(
        (unopened(&needed).chains(), unopened(&needless).chains()),
        (vec![-6, 10], vec![-4, 1, 1, 3])
    );
    needed.quotes(&[6, 7, 33], (12, 4));
    needed.quotes(&[6, 7, 10, 11, 33], (6, 10));
    needless.quotes(&[7, 8, 22], (5, 4));
    needless.quotes(&[22], (4, 5));
}

#[test]
fn handout() {
    for (position, chains, score) in [
        (step("handout", 0), vec![2, 7], (7, 2)),
        (step("handout", 1), vec![2, 3, 4], (5, 4)),
    ] {
        let [middle] = position.winning_lines()[..] else {
            panic!("one line wins")
        };
        let pair = position
            .game
            .grid()
            .cells_beside(middle)
            .filter_map(|cell| position.board().chain_at(cell));
        assert_eq!(
            (position.chains(), pair.map(|chain| chain.boxes).collect()),
            (chains, vec![2, 2])
        );
        position.quotes(&[middle.number()], score);
    }
}

#[test]
fn long_chains() {
    for (position, opener, count) in [
        (step("long-chains", 0), Seat::FIRST, 2),
        (step("long-chains", 1), Seat::SECOND, 3),
    ] {
        let [line] = position.winning_lines()[..] else {
            panic!("one line wins")
        };
        assert_eq!(
            (position.game.first(), position.safe_lines().len()),
            (opener, 3)
        );
        for safe in position.safe_lines() {
            assert_eq!(
                position.after(&[safe.number()]).long_chains() == count,
                safe == line
            );
        }
        assert_eq!(
            control(&position.after(&[line.number()]).game, &Oracle::default()),
            Some(Seat::FIRST)
        );
    }
}

fn control(game: &Game, oracle: &Oracle) -> Option<Seat> {
    let mut findings = Findings::default();
    while let Some(question) = Analysis::next_question(game, &findings) {
        findings.record(question, oracle.answer(question));
    }
    Analysis::new(game, &findings).control
}

#[test]
fn once_3x3_is_all_chains_an_even_count_of_long_ones_gives_the_opener_control() {
    let (oracle, mut counts) = (Oracle::default(), Vec::new());
    for seed in 0..300 {
        let mut position = Position {
            game: Game::new(Grid::square(3), Seats::TWO, Seat::FIRST),
            words: "".into(),
        };
        while !position.safe_lines().is_empty() {
            position = position.after(&[choose(
                Level::Steady,
                &position.game,
                seed,
                SearchLimit::default(),
            )
            .unwrap()
            .number()]);
        }
        let count = position.long_chains();
        if position.chains().iter().sum::<i8>() == 9 && count > 0 {
            assert_eq!(
                control(&position.game, &oracle) == Some(Seat::FIRST),
                count.is_multiple_of(2),
                "seed {seed}"
            );
            counts.push(count);
        }
    }
    assert!(counts.contains(&1) && counts.contains(&2));
}

#[test]
fn sacrifices() {
    let (late, early) = (step("sacrifices", 0), step("sacrifices", 1));
    assert_eq!(
        (late.safe_lines().len(), late.gifts_that_win()),
        (2, vec![1, 1])
    );
    late.quotes(&[5], (6, 3));
    assert_eq!(
        (early.safe_lines().len(), early.gifts_that_win()),
        (14, vec![2])
    );
}
