//! Every message is asked for somewhere, so that nobody translates or downloads one for nothing.
//! Code must name it as `file::message` or `text::message` for this to find it.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

/// The code that ships, from the repository's root.
const SOURCES: [&str; 6] = [
    "client-web/page/src",
    "server/build",
    "server/build.rs",
    "server/src",
    "shared/core/src",
    "shared/text/src",
];
/// The names under which the page passes on the messages of several files.
const ALIASES: [&str; 2] = ["text", "words"];

fn read_all(path: &Path) -> String {
    if path.is_dir() {
        let entries = fs::read_dir(path).unwrap();
        entries
            .map(|entry| read_all(&entry.unwrap().path()))
            .collect()
    } else {
        fs::read_to_string(path).unwrap()
    }
}

#[test]
fn every_message_is_used() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let source = SOURCES.map(|path| read_all(&root.join(path))).concat();
    let mut mentioned = HashSet::new();
    for path in source.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c)) {
        let mut segments = path.rsplit("::");
        mentioned.insert((segments.next(), segments.next()));
    }

    let functions = include_str!(concat!(env!("OUT_DIR"), "/functions.txt"));
    let is_unused = |function: &&str| {
        let (file, name) = function.split_once("::").unwrap();
        let mut modules = ALIASES.into_iter().chain([file]);
        !modules.any(|module| mentioned.contains(&(Some(name), Some(module))))
    };
    let unused: Vec<_> = functions.lines().filter(is_unused).collect();
    assert!(unused.is_empty(), "remove these from locales/: {unused:?}");
}
