//! Games as text, in coordinates on the doubled grid: columns a, b, c…, rows 1, 2, 3…, and `a1` the
//! bottom left dot. So `b1` is a horizontal line and `a2` a vertical one.

use crate::{Game, Grid, Line, Span};

impl Grid {
    pub fn coordinate(self, line: Line) -> String {
        let span = self.span(line);
        let column = b'a' + 2 * span.col + u8::from(span.horizontal);
        let row = 2 * (self.rows() - span.row) + u8::from(span.horizontal);
        format!("{}{row}", char::from(column))
    }

    /// The line at a coordinate, whose column and row are both counted from 0.
    pub(crate) fn line_at(self, column: u8, row: u8) -> Option<Line> {
        let from_top = (2 * self.rows())
            .checked_sub(row)
            .filter(|_| column % 2 != row % 2)?;
        self.line_along(Span {
            col: column / 2,
            row: from_top / 2,
            horizontal: column % 2 == 1,
        })
    }
}

impl Game {
    /// One numbered turn to a line of text, with all the lines drawn in it.
    pub fn notation(&self) -> String {
        let turns = self.plies().chunk_by(|ply, next| ply.seat == next.seat);
        let turn = |(index, plies): (usize, &[crate::Ply])| {
            let lines: Vec<_> = plies
                .iter()
                .map(|ply| self.grid().coordinate(ply.line))
                .collect();
            format!("{}. {}\n", index + 1, lines.join(" "))
        };
        turns.enumerate().map(turn).collect()
    }
}
