//! The data folder, which holds the SQLite database: locking it, and replacing its database safely.
//!
//! A database is always built under a temporary name and then renamed. So if `dots.sqlite` is
//! empty, or is missing from a folder that has been used, it has been lost. The server must then
//! refuse to start, instead of starting with no data.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, ensure};

use super::sqlite;

/// The database's name in the data folder.
pub const FILE_NAME: &str = "dots.sqlite";
/// The file that is locked while a process is using the folder.
const LOCK: &str = "lock";
/// A folder's first database, while it is being built. It is created before [`LOCK`], so an
/// interrupted first start is not mistaken for a lost database.
const NEW_DATABASE: &str = "dots.sqlite.new";
/// A backup that `restore` is still copying and checking.
const RESTORING: &str = "dots.sqlite.restoring";
/// A backup that has been checked, and is ready to become the database.
const RESTORED: &str = "dots.sqlite.restored";
/// The folder into which the old database's files are moved, one by one, during a restore.
const REPLACING: &str = "replacing";
/// Once it has them all, that folder is renamed to this followed by the time.
const REPLACED_PREFIX: &str = "replaced-";
/// The folder in which the packaged systemd timer keeps its backups.
const BACKUPS: &str = "backups";

/// What an operator can do about a database that is lost or damaged.
pub(super) const RECOVERY_ADVICE: &str = "`dots-and-boxes restore FILE` puts a backup \
    in its place; to start afresh on purpose, move the whole data folder away";

/// A data folder that no other process may use until this is dropped.
pub(super) struct DataFolder {
    path: PathBuf,
    _lock: File,
}

impl DataFolder {
    /// Locks the folder, creating it if necessary. It also completes a restore that was interrupted
    /// after its copy had been checked.
    pub fn lock(path: &Path) -> anyhow::Result<Self> {
        let mut private = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut private, 0o700);
        private.recursive(true).create(path)?;
        if !has_been_used(path)? {
            File::options()
                .create(true)
                .append(true)
                .open(path.join(NEW_DATABASE))?;
            sync_folder(path)?;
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

    /// The path of the database file.
    pub fn database(&self) -> PathBuf {
        self.path.join(FILE_NAME)
    }

    /// Creates the database if this is the folder's first start. Fails if the database has been
    /// lost.
    pub async fn expect_or_create_database(&self) -> anyhow::Result<()> {
        let database = self.database();
        let new_database = self.path.join(NEW_DATABASE);
        let restoring = self.path.join(RESTORING);
        if database.try_exists()? {
            remove_database(&new_database)?;
            return Ok(remove_database(&restoring)?);
        }
        ensure!(
            !restoring.try_exists()?,
            "a restore was interrupted, and there is no {FILE_NAME}. {RECOVERY_ADVICE}"
        );
        let is_first_start =
            new_database.try_exists()? && !sqlite::with_suffix(&database, "-wal").try_exists()?;
        ensure!(
            is_first_start,
            "it has been used before, but {FILE_NAME} is missing. {RECOVERY_ADVICE}"
        );
        sqlite::open_migrated(&new_database).await?.close().await;
        fs::rename(new_database, database)?;
        Ok(sync_folder(&self.path)?)
    }

    /// Creates an empty file to copy a backup into. The file is deleted if it is dropped.
    pub fn begin_restore(&self) -> io::Result<tempfile::NamedTempFile> {
        remove_database(&self.path.join(RESTORING))?;
        tempfile::Builder::new()
            .prefix(RESTORING)
            .rand_bytes(0)
            .tempfile_in(&self.path)
    }

    /// Makes the copy the database. Returns the folder to which the old database was moved, if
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
        sync_folder(&self.path)?;
        Ok(self.swap_in_restored()?)
    }

    /// Moves the old database away and renames the restored one. If this is interrupted at any
    /// step, running it again completes it.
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
            sync_folder(&replacing)?;
            let folder = self.path.join(format!("{REPLACED_PREFIX}{time}"));
            fs::rename(replacing, &folder)?;
            replaced = Some(folder);
        }
        remove_database(&self.path.join(NEW_DATABASE))?;
        sync_folder(&self.path)?;
        fs::rename(self.path.join(RESTORED), self.database())?;
        sync_folder(&self.path)?;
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
    let Ok(backups) = fs::read_dir(folder.join(BACKUPS)) else {
        return Ok(false);
    };
    let is_backup = |entry: fs::DirEntry| entry.path().extension() == Some("sqlite".as_ref());
    Ok(backups.flatten().any(is_backup))
}

/// Removes a database's files, if there are any.
fn remove_database(file: &Path) -> io::Result<()> {
    for suffix in sqlite::SUFFIXES {
        match fs::remove_file(sqlite::with_suffix(file, suffix)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
    }
    Ok(())
}

/// Flushes a folder's entries to disk, so that renames in it survive a power cut.
pub(super) fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) {
        File::open(folder)?.sync_all()
    } else {
        Ok(())
    }
}
