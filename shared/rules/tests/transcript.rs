//! Games as people write them.

use dots_rules::{Game, Grid, Record, Seat, Seats, Transcript};

const EXPORT: &str = r#"[Board "2x1"]
[First "Bob \"the [box]\" \\"]
[Second "Ann"]
[Score "0-2"]
[Ended "2027-01-02T15:30:00Z"]

1. b3
2. b1
3. a2
4. c2 d3
5. d1
6. e2
"#;

fn read(text: &str) -> Transcript {
    text.parse()
        .unwrap_or_else(|cause| panic!("{text:?}: {cause}"))
}

#[test]
fn our_export_gives_the_game_and_its_players() {
    let Transcript {
        game,
        names,
        size_assumed,
    } = read(EXPORT);
    assert_eq!(
        (game.grid().to_string(), game.moves()),
        ("2x1".into(), vec![0, 2, 4, 5, 1, 3, 6])
    );
    assert_eq!(
        names,
        [Some(r#"Bob "the [box]" \"#.into()), Some("Ann".into())]
    );
    assert!(!size_assumed);
}

#[test]
fn case_spacing_line_ends_and_move_numbers_make_no_difference() {
    for text in [
        &EXPORT.to_uppercase(),
        &EXPORT.replace('\n', "\r"),
        &format!("\u{feff}\r\n{}", EXPORT.replace('\n', " \r\n\r\n")),
        &EXPORT.replace(' ', "\u{a0}\t"),
        "b3 b1 a2 c2 d3 d1 e2",
        "B3,b1;A2-c2d3 d 1 e2",
        "2 × 1: 1.b3 b1 2)a2 c2 d3 3 d1 3... e2 0-2",
        "[ board “2X1” ] # from the club\nb3 {a fine start} b1 a2 c2 d3 d1 e2",
        "[Size 2x1]\n(;B[haa] ; r [hba]\n;b[vaa];r[vab hab];b[hbb];r[vac])",
    ] {
        assert_eq!(read(text).game, read(EXPORT).game, "{text:?}");
    }
}

#[test]
fn a_little_golem_line_is_named_by_the_row_and_then_the_column_of_its_dot() {
    let transcript = read(r#"[Event "dots.ch.1"][Size "5"] ;b[hdb];r[vce];b[resign]"#);
    assert_eq!(transcript.game.moves(), [3 * 5 + 1, 30 + 2 * 6 + 4]);
}

#[test]
fn every_refereed_game_is_read_back_from_its_notation_with_or_without_its_size() {
    for row in include_str!("../../../tests/data/games.jsonl").lines() {
        let row: serde_json::Value = serde_json::from_str(row).unwrap();
        let grid: Grid = row["board"].as_str().unwrap().parse().unwrap();
        let moves = serde_json::from_value(row["moves"].clone()).unwrap();
        let game = Game::try_from(Record {
            grid,
            seats: Seats::TWO,
            first: Seat::FIRST,
            moves,
        })
        .unwrap();
        let half = game.rewound(game.ply() / 2);
        assert_eq!(read(&game.notation()).game, game);
        assert_eq!(read(&format!("{grid}\n{}", half.notation())).game, half);
    }
}

#[test]
fn an_unfinished_game_with_no_size_is_read_on_5x5_and_says_so() {
    let Transcript {
        game, size_assumed, ..
    } = read("b1 a2");
    assert_eq!(
        (game.grid(), game.moves(), size_assumed),
        (Grid::square(5), vec![25, 54], true)
    );
}

#[test]
fn a_name_is_bounded_and_cannot_steer_a_terminal() {
    let [name, _] = read(&format!(
        "[First \"\u{1b}[2J\u{202e}{}\"] b1",
        "x".repeat(99)
    ))
    .names;
    assert_eq!(name.unwrap(), format!("[2J{}", "x".repeat(37)));
}

#[test]
fn a_bad_record_names_its_cause_and_the_move_at_fault() {
    for (text, cause) in [
        (
            "2x1 b3 b1 a2 c2 d3 B1",
            r#"move 6 ("b1", in turn 5): that line is already drawn"#,
        ),
        (
            "3x3 b1 b2",
            r#"move 2 ("b2", in turn 2): that is a dot or a box, not a line"#,
        ),
        (
            "3x3 b1 h1",
            r#"move 2 ("h1", in turn 2): that is off the 3x3 board"#,
        ),
        (
            "b1 b13",
            "move 2 (\"b13\", in turn 2): that is off a 5x5 board: \
             put the size first, such as 7x7",
        ),
        (
            "b1 oops a2",
            r#"move 2 ("oops", in turn 2): that is not a line"#,
        ),
        ("b1 b0", r#"move 2 ("b0", in turn 2): that is not a line"#),
        ("b1 é2", r#"move 2 ("é2", in turn 2): that is not a line"#),
        (
            ";b[hdb];r[vc]",
            r#"move 2 ("vc", in turn 2): that is not a line"#,
        ),
        (
            ";b[hdbvce]",
            r#"move 2 ("vce", in turn 2): it is the other player's turn"#,
        ),
        (
            "[Size \"12\"] b1",
            "a board is COLSxROWS in boxes, each from 1 to 9, not \"12\"",
        ),
        (&EXPORT.repeat(2), "there is more than one game here"),
        (
            "[Board \"3x3\"][Third \"Cy\"] b1",
            "only a game for two players can be read",
        ),
        (" \n", "there are no moves here"),
        ("3x3 0 1 2", "there are no moves here"),
        (
            &" ".repeat(Transcript::MAX_BYTES + 1),
            "a game record is at most 16 KiB",
        ),
    ] {
        let error = text.parse::<Transcript>().unwrap_err().to_string();
        assert!(error.starts_with(cause), "{error}");
    }
}
