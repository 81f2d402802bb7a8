//! Outside a browser: every language is built in, and English is used unless another is asked for.

use std::cell::Cell;

use intl_pluralrules::{PluralCategory, PluralRuleType, PluralRules};
use unic_langid::LanguageIdentifier;

use crate::template::isolate;
use crate::{BUNDLES, language};

/// A compiled catalogue.
pub struct Language {
    /// The name of its folder in `locales/`, and its value for `<html lang>`.
    pub tag: &'static str,
    templates: &'static [&'static str],
}

/// English first, and the pseudo-locale last.
pub static LANGUAGES: &[Language] = include!(concat!(env!("OUT_DIR"), "/languages.rs"));

thread_local! {
    static CURRENT: Cell<&'static Language> = Cell::new(Language::english());
}

impl Language {
    /// The language of the command line, of bots, and of any visitor whose own is missing.
    pub fn english() -> &'static Self {
        &LANGUAGES[0]
    }

    /// The language with this tag, in any letter case.
    pub fn find(tag: &str) -> Option<&'static Self> {
        let mut languages = LANGUAGES.iter();
        languages.find(|language| language.tag.eq_ignore_ascii_case(tag))
    }

    /// Runs `write` with every message in this language.
    pub fn scope<T>(&'static self, write: impl FnOnce() -> T) -> T {
        /// Also after a panic, since the thread goes on to serve other people.
        struct Restore(&'static Language);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0);
            }
        }
        let _restore = Restore(CURRENT.replace(self));
        write()
    }

    /// `ltr` or `rtl`, for `<html dir>`.
    pub fn direction(&'static self) -> &'static str {
        self.scope(language::direction)
    }

    /// The words of the home screen and of rooms, for the page to `load` before it starts. There
    /// is no `<` in them, so they can stand in a `<script>` element as they are.
    pub fn first_bundle(&self) -> String {
        self.templates[BUNDLES[0].clone()].join("\n")
    }

    /// The page's other words, for it to `load` after the first bundle.
    pub fn rest_bundle(&self) -> String {
        self.templates[BUNDLES[1].clone()].join("\n")
    }
}

pub fn template(number: usize) -> Option<&'static str> {
    CURRENT.get().templates.get(number).copied()
}

pub fn in_english<T>(write: impl FnOnce() -> T) -> T {
    Language::english().scope(write)
}

/// Plain digits, which a program can read.
pub fn number(number: u32) -> String {
    number.to_string()
}

pub fn plural_category(number: u32, is_ordinal: bool) -> String {
    let rule_type = if is_ordinal {
        PluralRuleType::ORDINAL
    } else {
        PluralRuleType::CARDINAL
    };
    // The rules are listed by language alone, without a region.
    let locale: LanguageIdentifier = language::locale().parse().unwrap_or_default();
    let language = LanguageIdentifier::from_parts(locale.language, None, None, &[]);
    let category =
        match PluralRules::create(language, rule_type).and_then(|rules| rules.select(number)) {
            Ok(PluralCategory::ZERO) => "zero",
            Ok(PluralCategory::ONE) => "one",
            Ok(PluralCategory::TWO) => "two",
            Ok(PluralCategory::FEW) => "few",
            Ok(PluralCategory::MANY) => "many",
            Ok(PluralCategory::OTHER) | Err(_) => "other",
        };
    category.into()
}

/// Joins names as English does, such as "Ann, Bob and Cat". Only the page makes lists, so outside
/// a browser this serves its unit tests alone.
pub fn list(names: &[&str]) -> String {
    let names: Vec<_> = names.iter().map(|name| isolate(name)).collect();
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}
