//! The data folder: who has it, whether it has been used, and putting a new database in its place.
//!
//! A database is always made under another name and then renamed. So a `dots.sqlite` that is empty,
//! or missing from a folder that has been used, has been lost, and the server must not start as if
//! it were new.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, ensure};

use super::sqlite;

/// The database's name in the data folder.
pub const FILE_NAME: &str = "dots.sqlite";
const LOCK: &str = "lock";
/// The first database, while it is being made. It is there before the lock, which would show the
/// folder as used.
const FIRST: &str = "dots.sqlite.new";
/// A backup that `restore` is still copying and checking.
const RESTORING: &str = "dots.sqlite.restoring";
/// A backup that is ready to take the database's place.
const RESTORED: &str = "dots.sqlite.restored";
/// Holds the files of the database that is being replaced, until all are in it.
const REPLACING: &str = "replacing";
const REPLACED_PREFIX: &str = "replaced-";
/// Where the packaged timer keeps its backups.
const BACKUPS: &str = "backups";

/// What an operator can do about a database that is lost or damaged.
pub(super) const REMEDY: &str = "`dots-and-boxes restore FILE` puts a backup in its place; \
    to start afresh on purpose, move the whole data folder away";

/// A data folder that no other process may use until this is dropped.
pub(super) struct DataFolder {
    path: PathBuf,
    _lock: File,
}

impl DataFolder {
    /// Makes the folder if need be, and finishes a restore that was interrupted after its copy was
    /// ready.
    pub fn claim(path: &Path) -> anyhow::Result<Self> {
        let mut private = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut private, 0o700);
        private.recursive(true).create(path)?;
        if !has_been_used(path)? {
            File::options()
                .create(true)
                .append(true)
                .open(path.join(FIRST))?;
            sync_names(path)?;
        }
        let lock = File::create(path.join(LOCK))?;
        lock.try_lock().context("another server is using it")?;

        let folder = Self {
            path: path.into(),
            _lock: lock,
        };
        if path.join(RESTORED).try_exists()? {
            let replaced = folder.swap_in_restored()?;
            tracing::warn!(?replaced, "finished a restore that was interrupted");
        }
        Ok(folder)
    }

    pub fn database(&self) -> PathBuf {
        self.path.join(FILE_NAME)
    }

    /// Makes the database if this is the folder's first start. Fails if it has been lost.
    pub async fn expect_or_create_database(&self) -> anyhow::Result<()> {
        let (database, first, restoring) = (
            self.database(),
            self.path.join(FIRST),
            self.path.join(RESTORING),
        );
        if database.try_exists()? {
            remove_database(&first)?;
            return Ok(remove_database(&restoring)?);
        }
        ensure!(
            !restoring.try_exists()?,
            "a restore was interrupted, and there is no {FILE_NAME}. {REMEDY}"
        );
        let is_first_start =
            first.try_exists()? && !sqlite::beside(&database, "-wal").try_exists()?;
        ensure!(
            is_first_start,
            "it has been used before, but {FILE_NAME} is missing. {REMEDY}"
        );
        sqlite::migrated(&first).await?.close().await;
        fs::rename(first, database)?;
        Ok(sync_names(&self.path)?)
    }

    /// An empty file for the copy of a backup. It is removed when dropped.
    pub fn begin_restore(&self) -> io::Result<tempfile::NamedTempFile> {
        remove_database(&self.path.join(RESTORING))?;
        tempfile::Builder::new()
            .prefix(RESTORING)
            .rand_bytes(0)
            .tempfile_in(&self.path)
    }

    /// Makes the copy the database. Returns where the database that was there has been put, if
    /// there was one.
    pub fn finish_restore(&self, copy: tempfile::NamedTempFile) -> anyhow::Result<Option<PathBuf>> {
        // Root may be restoring for the service's own user.
        #[cfg(unix)]
        for file in [copy.path(), &self.path.join(LOCK)] {
            use std::os::unix::fs::{MetadataExt, chown};
            chown(file, Some(self.path.metadata()?.uid()), None)?;
        }
        copy.as_file().sync_all()?;
        copy.persist(self.path.join(RESTORED))?;
        sync_names(&self.path)?;
        Ok(self.swap_in_restored()?)
    }

    /// Can be run again after an interruption at any step.
    fn swap_in_restored(&self) -> io::Result<Option<PathBuf>> {
        let replacing = self.path.join(REPLACING);
        for suffix in sqlite::SUFFIXES {
            let name = format!("{FILE_NAME}{suffix}");
            if self.path.join(&name).try_exists()? {
                fs::create_dir_all(&replacing)?;
                fs::rename(self.path.join(&name), replacing.join(&name))?;
            }
        }
        let mut replaced = None;
        if replacing.try_exists()? {
            let time = humantime::format_rfc3339_millis(SystemTime::now())
                .to_string()
                .replace(':', "");
            sync_names(&replacing)?;
            fs::rename(
                replacing,
                replaced.insert(self.path.join(format!("{REPLACED_PREFIX}{time}"))),
            )?;
        }
        remove_database(&self.path.join(FIRST))?;
        sync_names(&self.path)?;
        fs::rename(self.path.join(RESTORED), self.database())?;
        sync_names(&self.path)?;
        Ok(replaced)
    }
}

/// Whether the folder holds anything that a server, a restore or the backup timer leaves there.
fn has_been_used(folder: &Path) -> io::Result<bool> {
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name();
        let name = name.to_string_lossy();
        let is_database = name
            .strip_prefix(FILE_NAME)
            .is_some_and(|suffix| sqlite::SUFFIXES.contains(&suffix));
        if is_database || name == LOCK || name.starts_with(REPLACED_PREFIX) {
            return Ok(true);
        }
    }
    let backups = fs::read_dir(folder.join(BACKUPS))
        .into_iter()
        .flatten()
        .flatten();
    Ok(backups.map(|entry| entry.path()).any(|path| {
        path.extension()
            .is_some_and(|extension| extension == "sqlite")
    }))
}

/// Removes a database's files, if there are any.
fn remove_database(file: &Path) -> io::Result<()> {
    for suffix in sqlite::SUFFIXES {
        match fs::remove_file(sqlite::beside(file, suffix)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
    }
    Ok(())
}

/// Makes a folder's renames outlast a power cut.
pub(super) fn sync_names(folder: &Path) -> io::Result<()> {
    if cfg!(unix) {
        File::open(folder)?.sync_all()
    } else {
        Ok(())
    }
}
