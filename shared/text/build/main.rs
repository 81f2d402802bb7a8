//! Checks the catalogues in `locales/`, and turns them into Rust: a function for each English
//! message, and a list of templates for each language. `docs/text.md` describes the whole.

mod catalogue;
mod parameter;
mod pseudo;
mod rust;
mod template;

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

use catalogue::Catalogue;

const LOCALES: &str = "../../locales";
const ENGLISH: &str = "en";

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed={LOCALES}");
    let english = read(ENGLISH)?;
    let messages = english.declarations()?;

    let mut tags = file_names(Path::new(LOCALES))?;
    tags.sort_by_key(|tag| tag != ENGLISH);
    let mut languages = Vec::new();
    for tag in tags {
        let templates = template::compile(&read(&tag)?, &messages, str::to_owned)
            .with_context(|| format!("in locales/{tag}"))?;
        languages.push((tag, templates));
    }
    languages.push((pseudo::TAG.into(), pseudo::compile(english, &messages)?));

    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("messages.rs"), rust::functions(&messages)?)?;
    fs::write(out.join("languages.rs"), rust::languages(&languages))?;
    // For the test that each is used.
    let functions = messages
        .iter()
        .map(|it| format!("{}::{}\n", it.file, it.function()));
    fs::write(out.join("functions.txt"), functions.collect::<String>())?;
    Ok(())
}

fn read(tag: &str) -> Result<Catalogue> {
    let folder = Path::new(LOCALES).join(tag);
    let mut catalogue = Catalogue::default();
    for name in file_names(&folder)? {
        let source = fs::read_to_string(folder.join(&name))?;
        catalogue
            .add_file(name.trim_end_matches(".ftl"), &source)
            .with_context(|| format!("in locales/{tag}/{name}"))?;
    }
    Ok(catalogue)
}

/// The names in a folder, sorted, without hidden ones such as an editor's swap file.
fn file_names(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    Ok(names)
}
