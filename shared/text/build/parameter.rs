//! A message's arguments, as its comment declares them: `# $count (Number) - How many.`

use anyhow::{Context, Result, bail};

/// One argument of a message.
pub struct Parameter {
    /// Without the `$`.
    pub name: String,
    /// What it may be.
    pub kind: Kind,
}

/// The type of an argument.
#[derive(PartialEq)]
pub enum Kind {
    /// A name, a code, or another whole message.
    Text,
    /// A whole number that is not negative.
    Number,
    /// The reader (`[you]`), or someone else by name.
    Person,
    /// `[yes]` or `[no]`.
    Flag,
    /// One of a few keys, declared like `Side: top, bottom`. It becomes a Rust enum.
    Choice { name: String, keys: Vec<String> },
}

impl Parameter {
    /// Reads each line of a comment that starts with `$`.
    pub fn read_all(comment: &[String]) -> Result<Vec<Self>> {
        let lines = comment.iter().filter_map(|line| line.strip_prefix('$'));
        lines.map(Self::read).collect()
    }

    fn read(line: &str) -> Result<Self> {
        let malformed = || format!("write ${line} like this: $count (Number) - How many.");
        let (name, rest) = line.split_once(" (").with_context(malformed)?;
        let (kind, _) = rest.split_once(')').with_context(malformed)?;
        let kind = match (kind, kind.split_once(": ")) {
            ("Text", _) => Kind::Text,
            ("Number", _) => Kind::Number,
            ("Person", _) => Kind::Person,
            ("Flag", _) => Kind::Flag,
            (_, Some((name, keys))) => Kind::Choice {
                name: name.into(),
                keys: keys.split(", ").map(String::from).collect(),
            },
            _ => bail!("${name} has the unknown type {kind}"),
        };
        Ok(Self {
            name: name.into(),
            kind,
        })
    }
}
