//! What differs between languages in the web client's files.

use anyhow::Result;
use dots_text::{Language, common, shell};

use crate::assets::Assets;
use crate::read_static;

/// Adds a language's web manifest, and the words that are not in its HTML.
pub fn add_files(assets: &mut Assets, language: &'static Language) -> Result<()> {
    let messages: [Placeholder; 3] = [
        ("{name}", common::product),
        ("{short-name}", common::brand),
        ("{description}", shell::description),
    ];
    let escape = |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"");
    let manifest = fill(
        &read_static("app.webmanifest")?,
        language,
        &messages,
        escape,
    );
    let tag = language.tag;
    assets.add_text(&format!("app-{tag}.webmanifest"), &manifest)?;
    assets.add_hashed(
        &format!("words-{tag}.txt"),
        language.rest_bundle().as_bytes(),
    )
}

/// Puts a language's words into `index.html`.
pub fn fill_html(html: &str, language: &'static Language) -> String {
    let messages: [Placeholder; 5] = [
        ("{no-javascript}", shell::no_javascript),
        ("{no-webassembly}", shell::no_webassembly),
        ("{too-old}", shell::too_old),
        ("{failed}", shell::failed),
        ("{crashed}", shell::crashed),
    ];
    // No message has a `<`.
    let escape = |text: &str| text.replace('&', "&amp;");
    fill(html, language, &messages, escape).replace("<!--words-->", &language.first_bundle())
}

/// A mark in a file, and the message that replaces it.
type Placeholder = (&'static str, fn() -> &'static str);

fn fill(
    file: &str,
    language: &'static Language,
    messages: &[Placeholder],
    escape: fn(&str) -> String,
) -> String {
    let mut filled = file
        .replace("{language}", language.tag)
        .replace("{direction}", language.direction());
    for &(mark, message) in messages {
        filled = filled.replace(mark, &escape(language.scope(message)));
    }
    filled
}
