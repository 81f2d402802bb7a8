//! Refusals, which the server sends by name so that each page can word them in its own language.

use dots_protocol::{Cause, Explanation, Reason, Refusal};
use dots_rules::{BadGrid, Grid, IllegalMove};

use crate::template::{self, Argument};
use crate::{REFUSALS, platform, refusal};

/// Why the server refused, in the current language. Gives nothing for a cause from a later
/// release, or while the page has not loaded the refusals.
pub fn explain(Cause { id, args }: &Cause) -> Option<String> {
    let arguments: Vec<_> = args.iter().map(|text| Argument::Text(text)).collect();
    fill(id, &arguments)
}

/// The refusal of a board that the rules do not allow.
pub fn bad_board(_: BadGrid) -> Refusal {
    Reason::BadBoard.because(refusal::bad_board(Grid::MAX_SIDE))
}

/// The refusal of a line that the rules do not allow.
pub fn illegal_move(error: IllegalMove) -> Refusal {
    match error {
        IllegalMove::OffGrid { number, grid } => {
            let (line, last) = (number.to_string(), grid.line_count() - 1);
            Reason::BadLine.because(refusal::no_such_line(&line, &grid.to_string(), last))
        }
        IllegalMove::Taken(line) => Reason::LineTaken.because(refusal::line_taken(line.index())),
    }
}

/// Each refusal's template starts with its name and a colon.
fn fill(id: &str, arguments: &[Argument]) -> Option<String> {
    for number in REFUSALS {
        let (name, template) = template::split(platform::template(number)?, b':');
        if name == id {
            return Some(template::fill(template, arguments));
        }
    }
    None
}

/// What each function of [`crate::refusal`] returns.
pub fn new(id: &str, arguments: &[Argument]) -> Explanation {
    let as_sent = |argument: &Argument| match *argument {
        Argument::Number(number) => number.to_string(),
        _ => argument.as_text().into(),
    };
    Explanation {
        english: platform::in_english(|| fill(id, arguments)).unwrap_or_default(),
        cause: Cause {
            id: id.into(),
            args: arguments.iter().map(as_sent).collect(),
        },
    }
}
