//! Builds the web client and packs it for `src/net/http/assets.rs`, so that `cargo build` alone
//! gives the whole product. `docs/page.md` describes the steps.

#[path = "build/assets.rs"]
mod assets;
#[path = "build/html.rs"]
mod html;
#[path = "build/languages.rs"]
mod languages;
#[path = "build/reorder.rs"]
mod reorder;
#[path = "build/squeeze.rs"]
mod squeeze;
#[path = "build/wasm.rs"]
mod wasm;

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use dots_text::LANGUAGES;

use crate::assets::Assets;

const STATIC: &str = "../client-web/static";

fn main() -> Result<()> {
    for source in [
        "../client-web",
        "../shared/ai",
        "../shared/protocol",
        "../shared/rules",
        "../shared/text",
        "../locales",
        "../Cargo.toml",
        "../Cargo.lock",
        "migrations",
    ] {
        println!("cargo::rerun-if-changed={source}");
    }
    wasm::expect_target()?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let release = env::var("PROFILE")? == "release";
    // Beside the outer build's folders, where `cargo build`, `test` and `clippy` all find it again.
    let profile_dir = out.ancestors().nth(3).context("OUT_DIR is too short")?;
    let builder = wasm::Builder {
        target_dir: profile_dir.join("client-web"),
        out: out.clone(),
        release,
    };

    // A file comes after those that it mentions, so that its hash covers theirs.
    let mut assets = Assets::new(&out, release);
    for name in ["icon-180.png", "icon-192.png", "icon-512.png"] {
        assets.add_hashed(name, &fs::read(Path::new(STATIC).join(name))?)?;
    }
    for (name, program) in [("engine", builder.engine()?), ("page", builder.page()?)] {
        for (name, chunk) in &program.chunks {
            assets.add_hashed(name, chunk)?;
        }
        assets.add_hashed(&format!("{name}_bg.wasm"), &program.module)?;
        assets.add_text(&format!("{name}.js"), &program.script)?;
    }
    for name in ["icon.svg", "worker.js"] {
        assets.add_text(name, &read_static(name)?)?;
    }
    let shared_count = assets.hashed_paths().len();
    for language in LANGUAGES {
        languages::add_files(&mut assets, language)?;
    }
    add_service_worker(&mut assets, shared_count)?;
    html::write_shells(&assets, &out)?;
    assets.finish()
}

/// The first `shared_count` of the files are for every language, and the others for one each.
fn add_service_worker(assets: &mut Assets, shared_count: usize) -> Result<()> {
    let mut files = assets.hashed_paths();
    let language_files = files.split_off(shared_count);
    // Only an installed app needs the large icons.
    files.retain(|path| !path.ends_with(".png"));
    let script = read_static("service-worker.js")?
        .replace(r#"["FILES"]"#, &format!("{files:?}"))
        .replace(r#"["LANGUAGE_FILES"]"#, &format!("{language_files:?}"));
    assets.add("service-worker.js", script.as_bytes())
}

fn read_static(name: &str) -> Result<String> {
    fs::read_to_string(Path::new(STATIC).join(name)).with_context(|| format!("cannot read {name}"))
}
