//! Players' names. A name may be in any script, but it must be visible and short, and must not
//! disturb the text around it.

use dots_text::names;
use icu_normalizer::ComposingNormalizerBorrowed;
use icu_properties::props::{DefaultIgnorableCodePoint, GeneralCategory, GeneralCategoryGroup};
use icu_properties::{CodePointMapData, CodePointSetData};
use rand::Rng;
use rand::seq::IteratorRandom;
use unicode_segmentation::UnicodeSegmentation;

/// In characters as a reader counts them.
const MAX_LENGTH: usize = 20;
const MAX_TITLE_LENGTH: usize = 40;
/// Enough for a family emoji or an Indic conjunct.
const MAX_CODE_POINTS_PER_CHARACTER: usize = 10;
/// Enough for Vietnamese, Thai or pointed Hebrew; too few to climb over the next line.
const MAX_STACKED_MARKS: usize = 3;
/// Invisible, but part of the spelling of Persian, Indic scripts and emoji.
const JOINERS: [char; 2] = ['\u{200c}', '\u{200d}'];
const EMOJI_STYLE: char = '\u{fe0f}';
const BLANK_BRAILLE: char = '\u{2800}';

/// A key that is equal for any two names that a reader could confuse, whatever their letter case
/// and spacing. It builds on the "skeleton" of Unicode Technical Standard 39.
pub fn skeleton(name: &str) -> String {
    let folded = unicode_security::skeleton(name)
        .collect::<String>()
        .to_lowercase();
    unicode_security::skeleton(&folded)
        .filter(|&c| !c.is_whitespace() && !JOINERS.contains(&c) && c != EMOJI_STYLE)
        .collect()
}

/// A friendly name, such as "Plucky Otter", for a player who has chosen none.
pub fn generate(rng: &mut impl Rng) -> String {
    let [adjective, animal] = [names::adjectives(), names::animals()]
        .map(|words| words.split(' ').choose(rng).expect("the lists have words"));
    names::generated(adjective, animal)
}

/// The part of a typed name that is fit to show. None if nothing in it is visible.
pub fn clean(typed: &str) -> Option<String> {
    clean_up_to(MAX_LENGTH, typed)
}

/// The same for the title of an event.
pub fn clean_title(typed: &str) -> Option<String> {
    clean_up_to(MAX_TITLE_LENGTH, typed)
}

fn clean_up_to(length: usize, typed: &str) -> Option<String> {
    // Removing a character can bring together two that compose, so clean until nothing changes.
    let name = clean_once(length, typed)?;
    if name == typed {
        Some(name)
    } else {
        clean_up_to(length, &name)
    }
}

fn clean_once(length: usize, typed: &str) -> Option<String> {
    let composed = ComposingNormalizerBorrowed::new_nfc().normalize(typed);
    let words: Vec<_> = composed
        .split_whitespace()
        .map(clean_word)
        .filter(|word| !word.is_empty())
        .collect();
    let words = words.join(" ");
    let characters = words.graphemes(true).take(length);
    let name: String = characters
        .flat_map(|character| character.chars().take(MAX_CODE_POINTS_PER_CHARACTER))
        .collect();
    let name = name.trim_end().trim_end_matches(JOINERS);
    (!name.is_empty()).then(|| name.into())
}

fn clean_word(word: &str) -> String {
    let mut clean = String::new();
    let mut stacked_marks = 0;
    for c in word.chars() {
        let category = CodePointMapData::<GeneralCategory>::new().get(c);
        let keep = if JOINERS.contains(&c) || c == EMOJI_STYLE {
            // These mean something only after a non-ASCII character, and only once.
            clean.ends_with(|last: char| !last.is_ascii() && last != c && !JOINERS.contains(&last))
        } else if is_invisible(c, category) {
            false
        } else if GeneralCategoryGroup::Mark.contains(category) {
            stacked_marks += 1;
            stacked_marks <= MAX_STACKED_MARKS && !clean.is_empty()
        } else {
            stacked_marks = 0;
            true
        };
        if keep {
            clean.push(c);
        }
    }
    clean.trim_end_matches(JOINERS).into()
}

fn is_invisible(c: char, category: GeneralCategory) -> bool {
    use GeneralCategory::{Control, Format, PrivateUse};
    matches!(category, Control | Format | PrivateUse)
        || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
        || c == BLANK_BRAILLE
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::*;

    #[test]
    fn real_names_are_kept_whole() {
        for name in [
            "Zoë",
            "ليلى",
            "علی\u{200c}رضا",
            "山田 太郎",
            "Nguyễn",
            "लक्ष्मी",
            "👩‍👩‍👧‍👦 ❤️‍🔥",
            "<b>O'Neil</b>",
        ] {
            assert_eq!(clean(name).as_deref(), Some(name));
        }
    }

    #[test]
    fn a_name_with_nothing_to_see_is_no_name() {
        for name in [
            "",
            " \t\r\n",
            "\u{200b}\u{200d}",
            "\u{3164}",
            "\u{2800}",
            "\u{202e}",
            "\u{301}\u{301}",
            "\u{fe0f}",
        ] {
            assert_eq!(clean(name), None, "{name:?}");
        }
    }

    #[test]
    fn tricks_are_removed() {
        assert_eq!(clean("  Ann \n Lee\u{a0}").unwrap(), "Ann Lee");
        assert_eq!(clean("\u{202e}A\u{200d}n\u{200b}n\0").unwrap(), "Ann");
        assert_eq!(clean("Zoe\u{308}").unwrap(), "Zoë");
        assert_eq!(
            clean(&format!("x{}", "\u{35b}".repeat(99))).unwrap(),
            "x\u{35b}\u{35b}\u{35b}"
        );
        assert_eq!(clean(&"名".repeat(999)).unwrap(), "名".repeat(20));
    }

    #[test]
    fn look_alikes_have_the_same_skeleton() {
        for alike in ["ann lee", "AnnLee", "\u{410}nn L\u{435}e", "Ａnn Lee"] {
            assert_eq!(skeleton(alike), skeleton("Ann Lee"), "{alike}");
        }
        assert_ne!(skeleton("Anna Lee"), skeleton("Ann Lee"));
    }

    #[test]
    fn a_generated_name_depends_only_on_the_generator() {
        let name = |seed| generate(&mut StdRng::seed_from_u64(seed));
        assert_eq!(name(1), name(1));
        assert!((2..10).any(|seed| name(seed) != name(1)));
    }

    #[test]
    fn generated_names_need_no_cleaning() {
        let words = [names::adjectives(), names::animals()].join(" ");
        for word in words.split(' ') {
            assert_eq!(clean(word).as_deref(), Some(word));
            assert!(word.len() < MAX_LENGTH / 2);
        }
    }
}
