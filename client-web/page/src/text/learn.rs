//! Lessons and puzzles. What the lessons claim is proven in `model::lessons::tests`.

use dots_ai::Grade;

use super::counted;

pub fn pitch() -> &'static str {
    "There is more to this game than avoiding third sides. Each lesson takes a minute."
}
pub fn lessons() -> &'static str {
    "Lessons"
}
pub fn puzzles() -> &'static str {
    "Puzzles"
}
pub fn daily() -> &'static str {
    "Daily puzzle"
}
pub fn done() -> &'static str {
    "Done"
}
pub fn analysis_hint() -> &'static str {
    "See the value of every line, or paste in a game."
}
pub fn no_topic() -> &'static str {
    "There is no lesson or puzzle at this address."
}
pub fn next() -> &'static str {
    "Next"
}
pub fn next_lesson() -> &'static str {
    "Next lesson"
}
pub fn next_puzzle() -> &'static str {
    "Next puzzle"
}
pub fn try_a_puzzle() -> &'static str {
    "Try a puzzle"
}
pub fn more_puzzles() -> &'static str {
    "More puzzles"
}
pub fn skip() -> &'static str {
    "Skip"
}
pub fn opponent() -> &'static str {
    "Solver"
}
pub fn puzzle_brief() -> &'static str {
    "You can win from here against perfect play, but most natural lines do not. Find the way."
}
pub fn puzzle_praise() -> &'static str {
    "Well found. No defence could have stopped that."
}

pub fn grade(grade: Grade) -> (&'static str, &'static str) {
    match grade {
        Grade::Easy => ("Easy", "4×4, no safe line left"),
        Grade::Medium => ("Medium", "4×4, a few safe lines"),
        Grade::Hard => ("Hard", "5×5, a few safe lines"),
        Grade::Expert => ("Expert", "5×5, further from the end"),
    }
}

pub fn puzzle(of: Grade, number: u32) -> String {
    format!("{} puzzle {number}", grade(of).0)
}

pub fn step(title: &str, step: usize, of: usize) -> String {
    if of > 1 {
        format!("{title} · {}/{of}", step + 1)
    } else {
        title.into()
    }
}

pub fn solved(count: u32) -> String {
    if count > 0 {
        format!("{count} solved")
    } else {
        String::new()
    }
}

pub fn streak(days: u32) -> String {
    match days {
        0 => "A new one every day, the same for everyone.".into(),
        _ => format!("{} in a row.", counted(days, "day", "days")),
    }
}

pub struct Words {
    pub title: &'static str,
    pub gist: &'static str,
    /// What is said before each step, and after it.
    pub steps: Vec<(&'static str, &'static str)>,
}

pub fn go_again() -> Words {
    Words {
        title: "Go again",
        gist: "One box leads to the next.",
        steps: vec![
            (
                "Draw the fourth side of a box and it is yours, and you go again. Start at the top left, and keep going.",
                "Each box earned the move that took the next. That is how many boxes fall in one turn.",
            ),
            (
                "One line can close two boxes at once. Take all four boxes with two lines.",
                "Two boxes, one extra move. Remember that: it is the secret of the double-cross.",
            ),
        ],
    }
}

pub fn safe_lines() -> Words {
    Words {
        title: "Safe lines",
        gist: "Never a third side, while you can help it.",
        steps: vec![
            (
                "A third side hands a box to your opponent. A safe line gives no box its third side. Two are left: draw either.",
                "Now no safe line is left, and it is your opponent who must give something away.",
            ),
            (
                "Only one safe line is left, and every other line loses. Look for boxes with fewer than two sides.",
                "That was the last safe line. It is not always enough, as later lessons show, but here it wins.",
            ),
        ],
    }
}

pub fn chains() -> Words {
    Words {
        title: "Chains",
        gist: "Open one, and it all falls.",
        steps: vec![(
            "Boxes with two sides link into chains, numbered here by length. Open one and it all falls. No line is safe, so choose what to give.",
            "You gave one box, and your opponent then had to open the eight. Played out, that is 8–1.",
        )],
    }
}

pub fn double_cross() -> Words {
    Words {
        title: "The double-cross",
        gist: "Give two boxes to keep control.",
        steps: vec![
            (
                "Take all four on offer and you must open the five: 4–5. So take two, then draw the far end of the last pair and leave it.",
                "Your opponent took the pair, and so had to move again and open the five. That is control, and it is worth 7–2.",
            ),
            (
                "Three boxes are on offer, with a single box and a chain of five to come. Who will have to open the five? Think before you leave any.",
                "Taking all three and giving the single box makes 8–1. A double-cross here loses 2–7.",
            ),
        ],
    }
}

pub fn loops() -> Words {
    Words {
        title: "Loops",
        gist: "Here control costs four.",
        steps: vec![
            (
                "A loop of six has been opened. To keep control of a loop, leave four: take two, then split the rest into two pairs.",
                "Four boxes bought you the chain of ten: 12–4. Taking all six loses 6–10.",
            ),
            (
                "A loop of four has been opened. Leaving it costs four boxes, and only five others are left. Is control worth that?",
                "It was not. Taking the loop wins 5–4, and leaving it loses 4–5.",
            ),
        ],
    }
}

pub fn handout() -> Words {
    Words {
        title: "The hard-hearted handout",
        gist: "Give a pair that cannot be handed back.",
        steps: vec![
            (
                "You must give away the chain of two. Open it at an end and it can be handed back with a double-cross. Open it in the middle.",
                "Split in the middle, the pair could not be handed back, so your opponent had to open the seven: 7–2.",
            ),
            (
                "Chains of two, three and four. Only one line wins, and you will need a double-cross afterwards.",
                "A hard-hearted handout won you control, and a double-cross kept it: 5–4.",
            ),
        ],
    }
}

pub fn long_chains() -> Words {
    Words {
        title: "Counting long chains",
        gist: "Odd or even decides who gets control.",
        steps: vec![
            (
                "A chain of three or more is long. On 3×3, whoever drew the first line wants an even number of them. That was you: make it two.",
                "Two long chains, so your opponent must open the first, and you have control.",
            ),
            (
                "This time your opponent drew the first line, so you want an odd number of long chains. Three lines are safe, and only one wins.",
                "Three long chains, and control is yours again. Count them before the safe lines run out.",
            ),
        ],
    }
}

pub fn sacrifices() -> Words {
    Words {
        title: "Early sacrifices",
        gist: "Sometimes every safe line loses.",
        steps: vec![
            (
                "Two lines are safe, and both lose. Give away a single box now, but the right one.",
                "One box given early, and best play now wins you the game 6–3.",
            ),
            (
                "Fourteen lines are safe, and all fourteen lose. Just one line wins, and it gives away two boxes.",
                "That was the only winning line. When the safe lines all lose, look for a gift.",
            ),
        ],
    }
}
