//! The pseudo-locale: English made longer and right-to-left, with a dot under every letter. A
//! letter on a screen that has no dot therefore comes from code, and not from the catalogue.

use anyhow::Result;

use crate::catalogue::{Catalogue, Declaration};
use crate::template;

/// The tag that Android and Chromium also give their right-to-left pseudo-locales.
pub const TAG: &str = "ar-XB";

/// Joins the letter before it.
const DOT_BELOW: char = '\u{323}';
/// Makes the letters up to [`END_OF_OVERRIDE`] run from right to left, as Arabic ones do.
const RIGHT_TO_LEFT_OVERRIDE: &str = "\u{200f}\u{202e}";
const END_OF_OVERRIDE: &str = "\u{202c}\u{200f}";

/// Gives a template for each declaration, in order.
pub fn compile(english: Catalogue, declarations: &[Declaration]) -> Result<Vec<String>> {
    let mut templates = template::compile(&english, declarations, disguise)?;
    for (declaration, template) in declarations.iter().zip(&mut templates) {
        match declaration.id().as_str() {
            "language-locale" => *template = "ar".into(),
            "language-direction" => *template = "rtl".into(),
            _ => {}
        }
    }
    Ok(templates)
}

fn disguise(text: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    let runs = characters.chunk_by(|a, b| a.is_alphabetic() == b.is_alphabetic());
    let disguised = runs.map(|run| {
        if run[0].is_alphabetic() {
            let word: String = run.iter().copied().map(disguise_letter).collect();
            format!("{RIGHT_TO_LEFT_OVERRIDE}{word}{END_OF_OVERRIDE}")
        } else {
            run.iter().collect()
        }
    });
    disguised.collect()
}

/// Vowels are doubled, which makes text about a third longer, as German is.
fn disguise_letter(letter: char) -> String {
    let times = if "aeiou".contains(letter) { 2 } else { 1 };
    format!("{letter}{DOT_BELOW}").repeat(times)
}
