//! The computer players, for the page's Web Worker. Plain numbers go in and out, which keeps the download small.

use dots_ai::Effort;
use dots_rules::{Game, Grid, Level, Record};
use wasm_bindgen::prelude::wasm_bindgen;

/// The line that the level at this index of [`Level::ALL`] draws.
#[wasm_bindgen]
pub fn choose(level: usize, seed: u32, cols: u8, rows: u8, seats: u8, first: u8, moves: Vec<u8>) -> Option<u8> {
    let grid = Grid::new(cols.into(), rows.into()).ok()?;
    let game =
        Game::try_from(Record { grid, seats: seats.try_into().ok()?, first: first.try_into().ok()?, moves }).ok()?;
    dots_ai::choose(*Level::ALL.get(level)?, &game, seed.into(), Effort::default()).map(|line| line.number())
}

fn main() {}
