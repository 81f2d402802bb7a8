//! The computer players and the solver, for the page's Web Worker. Plain numbers go in and bytes
//! come out, which keeps the download small. `browser/engine.rs` in the page is the other end.

use std::sync::LazyLock;

use dots_ai::study::{Oracle, Question, Task};
use dots_ai::{Grade, SearchLimit};
use dots_rules::{Board, Game, Grid, Level, Line, Record};
use wasm_bindgen::prelude::wasm_bindgen;

static ORACLE: LazyLock<Oracle> = LazyLock::new(Oracle::default);

/// The line that the level at this index of [`Level::ALL`] draws.
#[wasm_bindgen]
pub fn choose(
    level: usize,
    seed: u32,
    cols: u8,
    rows: u8,
    seats: u8,
    first: u8,
    moves: Vec<u8>,
) -> Option<Vec<u8>> {
    let grid = Grid::new(cols.into(), rows.into()).ok()?;
    let game = Game::try_from(Record {
        grid,
        seats: seats.try_into().ok()?,
        first: first.try_into().ok()?,
        moves,
    })
    .ok()?;
    Some(vec![
        dots_ai::choose(
            *Level::ALL.get(level)?,
            &game,
            seed.into(),
            SearchLimit::default(),
        )?
        .number(),
    ])
}

/// The value of the board with these lines drawn, then a best line if there is one.
#[wasm_bindgen]
pub fn assess(prove: u8, cols: u8, rows: u8, drawn: Vec<u8>) -> Option<Vec<u8>> {
    let mut board = Board::new(Grid::new(cols.into(), rows.into()).ok()?);
    for number in drawn {
        board.draw(board.open_line(number.into()).ok()?);
    }
    let answer = ORACLE.answer(Question {
        board,
        task: if prove == 0 {
            Task::Estimate
        } else {
            Task::Prove
        },
    })?;
    Some(
        [answer.value.cast_unsigned()]
            .into_iter()
            .chain(answer.line.map(Line::number))
            .collect(),
    )
}

/// Columns, rows, the opener, then the moves, for the grade at this index of [`Grade::ALL`].
#[wasm_bindgen]
pub fn puzzle(grade: usize, number: u32) -> Option<Vec<u8>> {
    let game = Grade::ALL.get(grade)?.puzzle(number);
    Some(
        [
            vec![
                game.grid().cols(),
                game.grid().rows(),
                game.first().index() as u8,
            ],
            game.moves(),
        ]
        .concat(),
    )
}

fn main() {}
