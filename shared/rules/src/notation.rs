//! Writes lines and games as text.
//!
//! A coordinate counts dots and boxes alike, so it lies on a grid of twice the board's size: the
//! *doubled grid*. Columns are a, b, c and so on, and rows are 1, 2, 3 and so on. `a1` is the
//! bottom left dot, so `b1` is a horizontal line and `a2` a vertical one.

use crate::{Game, Grid, Line, Span};

impl Grid {
    /// A line's coordinate on the doubled grid, such as `b1`. The bottom left dot is `a1`.
    pub fn coordinate(self, line: Line) -> String {
        let span = self.span(line);
        let column = b'a' + 2 * span.col + u8::from(span.horizontal);
        let row = 2 * (self.rows() - span.row) + u8::from(span.horizontal);
        format!("{}{row}", char::from(column))
    }

    /// The line at a doubled-grid column and row, both counted from 0 at the bottom left.
    pub(crate) fn line_at(self, column: u8, row: u8) -> Option<Line> {
        let is_dot_or_box = column % 2 == row % 2;
        if is_dot_or_box {
            return None;
        }
        let from_top = (2 * self.rows()).checked_sub(row)?;
        self.line_along(Span {
            col: column / 2,
            row: from_top / 2,
            horizontal: column % 2 == 1,
        })
    }
}

impl Game {
    /// The moves as text. Each row is one numbered turn, such as `4. c2 d3`.
    pub fn notation(&self) -> String {
        let turns = self.plies().chunk_by(|ply, next| ply.seat == next.seat);
        let mut text = String::new();
        for (index, plies) in turns.enumerate() {
            let lines: Vec<_> = plies
                .iter()
                .map(|ply| self.grid().coordinate(ply.line))
                .collect();
            text += &format!("{}. {}\n", index + 1, lines.join(" "));
        }
        text
    }
}
