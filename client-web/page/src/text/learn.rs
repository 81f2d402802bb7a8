//! Lessons and puzzles. What the lessons claim is proven by their tests.

use crate::model::lessons::LESSONS;
use dots_ai::Grade;
pub use dots_text::learn::*;
use dots_text::{Difficulty, learn};

/// A grade's name, and a few words under it.
pub fn grade(grade: Grade) -> (&'static str, &'static str) {
    match grade {
        Grade::Easy => (learn::easy(), learn::easy_hint()),
        Grade::Medium => (learn::medium(), learn::medium_hint()),
        Grade::Hard => (learn::hard(), learn::hard_hint()),
        Grade::Expert => (learn::expert(), learn::expert_hint()),
    }
}

/// A puzzle's title.
pub fn puzzle(grade: Grade, number: u32) -> String {
    let difficulty = match grade {
        Grade::Easy => Difficulty::Easy,
        Grade::Medium => Difficulty::Medium,
        Grade::Hard => Difficulty::Hard,
        Grade::Expert => Difficulty::Expert,
    };
    learn::puzzle_title(difficulty, number)
}

/// A lesson's title, with which step this is if it has several. `step` counts from 0.
pub fn step(title: &str, step: usize, steps: usize) -> String {
    if steps > 1 {
        learn::step_title(title, step + 1, steps)
    } else {
        title.into()
    }
}

/// How many puzzles of a grade are solved, or nothing before the first.
pub fn solved(count: u32) -> String {
    if count > 0 {
        learn::solved_count(count)
    } else {
        String::new()
    }
}

/// The words of one lesson.
pub struct Words {
    pub title: &'static str,
    /// A line under the title.
    pub gist: &'static str,
    /// What is said before each step, and after it.
    pub steps: Vec<(&'static str, &'static str)>,
}

/// The words of the lesson "Go again".
fn go_again() -> Words {
    Words {
        title: learn::go_again_title(),
        gist: learn::go_again_gist(),
        steps: vec![
            (learn::go_again_task_1(), learn::go_again_done_1()),
            (learn::go_again_task_2(), learn::go_again_done_2()),
        ],
    }
}

/// The words of the lesson "Safe lines".
fn safe_lines() -> Words {
    Words {
        title: learn::safe_lines_title(),
        gist: learn::safe_lines_gist(),
        steps: vec![
            (learn::safe_lines_task_1(), learn::safe_lines_done_1()),
            (learn::safe_lines_task_2(), learn::safe_lines_done_2()),
        ],
    }
}

/// The words of the lesson "Chains".
fn chains() -> Words {
    Words {
        title: learn::chains_title(),
        gist: learn::chains_gist(),
        steps: vec![(learn::chains_task_1(), learn::chains_done_1())],
    }
}

/// The words of the lesson "The double-cross".
fn double_cross() -> Words {
    Words {
        title: learn::double_cross_title(),
        gist: learn::double_cross_gist(),
        steps: vec![
            (learn::double_cross_task_1(), learn::double_cross_done_1()),
            (learn::double_cross_task_2(), learn::double_cross_done_2()),
        ],
    }
}

/// The words of the lesson "Loops".
fn loops() -> Words {
    Words {
        title: learn::loops_title(),
        gist: learn::loops_gist(),
        steps: vec![
            (learn::loops_task_1(), learn::loops_done_1()),
            (learn::loops_task_2(), learn::loops_done_2()),
        ],
    }
}

/// The words of the lesson "The hard-hearted handout".
fn handout() -> Words {
    Words {
        title: learn::handout_title(),
        gist: learn::handout_gist(),
        steps: vec![
            (learn::handout_task_1(), learn::handout_done_1()),
            (learn::handout_task_2(), learn::handout_done_2()),
        ],
    }
}

/// The words of the lesson "Counting long chains".
fn long_chains() -> Words {
    Words {
        title: learn::long_chains_title(),
        gist: learn::long_chains_gist(),
        steps: vec![
            (learn::long_chains_task_1(), learn::long_chains_done_1()),
            (learn::long_chains_task_2(), learn::long_chains_done_2()),
        ],
    }
}

/// The words of the lesson "Early sacrifices".
fn sacrifices() -> Words {
    Words {
        title: learn::sacrifices_title(),
        gist: learn::sacrifices_gist(),
        steps: vec![
            (learn::sacrifices_task_1(), learn::sacrifices_done_1()),
            (learn::sacrifices_task_2(), learn::sacrifices_done_2()),
        ],
    }
}

/// The words of a lesson, by its place in [`LESSONS`].
pub fn lesson(index: usize) -> Words {
    let lessons: [fn() -> Words; LESSONS.len()] = [
        go_again,
        safe_lines,
        chains,
        double_cross,
        loops,
        handout,
        long_chains,
        sacrifices,
    ];
    lessons[index]()
}
