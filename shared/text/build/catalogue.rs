//! One language's Fluent files, parsed.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use fluent_syntax::{ast, parser};

use crate::parameter::Parameter;

/// The file of terms and phrases that only other messages refer to. Each language has its own.
pub const PHRASES: &str = "phrases";
/// The file whose messages travel from the server to the page by name.
pub const REFUSALS: &str = "refusal";

/// How a file's messages reach a player.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Delivery {
    /// Inside the page's HTML.
    First,
    /// In a file that the page fetches once it is playable.
    Rest,
    /// Only the server and its build write them.
    Server,
}

impl Delivery {
    fn of(file: &str) -> Result<Self> {
        Ok(match file {
            "common" | "connection" | "identity" | "language" | "matching" | "online" | "round"
            | "seats" | "settings" | "verdict" => Self::First,
            "browse" | "event" | "help" | "learn" | REFUSALS | "review" | "study" => Self::Rest,
            "names" | "preview" | "shell" | "standings" => Self::Server,
            _ => bail!("add {file}.ftl to `Delivery::of` in shared/text/build/catalogue.rs"),
        })
    }
}

/// A message or a term.
pub struct Entry {
    /// The name of its file, without `.ftl`.
    pub file: String,
    /// The lines of the comment just above it.
    pub comment: Vec<String>,
    /// Its text.
    pub pattern: ast::Pattern<String>,
}

/// What code knows of a message. The English catalogue declares it for every language.
pub struct Declaration {
    /// The name of its file, which is also that of its Rust module.
    pub file: String,
    /// Its id without the file's name in front.
    pub name: String,
    /// How it reaches a player.
    pub delivery: Delivery,
    /// Its arguments, in the order in which its function takes them.
    pub parameters: Vec<Parameter>,
}

impl Declaration {
    /// The name of its Rust function.
    pub fn function(&self) -> String {
        self.name.replace('-', "_")
    }

    /// Its id in the Fluent files.
    pub fn id(&self) -> String {
        format!("{}-{}", self.file, self.name)
    }
}

/// The messages and terms of one language.
#[derive(Default)]
pub struct Catalogue {
    /// By id. A term's id starts with its dash.
    pub entries: BTreeMap<String, Entry>,
}

impl Catalogue {
    /// Parses one file and adds its entries.
    pub fn add_file(&mut self, file: &str, source: &str) -> Result<()> {
        let resource = match parser::parse(source.to_owned()) {
            Ok(resource) => resource,
            Err((_, errors)) => {
                let before = source.bytes().take(errors[0].pos.start);
                let line = 1 + before.filter(|&byte| byte == b'\n').count();
                bail!("line {line}: {}", errors[0]);
            }
        };
        for entry in resource.body {
            let (id, comment, pattern, attributes) = match entry {
                ast::Entry::Message(it) => (it.id.name, it.comment, it.value, it.attributes),
                ast::Entry::Term(it) => {
                    let id = format!("-{}", it.id.name);
                    (id, it.comment, Some(it.value), it.attributes)
                }
                _ => continue,
            };
            let Some(pattern) = pattern.filter(|_| attributes.is_empty()) else {
                bail!("{id} has attributes, which are not supported");
            };
            ensure!(!self.entries.contains_key(&id), "{id} is defined twice");
            let entry = Entry {
                file: file.into(),
                comment: comment.map(|comment| comment.content).unwrap_or_default(),
                pattern,
            };
            self.entries.insert(id, entry);
        }
        Ok(())
    }

    /// The messages that code may ask for. A message's place in this list is its number.
    pub fn declarations(&self) -> Result<Vec<Declaration>> {
        let mut declarations = Vec::new();
        for (id, Entry { file, comment, .. }) in &self.entries {
            if file == PHRASES {
                continue;
            }
            let name = id
                .strip_prefix(&format!("{file}-"))
                .with_context(|| format!("{id} is in {file}.ftl, so must start with {file}-"))?;
            declarations.push(Declaration {
                file: file.clone(),
                name: name.into(),
                delivery: Delivery::of(file)?,
                parameters: Parameter::read_all(comment).with_context(|| format!("in {id}"))?,
            });
        }
        declarations.sort_by_key(|declaration| declaration.delivery);
        Ok(declarations)
    }
}
