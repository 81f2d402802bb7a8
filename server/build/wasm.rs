//! Turns the web client's crates into WebAssembly modules and the scripts that start them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};
use wasm_bindgen_cli_support::Bindgen;

use crate::reorder::reorder;
use crate::squeeze::squeeze;

const TARGET: &str = "wasm32-unknown-unknown";
/// LLVM gives a function with one caller a bonus of 15,000 towards being inlined, and this takes
/// back nearly all of it. Copies of generic code then stay alike, and the page's download
/// compresses 5% smaller.
const INLINE_LITTLE: &str = "-Cllvm-args=-inline-threshold=-14850";
/// The splitter reads from the relocations which function needs which.
const KEEP_RELOCATIONS: &str = "-Clink-arg=--emit-relocs";
/// What the splitter calls its script, which loads the chunks.
const CHUNK_LOADER: &str = "./chunks.js";

/// A program, ready for a browser.
pub struct Program {
    pub script: String,
    pub module: Vec<u8>,
    /// The parts that are loaded when needed, each with its file name.
    pub chunks: Vec<(String, Vec<u8>)>,
}

/// Where and how to build.
pub struct Builder {
    /// For files on their way.
    pub out: PathBuf,
    /// Cargo's own folder for these crates.
    pub target_dir: PathBuf,
    pub release: bool,
}

impl Builder {
    /// The computer players, for a Web Worker.
    pub fn engine(&self) -> Result<Program> {
        // The page's package is named too, so that both use one build of their dependencies.
        let packages = [
            "build",
            "--package",
            "dots-worker",
            "--package",
            "dots-page",
        ];
        let linked = self.compile("dots-worker", &packages, &[])?;
        self.bind(&linked, "engine")
    }

    /// The page, cut into a first module and chunks.
    pub fn page(&self) -> Result<Program> {
        let mut flags = vec!["--", KEEP_RELOCATIONS];
        if self.release {
            flags.push(INLINE_LITTLE);
        }
        let linked = self.compile("dots-page", &["rustc", "--package", "dots-page"], &flags)?;
        let linked = fs::read(linked)?;

        let folder = self.out.join("split");
        let first = folder.join("first.wasm");
        let mut options = wasm_split_cli_support::Options::new(&linked);
        options.output_dir = &folder;
        options.main_out_path = &first;
        options.link_name = CHUNK_LOADER;
        let split = wasm_split_cli_support::transform(options)
            .map_err(|cause| anyhow!("cannot split the page: {cause:?}"))?;

        let mut program = self.bind(&first, "page")?;
        let chunk_loader = squeeze(&fs::read_to_string(folder.join(CHUNK_LOADER))?);
        program.script = join_scripts(&program.script, &chunk_loader, split.prefetch_map.keys())?;
        for path in split.split_modules {
            let name = path.file_name().context("a chunk has no name")?.display();
            let chunk = self.finish(fs::read(&path)?)?;
            program.chunks.push((name.to_string(), chunk));
        }
        Ok(program)
    }

    /// Runs Cargo, and returns the path of the linked module.
    fn compile(&self, binary: &str, command: &[&str], flags: &[&str]) -> Result<PathBuf> {
        let profile = if self.release { "wasm" } else { "wasm-dev" };
        let status = Command::new(env::var("CARGO")?)
            .args(command)
            .args(["--bin", binary, "--target", TARGET, "--profile", profile])
            .args(["--locked", "--target-dir"])
            .arg(&self.target_dir)
            .args(flags)
            // These are meant for the server's own compiler run.
            .env_remove("CARGO_ENCODED_RUSTFLAGS")
            .env_remove("RUSTFLAGS")
            .env_remove("RUSTC_WORKSPACE_WRAPPER")
            .status()?;
        ensure!(status.success(), "the web client did not build");
        let folder = self.target_dir.join(TARGET).join(profile);
        Ok(folder.join(binary).with_extension("wasm"))
    }

    /// Runs wasm-bindgen, which writes the script between a module and the browser.
    fn bind(&self, module: &Path, name: &str) -> Result<Program> {
        let mut output = Bindgen::new()
            .input_path(module)
            .out_name(name)
            .web(true)?
            // Chunks import the memory and the function table.
            .keep_lld_exports(true)
            .generate_output()?;
        let script = squeeze(output.js());
        Ok(Program {
            script: shorten_imports(output.wasm_mut(), script)?,
            module: self.finish(output.wasm_mut().emit_wasm())?,
            chunks: Vec::new(),
        })
    }

    fn finish(&self, module: Vec<u8>) -> Result<Vec<u8>> {
        if self.release {
            reorder(&module)
        } else {
            Ok(module)
        }
    }
}

/// Says how to get Rust's WebAssembly target, if it is missing.
pub fn expect_target() -> Result<()> {
    let libraries = Command::new(env::var("RUSTC")?)
        .args(["--print", "target-libdir", "--target", TARGET])
        .output()?;
    ensure!(
        Path::new(str::from_utf8(&libraries.stdout)?.trim()).is_dir(),
        "the web client needs Rust's WebAssembly target; add it with: rustup target add {TARGET}"
    );
    Ok(())
}

/// Imports are named by hashes, which do not compress and stand in both files. Returns the script,
/// renamed to match.
fn shorten_imports(module: &mut walrus::Module, mut script: String) -> Result<String> {
    let imports = module.imports.iter_mut();
    for (index, import) in imports.filter(|it| it.module != CHUNK_LOADER).enumerate() {
        let key = format!("{}:", import.name);
        ensure!(
            script.matches(&key).count() == 1,
            "the script does not define {} exactly once",
            import.name
        );
        import.name = format!("i{index}");
        script = script.replace(&key, &format!("{}:", import.name));
    }
    Ok(script)
}

/// The two scripts import each other, so neither could be named by its hash. This makes them one.
fn join_scripts<'a>(
    bindings: &str,
    chunk_loader: &str,
    chunk_names: impl Iterator<Item = &'a String>,
) -> Result<String> {
    let mut loaders: Vec<_> = chunk_names
        .map(|name| format!("__wasm_split_load_{name}"))
        .collect();
    loaders.sort();
    let loaders = loaders.join(",");

    let (first_line, rest) = chunk_loader.split_once('\n').unwrap_or_default();
    ensure!(
        first_line.starts_with("import { initSync }"),
        "the chunk loader does not begin by importing the bindings"
    );
    let mut script = rest.to_owned();
    for line in bindings.lines() {
        script.push('\n');
        match line.strip_prefix("import * as ") {
            Some(import) if import.contains(CHUNK_LOADER) => {
                let alias = import.split(' ').next().unwrap_or_default();
                script += &format!("const {alias} = {{{loaders}}};");
            }
            _ => script += line,
        }
    }
    Ok(script)
}
