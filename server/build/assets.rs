//! Names each of the web client's files by its content, and compresses it.

use std::fmt::Write as _;
use std::fs;
use std::io::Write as _;
use std::path::{Path, PathBuf};

use anyhow::Result;
use sha2::{Digest, Sha256};

/// The files so far.
pub struct Assets {
    out: PathBuf,
    release: bool,
    hashed_names: Vec<(String, String)>,
    /// Rust source: one `Asset` for each file.
    table: String,
}

impl Assets {
    /// Starts with none. The files are written to `out`.
    pub fn new(out: &Path, release: bool) -> Self {
        Self {
            out: out.into(),
            release,
            hashed_names: Vec::new(),
            table: String::new(),
        }
    }

    /// The paths of the files that have a hash in their names.
    pub fn hashed_paths(&self) -> Vec<String> {
        let names = self.hashed_names.iter();
        names
            .map(|(_, hashed)| format!("assets/{hashed}"))
            .collect()
    }

    /// Writes the table that the server includes.
    pub fn finish(self) -> Result<()> {
        let source = format!("&[{}]", self.table);
        Ok(fs::write(self.out.join("assets.rs"), source)?)
    }

    /// Points each mention of a file at its hashed name.
    pub fn link(&self, text: &str) -> String {
        let rename = |text: String, (name, hashed): &(String, String)| {
            text.replace(&format!("/{name}"), &format!("/{hashed}"))
        };
        self.hashed_names.iter().fold(text.into(), rename)
    }

    /// As [`Assets::add_hashed`], for a file that may mention those before it.
    pub fn add_text(&mut self, name: &str, text: &str) -> Result<()> {
        self.add_hashed(name, self.link(text).as_bytes())
    }

    /// Adds a file under `assets/`, with its hash in its name.
    pub fn add_hashed(&mut self, name: &str, content: &[u8]) -> Result<()> {
        let hashed = name.replacen(
            '.',
            &format!(".{}.", hex::encode(&Sha256::digest(content)[..6])),
            1,
        );
        self.add(&format!("assets/{hashed}"), content)?;
        self.hashed_names.push((name.into(), hashed));
        Ok(())
    }

    /// Adds a file at exactly this path.
    pub fn add(&mut self, path: &str, content: &[u8]) -> Result<()> {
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
