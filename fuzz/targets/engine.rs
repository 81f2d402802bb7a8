//! The engine's requests: each gets one answer, which is a legal line or an error, whatever its
//! letter case.
#![no_main]

#[path = "../../engine/src/protocol.rs"]
mod protocol;

/// Stands in for the solver, which may rightly take hours.
mod solve {
    use dots_ai::{Solution, Unsolved};

    pub struct SolveOptions;

    impl SolveOptions {
        pub fn solve(&self, board: &dots_rules::Board) -> Result<Solution, Unsolved> {
            Ok(Solution {
                value: 0,
                line: board.open_lines().next(),
                work: 0,
            })
        }
    }
}

libfuzzer_sys::fuzz_target!(|requests: &[u8]| {
    let lowered = String::from_utf8_lossy(requests).to_ascii_lowercase();
    // These two think for as long as they are told to.
    if lowered.contains("sharp") || lowered.contains("master") {
        return;
    }
    let answers = serve(requests);
    assert_eq!(serve(&requests.to_ascii_uppercase()), answers);

    let requests: Vec<_> = lowered
        .split('\n')
        .filter(|request| !request.trim_ascii().is_empty())
        .collect();
    assert_eq!(answers.lines().count(), requests.len());
    for (request, answer) in requests
        .iter()
        .zip(answers.lines())
        .filter(|(_, answer)| !answer.starts_with("error "))
    {
        let words: Vec<_> = request.split_whitespace().collect();
        let mut board = dots_rules::Board::new(words[1].parse().unwrap());
        let drawn = &words[if words[0] == "move" { 4 } else { 2 }..];
        for number in drawn.iter().copied().chain(answer.rsplit(' ').next()) {
            board.draw(board.open_line(number.parse().unwrap()).unwrap());
        }
    }
});

fn serve(requests: &[u8]) -> String {
    let mut answers = Vec::new();
    protocol::serve(requests, &mut answers, 0, &solve::SolveOptions).unwrap();
    String::from_utf8(answers).unwrap()
}
