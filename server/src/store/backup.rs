//! Copying the database out of the data folder.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, bail, ensure};
use tempfile::{NamedTempFile, TempDir};

use super::check::{self, Findings};
use super::folder::{FILE_NAME, sync_names};
use super::sql::sql;
use super::sqlite::{self, Depth};

/// Begins the name of the folder in which a backup is made.
const WORK_PREFIX: &str = "dots-unfinished-backup-";
/// A file in that folder, which is locked for as long as its backup is running.
const WORK_LOCK: &str = "lock";

/// Safe beside a running server. The file appears only once it is whole. Returns the rows in it
/// that cannot be read.
pub async fn backup(folder: &Path, to: &Path) -> anyhow::Result<Findings> {
    ensure!(!to.exists(), "{} already exists", to.display());
    let to = std::path::absolute(to)?;
    let beside = to.parent().context("that is no file's name")?;
    let (work, _lock) =
        work_folder(beside).with_context(|| format!("cannot write in {}", beside.display()))?;

    let file = NamedTempFile::new_in(&work)?;
    copy(&folder.join(FILE_NAME), file.path()).await?;
    let copy = sqlite::readers(file.path());
    let findings = check::rows(&copy).await?;
    copy.close().await;

    file.as_file().sync_all()?;
    file.persist_noclobber(&to)?;
    sync_names(beside)?;
    Ok(findings)
}

/// Makes a folder to work in, and removes those that killed backups have left.
fn work_folder(parent: &Path) -> std::io::Result<(TempDir, File)> {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let is_abandoned = entry.file_name().to_string_lossy().starts_with(WORK_PREFIX)
            && File::open(entry.path().join(WORK_LOCK)).is_ok_and(|lock| lock.try_lock().is_ok());
        if is_abandoned {
            fs::remove_dir_all(entry.path()).ok();
        }
    }
    let work = tempfile::Builder::new()
        .prefix(WORK_PREFIX)
        .tempdir_in(parent)?;
    // Locked before it has its name, so that another backup never takes this one for abandoned.
    let lock = NamedTempFile::new_in(&work)?;
    lock.as_file().lock()?;
    let lock = lock.persist(work.path().join(WORK_LOCK))?;
    Ok((work, lock))
}

/// Fills an empty file with one moment of a database, and checks its structure.
pub(super) async fn copy(database: &Path, to: &Path) -> anyhow::Result<()> {
    let fill = async {
        let source = sqlite::open_existing(database).await?;
        let vacuum = sql!(
            "VACUUM INTO $1",
            to.to_str().context("the path is not UTF-8")?
        );
        source.connection().await?.execute(vacuum).await?;
        source.close().await;

        let copy = sqlite::readers(to);
        let damage = sqlite::find_damage(&copy, Depth::Indexes).await?;
        copy.close().await;
        match damage {
            Some(damage) => bail!("it is damaged: {damage}"),
            None => Ok(()),
        }
    };
    fill.await
        .with_context(|| format!("cannot copy {}", database.display()))
}
