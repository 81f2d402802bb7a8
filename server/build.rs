//! Builds the web client and packs it for `src/http/assets.rs`, so that `cargo build` alone gives
//! the whole product.

#[path = "build/shrink.rs"]
mod shrink;

use std::fmt::Write as _;
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use dots_page::Shell;
use sha2::{Digest, Sha256};
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";
const STATIC: &str = "../client-web/static";
const STYLES: &str = "../client-web/styles";
/// LLVM gives a function with one caller a bonus of 15,000 towards being inlined, and this takes
/// back nearly all of it. Copies of generic code then stay alike, and the page's download
/// compresses 5% smaller.
const INLINE_LITTLE: &str = "-Cllvm-args=-inline-threshold=-14850";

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
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let release = env::var("PROFILE")? == "release";
    expect_wasm_target()?;
    let mut bundle = Bundle {
        out,
        release,
        hashed_names: Vec::new(),
        table: String::new(),
    };

    // A file comes after those that it mentions, so that its hash covers theirs.
    for name in [
        "icon-180.png",
        "icon-192.png",
        "icon-512.png",
        "fredoka.woff2",
    ] {
        bundle.add_hashed(name, &fs::read(Path::new(STATIC).join(name))?)?;
    }
    for name in ["engine", "home", "play", "browse", "events"] {
        let module = build_wasm(
            &bundle.out,
            release,
            if name == "engine" { "worker" } else { name },
        )?;
        let mut bindgen = Bindgen::new();
        bindgen.input_path(module).out_name(name).web(true)?;
        let mut output = bindgen
            .remove_name_section(release)
            .remove_producers_section(true)
            .generate_output()?;
        if release {
            shrink::trap_at_once(output.wasm_mut());
        }
        let script = squeeze(output.js());
        let script = shrink::shorten_imports(output.wasm_mut(), &script)?;
        bundle.add_hashed(&format!("{name}_bg.wasm"), &output.wasm_mut().emit_wasm())?;
        bundle.add_text(&format!("{name}.js"), &script)?;
    }
    for name in ["icon.svg", "app.webmanifest", "worker.js"] {
        bundle.add_text(name, &read_static(name)?)?;
    }

    // Only an installed app needs the large icons, and an event needs the server.
    let offline = bundle
        .hashed_names
        .iter()
        .filter(|(name, _)| !name.ends_with(".png") && !name.starts_with("events"));
    let offline: Vec<_> = offline
        .map(|(_, hashed)| format!("assets/{hashed}"))
        .collect();
    let service_worker =
        read_static("service-worker.js")?.replace(r#"["FILES"]"#, &format!("{offline:?}"));
    bundle.add("service-worker.js", service_worker.as_bytes())?;

    // In the HTML itself: the styles so that the first paint waits for nothing, the scripts so that
    // they cannot go missing.
    let (play_styles, loader) = (
        squeeze(&bundle.link(&styles("")?)),
        squeeze(&read_static("loader.js")?),
    );
    let preflight = squeeze(&read_static("preflight.js")?);
    let browse_styles = format!("{play_styles}\n{}", squeeze(&styles("browse")?));
    let event_styles = format!("{browse_styles}\n{}", squeeze(&styles("events")?));
    let source = |content: &str| {
        format!(
            "'sha256-{}'",
            BASE64_STANDARD.encode(Sha256::digest(content))
        )
    };
    println!(
        "cargo::rustc-env=SCRIPT_SOURCES={} {}",
        source(&preflight),
        source(&loader)
    );
    println!(
        "cargo::rustc-env=STYLE_SOURCES={}",
        [&play_styles, &browse_styles, &event_styles]
            .map(|styles| source(styles))
            .join(" ")
    );
    let page = read_static("index.html")?;
    for (name, shell, module, styles) in [
        ("home", Shell::Home, "home", &play_styles),
        ("room", Shell::Room, "play", &play_styles),
        ("browse", Shell::Browse, "browse", &browse_styles),
        ("events", Shell::Browse, "events", &event_styles),
    ] {
        let next = if module == "home" {
            "assets/play_bg.wasm assets/play.js"
        } else {
            ""
        };
        let page = bundle.link(&page.replace("MODULE", module).replace("NEXT", next));
        let page = page
            .replace("<!--preflight-->", &preflight)
            .replace("<!--loader-->", &loader);
        let page = page
            .replace("<!--styles-->", styles)
            .replace("<!--app-->", &dots_page::prerender(shell));
        fs::write(bundle.out.join(format!("{name}.html")), page)?;
    }
    Ok(fs::write(
        bundle.out.join("assets.rs"),
        format!("&[{}]", bundle.table),
    )?)
}

fn expect_wasm_target() -> Result<()> {
    let libraries = Command::new(env::var("RUSTC")?)
        .args(["--print", "target-libdir", "--target", TARGET])
        .output()?;
    ensure!(
        Path::new(str::from_utf8(&libraries.stdout)?.trim()).is_dir(),
        "the web client needs Rust's WebAssembly target; add it with: rustup target add {TARGET}"
    );
    Ok(())
}

/// Builds one module, and returns its path.
fn build_wasm(out: &Path, release: bool, name: &str) -> Result<PathBuf> {
    let (binary, profile) = (
        format!("dots-{name}"),
        if release { "wasm" } else { "wasm-dev" },
    );
    // Beside the outer build's folders, where `cargo build`, `test` and `clippy` all find it again.
    let target_dir = out
        .ancestors()
        .nth(3)
        .context("OUT_DIR is not in a target folder")?
        .join("client-web");
    let mut cargo = Command::new(env::var("CARGO")?);
    // The worker names the page's package too, so that both use one build of their dependencies.
    let is_worker = name == "worker";
    cargo.args(if is_worker {
        &["build", "--package", "dots-worker"][..]
    } else {
        &["rustc"]
    });
    cargo.args([
        "--package",
        "dots-page",
        "--bin",
        &binary,
        "--target",
        TARGET,
        "--profile",
        profile,
        "--locked",
    ]);
    cargo.arg("--target-dir").arg(&target_dir);
    if release && !is_worker {
        cargo.args(["--", INLINE_LITTLE]);
    }
    // These are meant for the server's own compiler run.
    cargo
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("RUSTFLAGS")
        .env_remove("RUSTC_WORKSPACE_WRAPPER");
    ensure!(cargo.status()?.success(), "the web client did not build");
    Ok(target_dir
        .join(TARGET)
        .join(profile)
        .join(binary)
        .with_extension("wasm"))
}

fn read_static(name: &str) -> Result<String> {
    fs::read_to_string(Path::new(STATIC).join(name)).with_context(|| format!("cannot read {name}"))
}

/// The style sheets of one folder as one, in the order of their names.
fn styles(folder: &str) -> Result<String> {
    let entries = fs::read_dir(Path::new(STYLES).join(folder))?;
    let mut sheets = entries
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    sheets.retain(|sheet| sheet.is_file());
    sheets.sort();
    sheets
        .iter()
        .map(|sheet| Ok(fs::read_to_string(sheet)?))
        .collect()
}

/// Drops indentation, and the lines that are only a comment.
fn squeeze(source: &str) -> String {
    let is_comment =
        |line: &str| line.starts_with("//") || line.starts_with("/*") && line.ends_with("*/");
    source
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !is_comment(line))
        .collect::<Vec<_>>()
        .join("\n")
}

struct Bundle {
    out: PathBuf,
    release: bool,
    hashed_names: Vec<(String, String)>,
    /// Rust source: one `Asset` for each file.
    table: String,
}

impl Bundle {
    /// Points each mention of a file at its hashed name.
    fn link(&self, text: &str) -> String {
        let rename = |text: String, (name, hashed): &(String, String)| {
            text.replace(&format!("/{name}"), &format!("/{hashed}"))
        };
        self.hashed_names.iter().fold(text.into(), rename)
    }

    fn add_text(&mut self, name: &str, text: &str) -> Result<()> {
        self.add_hashed(name, self.link(text).as_bytes())
    }

    fn add_hashed(&mut self, name: &str, content: &[u8]) -> Result<()> {
        let hashed = name.replacen(
            '.',
            &format!(".{}.", hex::encode(&Sha256::digest(content)[..6])),
            1,
        );
        self.add(&format!("assets/{hashed}"), content)?;
        self.hashed_names.push((name.into(), hashed));
        Ok(())
    }

    fn add(&mut self, path: &str, content: &[u8]) -> Result<()> {
        let (mut brotli, mut gzip) = (Vec::new(), Vec::new());
        brotli::CompressorWriter::new(&mut brotli, 4096, if self.release { 11 } else { 1 }, 22)
            .write_all(content)?;
        if self.release {
            zopfli::compress(
                zopfli::Options::default(),
                zopfli::Format::Gzip,
                content,
                &mut gzip,
            )?;
        } else {
            flate2::write::GzEncoder::new(&mut gzip, flate2::Compression::fast())
                .write_all(content)?;
        }

        // Named by position, so that a rebuild overwrites the last one's files.
        let index = self.hashed_names.len();
        write!(self.table, "Asset {{ path: {path:?}, ")?;
        for (field, bytes) in [("plain", content), ("brotli", &brotli), ("gzip", &gzip)] {
            let file = self.out.join(format!("{index}.{field}"));
            fs::write(&file, bytes)?;
            write!(self.table, "{field}: include_bytes!({file:?}), ")?;
        }
        Ok(writeln!(self.table, "}},")?)
    }
}
