//! Random choices that are the same on every platform.

use dots_rules::{Game, Line};
use fastrand::Rng;

/// The random number generator for choosing one move.
///
/// It draws numbers as `u32`, because a random `usize` would differ in 32-bit WebAssembly.
pub(crate) struct MoveRng(Rng);

impl MoveRng {
    /// A generator that depends only on the seed and on the game's moves so far.
    pub fn new(seed: u64, game: &Game) -> Self {
        let mix = |state, number| Rng::with_seed(state ^ number).u64(..);
        let mut state = mix(seed, 0);
        for ply in game.plies() {
            state = mix(state, ply.line.number().into());
        }
        Self(Rng::with_seed(state))
    }

    /// Returns true half of the time.
    pub fn coin_flip(&mut self) -> bool {
        self.0.bool()
    }

    /// A random one of the lines, or `None` if there are none.
    pub fn pick(&mut self, mut lines: impl Iterator<Item = Line> + Clone) -> Option<Line> {
        let count = lines.clone().count() as u32;
        let index = self.0.u32(..count.max(1));
        lines.nth(index as usize)
    }

    /// The lines in a random order.
    pub fn shuffle(&mut self, lines: impl Iterator<Item = Line>) -> Vec<Line> {
        let mut shuffled = Vec::new();
        for line in lines {
            let index = self.0.u32(..=shuffled.len() as u32);
            shuffled.insert(index as usize, line);
        }
        shuffled
    }
}
