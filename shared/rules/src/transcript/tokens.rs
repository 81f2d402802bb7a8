//! Splits a written game into tags and moves. Spacing, punctuation, comments and move numbers fall
//! away here.

use crate::{Seat, Span};

const QUOTES: [char; 3] = ['"', '“', '”'];

pub(super) enum Token<'a> {
    /// Its name is in lower case.
    Tag {
        name: String,
        value: String,
    },
    /// Such as `5x5`, with no tag round it.
    Size(&'a str),
    Number,
    Move(Move),
}

pub(super) struct Move {
    pub written: String,
    pub place: Place,
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    /// On the doubled grid, counted from 0 at the bottom left.
    Coordinate {
        column: u8,
        row: u8,
    },
    /// Little Golem's, which also says who drew it.
    Golem {
        seat: Seat,
        span: Span,
    },
    Unreadable,
}

pub(super) fn tokens(text: &str) -> Vec<Token<'_>> {
    let (mut rest, mut tokens) = (Rest(text), Vec::new());
    while let Some(next) = rest.0.chars().next() {
        match next {
            '[' => tokens.push(rest.tag()),
            '{' => drop(rest.take_while(|c| c != '}')),
            '#' => drop(rest.take_while(|c| c != '\n' && c != '\r')),
            '0'..='9' => tokens.push(rest.number_or_size()),
            _ if next.is_alphanumeric() => tokens.extend(rest.moves().into_iter().map(Token::Move)),
            _ => rest.0 = &rest.0[next.len_utf8()..],
        }
    }
    tokens
}

/// The text not yet read.
#[derive(Clone, Copy)]
struct Rest<'a>(&'a str);

impl<'a> Rest<'a> {
    fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self
            .0
            .split_at(self.0.find(|c| !test(c)).unwrap_or(self.0.len()));
        self.0 = rest;
        taken
    }

    /// Passes one of these characters, and any spacing before it.
    fn skip(&mut self, one_of: &[char]) -> bool {
        self.0
            .trim_start()
            .strip_prefix(one_of)
            .inspect(|rest| self.0 = rest)
            .is_some()
    }

    /// The digits that come next on this line of text, if any.
    fn digits(&mut self) -> &'a str {
        self.take_while(|c| c.is_whitespace() && c != '\n' && c != '\r');
        self.take_while(|c| c.is_ascii_digit())
    }

    fn number_or_size(&mut self) -> Token<'a> {
        let start = self.0;
        self.digits();
        let mut ahead = *self;
        if ahead.skip(&['x', 'X', '×']) && !ahead.digits().is_empty() {
            *self = ahead;
            return Token::Size(&start[..start.len() - self.0.len()]);
        }
        Token::Number
    }

    fn tag(&mut self) -> Token<'a> {
        self.skip(&['[']);
        self.take_while(char::is_whitespace);
        let name = self.take_while(char::is_alphabetic).to_ascii_lowercase();
        let quoted = if self.skip(&QUOTES[..1]) {
            self.quoted(&QUOTES[..1])
        } else if self.skip(&QUOTES) {
            self.quoted(&QUOTES)
        } else {
            String::new()
        };
        let bare = self.take_while(|c| !matches!(c, ']' | '\n' | '\r'));
        Token::Tag {
            name,
            value: (quoted + bare).trim().into(),
        }
    }

    /// A value ends with its line of text, so that a lost quote cannot swallow the moves.
    fn quoted(&mut self, closing: &[char]) -> String {
        let mut value = String::new();
        loop {
            value += self.take_while(|c| !closing.contains(&c) && !matches!(c, '\\' | '\n' | '\r'));
            let Some(escaped) = self.0.strip_prefix('\\') else {
                break;
            };
            let mut characters = escaped.chars();
            value.extend(characters.next());
            self.0 = characters.as_str();
        }
        self.0 = self.0.strip_prefix(closing).unwrap_or(self.0);
        value
    }

    /// One coordinate, or one of Little Golem's turns.
    fn moves(&mut self) -> Vec<Move> {
        let word = self
            .take_while(|c| c.is_alphanumeric() && !c.is_ascii_digit())
            .to_ascii_lowercase();
        match word.as_bytes() {
            b"b" if self.skip(&['[']) => self.golem_turn(Seat::FIRST),
            b"r" if self.skip(&['[']) => self.golem_turn(Seat::SECOND),
            _ if is_resignation(&word) => Vec::new(),
            &[letter] => {
                let digits = self.digits();
                let row = digits.parse::<u8>().ok().and_then(|row| row.checked_sub(1));
                let place = row.map_or(Place::Unreadable, |row| Place::Coordinate {
                    column: letter - b'a',
                    row,
                });
                vec![Move {
                    written: word + digits,
                    place,
                }]
            }
            _ => vec![Move {
                written: word + self.take_while(char::is_alphanumeric),
                place: Place::Unreadable,
            }],
        }
    }

    fn golem_turn(&mut self, seat: Seat) -> Vec<Move> {
        let turn = self
            .take_while(|c| c != ']' && c != ';')
            .to_ascii_lowercase();
        let letters: Vec<char> = turn
            .chars()
            .filter(|c| c.is_alphanumeric() && !is_resignation(&turn))
            .collect();
        let read = |letters: &[char]| {
            let place = match *letters {
                [way @ ('h' | 'v'), row @ 'a'..='z', col @ 'a'..='z'] => {
                    let span = Span {
                        col: col as u8 - b'a',
                        row: row as u8 - b'a',
                        horizontal: way == 'h',
                    };
                    Place::Golem { seat, span }
                }
                _ => Place::Unreadable,
            };
            Move {
                written: letters.iter().collect(),
                place,
            }
        };
        letters.chunks(3).map(read).collect()
    }
}

fn is_resignation(word: &str) -> bool {
    matches!(word.trim(), "resign" | "resigns" | "resigned")
}
