//! The `backup` command.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, bail, ensure};
use tempfile::{NamedTempFile, TempDir};

use super::check::{self, CheckReport};
use crate::store::folder::{FILE_NAME, sync_folder};
use crate::store::sql::sql;
use crate::store::sqlite::{self, CheckDepth};

/// A backup is made in a temporary folder whose name starts with this.
const WORK_PREFIX: &str = "dots-unfinished-backup-";
/// A file in that folder, which is locked for as long as its backup is running.
const WORK_LOCK: &str = "lock";

/// Copies the database in a data folder to a new file, and reports its unreadable rows.
///
/// This is safe while a server runs. The file appears only once it is complete.
pub async fn backup(folder: &Path, to: &Path) -> anyhow::Result<CheckReport> {
    ensure!(!to.exists(), "{} already exists", to.display());
    let to = std::path::absolute(to)?;
    let parent = to.parent().context("that is no file's name")?;
    let (work, _lock) = create_work_folder(parent)
        .with_context(|| format!("cannot write in {}", parent.display()))?;

    let file = NamedTempFile::new_in(&work)?;
    copy(&folder.join(FILE_NAME), file.path()).await?;
    let copy = sqlite::read_only_pool(file.path());
    let report = check::check_rows(&copy).await?;
    copy.close().await;

    file.as_file().sync_all()?;
    file.persist_noclobber(&to)?;
    sync_folder(parent)?;
    Ok(report)
}

/// Creates a temporary folder, and returns it with its lock. It first removes any such folders that
/// interrupted backups have left.
fn create_work_folder(parent: &Path) -> std::io::Result<(TempDir, File)> {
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
    // The file is locked before it gets its name, so that another backup never sees it unlocked.
    let lock = NamedTempFile::new_in(&work)?;
    lock.as_file().lock()?;
    let lock = lock.persist(work.path().join(WORK_LOCK))?;
    Ok((work, lock))
}

/// Writes a consistent snapshot of a database into an empty file, and checks the copy for damage.
pub(super) async fn copy(database: &Path, to: &Path) -> anyhow::Result<()> {
    let copy_and_check = async {
        let source = sqlite::open_existing(database).await?;
        let vacuum = sql!(
            "VACUUM INTO $1",
            to.to_str().context("the path is not UTF-8")?
        );
        source.connection().await?.execute(vacuum).await?;
        source.close().await;

        let copy = sqlite::read_only_pool(to);
        let damage = sqlite::find_damage(&copy, CheckDepth::Indexes).await?;
        copy.close().await;
        match damage {
            Some(damage) => bail!("it is damaged: {damage}"),
            None => Ok(()),
        }
    };
    copy_and_check
        .await
        .with_context(|| format!("cannot copy {}", database.display()))
}
