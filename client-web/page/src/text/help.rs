//! The help. What it claims about 3×3 is proven by exhaustive search in the tests of `dots-ai`.

use dots_text::{common, help};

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
            heading: help::basics_heading(),
            parts: vec![
                Text(common::in_brief()),
                Diagrams(vec![
                    Diagram {
                        side: 2,
                        moves: &[0, 6, 2, 11],
                        next: Some(7),
                        caption: help::fourth_side_caption(),
                    },
                    Diagram {
                        side: 2,
                        moves: &[0, 6, 2, 11, 7],
                        next: None,
                        caption: help::go_again_caption(),
                    },
                ]),
                Text(help::controls()),
            ],
        },
        Section {
            heading: help::rules_heading(),
            parts: vec![
                Point(help::one_line_lead(), help::one_line()),
                Point(help::last_side_lead(), help::last_side()),
                Point(help::two_boxes_lead(), help::two_boxes()),
                Point(help::leaving_lead(), help::leaving()),
                Point(help::opening_lead(), help::opening()),
                Point(help::groups_lead(), help::groups()),
            ],
        },
        Section {
            heading: help::tactics_heading(),
            parts: vec![
                Point(help::third_sides_lead(), help::third_sides()),
                Point(help::chains_lead(), help::chains()),
                Point(help::double_cross_lead(), help::double_cross()),
                Diagrams(vec![
                    Diagram {
                        side: 3,
                        moves: DOUBLE_CROSS,
                        next: None,
                        caption: help::take_all_caption(),
                    },
                    Diagram {
                        side: 3,
                        moves: DOUBLE_CROSS_BEGUN,
                        next: Some(DOUBLE_CROSS_LINE),
                        caption: help::leave_two_caption(),
                    },
                ]),
                Point(help::long_chains_lead(), help::long_chains()),
                Point(help::sacrifices_lead(), help::sacrifices()),
            ],
        },
        Section {
            heading: help::questions_heading(),
            parts: vec![
                Point(help::extra_moves_lead(), help::extra_moves()),
                Point(help::going_first_lead(), help::going_first()),
                Point(help::ties_lead(), help::ties()),
                Point(help::group_play_lead(), help::group_play()),
                Point(help::round_length_lead(), help::round_length()),
                Point(help::take_backs_lead(), help::take_backs()),
                Point(help::offline_lead(), help::offline()),
            ],
        },
        Section {
            heading: help::history_heading(),
            parts: vec![Text(help::history())],
        },
    ]
}

const DOUBLE_CROSS: &[u8] = &[0, 1, 2, 5, 7, 8, 9, 10, 11, 13, 15, 16, 17, 20];
const DOUBLE_CROSS_BEGUN: &[u8] = &[0, 1, 2, 5, 7, 8, 9, 10, 11, 13, 15, 16, 17, 20, 14, 4];
const DOUBLE_CROSS_LINE: u8 = 19;
