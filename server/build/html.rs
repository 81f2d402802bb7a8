//! The HTML shells: `index.html` around a screen that is drawn at build time.

use std::fs;
use std::path::Path;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use dots_page::{SCREEN_STYLES, Shell};
use dots_text::Language;
use sha2::{Digest, Sha256};

use crate::assets::Assets;
use crate::read_static;
use crate::squeeze::squeeze;

const STYLES: &str = "../client-web/styles";

/// Writes each shell to `out`, and tells the server what its security policy must allow.
///
/// The styles are in the HTML itself so that the first paint waits for nothing, and the scripts so
/// that they cannot go missing.
pub fn write_shells(assets: &Assets, out: &Path) -> Result<()> {
    let styles = squeeze(&assets.link(&common_styles()?));
    let preflight = squeeze(&read_static("preflight.js")?);
    let loader = squeeze(&read_static("loader.js")?);
    allow("SCRIPT_SOURCES", &[&preflight, &loader]);
    allow("STYLE_SOURCES", &[&[&*styles][..], &SCREEN_STYLES].concat());

    let template = assets
        .link(&read_static("index.html")?)
        .replace("<!--preflight-->", &preflight)
        .replace("<!--loader-->", &loader)
        .replace("<!--styles-->", &styles)
        .replace("<!--words-->", &Language::english().first_bundle());
    for (name, shell) in [
        ("home.html", Shell::Home),
        ("room.html", Shell::Room),
        ("loading.html", Shell::Loading),
    ] {
        let html = template.replace("<!--app-->", &dots_page::prerender(shell));
        fs::write(out.join(name), html)?;
    }
    Ok(())
}

/// Sets a variable for the server's compiler to the hashes of these inline scripts or styles.
fn allow(variable: &str, contents: &[&str]) {
    let source = |content| {
        format!(
            "'sha256-{}'",
            BASE64_STANDARD.encode(Sha256::digest(content))
        )
    };
    let sources: Vec<_> = contents.iter().map(source).collect();
    println!("cargo::rustc-env={variable}={}", sources.join(" "));
}

/// The style sheets that every screen has, as one, in the order of their names.
fn common_styles() -> Result<String> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(STYLES)? {
        paths.push(entry?.path());
    }
    paths.retain(|path| path.is_file());
    paths.sort();
    paths
        .iter()
        .map(|path| Ok(fs::read_to_string(path)?))
        .collect()
}
