//! Fills in a template, which is the compact form of a Fluent message.
//!
//! | in a template | stands for |
//! | --- | --- |
//! | `{t0}` | argument 0, as text |
//! | `{n1}` | argument 1, as a number in the language's own style |
//! | `{n1\|one:a box\|:boxes}` | the first variant whose key fits argument 1, or else the last |
//! | `{o1\|one:st\|:th}` | the same, by the plural rules for ordinals |
//! | `{t0\|you:win\|:wins}` | the same, for a person, a flag or a choice |

use crate::{language, platform};

/// Someone whom a message is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Person<'a> {
    /// Whoever is reading, who is called "you".
    Reader,
    /// Anyone else.
    Named(&'a str),
}

/// A value for a template.
#[derive(Clone, Copy)]
pub enum Argument<'a> {
    /// Text to show, or the key of a variant.
    Text(&'a str),
    Number(u32),
    Person(Person<'a>),
}

impl<'a> Argument<'a> {
    pub fn number(number: impl TryInto<u32>) -> Self {
        Self::Number(number.try_into().unwrap_or(u32::MAX))
    }

    pub fn as_text(self) -> &'a str {
        match self {
            Self::Text(text) | Self::Person(Person::Named(text)) => text,
            Self::Number(_) | Self::Person(Person::Reader) => "",
        }
    }

    /// A refusal's numbers arrive as text.
    fn as_number(self) -> u32 {
        match self {
            Self::Number(number) => number,
            _ => self.as_text().parse().unwrap_or_default(),
        }
    }

    fn key(self) -> &'a str {
        match self {
            Self::Person(Person::Reader) => "you",
            Self::Person(Person::Named(_)) => "other",
            _ => self.as_text(),
        }
    }
}

impl<'a> From<Person<'a>> for Argument<'a> {
    fn from(person: Person<'a>) -> Self {
        Self::Person(person)
    }
}

impl From<bool> for Argument<'_> {
    fn from(flag: bool) -> Self {
        Self::Text(if flag { "yes" } else { "no" })
    }
}

pub fn fill(mut template: &str, arguments: &[Argument]) -> String {
    let mut filled = String::new();
    while !template.is_empty() {
        let (text, rest) = split(template, b'{');
        let (placeholder, rest) = split(rest, b'}');
        filled += text;
        filled += &fill_placeholder(placeholder, arguments).unwrap_or_default();
        template = rest;
    }
    filled
}

fn fill_placeholder(placeholder: &str, arguments: &[Argument]) -> Option<String> {
    let (head, variants) = split(placeholder, b'|');
    let &[mark, digit] = head.as_bytes() else {
        return None;
    };
    let argument = *arguments.get(usize::from(digit - b'0'))?;
    Some(match (mark, variants) {
        (b't', "") => isolate(argument.as_text()),
        (b't', _) => fill(select(variants, argument.key(), None), arguments),
        (_, "") => platform::number(argument.as_number()),
        _ => {
            let number = argument.as_number();
            let category = platform::plural_category(number, mark == b'o');
            fill(select(variants, &category, Some(number)), arguments)
        }
    })
}

/// The first variant that has this key or this very number, or else the last.
fn select<'a>(mut variants: &'a str, wanted: &str, number: Option<u32>) -> &'a str {
    loop {
        let (variant, rest) = split(variants, b'|');
        let (key, template) = split(variant, b':');
        let is_exact = number.is_some() && key.parse().ok() == number;
        if key == wanted || is_exact || rest.is_empty() {
            return template;
        }
        variants = rest;
    }
}

/// Splits at the first `separator` outside braces. If there is none, the second half is empty.
pub fn split(text: &str, separator: u8) -> (&str, &str) {
    let mut depth = 0;
    for (index, byte) in text.bytes().enumerate() {
        match byte {
            _ if byte == separator && depth == 0 => {
                // Indexing would add the wording of its panic to the page's download.
                let (before, after) = (text.get(..index), text.get(index + 1..));
                return (before.unwrap_or_default(), after.unwrap_or_default());
            }
            b'{' => depth += 1,
            b'}' => depth -= 1,
            _ => {}
        }
    }
    (text, "")
}

/// Keeps text that may run the other way from reordering the sentence around it.
pub fn isolate(text: &str) -> String {
    if language::direction() == "rtl" || text.chars().any(is_right_to_left) {
        ["\u{2068}", text, "\u{2069}"].concat()
    } else {
        text.into()
    }
}

/// Whether it is in a block that Unicode keeps for right-to-left scripts.
fn is_right_to_left(character: char) -> bool {
    matches!(
        u32::from(character),
        0x590..=0x8ff | 0xfb1d..=0xfdff | 0xfe70..=0xfeff | 0x10800..=0x10fff | 0x1e800..=0x1efff
    )
}
