//! Which line a finger or an arrow key means.

use dots_rules::{Grid, Line, Span};

/// In boxes. Beyond this from every line is a box's middle, or off the board.
const REACH: f64 = 0.38;
/// Within this of a dot, four lines are equally near.
const DOT: f64 = 0.13;

/// A place on the board, in boxes from the top left dot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    /// The middle of a line.
    pub fn middle_of(span: Span) -> Self {
        let (x, y) = (f64::from(span.col), f64::from(span.row));
        if span.horizontal {
            Self { x: x + 0.5, y }
        } else {
            Self { x, y: y + 0.5 }
        }
    }

    /// How far apart two points are, in boxes.
    pub fn distance(self, other: Self) -> f64 {
        ((self.x - other.x).powi(2) + (self.y - other.y).powi(2)).sqrt()
    }
}

/// The nearest line, drawn or not, unless the point is on a dot, in a box's middle or off the
/// board.
pub fn line_at(grid: Grid, point: Point) -> Option<Line> {
    if point.distance(Point {
        x: point.x.round(),
        y: point.y.round(),
    }) < DOT
    {
        return None;
    }
    let distance = |line| point.distance(Point::middle_of(grid.span(line)));
    let nearest = grid
        .lines()
        .min_by(|&a, &b| distance(a).total_cmp(&distance(b)))?;
    let span = grid.span(nearest);
    let middle = Point::middle_of(span);
    let (dx, dy) = ((point.x - middle.x).abs(), (point.y - middle.y).abs());
    let (along, across) = if span.horizontal { (dx, dy) } else { (dy, dx) };
    (along <= 0.5 && across <= REACH).then_some(nearest)
}

/// Left and right keep to a row of lines; up and down alternate between horizontals and verticals.
pub fn step(grid: Grid, from: Line, right: i8, down: i8) -> Line {
    let span = grid.span(from);
    let half_row = (2 * span.row + u8::from(!span.horizontal))
        .saturating_add_signed(down)
        .min(2 * grid.rows());
    let horizontal = half_row.is_multiple_of(2);
    let col = span
        .col
        .saturating_add_signed(right)
        .min(grid.cols() - u8::from(horizontal));
    grid.line_along(Span {
        col,
        row: half_row / 2,
        horizontal,
    })
    .unwrap_or(from)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(x: f64, y: f64) -> Option<u8> {
        line_at(Grid::square(3), Point { x, y }).map(Line::number)
    }

    #[test]
    fn a_tap_near_a_line_means_that_line() {
        assert_eq!(
            [at(0.5, 0.0), at(0.6, 0.3), at(0.5, -0.3), at(0.2, 0.1)],
            [Some(0); 4]
        );
        assert_eq!([at(1.0, 0.5), at(0.7, 0.5), at(1.1, 0.2)], [Some(13); 3]);
    }

    #[test]
    fn dots_middles_and_the_outside_mean_nothing() {
        assert_eq!(
            [
                at(1.05, 0.95),
                at(0.5, 0.5),
                at(1.45, 1.55),
                at(0.5, -0.5),
                at(3.3, 3.3),
                at(9.0, 1.5)
            ],
            [None; 6]
        );
    }

    #[test]
    fn arrows_reach_every_line_and_stay_on_the_board() {
        let grid = Grid::new(3, 2).unwrap();
        let mut reached = vec![grid.line(0).unwrap()];
        for index in 0..usize::from(grid.line_count()) {
            for (right, down) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
                let next = step(grid, reached[index], right, down);
                reached.extend(Some(next).filter(|next| !reached.contains(next)));
            }
        }
        assert_eq!(reached.len(), 17);
    }
}
