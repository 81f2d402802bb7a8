//! The HTML shells: `index.html` around a screen that is drawn at build time.

use std::fs;
use std::path::Path;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use dots_page::{SCREEN_STYLES, Shell};
use dots_text::LANGUAGES;
use sha2::{Digest, Sha256};

use crate::assets::Assets;
use crate::squeeze::squeeze;
use crate::{STATIC, languages, read_static};

const STYLES: &str = "../client-web/styles";

/// Writes each shell in each language to `out`, with a table of them for the server to include, and
/// tells the server what its security policy must allow.
///
/// The styles are in the HTML itself so that the first paint waits for nothing, and the scripts so
/// that they cannot go missing.
pub fn write_shells(assets: &Assets, out: &Path) -> Result<()> {
    let styles = squeeze(&common_styles()?).replace("FONT_URL", &font_url()?);
    let preflight = squeeze(&read_static("preflight.js")?);
    let loader = squeeze(&read_static("loader.js")?);
    allow("SCRIPT_SOURCES", &[&preflight, &loader]);
    allow("STYLE_SOURCES", &[&[&*styles][..], &SCREEN_STYLES].concat());

    println!(
        "cargo::rustc-env=FIRST_MODULE={}",
        assets.link("assets/page_bg.wasm")
    );

    let template = read_static("index.html")?;
    let mut table = String::new();
    for language in LANGUAGES {
        let template = assets
            .link(&languages::fill_html(&template, language))
            .replace("<!--preflight-->", &preflight)
            .replace("<!--loader-->", &loader)
            .replace("<!--styles-->", &styles);
        table += &format!("Shells {{ tag: {:?}, ", language.tag);
        for (name, shell) in [
            ("home", Shell::Home),
            ("room", Shell::Room),
            ("loading", Shell::Loading),
        ] {
            let screen = language.scope(|| dots_page::prerender(shell));
            let file = out.join(format!("{name}.{}.html", language.tag));
            fs::write(&file, template.replace("<!--app-->", &screen))?;
            table += &format!("{name}: include_str!({file:?}), ");
        }
        table += "},\n";
    }
    Ok(fs::write(out.join("shells.rs"), format!("&[{table}]"))?)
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

/// The font, as a URL that holds it. In the HTML it travels while the network would be idle, before
/// the first module begins to arrive.
fn font_url() -> Result<String> {
    let font = fs::read(Path::new(STATIC).join("fredoka.woff2"))?;
    Ok(format!(
        "data:font/woff2;base64,{}",
        BASE64_STANDARD.encode(font)
    ))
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
