//! The `review` command: a game's verdicts and mistakes, as text or JSON.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use dots_ai::study::{Findings, Mistake, Oracle, Review, Verdict};
use dots_rules::{Game, Seat, Transcript};
use dots_text::Voice;
use serde_json::{Value, json};

use crate::solve::spinner;

/// The arguments of the `review` command.
#[derive(Debug, clap::Args)]
pub struct ReviewOptions {
    /// Our export, doubled-grid coordinates or a Little Golem export; - reads stdin
    file: PathBuf,
    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
}

impl ReviewOptions {
    pub(crate) fn run(&self, output: impl Write) -> Result<()> {
        let (source, input): (_, io::Result<Box<dyn Read>>) = match self.file.to_str() {
            Some("-") => ("stdin".into(), Ok(Box::new(io::stdin()))),
            _ => (
                self.file.display().to_string(),
                File::open(&self.file).map(|file| Box::new(file) as _),
            ),
        };
        let transcript = input
            .map_err(Into::into)
            .and_then(read)
            .with_context(|| format!("cannot read {source}"))?;
        if transcript.size_assumed {
            eprintln!(
                "note: {source} gives no board size, so it is read as {}",
                transcript.game.grid()
            );
        }
        Ok(print(transcript, self.json, output)?)
    }
}

fn read(input: impl Read) -> Result<Transcript> {
    let mut bytes = Vec::new();
    // UTF-16 takes twice the bytes, and what is still too long must be seen to be.
    input
        .take(4 * Transcript::MAX_BYTES as u64)
        .read_to_end(&mut bytes)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.parse()?)
}

fn print(
    Transcript {
        game,
        names: [first, second],
        ..
    }: Transcript,
    json: bool,
    mut output: impl Write,
) -> io::Result<()> {
    let names = [
        first.unwrap_or_else(|| "First".into()),
        second.unwrap_or_else(|| "Second".into()),
    ];
    let report = Report {
        review: review(&game),
        voice: Voice { names, you: None },
    };
    if json {
        writeln!(output, "{:#}", report.json())
    } else {
        report.write_text(output)
    }
}

fn review(game: &Game) -> Review {
    let (oracle, mut findings, progress) =
        (Oracle::default(), Findings::default(), spinner("reviewing"));
    while let Some(question) = Review::next_question(game, &findings) {
        progress.set_message(format!(
            "{} lines from the end",
            question.board.open_count()
        ));
        findings.record(question, oracle.answer(question));
    }
    progress.finish_and_clear();
    Review::new(game, &findings)
}

struct Report {
    review: Review,
    voice: Voice,
}

impl Report {
    fn explain(&self, mistake: &Mistake) -> String {
        let better = self.review.game().grid().coordinate(mistake.better);
        self.voice.explanation(&self.review, mistake, Some(&better))
    }

    fn write_text(&self, mut output: impl Write) -> io::Result<()> {
        let Self { review, voice } = self;
        let (game, [first, second]) = (review.game(), &voice.names);
        let state = if game.turn().is_some() {
            ", unfinished"
        } else {
            ""
        };
        writeln!(
            output,
            "{first} {}–{} {second} on {}{state}",
            game.scores()[0],
            game.scores()[1],
            game.grid()
        )?;
        let deciding = review
            .deciding()
            .map(|mistake| format!(" {}", self.explain(&mistake)));
        writeln!(
            output,
            "{}{}\n",
            voice.summary(review),
            deciding.unwrap_or_default()
        )?;

        let width = voice
            .names
            .iter()
            .map(|name| name.chars().count())
            .max()
            .unwrap_or(0);
        writeln!(
            output,
            "  0. {:width$} {:6} {}",
            "",
            "",
            voice.verdict_in(review, 0)
        )?;
        for (index, ply) in game.plies().iter().enumerate() {
            let mistake = review.mistake(index);
            let mark = mistake.map_or(
                "",
                |mistake| if mistake.changes_result() { "??" } else { "?" },
            );
            let (name, line) = (
                &voice.names[ply.seat.index()],
                game.grid().coordinate(ply.line) + mark,
            );
            writeln!(
                output,
                "{:3}. {name:width$} {line:6} {}",
                index + 1,
                voice.verdict_in(review, index + 1)
            )?;
            if let Some(mistake) = mistake {
                writeln!(output, "     {}", self.explain(&mistake))?;
            }
        }
        Ok(())
    }

    fn json(&self) -> Value {
        let Self { review, voice } = self;
        let (game, grid) = (review.game(), review.game().grid());
        let verdict = |drawn: usize| {
            review.verdicts()[drawn].map(|verdict: Verdict| match verdict.proven {
                true => json!({ "proven": verdict.scores }),
                false => json!({ "estimate": verdict.margin(Seat::FIRST) }),
            })
        };
        let mistake = |mistake: Mistake| {
            json!({
                "better": grid.coordinate(mistake.better),
                "cost": mistake.cost(),
                "changes_result": mistake.changes_result(),
                "explanation": self.explain(&mistake),
            })
        };
        let moves = game.plies().iter().enumerate().map(|(index, ply)| {
            json!({
                "number": index + 1,
                "seat": ply.seat.index(),
                "line": grid.coordinate(ply.line),
                "verdict": verdict(index + 1),
                "mistake": review.mistake(index).map(mistake),
            })
        });
        json!({
            "board": grid.to_string(),
            "players": voice.names,
            "scores": game.scores(),
            "finished": game.turn().is_none(),
            "summary": voice.summary(review),
            "deciding": review.deciding().map(|mistake| mistake.ply + 1),
            "start": verdict(0),
            "moves": moves.collect::<Value>(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ann takes all of a chain of four, and so must open a chain of five.
    const GREEDY: &str = include_str!("../../tests/data/greedy.txt");
    const EXPLANATION: &str =
        "Taking all four made Ann open the chain of five. Leave the last two and Ann wins 7–2.";

    fn printed(record: &[u8], json: bool) -> String {
        let mut output = Vec::new();
        print(read(record).unwrap(), json, &mut output).unwrap();
        String::from_utf8(output).unwrap()
    }

    #[test]
    fn the_text_leads_with_the_deciding_line_and_gives_a_verdict_after_each() {
        let text = printed(GREEDY.as_bytes(), false);
        assert!(
            text.starts_with(&format!(
                "Ann 4–5 Bob on 3x3\nLine 17 decided the game. {EXPLANATION}\n"
            )),
            "{text}"
        );
        assert!(
            text.contains(&format!(
                " 17. Ann e4??   Proven: Bob wins 5–4\n     {EXPLANATION}\n"
            )),
            "{text}"
        );
        assert_eq!(text.matches("Proven: ").count(), 25);
    }

    #[test]
    fn a_game_that_stopped_early_is_given_no_winner() {
        let resigned = r#"[Board "3x3"] [First "Ann"] [Second "Bob"] [Winner "First"] [Ending "Resigned"] b1 d1"#;
        let text = printed(resigned.as_bytes(), false);
        assert!(
            text.contains("  0.            Best play: 6–3 to Bob\n"),
            "{text}"
        );
        for claim in ["wins", "winning", "decided"] {
            assert!(
                !text.contains(claim) && !printed(resigned.as_bytes(), true).contains(claim),
                "{text}"
            );
        }
    }

    #[test]
    fn the_json_holds_the_same_review() {
        let json: Value = serde_json::from_str(&printed(GREEDY.as_bytes(), true)).unwrap();
        assert_eq!(
            (&json["deciding"], &json["start"]),
            (&json!(17), &json!({ "proven": [3, 6] }))
        );
        let mistake = json!({ "better": "g4", "cost": 3, "changes_result": true, "explanation": EXPLANATION });
        assert_eq!(json["moves"][16]["mistake"], mistake);
    }

    #[test]
    fn a_file_saved_as_utf_16_reads_the_same() {
        let bytes: Vec<u8> = format!("\u{feff}{GREEDY}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        assert_eq!(read(&bytes[..]).unwrap(), read(GREEDY.as_bytes()).unwrap());
    }

    #[test]
    fn endless_input_is_refused() {
        assert_eq!(
            read(io::repeat(b' ')).unwrap_err().to_string(),
            "a game record is at most 16 KiB"
        );
    }

    #[test]
    fn a_missing_file_is_named() {
        let error = ReviewOptions {
            file: "no-such-game.txt".into(),
            json: false,
        }
        .run(io::sink())
        .unwrap_err();
        assert_eq!(error.to_string(), "cannot read no-such-game.txt");
    }
}
