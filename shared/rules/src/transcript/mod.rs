//! Reads a game as people write it: our export, bare doubled-grid coordinates, or Little Golem's
//! export.

mod tokens;

use std::str::FromStr;

use self::tokens::{Move, Place, Token, tokens};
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
    pub game: Game,
    /// By seat, where the text gives them.
    pub names: [Option<String>; 2],
    /// The text gave no size and its lines fill no board, so it was read on
    /// [`Transcript::USUAL_GRID`].
    pub size_assumed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadTranscript {
    #[error("a game record is at most {} KiB", Transcript::MAX_BYTES / 1024)]
    TooLong,
    #[error("there are no moves here: they are written like b1 a2, or like ;b[hdb];r[vce]")]
    Empty,
    #[error("{BadGrid}, not \"{0}\"")]
    Size(String),
    #[error("there is more than one game here")]
    SeveralGames,
    #[error("only a game for two players can be read")]
    TooManyPlayers,
    /// Moves count single lines, and turns count as the export numbers them. Both start at 1.
    #[error("move {number} (\"{written}\", in turn {turn}): {fault}")]
    Move {
        number: usize,
        turn: usize,
        written: String,
        fault: Fault,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error(
        "that is not a line; lines are written like b1 or a2, or like hdb in a Little Golem turn"
    )]
    Unreadable,
    #[error("that is a dot or a box, not a line")]
    NoLine,
    #[error("that is off the {0} board")]
    OffBoard(Grid),
    #[error(
        "that is off a {} board: put the size first, such as 7x7",
        Transcript::USUAL_GRID
    )]
    SizeNeeded,
    #[error("that line is already drawn")]
    Taken,
    #[error("it is the other player's turn")]
    OutOfTurn,
}

impl Transcript {
    pub const MAX_BYTES: usize = 16 * 1024;
    pub const USUAL_GRID: Grid = Grid::square(5);
    /// Longer names, and longer quotations in errors, are cut.
    pub const MAX_NAME_CHARS: usize = 40;

    /// A stranger's text, made safe to print.
    pub fn printable(text: &str) -> String {
        let is_direction_mark = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        text.chars()
            .filter(|&c| !c.is_control() && !is_direction_mark(c))
            .take(Self::MAX_NAME_CHARS)
            .collect()
    }

    fn play(&mut self, Move { written, place }: &Move) -> Result<(), BadTranscript> {
        self.draw(*place).map_err(|fault| BadTranscript::Move {
            number: self.game.ply() + 1,
            turn: self
                .game
                .plies()
                .iter()
                .filter(|ply| ply.next != Some(ply.seat))
                .count()
                + 1,
            written: Self::printable(written),
            fault,
        })
    }

    fn draw(&mut self, place: Place) -> Result<(), Fault> {
        let grid = self.game.grid();
        let line = match place {
            Place::Unreadable => return Err(Fault::Unreadable),
            Place::Coordinate { column, row } if column % 2 == row % 2 => {
                return Err(Fault::NoLine);
            }
            Place::Golem { seat, .. } if self.game.turn().is_some_and(|turn| turn != seat) => {
                return Err(Fault::OutOfTurn);
            }
            Place::Coordinate { column, row } => grid.line_at(column, row),
            Place::Golem { span, .. } => grid.line_along(span),
        };
        let line = line.ok_or(if self.size_assumed {
            Fault::SizeNeeded
        } else {
            Fault::OffBoard(grid)
        })?;
        self.game.play(line).map(drop).map_err(|_| Fault::Taken)
    }
}

impl FromStr for Transcript {
    type Err = BadTranscript;

    fn from_str(text: &str) -> Result<Self, BadTranscript> {
        if text.len() > Self::MAX_BYTES {
            return Err(BadTranscript::TooLong);
        }
        let (mut grid, mut names, mut moves, mut has_numbers) =
            (None, [None, None], Vec::new(), false);
        for token in tokens(text) {
            let mut set_size = |size: &str| match (read_size(size)?, grid) {
                (size, Some(earlier)) if size != earlier || !moves.is_empty() => {
                    Err(BadTranscript::SeveralGames)
                }
                (size, _) => {
                    grid = Some(size);
                    Ok(())
                }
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
        // Numbers alone are probably line numbers, which must not pass for an empty game.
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
        moves
            .iter()
            .try_for_each(|written| transcript.play(written))?;
        Ok(transcript)
    }
}

/// One number means a square board.
fn read_size(text: &str) -> Result<Grid, BadTranscript> {
    let grid = text
        .parse()
        .map_or_else(|_| text.parse(), |side| Grid::new(side, side));
    grid.map_err(|BadGrid| BadTranscript::Size(Transcript::printable(text)))
}

fn read_name(text: &str) -> Option<String> {
    Some(Transcript::printable(text)).filter(|name| !name.is_empty())
}

/// The board that reaches just as far as these moves, if they are as many as its lines.
fn grid_filled_by(moves: &[Move]) -> Option<Grid> {
    let reach = |written: &Move| match written.place {
        Place::Coordinate { column, row } => (column / 2, row / 2),
        Place::Golem { span, .. } => (span.col, span.row),
        Place::Unreadable => (0, 0),
    };
    let (cols, rows) = moves
        .iter()
        .map(reach)
        .reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)))?;
    Grid::new(cols.into(), rows.into())
        .ok()
        .filter(|grid| usize::from(grid.line_count()) == moves.len())
}
