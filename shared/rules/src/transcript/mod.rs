//! Parses a game from text. It accepts our export, bare doubled-grid coordinates, and Little
//! Golem's export.

mod tokens;

use std::str::FromStr;

use self::tokens::{Location, Move, Token, tokenize};
use crate::{BadGrid, Game, Grid, Seat, Seats};

/// A two-player game that was read from text. The first seat drew the first line.
///
/// ```
/// use dots_rules::Transcript;
///
/// let ours: Transcript = r#"[Board "3x3"] 1. b7 2. a2"#.parse()?;
/// let little_golem: Transcript = r#"[Size "3"] ;b[haa];r[vca]"#.parse()?;
/// assert_eq!(ours.game, little_golem.game);
/// # Ok::<(), dots_rules::BadTranscript>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transcript {
    /// The game, with all of the text's moves played.
    pub game: Game,
    /// The players' names, indexed by seat, if the text gives them.
    pub names: [Option<String>; 2],
    /// True if the board's size is a guess, [`Transcript::USUAL_GRID`]. That happens when the text
    /// gives no size and its moves do not exactly fill a board.
    pub size_assumed: bool,
}

/// Why a text could not be read as a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadTranscript {
    /// The text is longer than [`Transcript::MAX_BYTES`].
    #[error("a game record is at most {} KiB", Transcript::MAX_BYTES / 1024)]
    TooLong,
    /// The text has no moves in a known notation.
    #[error("there are no moves here: they are written like b1 a2, or like ;b[hdb];r[vce]")]
    Empty,
    /// The board's size, quoted here, is invalid.
    #[error("{BadGrid}, not \"{0}\"")]
    Size(String),
    /// The text holds more than one game.
    #[error("there is more than one game here")]
    SeveralGames,
    /// The text names a third or fourth player.
    #[error("only a game for two players can be read")]
    TooManyPlayers,
    /// One of the moves is unreadable or illegal.
    #[error("move {number} (\"{written}\", in turn {turn}): {fault}")]
    Move {
        /// Which move it is, counting single lines from 1.
        number: usize,
        /// Which turn it is in, counting from 1 as the export does.
        turn: usize,
        /// The move as it appears in the text.
        written: String,
        /// What is wrong with it.
        fault: Fault,
    },
}

/// What is wrong with one move of a transcript.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// It is not in a known notation.
    #[error(
        "that is not a line; lines are written like b1 or a2, or like hdb in a Little Golem turn"
    )]
    Unreadable,
    /// Its coordinate is a dot or a box.
    #[error("that is a dot or a box, not a line")]
    NoLine,
    /// It lies outside this board.
    #[error("that is off the {0} board")]
    OffBoard(Grid),
    /// It lies outside the board that was assumed because the text gives no size.
    #[error(
        "that is off a {} board: put the size first, such as 7x7",
        Transcript::USUAL_GRID
    )]
    SizeNeeded,
    /// Its line is already drawn.
    #[error("that line is already drawn")]
    Taken,
    /// The text gives it to the player who is not to move.
    #[error("it is the other player's turn")]
    OutOfTurn,
}

impl Transcript {
    /// The longest text that is accepted.
    pub const MAX_BYTES: usize = 16 * 1024;
    /// The board that is assumed when the text does not determine one.
    pub const USUAL_GRID: Grid = Grid::square(5);
    /// Names, and quotations in errors, are cut to this many characters.
    pub const MAX_NAME_CHARS: usize = 40;

    /// Makes untrusted text safe to print. It removes control characters and direction marks, and
    /// cuts the text to [`Self::MAX_NAME_CHARS`].
    pub fn printable(text: &str) -> String {
        let is_direction_mark = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        text.chars()
            .filter(|&c| !c.is_control() && !is_direction_mark(c))
            .take(Self::MAX_NAME_CHARS)
            .collect()
    }

    fn play(&mut self, next: &Move) -> Result<(), BadTranscript> {
        self.draw(next.location).map_err(|fault| {
            let plies = self.game.plies().iter();
            let finished_turns = plies.filter(|ply| ply.next != Some(ply.seat)).count();
            BadTranscript::Move {
                number: self.game.ply() + 1,
                turn: finished_turns + 1,
                written: Self::printable(&next.written),
                fault,
            }
        })
    }

    fn draw(&mut self, location: Location) -> Result<(), Fault> {
        let grid = self.game.grid();
        let line = match location {
            Location::Unreadable => return Err(Fault::Unreadable),
            Location::Coordinate { column, row } if column % 2 == row % 2 => {
                return Err(Fault::NoLine);
            }
            Location::LittleGolem { seat, .. }
                if self.game.turn().is_some_and(|turn| turn != seat) =>
            {
                return Err(Fault::OutOfTurn);
            }
            Location::Coordinate { column, row } => grid.line_at(column, row),
            Location::LittleGolem { span, .. } => grid.line_along(span),
        };
        let line = line.ok_or(if self.size_assumed {
            Fault::SizeNeeded
        } else {
            Fault::OffBoard(grid)
        })?;
        self.game.play(line).map_err(|_| Fault::Taken)?;
        Ok(())
    }
}

impl FromStr for Transcript {
    type Err = BadTranscript;

    fn from_str(text: &str) -> Result<Self, BadTranscript> {
        if text.len() > Self::MAX_BYTES {
            return Err(BadTranscript::TooLong);
        }
        let mut grid = None;
        let mut names = [None, None];
        let mut moves = Vec::new();
        let mut has_numbers = false;
        for token in tokenize(text) {
            let mut set_size = |text: &str| {
                let size = read_size(text)?;
                // A size may be repeated before the moves. Any other second size starts a new game.
                if grid.is_some_and(|earlier| earlier != size || !moves.is_empty()) {
                    return Err(BadTranscript::SeveralGames);
                }
                grid = Some(size);
                Ok(())
            };
            match token {
                Token::Tag { name, value } => match name.as_str() {
                    "board" | "size" => set_size(&value)?,
                    "first" | "blue" | "black" => names[0] = read_name(&value),
                    "second" | "red" | "white" => names[1] = read_name(&value),
                    "third" | "fourth" => return Err(BadTranscript::TooManyPlayers),
                    _ => {}
                },
                Token::Size(size) => set_size(size)?,
                Token::Number => has_numbers = true,
                Token::Move(written) => moves.push(written),
            }
        }
        // A size with no moves is an empty game. But a size followed by bare numbers is probably a
        // list of line numbers, which this format does not support.
        if moves.is_empty() && (has_numbers || grid.is_none()) {
            return Err(BadTranscript::Empty);
        }

        let grid = grid.or_else(|| grid_filled_by(&moves));
        let game = Game::new(grid.unwrap_or(Self::USUAL_GRID), Seats::TWO, Seat::FIRST);
        let mut transcript = Self {
            game,
            names,
            size_assumed: grid.is_none(),
        };
        for next in &moves {
            transcript.play(next)?;
        }
        Ok(transcript)
    }
}

/// Parses a size such as `5x3`. A single number means a square board.
fn read_size(text: &str) -> Result<Grid, BadTranscript> {
    let grid = match text.parse::<i64>() {
        Ok(side) => Grid::new(side, side),
        Err(_) => text.parse(),
    };
    grid.map_err(|BadGrid| BadTranscript::Size(Transcript::printable(text)))
}

fn read_name(text: &str) -> Option<String> {
    Some(Transcript::printable(text)).filter(|name| !name.is_empty())
}

/// The smallest board that holds these moves, if there are exactly enough of them to fill it.
fn grid_filled_by(moves: &[Move]) -> Option<Grid> {
    let (mut cols, mut rows) = (0, 0);
    for next in moves {
        let (col, row) = match next.location {
            Location::Coordinate { column, row } => (column / 2, row / 2),
            Location::LittleGolem { span, .. } => (span.col, span.row),
            Location::Unreadable => continue,
        };
        cols = cols.max(col);
        rows = rows.max(row);
    }
    Grid::new(cols.into(), rows.into())
        .ok()
        .filter(|grid| usize::from(grid.line_count()) == moves.len())
}
