//! The help. What it claims about 3×3 is proven by exhaustive search in the tests of `dots-ai`.

pub fn title() -> &'static str {
    "How to play"
}
pub fn in_brief() -> &'static str {
    "Take turns drawing a line between two neighbouring dots. Draw the fourth side of a box and it is yours, and you go again. Whoever has the most boxes when the board is full wins."
}

pub struct Section {
    pub heading: &'static str,
    pub parts: Vec<Part>,
}

pub enum Part {
    Text(&'static str),
    /// A few words in bold, and what follows from them.
    Point(&'static str, &'static str),
    Diagrams(Vec<Diagram>),
}

pub struct Diagram {
    pub side: u8,
    pub moves: &'static [u8],
    /// A line to show dashed.
    pub next: Option<u8>,
    pub caption: &'static str,
}

use Part::{Diagrams, Point, Text};

pub fn sections() -> Vec<Section> {
    vec![
        Section {
            heading: "In a minute",
            parts: vec![
                Text(in_brief()),
                Diagrams(vec![
                    Diagram {
                        side: 2,
                        moves: &[0, 6, 2, 11],
                        next: Some(7),
                        caption: "Draw the fourth side…",
                    },
                    Diagram {
                        side: 2,
                        moves: &[0, 6, 2, 11, 7],
                        next: None,
                        caption: "…take the box, and go again.",
                    },
                ]),
                Text(
                    "Tap near a line to draw it. If it shows dashed, slide to adjust it and press Confirm. With a keyboard, the arrow keys choose a line, Enter draws it and Escape cancels.",
                ),
            ],
        },
        Section {
            heading: "Rules",
            parts: vec![
                Point(
                    "One line a move,",
                    "across or down. Nobody may pass, and lines belong to nobody.",
                ),
                Point(
                    "The last side wins the box,",
                    "whoever drew the other three. You must then move again.",
                ),
                Point(
                    "Two boxes, one extra move.",
                    "A line between two boxes can close both. That scores two, and earns a single extra move.",
                ),
                Point("You may leave a box untaken.", "Good players often do."),
                Point(
                    "Players take turns to open,",
                    "from one finished round to the next.",
                ),
                Point(
                    "Three or four can play.",
                    "The turn goes round the seats, so a third side hands its box to whoever is after you. Equal scores share a place.",
                ),
            ],
        },
        Section {
            heading: "Tactics",
            parts: vec![
                Point(
                    "Avoid third sides.",
                    "A third side hands the box to your opponent. The safe-lines counter shows how many lines still give nothing away, and an amber preview warns you how much a line would.",
                ),
                Point(
                    "Watch the chains.",
                    "Boxes with two sides drawn link up. Open one, and the whole chain falls. When you must give something, the shortest chain is usually the one.",
                ),
                Point(
                    "Learn the double-cross.",
                    "Whoever finishes a chain must open the next. So take all but the last two boxes and hand those over: your opponent takes them, and must open the next chain for you. In a loop, leave four.",
                ),
                Diagrams(vec![
                    Diagram {
                        side: 3,
                        moves: DOUBLE_CROSS,
                        next: None,
                        caption: "Take all four boxes on offer and you must open the five: you lose 4–5.",
                    },
                    Diagram {
                        side: 3,
                        moves: DOUBLE_CROSS_BEGUN,
                        next: Some(DOUBLE_CROSS_LINE),
                        caption: "Take two and leave two: you win 7–2.",
                    },
                ]),
                Point(
                    "Count long chains, not safe lines.",
                    "Running out of safe lines first does not lose by itself. What decides is who must open the first chain of three or more.",
                ),
                Point(
                    "Sometimes, give a box away early.",
                    "It can change who must open that chain, and it is sometimes the only winning move.",
                ),
            ],
        },
        Section {
            heading: "Questions",
            parts: vec![
                Point(
                    "Do two boxes give two extra moves?",
                    "No: two boxes, one extra move.",
                ),
                Point(
                    "Is it better to go first?",
                    "Not on 3×3. With perfect play the second player wins 6–3 after every opening.",
                ),
                Point(
                    "Can a round be tied?",
                    "Between two, only on a board with an even number of boxes, such as 4×4.",
                ),
                Point(
                    "How do we play as a group?",
                    "On one device, press the game's name above the board and choose 3 or 4 players. On several, press Play a friend and choose there, before you send the link. 5×5 or larger suits a group.",
                ),
                Point(
                    "How long is a round?",
                    "About 1–2 minutes on 3×3, 4–6 on 5×5 and 8–12 on 7×7. Sizes count boxes, not dots.",
                ),
                Point(
                    "Can I take a line back?",
                    "Three times a round against computers, except in the Classic preset. Never when another person plays.",
                ),
                Point(
                    "Does it work offline?",
                    "Games on this device need no network once the page has loaded. On a secure (https) site you can also come back offline, or add it to your home screen.",
                ),
            ],
        },
        Section {
            heading: "History",
            parts: vec![Text(
                "The French mathematician Édouard Lucas described the game in the late 1800s, as “la pipopipette”. A century later Elwyn Berlekamp worked out its theory of chains and control, and showed how deep a schoolroom game can be.",
            )],
        },
    ]
}

const DOUBLE_CROSS: &[u8] = &[0, 1, 2, 5, 7, 8, 9, 10, 11, 13, 15, 16, 17, 20];
const DOUBLE_CROSS_BEGUN: &[u8] = &[0, 1, 2, 5, 7, 8, 9, 10, 11, 13, 15, 16, 17, 20, 14, 4];
const DOUBLE_CROSS_LINE: u8 = 19;
