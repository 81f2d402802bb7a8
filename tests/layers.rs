//! Keeps the layers of the server and of the page.
//!
//! Each crate's `lib.rs` lists its modules from the top layer down. A module may use only those
//! that come after it, so there can be no cycle.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use proc_macro2::{TokenStream, TokenTree};

#[test]
fn the_servers_modules_use_only_the_layers_below_them() {
    assert_eq!(violations(&repository().join("server/src")), [""; 0]);
}

#[test]
fn the_pages_modules_use_only_the_layers_below_them() {
    let source = repository().join("client-web/page/src");
    assert_eq!(violations(&source), [""; 0]);
}

#[test]
fn the_core_needs_no_runtime_and_no_database() {
    let output = Command::new(env!("CARGO"))
        .args([
            "tree",
            "--locked",
            "--package",
            "dots-core",
            "--prefix",
            "none",
        ])
        .output()
        .unwrap();
    let tree = String::from_utf8(output.stdout).unwrap();
    assert!(
        tree.contains("dots-rules"),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    for line in tree.lines() {
        assert!(
            !line.starts_with("tokio") && !line.starts_with("sqlx"),
            "it depends on {line}"
        );
    }
}

#[test]
fn the_check_finds_every_way_of_reaching_up() {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path();
    fs::create_dir(source.join("low")).unwrap();
    for (file, code) in [
        (
            "lib.rs",
            "mod high; pub mod low; mod base; pub use high::Thing;",
        ),
        ("high.rs", "use crate::{base, low::inner};"),
        ("base.rs", "// crate::high\nmod tests { use super::*; }"),
        ("low/mod.rs", "use crate::{base::A, high::B};"),
        ("low/call.rs", "fn f() { view! { (crate::high::g()) } }"),
        ("low/root.rs", "use crate::Thing;"),
        (
            "low/parent.rs",
            "use super::sibling; use super::super::high;",
        ),
    ] {
        fs::write(source.join(file), code).unwrap();
    }
    assert_eq!(
        violations(source),
        [
            "low/call.rs uses high",
            "low/mod.rs uses high",
            "low/parent.rs uses high",
            "low/root.rs uses Thing"
        ]
    );
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// Each use of something at the crate's root that is not the user's own layer or a lower one.
fn violations(source: &Path) -> Vec<String> {
    let layers = declared_modules(&source.join("lib.rs"));
    assert!(layers.len() > 2, "lib.rs declares only {layers:?}");
    let mut violations = Vec::new();
    for (index, layer) in layers.iter().enumerate() {
        let mut files = rust_files(&source.join(layer));
        files.extend(Some(source.join(format!("{layer}.rs"))).filter(|file| file.exists()));
        for file in files {
            let relative = file.strip_prefix(source).unwrap();
            let depth = relative.iter().count() - usize::from(relative.ends_with("mod.rs"));
            for name in names_from_root(&tokens(&file), depth) {
                if !layers[index..].contains(&name) {
                    violations.push(format!("{} uses {name}", relative.display()));
                }
            }
        }
    }
    violations.sort();
    violations
}

fn tokens(file: &Path) -> Vec<TokenTree> {
    let stream: TokenStream = fs::read_to_string(file).unwrap().parse().unwrap();
    stream.into_iter().collect()
}

/// The names in a file's `mod NAME;` lines, in order.
fn declared_modules(file: &Path) -> Vec<String> {
    let words: Vec<_> = tokens(file).iter().map(ToString::to_string).collect();
    let declarations = words
        .windows(3)
        .filter(|words| words[0] == "mod" && words[2] == ";");
    declarations.map(|words| words[1].clone()).collect()
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(rust_files(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files
}

/// The first name of every path that starts at the crate's root: after `crate::`, or after as many
/// `super::` as the module is deep.
fn names_from_root(tokens: &[TokenTree], depth: usize) -> Vec<String> {
    let mut names = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let before = &tokens[..index];
        let is_at_root = follows(before, &["crate", ":", ":"])
            || follows(before, &["super", ":", ":"].repeat(depth));
        match token {
            TokenTree::Group(group) => {
                let inner: Vec<_> = group.stream().into_iter().collect();
                if is_at_root {
                    let paths = inner.split(|token| is(token, ","));
                    names.extend(
                        paths
                            .filter_map(|path| path.first())
                            .map(ToString::to_string),
                    );
                } else {
                    let is_module = index >= 2 && is(&tokens[index - 2], "mod");
                    names.extend(names_from_root(&inner, depth + usize::from(is_module)));
                }
            }
            name if is_at_root => names.push(name.to_string()),
            _ => {}
        }
    }
    names
}

/// Whether the tokens end with these words.
fn follows(tokens: &[TokenTree], words: &[&str]) -> bool {
    let mut last_first = tokens.iter().rev().zip(words.iter().rev());
    tokens.len() >= words.len() && last_first.all(|(token, word)| is(token, word))
}

fn is(token: &TokenTree, word: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == word
}
