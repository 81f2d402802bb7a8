//! Splits a written game into tokens. Spacing, punctuation and comments are dropped here.

use crate::{Seat, Span};

const STRAIGHT_QUOTE: [char; 1] = ['"'];
const ANY_QUOTE: [char; 3] = ['"', '“', '”'];

/// One meaningful piece of a written game.
pub(super) enum Token<'a> {
    /// A tag such as `[Board "5x5"]`. The name is in lower case.
    Tag {
        name: String,
        value: String,
    },
    /// A size outside any tag, such as `5x5`.
    Size(&'a str),
    /// A bare number, usually a turn's.
    Number,
    Move(Move),
}

/// One line of the game, not yet checked against a board.
pub(super) struct Move {
    /// The move as it appears in the text, for error messages.
    pub written: String,
    pub location: Location,
}

/// Where on the board a written move points.
#[derive(Clone, Copy)]
pub(super) enum Location {
    /// A doubled-grid coordinate, counted from 0 at the bottom left.
    Coordinate {
        column: u8,
        row: u8,
    },
    /// A move in Little Golem's notation, which also says who drew it.
    LittleGolem {
        seat: Seat,
        span: Span,
    },
    Unreadable,
}

/// Splits the text into tokens. This never fails: a word that is no move becomes an unreadable one.
pub(super) fn tokenize(text: &str) -> Vec<Token<'_>> {
    let mut scanner = Scanner { rest: text };
    let mut tokens = Vec::new();
    while let Some(next) = scanner.rest.chars().next() {
        match next {
            '[' => tokens.push(scanner.tag()),
            '{' => scanner.skip_while(|c| c != '}'),
            '#' => scanner.skip_while(|c| !is_line_end(c)),
            '0'..='9' => tokens.push(scanner.number_or_size()),
            _ if next.is_alphanumeric() => {
                tokens.extend(scanner.moves().into_iter().map(Token::Move));
            }
            _ => scanner.rest = &scanner.rest[next.len_utf8()..],
        }
    }
    tokens
}

/// Reads through a text from left to right.
#[derive(Clone, Copy)]
struct Scanner<'a> {
    /// The text that has not been read yet.
    rest: &'a str,
}

impl<'a> Scanner<'a> {
    fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|c| !test(c)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(end);
        self.rest = rest;
        taken
    }

    fn skip_while(&mut self, test: impl Fn(char) -> bool) {
        self.take_while(test);
    }

    /// Skips any spacing and then one of these characters. If none of them comes next, it skips
    /// nothing and returns false.
    fn skip(&mut self, one_of: &[char]) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(one_of) else {
            return false;
        };
        self.rest = rest;
        true
    }

    /// The digits that come next on this line of text, if any.
    fn digits(&mut self) -> &'a str {
        self.skip_while(|c| c.is_whitespace() && !is_line_end(c));
        self.take_while(|c| c.is_ascii_digit())
    }

    fn number_or_size(&mut self) -> Token<'a> {
        let start = self.rest;
        self.digits();
        let mut ahead = *self;
        if ahead.skip(&['x', 'X', '×']) && !ahead.digits().is_empty() {
            *self = ahead;
            return Token::Size(&start[..start.len() - self.rest.len()]);
        }
        Token::Number
    }

    fn tag(&mut self) -> Token<'a> {
        self.skip(&['[']);
        self.skip_while(char::is_whitespace);
        let name = self.take_while(char::is_alphabetic).to_ascii_lowercase();
        // Curly quotes inside straight ones are part of the value.
        let quoted = if self.skip(&STRAIGHT_QUOTE) {
            self.quoted(&STRAIGHT_QUOTE)
        } else if self.skip(&ANY_QUOTE) {
            self.quoted(&ANY_QUOTE)
        } else {
            String::new()
        };
        let bare = self.take_while(|c| c != ']' && !is_line_end(c));
        Token::Tag {
            name,
            value: (quoted + bare).trim().into(),
        }
    }

    /// Reads a value up to its closing quote. It also stops at the end of the line of text, so that
    /// a missing quote does not make the moves part of the value.
    fn quoted(&mut self, closing: &[char]) -> String {
        let mut value = String::new();
        loop {
            value += self.take_while(|c| !closing.contains(&c) && c != '\\' && !is_line_end(c));
            let Some(escaped) = self.rest.strip_prefix('\\') else {
                break;
            };
            let mut characters = escaped.chars();
            value.extend(characters.next());
            self.rest = characters.as_str();
        }
        self.rest = self.rest.strip_prefix(closing).unwrap_or(self.rest);
        value
    }

    /// One coordinate, or one of Little Golem's turns.
    fn moves(&mut self) -> Vec<Move> {
        let word = self
            .take_while(|c| c.is_alphanumeric() && !c.is_ascii_digit())
            .to_ascii_lowercase();
        match word.as_bytes() {
            b"b" if self.skip(&['[']) => self.little_golem_turn(Seat::FIRST),
            b"r" if self.skip(&['[']) => self.little_golem_turn(Seat::SECOND),
            _ if is_resignation(&word) => Vec::new(),
            &[letter] => {
                let digits = self.digits();
                let row = digits.parse::<u8>().ok().and_then(|row| row.checked_sub(1));
                let location = row.map_or(Location::Unreadable, |row| Location::Coordinate {
                    column: letter - b'a',
                    row,
                });
                vec![Move {
                    written: word + digits,
                    location,
                }]
            }
            _ => vec![Move {
                written: word + self.take_while(char::is_alphanumeric),
                location: Location::Unreadable,
            }],
        }
    }

    /// Reads the inside of a turn such as `b[haavca]`. Each move is three letters: direction, row
    /// and column.
    fn little_golem_turn(&mut self, seat: Seat) -> Vec<Move> {
        let turn = self
            .take_while(|c| c != ']' && c != ';')
            .to_ascii_lowercase();
        if is_resignation(&turn) {
            return Vec::new();
        }
        let letters: Vec<char> = turn.chars().filter(|c| c.is_alphanumeric()).collect();
        let read = |letters: &[char]| {
            let location = match *letters {
                [direction @ ('h' | 'v'), row @ 'a'..='z', col @ 'a'..='z'] => {
                    let span = Span {
                        col: col as u8 - b'a',
                        row: row as u8 - b'a',
                        horizontal: direction == 'h',
                    };
                    Location::LittleGolem { seat, span }
                }
                _ => Location::Unreadable,
            };
            Move {
                written: letters.iter().collect(),
                location,
            }
        };
        letters.chunks(3).map(read).collect()
    }
}

fn is_line_end(c: char) -> bool {
    c == '\n' || c == '\r'
}

fn is_resignation(word: &str) -> bool {
    matches!(word.trim(), "resign" | "resigns" | "resigned")
}
