//! The top of the search, where moves are lines on a real board.

use dots_rules::{Board, Line};

use super::search::Search;
use super::value::{Bounds, Deal, Value, round_up};
use super::web::Web;
use crate::effort::Stopped;
use crate::offer::Offer;

/// A line, and the position that it leads to once the boxes it frees are dealt with.
pub(crate) struct Choice {
    pub line: Line,
    pub deal: Deal,
    pub rest: Web,
}

impl Choice {
    fn new(board: &Board, line: Line) -> Option<Self> {
        let mut board = *board;
        let taken = board.draw(line);
        let (free, decline) = Offer::take_free(&mut board);
        let boxes = Value::from(taken + free + board.take_all());
        let deal = match decline {
            _ if taken > 0 => Deal::Take { boxes },
            Some(decline) => Deal::Open {
                boxes,
                cost: decline.cost.into(),
            },
            None => Deal::Give { boxes },
        };
        Some(Self {
            line,
            deal,
            rest: Web::new(&board)?,
        })
    }

    fn is_like(&self, other: &Self) -> bool {
        self.deal == other.deal && self.rest.summary().key() == other.rest.summary().key()
    }

    /// Cheap moves come first, and of those the ones that leave least to search.
    fn rank(&self) -> (Deal, u32) {
        (self.deal, self.rest.summary().strand_count())
    }
}

/// The distinct choices of a position, the best so far first, and what is known of its value.
pub(crate) struct Root {
    choices: Vec<Choice>,
    /// How many choices, from the front, have failed the test in progress.
    refuted: usize,
    boxes: Value,
    bounds: Bounds,
}

impl Root {
    /// Gives nothing if the position is too large to search. Ties go to the earlier of the open
    /// `lines`. The board must have no box that is free to take.
    pub fn new(board: &Board, lines: impl IntoIterator<Item = Line>) -> Option<Self> {
        let forced = Offer::on(board).and_then(|offer| Some([offer.take, offer.decline?.line]));
        let mut choices: Vec<Choice> = Vec::new();
        for line in lines
            .into_iter()
            .filter(|line| forced.is_none_or(|forced| forced.contains(line)))
        {
            let choice = Choice::new(board, line)?;
            if !choices.iter().any(|other| other.is_like(&choice)) {
                choices.insert(
                    choices.partition_point(|other| other.rank() <= choice.rank()),
                    choice,
                );
            }
        }
        let boxes = board
            .grid()
            .cells()
            .filter(|&cell| board.sides_drawn(cell) < 4)
            .count() as Value;
        Some(Self {
            choices,
            refuted: 0,
            boxes,
            bounds: Bounds::of_boxes(boxes),
        })
    }

    pub fn choices(&self) -> &[Choice] {
        &self.choices
    }

    /// The last line to have reached a target.
    pub fn best(&self) -> Option<Line> {
        self.choices.first().map(|choice| choice.line)
    }

    /// Keeps the order of the choices, but not the bounds, for a search of another width.
    pub fn forget_bounds(&mut self) {
        self.bounds = Bounds::of_boxes(self.boxes);
    }

    /// Keeps the choices whose place in the order passes a test.
    pub fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        let mut places = 0..;
        self.choices.retain(|_| places.next().is_some_and(&keep));
        self.bounds.lower = -self.boxes;
    }

    /// Drops the choices that had already fallen short when [`Root::reaches`] was stopped.
    pub fn drop_refuted(&mut self) {
        let refuted = self.refuted;
        self.retain(|nth| nth >= refuted);
    }

    /// Finds the value, and brings a line that attains it to the front. Starts by asking whether it
    /// reaches `guess`.
    pub fn maximise(
        &mut self,
        search: &mut Search,
        guess: Value,
        mut report: impl FnMut(Bounds),
    ) -> Result<Value, Stopped> {
        while self.bounds.lower < self.bounds.upper {
            self.reaches(
                search,
                guess.min(self.bounds.upper).max(self.bounds.lower + 1),
            )?;
            report(self.bounds);
        }
        Ok(self.bounds.lower)
    }

    /// Whether the value is at least `goal`. If it is, a line that gets there comes to the front.
    pub fn reaches(&mut self, search: &mut Search, goal: Value) -> Result<bool, Stopped> {
        let target = round_up(goal, self.boxes);
        if self.bounds.verdict(target).is_none() {
            let mut best = -self.boxes;
            for (nth, choice) in self.choices.iter().enumerate() {
                self.refuted = nth;
                best = best.max(search.test_move(choice.deal, &choice.rest, target)?);
                if best >= target {
                    let choice = self.choices.remove(nth);
                    self.choices.insert(0, choice);
                    break;
                }
            }
            self.bounds = self.bounds.learn(target, best);
        }
        Ok(self.bounds.lower >= target)
    }
}
