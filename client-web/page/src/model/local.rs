//! A round played in this tab.

use dots_rules::{Game, Grid, Level, Line, Seat};

use super::Mode;

const TAKE_BACKS: u8 = 3;

/// The round on the home screen.
#[derive(Clone, Debug, PartialEq)]
pub struct LocalGame {
    pub mode: Mode,
    /// Decides the computer's replies, and tells this round from any other.
    pub seed: u32,
    pub(super) round: u32,
    pub(super) take_backs: u8,
    pub(super) game: Game,
}

impl LocalGame {
    /// The round that a newcomer finds: 3×3 against Rookie.
    pub fn first_visit(seed: u32) -> Self {
        Self::new(Mode::Computer(Level::Rookie), Grid::square(3), 1, seed)
    }

    fn new(mode: Mode, grid: Grid, round: u32, seed: u32) -> Self {
        let (grid, first) = if mode == Mode::Classic {
            (Mode::CLASSIC_GRID, Seat::FIRST)
        } else {
            (grid, mode.seats().opener(round))
        };
        let take_backs = if mode.has_take_backs() { TAKE_BACKS } else { 0 };
        Self {
            mode,
            seed,
            round,
            take_backs,
            game: Game::new(grid, mode.seats(), first),
        }
    }

    /// Clears the board. Only a finished round advances the count, and new opponents start it
    /// again.
    pub fn restart(&mut self, mode: Mode, grid: Grid, seed: u32) {
        let round = if mode == self.mode {
            self.round.saturating_add(self.is_over().into())
        } else {
            1
        };
        *self = Self::new(mode, grid, round, seed);
    }

    /// The lines so far.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Whether every line is drawn.
    pub fn is_over(&self) -> bool {
        self.game.turn().is_none()
    }

    /// Whether no person has drawn a line yet.
    pub fn is_unplayed(&self) -> bool {
        self.game
            .plies()
            .iter()
            .all(|ply| self.mode.computer_in(ply.seat).is_some())
    }

    /// Whether clearing the board would lose a person's work.
    pub fn is_under_way(&self) -> bool {
        !self.is_over() && !self.is_unplayed()
    }

    /// Whether this is an unfinished round of that very game.
    pub fn is_playing(&self, mode: Mode, grid: Grid) -> bool {
        !self.is_over() && self.mode == mode && (mode == Mode::Classic || self.game.grid() == grid)
    }

    /// The computer whose turn it is, if it is one's.
    pub fn computer_to_move(&self) -> Option<Level> {
        self.mode.computer_in(self.game.turn()?)
    }

    /// Draws the line, unless the round has moved on since it was chosen: in another tab, say.
    pub fn draw(&mut self, chosen_in: &Self, line: Line) {
        if self == chosen_in {
            self.game.play(line).ok();
        }
    }

    /// How many more times the player may take back.
    pub fn take_backs_left(&self) -> u8 {
        self.take_backs
    }

    /// The ply that a take-back would return to.
    pub fn take_back_target(&self) -> Option<usize> {
        let last_own = self
            .game
            .plies()
            .iter()
            .rposition(|ply| Some(ply.seat) == self.mode.lone_person());
        last_own.filter(|_| self.take_backs > 0 && !self.is_over())
    }

    /// Undoes the player's last line and all that followed, if they may.
    pub fn take_back(&mut self) {
        if let Some(ply) = self.take_back_target() {
            self.game = self.game.rewound(ply);
            self.take_backs -= 1;
        }
    }

    /// The preset to suggest after this board.
    pub fn step_up(&self) -> Option<Grid> {
        [3, 5]
            .into_iter()
            .find(|&side| self.game.grid() == Grid::square(side))
            .map(|side| Grid::square(side + 2))
    }

    /// Counts from 1, and starts again with new opponents.
    pub fn round(&self) -> u32 {
        self.round
    }
}
